//! How anybody's hand would move along a route. Tacit has no other people's strokes of a secret to compare
//! with, so two laws of human movement stand in for them: what a stroke shares with these says nothing about
//! who drew it.

use zeroize::Zeroizing;

use super::frames::{DRAWN_SIGMA, Frames, MOMENTS, Track};
use crate::pattern::geometry::{
    Point, between, distance, length, lengths, locate, minus, nearest_share, resample, running_total, scaled,
    slopes, smooth,
};

// Chosen by measuring on real people's strokes.
const STEPS: usize = 128;
/// Smoothing in steps, for the route and then for its heading and its bends.
const ROUTE_SIGMA: f32 = 1.0;
const BEND_SIGMA: f32 = 1.5;
/// Setting off and stopping slow the hand as much as a bend of this many radians.
const END_BEND: f32 = 0.5;
/// The bend in a step below which the hand goes no faster.
const LEAST_BEND: f32 = 0.02;
/// A point this far from the straight way, as a share of the box, is a corner.
const CORNER: f32 = 0.1;

/// The route of `track` as a flowing hand and a halting hand would draw it.
pub(super) fn redraw(track: &Track) -> [Frames; 2] {
    let route = Zeroizing::new(smooth(track, DRAWN_SIGMA));
    [flowing, halting].map(|hand| Frames::redrawn(&Zeroizing::new(hand(&route))))
}

/// The power law of drawing: the tighter the bend, the slower the hand.
fn flowing(route: &Track) -> Track {
    let points = Zeroizing::new(smooth(&resample::<{ STEPS + 1 }>(&lengths(route), route), ROUTE_SIGMA));
    let step = |index: usize| minus(points[index + 1], points[index]);
    let heading = |index| scaled(step(index), 1.0 / length(step(index)).max(f32::EPSILON));
    let headings = Zeroizing::new(smooth::<STEPS, 2>(&std::array::from_fn(heading), BEND_SIGMA));
    let mut bends = slopes(&headings).map(|turn| [length(turn)]);
    bends[0][0] += END_BEND;
    bends[STEPS - 1][0] += END_BEND;
    let bends = smooth(&bends, BEND_SIGMA);
    let times = running_total((0..STEPS).map(|at| length(step(at)) * (bends[at][0] + LEAST_BEND).sqrt()));
    resample(&times, &*points)
}

/// Straight from corner to corner with the least jerk, stopping at each. Longer reaches go faster.
fn halting(route: &Track) -> Track {
    let mut corners = Zeroizing::new(Vec::with_capacity(MOMENTS));
    corners.push(route[0]);
    push_corners(route, &mut corners);
    let times = running_total(corners.windows(2).map(|pair| distance(pair[0], pair[1]).sqrt()));
    let step = times[times.len() - 1] / (MOMENTS - 1) as f32;
    std::array::from_fn(|moment| {
        let (from, to, share) = locate(&times, step * moment as f32);
        between(corners[from], corners[to], share.powi(3) * (10.0 - 15.0 * share + 6.0 * share * share))
    })
}

/// The corners of `route` after its start, by Douglas and Peucker's method.
fn push_corners(route: &[Point], corners: &mut Vec<Point>) {
    let (start, end) = (route[0], route[route.len() - 1]);
    let stray = |point: Point| distance(point, between(start, end, nearest_share(start, end, point)));
    let inner = (1..route.len() - 1).map(|index| (stray(route[index]), index));
    match inner.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((stray, corner)) if stray > CORNER => {
            push_corners(&route[..=corner], corners);
            push_corners(&route[corner..], corners);
        }
        _ => corners.push(end),
    }
}
