//! What is kept of a scene to tell later whether its place recurs.

use serde::{Deserialize, Serialize};

use super::{Frame, Invalid, Picture};

const COLUMNS: usize = 16;
const ROWS: usize = 12;

/// It depends on its own scene's frames alone, so looks from different imports compare.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "(Vec<u8>, Option<Ruling>)")]
pub struct Look(Vec<u8>, pub(super) Option<Ruling>);

/// Where the paper's method lets a scene be shown. It judges only what is imported together.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    pub(super) select: bool,
    pub(super) order: bool,
}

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
        Self(sums.iter().map(|sum| (sum / (3 * side * side)) as u8).collect(), None)
    }

    pub(super) fn of_frames<'a>(mut frames: impl ExactSizeIterator<Item = &'a Frame>) -> Self {
        Self(frames.nth(frames.len() / 2).expect("a scene has a frame").cells.to_vec(), None)
    }

    pub(super) fn ruled(self, ruling: Ruling) -> Self {
        Self(self.0, Some(ruling))
    }

    /// Whether the two may well show one place.
    pub fn resembles(&self, other: &Self) -> bool {
        let centred = |look: &Self| {
            let mean = look.0.iter().map(|&value| f32::from(value)).sum::<f32>() / look.0.len() as f32;
            look.0.iter().map(|&value| f32::from(value) - mean).collect::<Vec<_>>()
        };
        let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let (a, b) = (centred(self), centred(other));
        dot(&a, &b) >= 0.7 * (dot(&a, &a) * dot(&b, &b)).sqrt()
    }
}

impl TryFrom<(Vec<u8>, Option<Ruling>)> for Look {
    type Error = Invalid;

    fn try_from((cells, ruling): (Vec<u8>, Option<Ruling>)) -> Result<Self, Invalid> {
        (cells.len() == COLUMNS * ROWS).then_some(Self(cells, ruling)).ok_or(Invalid::Look)
    }
}
