//! How the forearm fires while the pattern is drawn.

mod activity;
mod analysis;
mod clean;
mod contact;
mod enrolment;
mod frames;
mod gate;
mod hum;
mod lanes;
mod matcher;
mod paper;
mod replay;
mod synergy;
mod take;
mod template;

pub use analysis::Analysis;
pub use contact::{Contact, Level, levels, railed_channels};
pub use enrolment::{Enrolment, EnrolmentError, Hint, Offer};
pub use gate::{Doubt, Fault};
pub use lanes::MOST_CHANNELS;
pub use matcher::Matcher;
pub use replay::Fingerprint;
pub use synergy::{Example, Population, Views, spaced_channels};
pub use take::{Layout, Signal, SignalError, Take};
pub use template::{Evidence, Template, TemplateError};

use crate::Bits;

/// From `tacit fit emg`, for 1 to 8 channels: the lower quartile of the owners' evidence under the default
/// matcher, in the harder corpus. As for the other factors, it is that of the enrolment's own sitting.
const USUAL_EVIDENCE: [f64; MOST_CHANNELS] = [-1.0, 0.6, 1.8, 3.0, 3.3, 3.5, 3.8, 4.8];

/// Added to what a take earns in an attempt. The calibration has met one kind of armband, and slightly different
/// hardware, which owner and impostor share, has raised impostors' odds by up to 0.8 bit.
pub const OTHER_HARDWARE: Bits = Bits::new(-1.0).unwrap();

/// What the owner reaches in three tries of four.
pub const fn usual_evidence(channels: usize) -> Bits {
    if channels == 0 || channels > MOST_CHANNELS {
        return Bits::ZERO;
    }
    Bits::new(USUAL_EVIDENCE[channels - 1]).expect("the table is finite")
}
