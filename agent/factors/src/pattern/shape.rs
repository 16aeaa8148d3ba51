//! The gridless reading: a stroke's shape stands for its dots.

use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{
    geometry::{Bounds, Point, distance, length, lengths, resample, scaled, slopes, squared_distance},
    path::Path,
};
use crate::dtw::{dtw, frechet};

/// The longest legal pattern is nine sides of its box long, so these are at most 0.14 of a side apart.
const POINTS: usize = 64;
/// Lets one part of a stroke run a fifth of the whole ahead of the other's.
const BAND: usize = 12;
/// Steps shorter than this share of the box are tremor, which would add length where the finger rests.
const LEAST_STEP: f32 = 0.02;
/// What a difference in heading counts against one in place. Of the mixes tried, this one accepts the fewest
/// other patterns at a given pass rate for owners.
const HEADING_WEIGHT: f32 = 0.7;
/// 99% of real people's strokes are this near one of their own takes.
pub(super) const SAME_SHAPE: f32 = 0.22;
/// How much wider for its height a stroke may be than a take. Patterns that stretch to one outline differ
/// by 2 or 4 times.
const MOST_WIDENING: f32 = 1.5;

/// Evenly spaced points along a stroke that is stretched to fill a box of side 1.
#[derive(ZeroizeOnDrop)]
pub(super) struct Outline {
    points: [Point; POINTS],
    /// About 1 long, and shorter at corners.
    headings: [Point; POINTS],
    /// Width over height before the stretch, in the device's units.
    aspect: f32,
}

impl Outline {
    pub fn of(path: &Path) -> Self {
        Self::new(path.points.iter().copied(), path.bounds)
    }

    /// Straight lines through at least two different `corners`.
    pub fn through(corners: &[Point]) -> Self {
        let bounds = Bounds::around(corners.iter().copied());
        Self::new(corners.iter().map(|&corner| bounds.stretch(corner)), bounds)
    }

    fn new(stretched: impl ExactSizeIterator<Item = Point>, bounds: Bounds) -> Self {
        let mut kept = Zeroizing::new(Vec::with_capacity(stretched.len()));
        for point in stretched {
            if kept.last().is_none_or(|&last| distance(last, point) >= LEAST_STEP) {
                kept.push(point);
            }
        }
        let points = resample(&lengths(&kept), &kept);
        let steps = Zeroizing::new(slopes(&points));
        let usual_step = steps.iter().copied().map(length).sum::<f32>() / POINTS as f32;
        let [width, height] = bounds.span();
        Self { points, headings: steps.map(|step| scaled(step, 1.0 / usual_step)), aspect: width / height }
    }

    /// Whether two strokes from one device have about the same width for their height.
    pub fn has_proportions_of(&self, other: &Self) -> bool {
        self.aspect.max(other.aspect) < MOST_WIDENING * self.aspect.min(other.aspect)
    }

    /// Whether the two follow one route. The widest that they part, as a share of the box, and the usual
    /// angle between them, in radians, are joined like the sides of a right triangle.
    pub fn is_within(&self, tolerance: f32, other: &Self) -> bool {
        let limit = tolerance * tolerance;
        let apart = |row: usize, column: usize| squared_distance(self.points[row], other.points[column]);
        let askew = |row: usize, column: usize| squared_distance(self.headings[row], other.headings[column]);
        // Most other shapes fail on a few points, which spares the warping.
        let has_partner = |row: usize| {
            (row.saturating_sub(BAND)..POINTS.min(row + BAND + 1)).any(|column| apart(row, column) < limit)
        };
        apart(0, 0) < limit
            && (0..POINTS).rev().step_by(4).all(has_partner)
            && frechet(POINTS, POINTS, BAND, apart)
                + HEADING_WEIGHT.powi(2) * dtw(POINTS, POINTS, BAND, askew) / (POINTS as f32)
                < limit
    }
}
