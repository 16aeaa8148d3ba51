//! Tacit's factors: a recording in, evidence out. Nothing here does I/O, reads a clock or waits.
#![forbid(unsafe_code)]

mod bits;
mod factor;
pub mod pattern;

pub use bits::Bits;
pub use factor::{Factor, UnknownFactor};
