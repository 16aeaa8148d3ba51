//! What is kept of one frame while its scene is being found.

use super::Moment;

pub struct Shot<F = Frame> {
    pub moment: Moment,
    /// Whether the wearer's eyes rested on it, where an eye tracker tells.
    pub fixated: Option<bool>,
    pub frame: F,
}

pub struct Frame {
    pub(super) cells: [u8; 192],
}

impl Frame {
    pub const WIDTH: usize = 128;
    pub const HEIGHT: usize = 96;

    /// From `WIDTH` by `HEIGHT` pixels of RGB.
    pub fn of(rgb: &[u8]) -> Self {
        let mut sums = [0; 192];
        for (at, pixel) in rgb.as_chunks().0.iter().enumerate() {
            sums[at / Self::WIDTH / 8 * 16 + at % Self::WIDTH / 8] += usize::from(luma(pixel));
        }
        Self { cells: sums.map(|sum| (sum / 64) as u8) }
    }
}

/// By JPEG's weights.
pub(super) fn luma(&[red, green, blue]: &[u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue) + 128) >> 8) as u8
}
