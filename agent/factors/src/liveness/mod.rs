//! Whether lips moved: an inaudible tone, and what its echo shows.
//!
//! Enrolment plays [`Tone::probe`] and keeps the [`Band`]. Each attempt draws a [`Challenge`] in that band, plays
//! its [`Tone`] while it records, and has [`judge`] look for the tone and for motion as the voice starts.
//!
//! The thresholds come from physics and simulation. None has been measured on real lips.

mod band;
mod baseband;
mod carrier;
mod challenge;
mod endpoint;
mod figures;
mod freshness;
mod judge;
mod motion;
mod probe;
mod spectrum;
mod tone;

pub use band::Band;
pub use carrier::Carrier;
pub use challenge::Challenge;
pub use endpoint::{Endpointer, Progress};
pub use figures::{Failure, Figures, Live};
pub use freshness::{Freshness, MAX_DELAY_S};
pub use judge::judge;
pub use motion::Motion;
pub use probe::Unfit;
pub use tone::{Tone, ramp};

/// Of a power or a ratio of powers. Finite for zero, so that figures can be subtracted and printed.
fn decibels(power: f32) -> f32 {
    10.0 * power.clamp(1e-20, 1e20).log10()
}

/// The value that `share` of them lie below, or 0 if there are none.
fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> f32 {
    crate::quantile::quantile(values, share).unwrap_or(0.0)
}

/// The greatest of some powers, or 0 if there are none.
fn strongest(powers: impl IntoIterator<Item = f32>) -> f32 {
    powers.into_iter().fold(0.0, f32::max)
}
