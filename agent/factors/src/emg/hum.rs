//! Fits the mains and its harmonics to a signal, and subtracts them.

use std::{f64::consts::TAU, iter};

use realfft::num_complex::Complex64;
use wide::f32x8;

use super::lanes::{Lanes, sum};

/// Both are always notched, so that a template travels between countries.
pub(super) const MAINS_HZ: [f64; 2] = [50.0, 60.0];
const HARMONICS: [i32; 3] = [1, 2, 3];
/// An amplitude and phase of this many terms in time follow the hum as the arm moves.
const TERMS: usize = 3;
/// A tone is hum if it holds this many times the energy of one sample. White noise's holds 2 on average.
const CLEAR_TONE: f32 = 25.0;
/// The mains is found from how its phase moves over this many periods, which allows 2.5 Hz either way,
const LAG: usize = 2;
/// provided that the periods agree this well. Otherwise it is taken to be on pitch.
const COHERENCE: f64 = 0.5;
/// Tones whose steps have cosines this close are within about 3 Hz.
const NEAR_TONES: f64 = 0.05;
/// Added to a block's power, as a share of the mean, so that silence has a finite weight.
const FLOOR: f32 = 1e-4;
/// In microvolts squared, far below any amplifier's noise.
const SILENCE: f32 = 1e-10;

/// The samples in a tenth of a second, after which 50 Hz, 60 Hz and all their harmonics repeat.
pub(super) fn mains_period(rate_hz: u32) -> usize {
    rate_hz.div_ceil(10) as usize
}

/// Subtracts each channel's offset and slope, which would leak into the tones.
pub(super) fn detrend(samples: &mut [f32x8]) {
    // The offset is up to ten thousand times the signal, so it goes before anything is summed.
    let (offset, count) = (samples[0], samples.len());
    samples.iter_mut().for_each(|sample| *sample -= offset);
    let mean = sum(samples.iter().copied()) / count as f32;
    let moment = sum(samples.iter().zip(places(count)).map(|(&sample, place)| sample * place));
    let slope = moment / places(count).map(|place| place * place).sum::<f32>();
    samples.iter_mut().zip(places(count)).for_each(|(sample, place)| *sample -= mean + slope * place);
}

/// Returns the mean square of what it took out. `samples` last at least three mains periods.
pub(super) fn remove_hum(samples: &mut [f32x8], rate_hz: u32) -> f32x8 {
    // Quiet moments weigh most. A plain fit would take some of the muscles for hum, and put it into the quiet.
    let weights = weights(samples, mains_period(rate_hz));
    let mut weighted: Lanes =
        samples.iter().zip(weights.iter()).map(|(&sample, &weight)| sample * weight).collect();
    let energy = dot(&weights, &weights);
    let fundamental = fundamental(&weighted, &weights, rate_hz);
    let tones = HARMONICS.map(|harmonic| {
        let step = fundamental.powi(harmonic);
        let [cosine, sine] = amplitude(&weighted, &weights, &mut phases(step));
        (step, ((cosine * cosine + sine * sine) * 2.0).simd_gt(energy * CLEAR_TONE))
    });
    // At 250 Hz the second and third harmonics of 50 Hz fold onto one another, so they are fitted together.
    for near in tones.chunk_by(|one, other| (one.0.re - other.0.re).abs() < NEAR_TONES) {
        let is_clear = near.iter().fold(f32x8::ZERO, |any, tone| any | tone.1);
        if is_clear.any() {
            let chosen: Lanes = weights.iter().map(|&weight| weight & is_clear).collect();
            let mut fitted = Vec::new();
            near.iter().for_each(|&(step, _)| remove_tone(&mut weighted, &chosen, step, &mut fitted));
        }
    }
    let hum =
        samples.iter_mut().zip(weighted.iter().zip(weights.iter())).map(|(sample, (&rest, &weight))| {
            let hum = *sample - rest / weight;
            *sample -= hum;
            hum * hum
        });
    sum(hum) / weights.len() as f32
}

/// The turn from sample to sample of the louder mains. The board's clock can put it a quarter of a hertz out.
fn fundamental(weighted: &[f32x8], weights: &[f32x8], rate_hz: u32) -> Complex64 {
    let period = mains_period(rate_hz);
    let [fifty, sixty] = MAINS_HZ.map(|hertz| {
        let step = Complex64::cis(TAU * hertz / f64::from(rate_hz));
        let (mut phases, blocks) = (phases(step), weighted.chunks(period).zip(weights.chunks(period)));
        let blocks: Lanes =
            blocks.flat_map(|(block, weights)| amplitude(block, weights, &mut phases)).collect();
        let (mut moved, mut most) = (Complex64::ZERO, 0.0);
        for pair in blocks.as_chunks().0.windows(LAG + 1) {
            let ([a, b], [c, d]) = (pair[0], pair[LAG]);
            moved += Complex64::new((a * c + b * d).reduce_add().into(), (b * c - a * d).reduce_add().into());
            most += f64::from(((a * a + b * b).sqrt() * (c * c + d * d).sqrt()).reduce_add());
        }
        let detuning =
            if moved.norm() > COHERENCE * most { moved.arg() / (LAG * period) as f64 } else { 0.0 };
        (moved.re, step * Complex64::cis(detuning))
    });
    if fifty.0 >= sixty.0 { fifty.1 } else { sixty.1 }
}

/// The cosine and sine parts of a tone. It takes one of `phases` for each sample.
fn amplitude(
    weighted: &[f32x8],
    weights: &[f32x8],
    phases: &mut impl Iterator<Item = Complex64>,
) -> [f32x8; 2] {
    weighted.iter().zip(weights).zip(phases).fold(
        [f32x8::ZERO; 2],
        |[cosine, sine], ((&sample, &weight), phase)| {
            [cosine + sample * weight * phase.re as f32, sine + sample * weight * phase.im as f32]
        },
    )
}

fn phases(step: Complex64) -> impl Iterator<Item = Complex64> {
    iter::successors(Some(Complex64::ONE), move |phase| Some(phase * step))
}

/// For each sample, one over the RMS of its mains period, measured so that neither hum nor drift counts.
fn weights(samples: &[f32x8], period: usize) -> Lanes {
    let step = |at: &[f32x8]| (at[period + 1] - at[period]) - (at[1] - at[0]);
    let squares: Lanes = samples.windows(period + 2).map(step).map(|step| step * step / 4.0).collect();
    let powers: Lanes =
        squares.chunks_exact(period).map(|block| sum(block.iter().copied()) / period as f32).collect();
    let floor = sum(powers.iter().copied()) * (FLOOR / powers.len() as f32) + SILENCE;
    // Each power spans two periods, so a period is as quiet as the quieter of the two that hold it.
    let power = |block: usize| powers[block.min(powers.len() - 1)];
    let weight = |block: usize| 1.0 / (power(block).fast_min(power(block.saturating_sub(1))) + floor).sqrt();
    let mut weights: Lanes = iter::repeat_n(f32x8::ZERO, samples.len()).collect();
    weights.chunks_mut(period).zip(0..).for_each(|(weights, block)| weights.fill(weight(block)));
    weights
}

/// Least squares by Gram and Schmidt's method. `fitted` holds the shapes already taken out, of unit length.
fn remove_tone(weighted: &mut [f32x8], weights: &[f32x8], step: Complex64, fitted: &mut Vec<Lanes>) {
    let tone: Vec<_> =
        phases(step).take(weights.len()).map(|phase| [phase.re as f32, phase.im as f32]).collect();
    // A shape that earlier ones explain, or the sine at half the rate, is only rounding and must stay small.
    let rounding = dot(weights, weights) * f32::EPSILON + f32::MIN_POSITIVE;
    for (power, part) in (0..TERMS).flat_map(|power| [(power, 0), (power, 1)]) {
        let terms = weights.iter().zip(&tone).zip(places(tone.len()));
        let mut shape: Lanes = terms
            .map(|((&weight, tone), place)| weight * (tone[part] * [1.0, place, place * place][power]))
            .collect();
        fitted.iter().for_each(|earlier| remove(&mut shape, earlier));
        let scale = 1.0 / (dot(&shape, &shape) + rounding).sqrt();
        shape.iter_mut().for_each(|value| *value *= scale);
        remove(weighted, &shape);
        fitted.push(shape);
    }
}

/// Subtracts the best multiple of `shape`, which is of unit length.
fn remove(samples: &mut [f32x8], shape: &[f32x8]) {
    let amount = dot(samples, shape);
    samples.iter_mut().zip(shape).for_each(|(sample, &value)| *sample -= amount * value);
}

fn dot(one: &[f32x8], other: &[f32x8]) -> f32x8 {
    sum(one.iter().zip(other).map(|(&one, &other)| one * other))
}

/// From -1 to 1, evenly about 0.
fn places(count: usize) -> impl Iterator<Item = f32> {
    let step = 2.0 / count as f32;
    (0..count as u32).map(move |at| (at as f32 + 0.5) * step - 1.0)
}
