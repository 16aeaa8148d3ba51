//! What is kept of a scene to tell later whether its place recurs.

use serde::{Deserialize, Serialize};

use super::{Invalid, Picture};

const COLUMNS: usize = 16;
const ROWS: usize = 12;

/// It depends on its own scene's frames alone, so looks from different imports compare.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u8>")]
pub struct Look(Vec<u8>);

impl Look {
    /// The most that one takes when encoded.
    pub const MAX_BYTES: usize = 16 << 10;

    /// Of a scene that has only this frame.
    pub fn of(picture: &Picture) -> Self {
        let mut sums = [0; COLUMNS * ROWS];
        let side = Picture::WIDTH / COLUMNS;
        for (index, &value) in picture.rgb().iter().enumerate() {
            let (x, y) = (index / 3 % Picture::WIDTH, index / 3 / Picture::WIDTH);
            sums[y / side * COLUMNS + x / side] += usize::from(value);
        }
        Self(sums.iter().map(|sum| (sum / (3 * side * side)) as u8).collect())
    }

    pub(super) fn resembles(&self, other: &Self) -> bool {
        let centred = |look: &Self| {
            let mean = look.0.iter().map(|&value| f32::from(value)).sum::<f32>() / look.0.len() as f32;
            look.0.iter().map(|&value| f32::from(value) - mean).collect::<Vec<_>>()
        };
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let (a, b) = (centred(self), centred(other));
        dot(&a, &b) >= 0.7 * (dot(&a, &a) * dot(&b, &b)).sqrt()
    }
}

impl TryFrom<Vec<u8>> for Look {
    type Error = Invalid;

    fn try_from(cells: Vec<u8>) -> Result<Self, Invalid> {
        (cells.len() == COLUMNS * ROWS).then_some(Self(cells)).ok_or(Invalid::Look)
    }
}
