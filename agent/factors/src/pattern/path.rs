//! A stroke, free of where and how large it was drawn.

use zeroize::ZeroizeOnDrop;

use super::{
    Stroke,
    geometry::{Bounds, Point, distance},
};

/// A finger at rest stays this near its place, as a share of the box.
const STILL: f32 = 0.006;
/// A finger this far from its place is on its way.
const UNDER_WAY: f32 = 0.025;
/// Of the time between those two, no more than this is drawing. Some must count: how a person sets off is
/// worth over a point of equal error rate.
const SETTING_OFF_MS: f32 = 100.0;
/// No device resolves less.
const LEAST_DURATION_MS: f32 = 1.0;

/// A stroke stretched to fill the box from -0.5 to 0.5. It moves and it takes time.
#[derive(ZeroizeOnDrop)]
pub(super) struct Path {
    pub times_ms: Vec<f32>,
    pub points: Vec<Point>,
    /// When the rest after touch-down ends, and when the rest before the lift begins.
    pub moving_ms: [f32; 2],
    #[zeroize(skip)]
    pub bounds: Bounds,
}

impl Path {
    pub fn of(stroke: &Stroke) -> Option<Self> {
        let bounds = Bounds::around(stroke.points());
        if !bounds.span().iter().all(|side| side.is_normal()) {
            return None;
        }
        let mut path = Self {
            times_ms: stroke.samples().iter().map(|sample| sample.t_ms).collect(),
            points: stroke.points().map(|point| bounds.stretch(point)).collect(),
            moving_ms: [0.0; 2],
            bounds,
        };
        let moments = || path.times_ms.iter().copied().zip(path.points.iter().copied());
        let backwards = moments().rev().map(|(time, point)| (-time, point));
        path.moving_ms = [departure(moments())?, -departure(backwards)?];
        (path.moving_duration_ms() >= LEAST_DURATION_MS).then_some(path)
    }

    pub fn moving_duration_ms(&self) -> f32 {
        self.moving_ms[1] - self.moving_ms[0]
    }
}

/// When the finger last leaves its first place before it is under way. The last time, as a rest trembles.
fn departure(mut moments: impl Iterator<Item = (f32, Point)>) -> Option<f32> {
    let (start, place) = moments.next()?;
    let (mut earlier_time, mut earlier_reach, mut left) = (start, 0.0, start);
    for (time, point) in moments {
        let reach = distance(point, place);
        let crossing = |radius: f32| {
            earlier_time + (time - earlier_time) * (radius - earlier_reach) / (reach - earlier_reach)
        };
        if earlier_reach <= STILL && reach > STILL {
            left = crossing(STILL);
        }
        if reach > UNDER_WAY {
            return Some(left.max(crossing(UNDER_WAY) - SETTING_OFF_MS));
        }
        (earlier_time, earlier_reach) = (time, reach);
    }
    None
}
