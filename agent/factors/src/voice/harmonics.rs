//! The phases of the harmonics against one another. They show the shape of the vocal folds' pulse, which a
//! power spectrum discards.

use std::f32::consts::{PI, TAU};

use realfft::num_complex::Complex32;
use wide::f32x8;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{
    RATE_HZ,
    frames::{copy_around, map_lanes},
    mean,
    spectra::Traits,
};

/// Of the first eight harmonics, each but the first.
pub(super) const TURNS: usize = 7;
/// The length of Hann's window that keeps neighbouring harmonics apart.
const PERIODS: f32 = 3.5;
/// 40 ms. A deep voice would move too much in more.
const LONGEST_WINDOW: usize = 640;
/// Five takes say little of how much a turn varies, so this much is added: about what owners show.
const PRIOR_VARIANCE: f32 = 0.05;
/// Keeps one lucky match from earning without limit.
const LEAST_DISTANCE: f32 = 0.1;

/// Each a unit vector: the phase of a harmonic, less those of the one below and of the first. That sum does
/// not depend on where the window lies in the period.
pub(super) type Turns = [[f32; 2]; TURNS];

pub(super) fn turns(samples: &[f32], centre: usize, f0_hz: f32) -> Turns {
    let half = ((PERIODS * RATE_HZ as f32 / f0_hz) as usize).min(LONGEST_WINDOW) / 2;
    let mut buffers = Zeroizing::new([[0.0; LONGEST_WINDOW]; 2]);
    let [wave, window] = buffers.each_mut().map(|buffer| &mut buffer[..2 * half]);
    copy_around(samples, centre, wave);
    window.iter_mut().zip(0_u16..).for_each(|(angle, at)| *angle = PI * f32::from(at) / half as f32);
    map_lanes(window, |angle| f32x8::ONE - angle.cos());
    // Goertzel's recurrence, for all the harmonics side by side.
    let step = f32x8::new([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]) * (TAU * f0_hz / RATE_HZ as f32);
    let ((sine, cosine), mut last, mut before) = (step.sin_cos(), f32x8::ZERO, f32x8::ZERO);
    for (sample, weight) in wave.iter().zip(window) {
        (last, before) = ((f32x8::splat(sample * *weight) - before) + (cosine + cosine) * last, last);
    }
    let (real, imaginary) = ((last - cosine * before).to_array(), (sine * before).to_array());
    let harmonic = |number: usize| {
        let value = Complex32::new(real[number], imaginary[number]);
        value / value.norm().max(f32::MIN_POSITIVE)
    };
    std::array::from_fn(|below| {
        let turn = harmonic(below + 1) * (harmonic(below) * harmonic(0)).conj();
        [turn.re, turn.im]
    })
}

/// A syllable's mean turns. Each is shorter the more it wanders.
#[derive(ZeroizeOnDrop)]
pub(super) struct Phases(Turns);

impl Phases {
    pub fn of(frames: &[Traits]) -> Self {
        let weight = |frame: &Traits| frame.voicing() * frame.power.sqrt();
        let total = frames.iter().map(weight).sum::<f32>().max(f32::MIN_POSITIVE);
        let part = |turn: usize, axis: usize| {
            frames.iter().map(|frame| weight(frame) * frame.turns[turn][axis]).sum::<f32>() / total
        };
        Self(std::array::from_fn(|turn| [part(turn, 0), part(turn, 1)]))
    }

    fn square_distance(&self, other: &Self, turn: usize) -> f32 {
        (self.0[turn][0] - other.0[turn][0]).powi(2) + (self.0[turn][1] - other.0[turn][1]).powi(2)
    }
}

/// The owner's phases, and how much each varies from take to take.
#[derive(ZeroizeOnDrop)]
pub(super) struct Pulse {
    centre: Phases,
    variances: [f32; TURNS],
}

impl Pulse {
    pub fn derive(takes: &[&Phases]) -> Self {
        let part = |turn: usize, axis: usize| mean(takes.iter().map(|take| take.0[turn][axis]));
        let centre = Phases(std::array::from_fn(|turn| [part(turn, 0), part(turn, 1)]));
        let variance =
            |turn| PRIOR_VARIANCE + mean(takes.iter().map(|take| take.square_distance(&centre, turn)));
        Self { variances: std::array::from_fn(variance), centre }
    }

    pub fn likeness(&self, probe: &Phases) -> f32 {
        let distances =
            (0..TURNS).map(|turn| probe.square_distance(&self.centre, turn) / self.variances[turn]);
        -(mean(distances) + LEAST_DISTANCE).ln()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turns_of_a_known_wave_are_found_wherever_the_window_lies() {
        let phases = [0.3_f32, -1.0, 2.0, 0.5, 0.0, -2.5, 1.0, 3.0];
        let sample = |at: u16| {
            let angle = TAU * 130.0 * f32::from(at) / RATE_HZ as f32;
            phases.iter().zip(1_u8..).map(|(phase, number)| (f32::from(number) * angle + phase).cos()).sum()
        };
        let wave: Vec<f32> = (0..2000).map(sample).collect();
        for centre in [700, 1037] {
            for (below, [real, imaginary]) in turns(&wave, centre, 130.0).into_iter().enumerate() {
                let expected = Complex32::cis(phases[below + 1] - phases[below] - phases[0]);
                assert!((Complex32::new(real, imaginary) - expected).norm() < 0.05, "turn {below}");
            }
        }
    }
}
