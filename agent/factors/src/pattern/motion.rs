//! The default matcher: DTW over the finger's velocity.

use zeroize::ZeroizeOnDrop;

use super::path::{Path, Point, distance, median, minus, resample};
use crate::{Calibration, dtw::dtw};

const STEPS: usize = 48;
const BAND: usize = 8;
pub(super) const CALIBRATION: Calibration<3> = Calibration { weights: [-9.0, 6.3, -2.25], offset: -1.5 };

#[derive(ZeroizeOnDrop)]
struct Motion {
    velocities: [Point; STEPS],
    tempo: f32,
}

impl Motion {
    fn of(path: &Path) -> Self {
        let points: [Point; STEPS + 1] = resample(&path.times_ms, &path.points);
        let speed = points.windows(2).map(|pair| distance(pair[0], pair[1])).sum::<f32>() / STEPS as f32;
        let velocities = std::array::from_fn(|step| minus(points[step + 1], points[step]).map(|v| v / speed));
        Self { velocities, tempo: path.duration_ms().ln() }
    }

    fn nearest<'a>(&self, others: impl Iterator<Item = &'a Self>, count: usize) -> f32 {
        let cost = |a, b| minus(a, b).map(f32::abs).iter().sum::<f32>();
        let mut distances: Vec<_> = others
            .map(|other| dtw(STEPS, STEPS, BAND, |i, j| cost(self.velocities[i], other.velocities[j])))
            .collect();
        distances.sort_by(f32::total_cmp);
        distances[..count].iter().sum::<f32>() / (count * STEPS) as f32
    }
}

pub(super) struct Model {
    takes: Vec<Motion>,
    own: f32,
}

impl Model {
    pub fn derive(paths: &[Path]) -> Self {
        let takes: Vec<_> = paths.iter().map(Motion::of).collect();
        let count = (takes.len() * 2 / 5).max(1);
        let others = |index| takes[..index].iter().chain(&takes[index + 1..]);
        let own: f32 = (0..takes.len()).map(|index| takes[index].nearest(others(index), count)).sum();
        Self { own: own / takes.len() as f32, takes }
    }

    pub fn scores(&self, path: &Path) -> [f64; 3] {
        let probe = Motion::of(path);
        let near = probe.nearest(self.takes.iter(), (self.takes.len() * 2 / 5).max(1));
        let tempo = (probe.tempo - median(self.takes.iter().map(|take| take.tempo))).abs();
        [(near + 0.02).ln(), (self.own + 0.02).ln(), tempo].map(f64::from)
    }
}
