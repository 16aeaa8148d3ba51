//! How a syllable is said.

mod sound;

pub use sound::{Sound, SoundError};

use crate::Bits;

pub const USUAL_EVIDENCE: Bits = Bits::new(4.0).unwrap();
