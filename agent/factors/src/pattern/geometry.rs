//! Plain functions on points and on lines through them.

use zeroize::Zeroizing;

pub(super) type Point = [f32; 2];

pub(super) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub(super) fn scaled(point: Point, factor: f32) -> Point {
    point.map(|value| value * factor)
}

pub(super) fn dot(a: Point, b: Point) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

pub(super) fn cross(a: Point, b: Point) -> f32 {
    a[0] * b[1] - a[1] * b[0]
}

pub(super) fn length(point: Point) -> f32 {
    dot(point, point).sqrt()
}

pub(super) fn squared_distance(a: Point, b: Point) -> f32 {
    dot(minus(a, b), minus(a, b))
}

pub(super) fn distance(a: Point, b: Point) -> f32 {
    length(minus(a, b))
}

pub(super) fn between(a: Point, b: Point, share: f32) -> Point {
    [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
}

/// What share of the way from `start` to `end` comes nearest to `point`.
pub(super) fn nearest_share(start: Point, end: Point, point: Point) -> f32 {
    let chord = minus(end, start);
    (dot(minus(point, start), chord) / dot(chord, chord).max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

/// The upright box around some points.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub centre: Point,
    pub size: Point,
}

impl Bounds {
    /// No side of a box is stretched more than this many times the other, or a line's wobble would fill it.
    /// A legal pattern needs 2, times the 16:9 of a screen.
    const MOST_STRETCH: f32 = 5.0;

    pub fn around(points: impl Iterator<Item = Point>) -> Self {
        let (low, high) = points.fold(([f32::MAX; 2], [f32::MIN; 2]), |(low, high), [x, y]| {
            ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)])
        });
        Self { centre: between(low, high, 0.5), size: minus(high, low) }
    }

    pub fn diagonal(self) -> f32 {
        self.size[0].hypot(self.size[1])
    }

    /// The size that is stretched to 1 by 1.
    pub fn span(self) -> Point {
        let least = self.size[0].max(self.size[1]) / Self::MOST_STRETCH;
        self.size.map(|side| side.max(least))
    }

    /// Where `point` lies once this box is stretched to span -0.5 to 0.5.
    pub fn stretch(self, point: Point) -> Point {
        let (offset, span) = (minus(point, self.centre), self.span());
        [offset[0] / span[0], offset[1] / span[1]]
    }
}

/// 0, and then the sum so far after each of `steps`.
pub(super) fn running_total(steps: impl Iterator<Item = f32>) -> Zeroizing<Vec<f32>> {
    let mut total = 0.0;
    let totals = std::iter::once(0.0).chain(steps).map(|step| {
        total += step;
        total
    });
    Zeroizing::new(totals.collect())
}

/// How far along `points` each of them lies.
pub(super) fn lengths(points: &[Point]) -> Zeroizing<Vec<f32>> {
    running_total(points.windows(2).map(|pair| distance(pair[0], pair[1])))
}

/// Finds `mark` among `marks`, which rise: the indices on either side, and the share of the way between.
pub(super) fn locate(marks: &[f32], mark: f32) -> (usize, usize, f32) {
    place(marks, marks.partition_point(|&other| other < mark).min(marks.len() - 1), mark)
}

fn place(marks: &[f32], after: usize, mark: f32) -> (usize, usize, f32) {
    let before = after.saturating_sub(1);
    let gap = marks[after] - marks[before];
    (before, after, if gap > 0.0 { ((mark - marks[before]) / gap).min(1.0) } else { 1.0 })
}

/// `N` points at even steps over `span` of `marks`, which go one to a point: times, or lengths.
pub(super) fn resample_span<const N: usize>(marks: &[f32], points: &[Point], span: [f32; 2]) -> [Point; N] {
    let step = (span[1] - span[0]) / (N - 1) as f32;
    let mut after = 0;
    std::array::from_fn(|index| {
        let mark = span[0] + step * index as f32;
        while after + 1 < marks.len() && marks[after] < mark {
            after += 1;
        }
        let (before, after, share) = place(marks, after, mark);
        between(points[before], points[after], share)
    })
}

pub(super) fn resample<const N: usize>(marks: &[f32], points: &[Point]) -> [Point; N] {
    resample_span(marks, points, [marks[0], marks[marks.len() - 1]])
}

/// The central difference at each point, and half the one-sided difference at the ends.
pub(super) fn slopes<const N: usize>(points: &[Point; N]) -> [Point; N] {
    std::array::from_fn(|at| scaled(minus(points[(at + 1).min(N - 1)], points[at.saturating_sub(1)]), 0.5))
}

/// A Gaussian filter, `sigma` rows wide and cut at three times that, with the end rows held.
pub(super) fn smooth<const N: usize, const WIDTH: usize>(
    rows: &[[f32; WIDTH]; N],
    sigma: f32,
) -> [[f32; WIDTH]; N] {
    let radius = (3.0 * sigma).ceil() as usize;
    let weight = |tap: usize| (-0.5 * (tap.abs_diff(radius) as f32 / sigma).powi(2)).exp();
    let total: f32 = (0..=2 * radius).map(weight).sum();
    let padded = (0..N + 2 * radius).map(|index| rows[index.saturating_sub(radius).min(N - 1)]);
    let padded = Zeroizing::new(padded.collect::<Vec<_>>());
    let mut smoothed = [[0.0; WIDTH]; N];
    for tap in 0..=2 * radius {
        let weight = weight(tap) / total;
        for (sum, value) in smoothed.as_flattened_mut().iter_mut().zip(padded[tap..].as_flattened()) {
            *sum += weight * value;
        }
    }
    smoothed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn smoothing_agrees_with_scipy() {
        // gaussian_filter1d([4, 0, 0, 1, 0], 1, mode="nearest", truncate=3)
        let expected = [2.8025, 1.2559, 0.4758, 0.4168, 0.2420];
        let smoothed = smooth(&[[4.0], [0.0], [0.0], [1.0], [0.0]], 1.0);
        assert!(smoothed.iter().zip(expected).all(|([got], want)| (got - want).abs() < 1e-4), "{smoothed:?}");
    }

    #[test]
    fn resampling_interpolates_and_survives_repeated_marks() {
        let points = [[0.0, 0.0], [0.0, 0.0], [2.0, 0.0], [2.0, 6.0]];
        let even = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [2.0, 4.0], [2.0, 6.0]];
        assert_eq!(resample(&lengths(&points), &points), even);
        assert_eq!(resample(&[0.0], &[[1.0, 2.0]]), [[1.0, 2.0]; 3]);
    }
}
