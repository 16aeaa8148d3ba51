//! The gridless reading: a stroke's shape stands for its dots.

use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::path::{Bounds, Point, distance, lengths, resample, squared_distance};
use crate::dtw::frechet;

const POINTS: usize = 64;
const BAND: usize = 12;
/// Steps shorter than this share of the box are tremor, which would add length where the finger rests.
const LEAST_STEP: f32 = 0.02;
pub(super) const TOLERANCE: f32 = 0.25;

/// Evenly spaced points along a stroke that is stretched to fill a box of side 1.
#[derive(ZeroizeOnDrop)]
pub(super) struct Outline(pub [Point; POINTS]);

impl Outline {
    pub fn through(points: &[Point]) -> Self {
        let bounds = Bounds::around(points.iter().copied());
        let mut kept = Zeroizing::new(Vec::with_capacity(points.len()));
        for point in points.iter().map(|&point| bounds.stretch(point)) {
            if kept.last().is_none_or(|&last| distance(last, point) >= LEAST_STEP) {
                kept.push(point);
            }
        }
        Self(resample(&lengths(&kept), &kept))
    }

    /// The widest that the two part when both are walked from end to end.
    pub fn gap(&self, other: &Self) -> f32 {
        frechet(POINTS, POINTS, BAND, |row, column| squared_distance(self.0[row], other.0[column])).sqrt()
    }
}
