//! A syllable as it would sound in noise, in another room or through another microphone. Models that have
//! seen such copies lean less on what a quiet room alone shows.

use std::{ops::Range, sync::LazyLock};

use fastrand::Rng;
use zeroize::Zeroizing;

use super::{
    FRAMES_PER_SECOND, RATE_HZ,
    frames::dot,
    spectra::{BIN_HZ, BINS, EMPHASIS, Spectra},
};

/// The bins in which pitch is sought.
const PITCH_BINS: Range<usize> = 3..32;
/// Noise is level below this.
const LOWEST_HZ: f32 = 50.0;
// The range of ordinary rooms and microphones.
const DECAY_S: Range<f32> = 0.15..0.6;
const DIRECT_DB: Range<f32> = 3.0..15.0;
const EQUALISER_HZ: [f32; 7] = [0.0, 150.0, 400.0, 1000.0, 2000.0, 4000.0, 8001.0];
const EQUALISER_DB: Range<f32> = -7.0..7.0;
const NOISE_SLOPE: Range<f32> = 0.0..2.0;
const NOISE_BELOW_DB: Range<f32> = 12.0..35.0;

/// What undoes the emphasis in each bin.
static PLAIN: LazyLock<[f32; BINS]> = LazyLock::new(|| {
    let angle = |bin: usize| std::f32::consts::TAU * bin as f32 * BIN_HZ / RATE_HZ as f32;
    std::array::from_fn(|bin| 1.0 / (1.0 + EMPHASIS * EMPHASIS - 2.0 * EMPHASIS * angle(bin).cos()))
});
/// The power of noise in one bin and frame is exponentially distributed about its mean.
static FLICKER: LazyLock<Vec<f32>> = LazyLock::new(|| {
    let mut random = Rng::with_seed(0);
    (0..32 * BINS).map(|_| -(1.0 - random.f32()).ln()).collect()
});

/// With noise whose power falls as the frequency to the power of `slope`.
pub(super) fn in_noise(clean: &Spectra, slope: f32, below_db: f32, random: &mut Rng) -> Spectra {
    let (mut noisy, plain) = (clean.clone(), &*PLAIN);
    let colour: [f32; BINS] = std::array::from_fn(|bin| (bin as f32 * BIN_HZ).max(LOWEST_HZ).powf(-slope));
    // The two lowest bins hold only leakage.
    let speech = clean.over_core(&clean.power, |row| dot(&row[2..], &plain[2..]));
    let scale = speech / colour.iter().sum::<f32>() / power_ratio(below_db);
    let noise: [f32; BINS] = std::array::from_fn(|bin| scale * colour[bin] / plain[bin]);
    let in_pitch_band = |row: &[f32]| dot(&row[PITCH_BINS], &plain[PITCH_BINS]);
    for (row, traits) in noisy.power.rows_mut().zip(noisy.traits.iter_mut()) {
        let voice = in_pitch_band(row);
        traits.periodicity *= voice / (voice + in_pitch_band(&noise)).max(f32::MIN_POSITIVE);
        row.iter_mut().zip(noise).zip(flicker(random)).for_each(|((bin, mean), share)| *bin += mean * share);
    }
    noisy.noise.values.iter_mut().zip(noise).for_each(|(bin, mean)| *bin += mean);
    noisy
}

/// Somewhere else, at random.
pub(super) fn elsewhere(clean: &Spectra, random: &mut Rng) -> Spectra {
    let mut copy = clean.clone();
    if random.bool() {
        reverberate(&mut copy, random);
    }
    let knots = EQUALISER_HZ.map(|_| within(EQUALISER_DB, random));
    let gains: [f32; BINS] = std::array::from_fn(|bin| {
        let hz = bin as f32 * BIN_HZ;
        let above = EQUALISER_HZ.partition_point(|&knot| knot <= hz);
        let share = (hz - EQUALISER_HZ[above - 1]) / (EQUALISER_HZ[above] - EQUALISER_HZ[above - 1]);
        power_ratio(knots[above - 1] + share * (knots[above] - knots[above - 1]))
    });
    for row in copy.power.rows_mut().chain(copy.noise.rows_mut()) {
        row.iter_mut().zip(gains).for_each(|(bin, gain)| *bin *= gain);
    }
    in_noise(&copy, within(NOISE_SLOPE, random), within(NOISE_BELOW_DB, random), random)
}

fn reverberate(spectra: &mut Spectra, random: &mut Rng) {
    let kept = power_ratio(-60.0 / (within(DECAY_S, random) * FRAMES_PER_SECOND as f32));
    let (gain, mut tail) = (power_ratio(-within(DIRECT_DB, random)), Zeroizing::new([0.0; BINS]));
    for row in spectra.power.rows_mut() {
        for ((bin, tail), share) in row.iter_mut().zip(tail.iter_mut()).zip(flicker(random)) {
            (*bin, *tail) = (*bin + gain * *tail * share, kept * *tail + (1.0 - kept) * *bin);
        }
    }
}

fn flicker(random: &mut Rng) -> &'static [f32] {
    &FLICKER[random.u32(..(FLICKER.len() - BINS) as u32) as usize..]
}

fn within(range: Range<f32>, random: &mut Rng) -> f32 {
    range.start + random.f32() * (range.end - range.start)
}

fn power_ratio(decibels: f32) -> f32 {
    10_f32.powf(decibels / 10.0)
}
