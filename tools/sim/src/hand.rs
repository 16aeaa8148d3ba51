//! A hand that joins dots with overlapping smooth movements, in a manner of its own.

use std::f32::consts::PI;

use fastrand::Rng;
use tacit_factors::pattern::{Dots, Sample, Stroke};

/// Touchpads report about a hundred times a second.
const FRAME_MS: f32 = 10.0;

pub(crate) struct Hand {
    /// Where it aims for each dot.
    targets: Vec<[f32; 2]>,
    legs: Vec<Leg>,
}

/// The movement from one dot to the next.
#[derive(Clone, Copy)]
struct Leg {
    duration_ms: f32,
    /// The rest after it, as a share of its duration. Below zero the next leg starts early and rounds the corner.
    rest: f32,
    /// Above 1 the peak of speed comes late.
    skew: f32,
    /// How far the path bulges sideways, as a share of its length.
    bow: f32,
}

impl Hand {
    pub(crate) fn new(dots: &Dots, random: &mut Rng) -> Self {
        let targets: Vec<_> =
            dots.centres().map(|centre| centre.map(|axis| axis + spread(random, 0.015))).collect();
        let tempo_ms = 260.0 * spread(random, 0.35).exp();
        let leg = |_| Leg {
            duration_ms: tempo_ms * spread(random, 0.5).exp(),
            rest: 0.1 + spread(random, 0.35),
            skew: spread(random, 0.4).exp(),
            bow: spread(random, 0.04),
        };
        Self { legs: (1..targets.len()).map(leg).collect(), targets }
    }

    /// One stroke, over the grid or else somewhere on the pad at some size. `looseness` scales how much
    /// it strays from the habit.
    pub(crate) fn draw(&self, looseness: f32, on_grid: bool, random: &mut Rng) -> Stroke {
        let mut stray = |size: f32| spread(random, size * looseness);
        let targets: Vec<_> =
            self.targets.iter().map(|target| target.map(|axis| axis + stray(0.012))).collect();
        let tempo = stray(0.1).exp();
        let vary = |leg: &Leg| Leg {
            duration_ms: leg.duration_ms * tempo * stray(0.08).exp(),
            rest: leg.rest + stray(0.05),
            skew: leg.skew * stray(0.06).exp(),
            bow: leg.bow + stray(0.01),
        };
        let legs: Vec<_> = self.legs.iter().map(vary).collect();
        let starts: Vec<_> = legs
            .iter()
            .scan(0.0, |time, leg| Some(std::mem::replace(time, *time + leg.duration_ms * (1.0 + leg.rest))))
            .collect();
        let end_ms = starts.iter().zip(&legs).map(|(start, leg)| start + leg.duration_ms).fold(0.0, f32::max);

        let size = if on_grid { 1.0 } else { 0.6 + 0.3 * random.f32() };
        let corner = [random.f32(), random.f32()].map(|share| share * (1.0 - size));
        let sample = |frame: u32| {
            let t_ms = frame as f32 * FRAME_MS;
            let [mut x, mut y] = targets[0];
            for ((leg, start), ends) in legs.iter().zip(&starts).zip(targets.windows(2)) {
                let (dx, dy) = (ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]);
                let along = minimum_jerk(((t_ms - start) / leg.duration_ms).clamp(0.0, 1.0).powf(leg.skew));
                let across = leg.bow * (PI * along).sin();
                (x, y) = (x + dx * along - dy * across, y + dy * along + dx * across);
            }
            Sample { t_ms, x: corner[0] + size * x, y: corner[1] + size * y, pressure: 0.0 }
        };
        Stroke::new((0..=(end_ms / FRAME_MS).ceil() as u32).map(sample).collect())
            .expect("the samples are finite and in order")
    }
}

/// The share of a reach that is done at a share of its time (Flash and Hogan, 1985).
fn minimum_jerk(time: f32) -> f32 {
    time.powi(3) * (10.0 - 15.0 * time + 6.0 * time * time)
}

/// Uniform within `size` of zero.
fn spread(random: &mut Rng, size: f32) -> f32 {
    size * (2.0 * random.f32() - 1.0)
}
