//! The pixels that a question shows.

use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use super::Invalid;

/// Upright RGB, a byte a colour, row by row. All are of one size and carry nothing else, so only what a picture
/// shows can tell when it was taken.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, ZeroizeOnDrop)]
#[serde(try_from = "Vec<u8>")]
pub struct Picture(Vec<u8>);

impl Picture {
    pub const WIDTH: usize = 256;
    pub const HEIGHT: usize = 192;
    pub const BYTES: usize = 3 * Self::WIDTH * Self::HEIGHT;

    pub fn rgb(&self) -> &[u8] {
        &self.0
    }
}

impl TryFrom<Vec<u8>> for Picture {
    type Error = Invalid;

    fn try_from(rgb: Vec<u8>) -> Result<Self, Invalid> {
        (rgb.len() == Self::BYTES).then_some(Self(rgb)).ok_or(Invalid::Picture)
    }
}
