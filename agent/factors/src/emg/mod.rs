//! How the forearm fires while the pattern is drawn.

mod activity;
mod analysis;
mod calibrations;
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
pub use matcher::{Matcher, UnknownMatcher};
pub use replay::Fingerprint;
pub use synergy::{Example, Population, Views, spaced_channels};
pub use take::{Layout, Signal, SignalError, Take};
pub use template::{Evidence, Template, TemplateError};

use crate::Bits;

/// From `tacit fit emg`: the lower quartile of the owners' evidence in later sittings, with eight channels
/// under the default matcher.
pub const USUAL_EVIDENCE: Bits = Bits::new(0.9).unwrap();
