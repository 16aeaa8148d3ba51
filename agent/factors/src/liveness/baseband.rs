//! Moves what lies within about 150 Hz of a carrier down to zero.

use std::{f64::consts::TAU, ops::Range};

use realfft::num_complex::{Complex32, Complex64};
use wide::f32x8;

use crate::voice::Sound;

pub(super) const STEPS_PER_S: f32 = 400.0;
/// A sinc of this length and cutoff under Blackman and Harris's window is flat to 90 Hz and gone by 290 Hz.
pub(super) const KERNEL_S: f32 = 0.04;
const CUTOFF_HZ: f64 = 190.0;
const BLACKMAN_HARRIS: [f64; 4] = [0.35875, 0.48829, 0.14128, 0.01168];

pub(super) fn steps(seconds: f32) -> usize {
    (seconds * STEPS_PER_S).round() as usize
}

/// Only every 120th output is wanted, which a finite kernel can skip to and a recursive filter cannot.
pub(super) struct Demodulator<'a> {
    sound: &'a Sound,
    /// A multiple of eight long.
    low_pass: Vec<f64>,
}

impl<'a> Demodulator<'a> {
    pub(super) fn new(sound: &'a Sound) -> Self {
        let length = ((KERNEL_S * sound.rate_hz() as f32) as usize).next_multiple_of(8);
        let tap = |at: usize| {
            let offset = at as f64 - (length - 1) as f64 / 2.0;
            let cosine = (TAU * offset / length as f64).cos();
            let harmonics =
                [1.0, cosine, 2.0 * cosine * cosine - 1.0, (4.0 * cosine * cosine - 3.0) * cosine];
            let window: f64 = BLACKMAN_HARRIS.iter().zip(harmonics).map(|(weight, term)| weight * term).sum();
            // Doubled, so that a sine's amplitude is the output's magnitude.
            4.0 * window * (TAU * CUTOFF_HZ * offset / f64::from(sound.rate_hz())).sin() / (TAU * offset)
        };
        Self { sound, low_pass: (0..length).map(tap).collect() }
    }

    /// The carrier's amplitude and phase at each of `steps`. Zero where the kernel would overhang the sound.
    pub(super) fn at(&self, hz: f32, steps: Range<usize>) -> Vec<Complex32> {
        let rate_hz = f64::from(self.sound.rate_hz());
        let radians = -TAU * f64::from(hz) / rate_hz;
        let (mut phasor, turn) = (Complex64::ONE, Complex64::cis(radians));
        let kernel: Vec<[f32x8; 2]> = (self.low_pass.as_chunks::<8>().0.iter())
            .map(|taps| {
                let taps = taps.map(|tap| {
                    phasor *= turn;
                    tap * phasor
                });
                [taps.map(|tap| tap.re as f32).into(), taps.map(|tap| tap.im as f32).into()]
            })
            .collect();
        let length = self.low_pass.len();
        let output = |step: usize| {
            let first =
                ((step as f64 * rate_hz / f64::from(STEPS_PER_S)) as usize).checked_sub(length / 2)?;
            let samples = self.sound.samples().get(first..first + length)?;
            let (mut re, mut im) = (f32x8::ZERO, f32x8::ZERO);
            for (&samples, taps) in samples.as_chunks::<8>().0.iter().zip(&kernel) {
                re += f32x8::from(samples) * taps[0];
                im += f32x8::from(samples) * taps[1];
            }
            let since_start = Complex32::cis((radians * first as f64 % TAU) as f32);
            Some(Complex32::new(re.reduce_add(), im.reduce_add()) * since_start)
        };
        steps.map(|step| output(step).unwrap_or_default()).collect()
    }
}

/// A steady carrier, taken apart.
pub(super) struct Held {
    pub(super) amplitude: Vec<f32>,
    /// In radians, unwrapped.
    pub(super) phase: Vec<f32>,
}

impl Held {
    pub(super) fn new(baseband: &[Complex32]) -> Self {
        let (mut last, mut phase) = (baseband.first().copied().unwrap_or_default(), 0.0);
        let unwrap = |&now: &Complex32| {
            phase += (now * std::mem::replace(&mut last, now).conj()).arg();
            phase
        };
        let amplitude = baseband.iter().map(|value| value.norm()).collect();
        Self { amplitude, phase: baseband.iter().map(unwrap).collect() }
    }
}

/// How far above the demodulator's frequency a carrier with this phase lies.
pub(super) fn offset_hz(phase: &[f32]) -> f32 {
    slope(phase) * STEPS_PER_S / std::f32::consts::TAU
}

pub(super) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len().max(1) as f32
}

/// Per step, by least squares.
pub(super) fn slope(values: &[f32]) -> f32 {
    let (count, mean) = (values.len() as f32, mean(values));
    let moment: f32 =
        values.iter().enumerate().map(|(at, value)| (at as f32 - (count - 1.0) / 2.0) * (value - mean)).sum();
    moment / (count * (count * count - 1.0) / 12.0).max(1.0)
}
