//! The pattern: its shape is the secret, and the way that it is drawn is the evidence.

mod stroke;

pub use stroke::{Sample, Stroke, StrokeError};

use crate::Bits;

pub(crate) const USUAL_EVIDENCE: Bits = Bits::ZERO;
