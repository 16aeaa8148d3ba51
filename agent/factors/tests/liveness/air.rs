//! Recordings made by arithmetic, so that each figure has a known value.

use std::{array, f64::consts::TAU};

use fastrand::Rng;
use tacit_factors::{
    liveness::{Band, Challenge, Tone},
    voice::Sound,
};

pub const RATE_HZ: u32 = 48_000;

pub fn challenge(seed: u64) -> Challenge {
    let mut random = Rng::with_seed(seed);
    Challenge::draw(Band::new(18_000, 20_500, -20).unwrap(), &array::from_fn(|_| random.u8(..)))
}

pub fn render(mut tone: Tone) -> Vec<f32> {
    let mut samples = vec![0.0; tone.remaining()];
    tone.add_to(&mut samples);
    samples
}

pub fn sine(hz: f32, at: usize) -> f32 {
    (TAU * f64::from(hz) * at as f64 / f64::from(RATE_HZ)).sin() as f32
}

/// Sample by sample, from its index. The hiss is uniform, with this peak.
pub fn record(seconds: f32, hiss: f32, mut sample: impl FnMut(usize) -> f32) -> Sound {
    let mut random = Rng::with_seed(1);
    let samples =
        (0..(seconds * RATE_HZ as f32) as usize).map(|at| sample(at) + hiss * (2.0 * random.f32() - 1.0));
    Sound::new(RATE_HZ, samples.collect()).unwrap()
}

pub fn time_s(at: usize) -> f32 {
    at as f32 / RATE_HZ as f32
}

pub fn delayed(samples: &[f32], at: usize, lag: usize) -> f32 {
    at.checked_sub(lag).and_then(|at| samples.get(at)).copied().unwrap_or(0.0)
}
