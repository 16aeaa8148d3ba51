use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

use super::geometry::{Bounds, Point, between, distance, nearest_share};

/// The diagonal below which a stroke is a tap or a nudge: 3 mm of a laptop's pad.
const LEAST_SIZE: f32 = 0.03;
/// How far a swipe strays from its line, as a share of its size. The straightest legal pattern, 1-2-5-6,
/// strays 0.2, or 0.13 on a 16:9 surface, before its corners are rounded.
const SWIPE_BOW: f32 = 0.07;

/// Where the finger was at one moment. The store keeps these, so their layout is part of its format.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, Zeroize)]
pub struct Sample {
    /// Since touch-down.
    pub t_ms: f32,
    /// Rightward. A surface spans 0 to 1; a mouse has no edge.
    pub x: f32,
    /// Downward.
    pub y: f32,
    /// A share of the device's range, or 0 where it reports none.
    pub pressure: f32,
}

/// One touch, from down to lift: finite numbers, in time order, starting at 0 ms. It is a secret.
#[derive(Clone, PartialEq, Serialize, Deserialize, ZeroizeOnDrop)]
#[serde(try_from = "Vec<Sample>")]
pub struct Stroke(Vec<Sample>);

impl Stroke {
    /// Half a minute from a mouse that reports a thousand times a second.
    pub const MAX_SAMPLES: usize = 30_000;

    pub fn new(samples: Vec<Sample>) -> Result<Self, StrokeError> {
        let mut stroke = Self(samples);
        let start = stroke.0.first().ok_or(StrokeError::Empty)?.t_ms;
        if stroke.0.len() > Self::MAX_SAMPLES {
            return Err(StrokeError::TooLong);
        }
        stroke.0.iter_mut().for_each(|sample| sample.t_ms -= start);
        if !stroke.0.iter().flat_map(|s| [s.t_ms, s.x, s.y, s.pressure]).all(f32::is_finite) {
            return Err(StrokeError::NotFinite);
        }
        if !stroke.0.is_sorted_by(|earlier, later| earlier.t_ms <= later.t_ms) {
            return Err(StrokeError::Backwards);
        }
        Ok(stroke)
    }

    /// Never empty.
    pub fn samples(&self) -> &[Sample] {
        &self.0
    }

    pub fn duration_ms(&self) -> f32 {
        self.0.last().map_or(0.0, |sample| sample.t_ms)
    }

    /// Whether this may be meant as a pattern: not a tap, a nudge or a straight swipe. It is the gridless
    /// counterpart of Android's rule that under four dots is no failure, and it involves no secret.
    pub fn is_deliberate(&self) -> bool {
        !self.is_tiny() && !self.is_straight()
    }

    pub(super) fn is_tiny(&self) -> bool {
        Bounds::around(self.points()).diagonal() < LEAST_SIZE
    }

    fn is_straight(&self) -> bool {
        let [start, end] = [self.0[0], self.0[self.0.len() - 1]].map(|sample| [sample.x, sample.y]);
        let allowed = SWIPE_BOW * Bounds::around(self.points()).diagonal();
        let mut reached = 0.0_f32;
        self.points().all(|point| {
            // Turning back along the line counts as straying from it.
            reached = reached.max(nearest_share(start, end, point));
            distance(point, between(start, end, reached)) <= allowed
        })
    }

    pub(super) fn points(&self) -> impl Iterator<Item = Point> {
        self.0.iter().map(|sample| [sample.x, sample.y])
    }
}

impl TryFrom<Vec<Sample>> for Stroke {
    type Error = StrokeError;

    fn try_from(samples: Vec<Sample>) -> Result<Self, StrokeError> {
        Self::new(samples)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum StrokeError {
    #[error("the stroke has no samples")]
    Empty,
    #[error("the stroke has more than {} samples", Stroke::MAX_SAMPLES)]
    TooLong,
    #[error("the stroke holds a number that is not finite")]
    NotFinite,
    #[error("the stroke's times run backwards")]
    Backwards,
}
