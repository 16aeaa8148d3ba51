//! Takes the electrodes' drift and the mains out of a signal.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;
use wide::f32x8;

use super::{
    Fault, MOST_CHANNELS, Signal,
    lanes::{Lanes, sum},
};
use crate::filter::Filter;

/// The matchers listen up to 100 Hz.
pub(super) const SLOWEST_HZ: u32 = 200;
/// Seven frames, the fewest whose levels show anything.
const SHORTEST_S: f64 = 0.4;
/// The paper's high-pass.
const DRIFT_HZ: f64 = 5.0;
const DRIFT_ORDER: usize = 4;
/// Both are always notched, so that a template travels between countries.
const MAINS_HZ: [f64; 2] = [50.0, 60.0];
const NOTCH_QUALITY: f64 = 30.0;
const HARMONICS: [f64; 3] = [1.0, 2.0, 3.0];
/// A tone is hum if it holds this many times the energy of one sample. Noise does so once in 3,000 tries.
const CLEAR_TONE: f32 = 16.0;

pub(super) struct Clean {
    /// In microvolts.
    pub samples: Lanes,
    pub channels: usize,
    pub rate_hz: u32,
    /// The mean square of the hum that was taken out.
    pub hum_power: f32x8,
}

impl Clean {
    pub fn of(signal: &Signal) -> Result<Self, Fault> {
        let (channels, rate_hz) = (signal.layout().channels.len(), signal.layout().rate_hz);
        let rate = f64::from(rate_hz);
        if rate_hz < SLOWEST_HZ {
            return Err(Fault::TooSlow(rate_hz));
        } else if channels > MOST_CHANNELS {
            return Err(Fault::TooManyChannels(channels));
        } else if (signal.samples() as f64) < SHORTEST_S * rate {
            return Err(Fault::TooShort);
        }
        let mut samples = detrended(signal, channels);
        // A notch alone rings for a fifth of a second at each end, which would pass for a movement.
        let tones = HARMONICS.iter().flat_map(|harmonic| MAINS_HZ.map(|mains| harmonic * mains / rate));
        let hum_power = sum(tones.map(|tone| remove_tone(&mut samples, tone))) / samples.len() as f32;
        let notches = MAINS_HZ.map(|mains| Filter::notch(mains, NOTCH_QUALITY, rate));
        let filter = notches.into_iter().fold(Filter::high_pass(DRIFT_ORDER, DRIFT_HZ, rate), Filter::then);
        filter.zero_phase(&mut samples);
        Ok(Self { samples, channels, rate_hz, hum_power })
    }
}

fn detrended(signal: &Signal, channels: usize) -> Lanes {
    // The offset goes first: it is up to ten thousand times the signal, and would swamp single precision.
    let lanes = |sample: &[f32]| f32x8::new(std::array::from_fn(|lane| *sample.get(lane).unwrap_or(&0.0)));
    let offset = lanes(&signal.microvolts()[..channels]);
    let mut samples: Lanes =
        signal.microvolts().chunks_exact(channels).map(|sample| lanes(sample) - offset).collect();
    let count = samples.len();
    for order in 0..2 {
        let shape: Vec<_> = (0..count).map(|at| legendre(order, at, count)).collect();
        remove(&mut samples, &shape, f32x8::ONE);
    }
    samples
}

/// Subtracts a tone of `cycles` a sample from the channels in which it stands out, and returns its energy.
fn remove_tone(samples: &mut [f32x8], cycles: f64) -> f32x8 {
    let (count, step) = (samples.len(), Complex64::cis(TAU * cycles));
    let phases = || std::iter::successors(Some(Complex64::ONE), move |phase| Some(phase * step));
    let [mut cosine, mut sine, mut roughness] = [f32x8::ZERO; 3];
    for (pair, phase) in samples.windows(2).zip(phases()) {
        cosine += pair[0] * phase.re as f32;
        sine += pair[0] * phase.im as f32;
        roughness += (pair[1] - pair[0]) * (pair[1] - pair[0]);
    }
    // Differences measure the noise's power, twice over, without the drift's.
    let stands_out = ((cosine * cosine + sine * sine) * 4.0).simd_gt(roughness * CLEAR_TONE);
    if !stands_out.any() {
        return f32x8::ZERO;
    }
    let chosen = stands_out.select(f32x8::ONE, f32x8::ZERO);
    // The mains wanders by tenths of a hertz, which a slowly changing amplitude and phase follow.
    let parts = (0..3).flat_map(|order| [Complex64::ONE, Complex64::I].map(|turn| (order, turn)));
    sum(parts.map(|(order, turn)| {
        let wave = (0..count).zip(phases());
        let shape: Vec<_> =
            wave.map(|(at, phase)| legendre(order, at, count) * (phase * turn).re as f32).collect();
        remove(samples, &shape, chosen)
    }))
}

/// Subtracts the best multiple of `shape` from the lanes in which `chosen` is 1, and returns its energy.
fn remove(samples: &mut [f32x8], shape: &[f32], chosen: f32x8) -> f32x8 {
    // The sine at half the rate is nothing but rounding.
    let norm = shape.iter().map(|value| value * value).sum::<f32>().max(1.0);
    let amount = chosen * sum(samples.iter().zip(shape).map(|(&sample, &value)| sample * value)) / norm;
    samples.iter_mut().zip(shape).for_each(|(sample, &value)| *sample -= amount * value);
    amount * amount * norm
}

/// Legendre's polynomials up to the second, over `count` samples.
fn legendre(order: usize, at: usize, count: usize) -> f32 {
    let place = (2 * at + 1) as f32 / count as f32 - 1.0;
    [1.0, place, 1.5 * place * place - 0.5][order]
}
