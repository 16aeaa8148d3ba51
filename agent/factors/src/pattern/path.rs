//! A stroke's geometry, free of where and how large it was drawn.

use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::Stroke;

pub(super) type Point = [f32; 2];

pub(super) fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

pub(super) fn squared_distance(a: Point, b: Point) -> f32 {
    let [x, y] = minus(a, b);
    x * x + y * y
}

pub(super) fn distance(a: Point, b: Point) -> f32 {
    squared_distance(a, b).sqrt()
}

pub(super) fn between(a: Point, b: Point, share: f32) -> Point {
    [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share]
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

/// A stroke stretched to fill the box from -0.5 to 0.5. It moves and it takes time.
#[derive(ZeroizeOnDrop)]
pub(super) struct Path {
    pub times_ms: Vec<f32>,
    pub points: Vec<Point>,
    #[zeroize(skip)]
    pub bounds: Bounds,
}

impl Path {
    pub fn of(stroke: &Stroke) -> Option<Self> {
        let bounds = Bounds::around(stroke.points());
        let usable = bounds.span().iter().all(|side| side.is_normal()) && stroke.duration_ms() >= 1.0;
        usable.then(|| Self {
            times_ms: stroke.samples().iter().map(|sample| sample.t_ms).collect(),
            points: stroke.points().map(|point| bounds.stretch(point)).collect(),
            bounds,
        })
    }

    pub fn duration_ms(&self) -> f32 {
        self.times_ms[self.times_ms.len() - 1] - self.times_ms[0]
    }
}

/// How far along `points` each of them lies.
pub(super) fn lengths(points: &[Point]) -> Zeroizing<Vec<f32>> {
    let mut total = 0.0;
    let along = (0..points.len()).map(|index| {
        total += distance(points[index.saturating_sub(1)], points[index]);
        total
    });
    Zeroizing::new(along.collect())
}

/// `N` points at even steps of `marks`, which rise and go one to a point: times, or lengths.
pub(super) fn resample<const N: usize>(marks: &[f32], points: &[Point]) -> [Point; N] {
    let last = marks.len() - 1;
    let step = (marks[last] - marks[0]) / (N - 1) as f32;
    let mut after = last.min(1);
    std::array::from_fn(|index| {
        let mark = marks[0] + step * index as f32;
        while after < last && marks[after] < mark {
            after += 1;
        }
        let before = after.saturating_sub(1);
        let gap = marks[after] - marks[before];
        let share = if gap > 0.0 { ((mark - marks[before]) / gap).min(1.0) } else { 1.0 };
        between(points[before], points[after], share)
    })
}

pub(super) fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut sorted = Zeroizing::new(values.collect::<Vec<_>>());
    sorted.sort_by(f32::total_cmp);
    sorted[(sorted.len() - 1) / 2].midpoint(sorted[sorted.len() / 2])
}
