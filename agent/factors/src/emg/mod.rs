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

/// Added to what a take earns in an attempt. The calibration has met one kind of armband, and slightly different
/// hardware, which owner and impostor share, has taken the promise as far as 0.89.
pub const OTHER_HARDWARE: Bits = Bits::new(-1.0).unwrap();
