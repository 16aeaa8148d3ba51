//! How the forearm fires while the pattern is drawn.

mod contact;
mod take;

pub use contact::railed_channels;
pub use take::{Layout, Signal, SignalError, Take};

use crate::Bits;

pub const USUAL_EVIDENCE: Bits = Bits::new(3.0).unwrap();
