//! The published matcher: DTW over the times on and between the dots, against the mean plus one standard
//! deviation of the distances among the takes.

use zeroize::Zeroizing;

use super::{
    Dots, Stroke,
    dots::HIT_RADIUS,
    geometry::{Bounds, Point, distance, lengths, locate, resample},
    path::Path,
};
use crate::dtw::dtw;

/// The moments at which a stroke is tested against the dots: 2 ms apart in a usual one.
const MOMENTS: usize = 1024;
/// As many as a usual pattern has.
const VIRTUAL_DOTS: usize = 7;
/// The hit radius as a share of the distance between dots.
const VIRTUAL_RADIUS: f32 = 3.0 * HIT_RADIUS;
/// In square milliseconds. It keeps the ratio finite where strokes are identical.
const LEAST_DISTANCE: f32 = 1.0;

/// On a dot, between dots, ... on a dot, in milliseconds.
type Times = Zeroizing<Vec<f32>>;

pub(super) struct Model {
    layout: Layout,
    takes: Vec<Times>,
    threshold: f32,
}

impl Model {
    pub fn derive(strokes: &[Stroke], paths: &[Path]) -> Self {
        let layout = Layout::of(strokes, paths);
        let takes: Vec<_> = paths.iter().map(|path| layout.times(path)).collect();
        let pairs = (0..takes.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let own: Vec<_> = pairs.map(|(earlier, later)| warp(&takes[earlier], &takes[later])).collect();
        let mean = own.iter().sum::<f32>() / own.len() as f32;
        let squares: f32 = own.iter().map(|distance| (distance - mean).powi(2)).sum();
        Self { layout, takes, threshold: mean + (squares / (own.len() - 1).max(1) as f32).sqrt() }
    }

    /// The log of the distance over the threshold: the paper accepts at 0 and below.
    pub fn scores(&self, path: &Path) -> Vec<f64> {
        let probe = self.layout.times(path);
        let mean = self.takes.iter().map(|take| warp(&probe, take)).sum::<f32>() / self.takes.len() as f32;
        vec![f64::from((mean + LEAST_DISTANCE) / (self.threshold + LEAST_DISTANCE)).ln()]
    }
}

fn warp(a: &[f32], b: &[f32]) -> f32 {
    dtw(a.len(), b.len(), usize::MAX, |row, column| (a[row] - b[column]).powi(2))
}

/// Where the dots lie along a stroke.
enum Layout {
    /// The dots that the takes agree on, and the box that they fill on the grid. A stroke is moved into that
    /// box, since without a grid it may lie anywhere.
    Grid(Dots, Bounds),
    /// Evenly spaced along the stroke.
    Virtual,
}

impl Layout {
    fn of(strokes: &[Stroke], paths: &[Path]) -> Self {
        let is_agreed =
            |dots: &Dots| strokes[1..].iter().all(|take| Dots::trace(take).as_ref() == Some(dots));
        Dots::trace(&strokes[0]).filter(is_agreed).map_or(Self::Virtual, |dots| {
            let mean = |part: fn(Bounds) -> Point| {
                [0, 1].map(|axis| {
                    paths.iter().map(|path| part(path.bounds)[axis]).sum::<f32>() / paths.len() as f32
                })
            };
            Self::Grid(
                dots,
                Bounds { centre: mean(|bounds| bounds.centre), size: mean(|bounds| bounds.size) },
            )
        })
    }

    fn times(&self, path: &Path) -> Times {
        let crossings = match self {
            Self::Grid(dots, bounds) => grid_crossings(path, dots, *bounds),
            Self::Virtual => virtual_crossings(path),
        };
        Zeroizing::new(crossings.windows(2).map(|pair| pair[1] - pair[0]).collect())
    }
}

/// When the stroke enters and leaves each dot. A dot that it misses is passed in no time, at its nearest.
fn grid_crossings(path: &Path, dots: &Dots, bounds: Bounds) -> Times {
    let on_grid = |point: Point| [0, 1].map(|axis| bounds.centre[axis] + point[axis] * bounds.size[axis]);
    let points = Zeroizing::new(resample::<MOMENTS>(&path.times_ms, &path.points).map(on_grid));
    let mut left = 0;
    let moments = dots.centres().flat_map(|centre| {
        let gap = |moment: usize| distance(points[moment], centre);
        let nearest = || (left..MOMENTS).min_by(|&a, &b| gap(a).total_cmp(&gap(b)));
        let entered =
            (left..MOMENTS).find(|&moment| gap(moment) < HIT_RADIUS).or_else(nearest).unwrap_or(left);
        left = (entered..MOMENTS).find(|&moment| gap(moment) >= HIT_RADIUS).unwrap_or(MOMENTS - 1);
        [entered, left]
    });
    let step_ms = path.times_ms[path.times_ms.len() - 1] / (MOMENTS - 1) as f32;
    Zeroizing::new(moments.map(|moment| moment as f32 * step_ms).collect())
}

fn virtual_crossings(path: &Path) -> Times {
    let along = lengths(&path.points);
    let pitch = along[along.len() - 1] / (VIRTUAL_DOTS - 1) as f32;
    let edges = (0..VIRTUAL_DOTS).flat_map(|dot| [dot as f32 - VIRTUAL_RADIUS, dot as f32 + VIRTUAL_RADIUS]);
    let times = edges.map(|edge| {
        let (before, after, share) = locate(&along, edge * pitch);
        path.times_ms[before] + share * (path.times_ms[after] - path.times_ms[before])
    });
    Zeroizing::new(times.collect())
}
