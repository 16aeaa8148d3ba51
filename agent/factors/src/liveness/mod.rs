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
    let mut values: Vec<_> = values.into_iter().collect();
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((share * last as f32).round() as usize, f32::total_cmp).1
}

/// The greatest of some powers, or 0 if there are none.
fn strongest(powers: impl IntoIterator<Item = f32>) -> f32 {
    powers.into_iter().fold(0.0, f32::max)
}
