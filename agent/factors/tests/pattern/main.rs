//! The pattern factor through its public interface, on simulated strokes.

mod dots;
mod enrolment;
mod evidence;
mod hand;
mod shape;

use fastrand::Rng;
use tacit_factors::pattern::{Dots, Sample, Stroke};

/// Legal, and like no letter.
const SECRET: &[u8] = &[2, 7, 5, 3, 6, 8];
const OTHER: &[u8] = &[4, 2, 9, 6, 5, 7];

/// Ruled lines through `corners`, at an even pace.
fn ruled(corners: &[[f32; 2]]) -> Stroke {
    let legs = corners.windows(2).flat_map(|pair| {
        (1..=30_u8).map(|step| {
            [0, 1].map(|axis| pair[0][axis] + (pair[1][axis] - pair[0][axis]) * f32::from(step) / 30.0)
        })
    });
    let points = corners[..1].iter().copied().chain(legs).zip(0_u16..);
    let samples =
        points.map(|([x, y], report)| Sample { t_ms: 10.0 * f32::from(report), x, y, pressure: 0.0 });
    Stroke::new(samples.collect()).unwrap()
}

fn altered(stroke: &Stroke, alter: impl FnMut(Sample) -> Sample) -> Stroke {
    Stroke::new(stroke.samples().iter().copied().map(alter).collect()).unwrap()
}

fn placed(stroke: &Stroke, size: [f32; 2], corner: f32) -> Stroke {
    altered(stroke, |sample| Sample {
        x: corner + sample.x * size[0],
        y: corner + sample.y * size[1],
        ..sample
    })
}

fn slowed(stroke: &Stroke, factor: f32) -> Stroke {
    altered(stroke, |sample| Sample { t_ms: sample.t_ms * factor, ..sample })
}

/// A seeded choice of the patterns that people are told to pick.
fn good_patterns(count: usize) -> Vec<Dots> {
    let mut patterns: Vec<_> = Dots::all().filter(|dots| (5..=7).contains(&dots.numbers().len())).collect();
    Rng::with_seed(1).shuffle(&mut patterns);
    patterns.into_iter().filter(|dots| !dots.is_guessable()).take(count).collect()
}
