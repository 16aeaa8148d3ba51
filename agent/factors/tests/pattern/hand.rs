//! A simulated hand. It shows that the code works, never how well it tells real people apart.

use fastrand::Rng;
use tacit_factors::pattern::{Sample, Stroke};

/// How far a hand misses a dot, as a share of the grid. With it, a stroke is about as far from the nearest of
/// ten takes as a real person's is.
const AIM: f32 = 0.027;
const REPORT_MS: f32 = 8.0;

pub struct Hand {
    /// The time that each leg takes.
    rhythm_ms: [f32; 16],
    /// How far each leg's movement runs into the next one's, which rounds the corner.
    overlaps: [f32; 16],
    random: Rng,
}

impl Hand {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let rhythm_ms = [(); 16].map(|()| 180.0 + 400.0 * random.f32());
        Self { rhythm_ms, overlaps: [(); 16].map(|()| 0.9 + 0.6 * random.f32()), random }
    }

    /// A stroke through `dots`, numbered 1 to 9, on a grid that spans 0 to 1. It need not be legal.
    pub fn draw(&mut self, dots: &[u8]) -> Stroke {
        let mut aim = |cell: u8| (f32::from(cell) + 0.5) / 3.0 + AIM * normal(&mut self.random);
        let targets: Vec<_> = dots.iter().map(|dot| [aim((dot - 1) % 3), aim((dot - 1) / 3)]).collect();
        let (mut start_ms, mut end_ms, mut legs) = (0.0, 0.0_f32, Vec::new());
        for ((pair, usual_ms), overlap) in targets.windows(2).zip(self.rhythm_ms).zip(self.overlaps) {
            let time_ms = usual_ms * (1.0 + 0.06 * normal(&mut self.random));
            legs.push((start_ms, time_ms * overlap, [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]]));
            end_ms = end_ms.max(start_ms + time_ms * overlap);
            start_ms += time_ms;
        }
        let samples = (0..=(end_ms / REPORT_MS) as usize).map(|report| {
            let t_ms = report as f32 * REPORT_MS;
            let [x, y] = legs.iter().fold(targets[0], |[x, y], (start_ms, time_ms, reach)| {
                let share = ((t_ms - start_ms) / time_ms).clamp(0.0, 1.0);
                let eased = share * share * (3.0 - 2.0 * share);
                [x + reach[0] * eased, y + reach[1] * eased]
            });
            Sample { t_ms, x, y, pressure: 0.0 }
        });
        Stroke::new(samples.collect()).unwrap()
    }

    pub fn takes(&mut self, dots: &[u8], count: usize) -> Vec<Stroke> {
        (0..count).map(|_| self.draw(dots)).collect()
    }
}

/// With a mean of 0 and a deviation of 1.
pub fn normal(random: &mut Rng) -> f32 {
    (0..12).map(|_| random.f32()).sum::<f32>() - 6.0
}
