//! A syllable, frame by frame.

use std::{
    f32::consts::TAU,
    ops::Range,
    sync::{Arc, LazyLock},
};

use realfft::{RealFftPlanner, RealToComplex};
use zeroize::{DefaultIsZeroes, Zeroizing};

use super::{
    HOP, RATE_HZ,
    frames::{Bins, Frames, add_scaled, copy_around, dot},
    harmonics::{Turns, turns},
    mean,
    pitch::Pitch,
    quantile,
};

const TRANSFORM: usize = 512;
pub(super) const BINS: usize = TRANSFORM / 2 + 1;
pub(super) const BIN_HZ: f32 = RATE_HZ as f32 / TRANSFORM as f32;
/// 25 ms.
const WINDOW: usize = 400;
/// The usual first difference, which levels the spectrum of a vowel.
pub(super) const EMPHASIS: f32 = 0.97;
/// Frames on each side of the voice that count as the syllable. More let in the room.
const MARGIN: usize = 5;
/// One in so many of the frames around the syllable, the quietest, show the noise.
const QUIET_ONE_IN: usize = 6;
/// The logarithm of the pitch is held this near its median, against jumps of an octave.
const PITCH_REACH: f32 = 0.3;

static PLAN: LazyLock<Arc<dyn RealToComplex<f32>>> =
    LazyLock::new(|| RealFftPlanner::new().plan_fft_forward(TRANSFORM));
static HAMMING: LazyLock<[f32; WINDOW]> =
    LazyLock::new(|| std::array::from_fn(|at| 0.54 - 0.46 * (TAU * at as f32 / (WINDOW - 1) as f32).cos()));

#[derive(Clone)]
pub(super) struct Spectra {
    /// After emphasis, at any scale.
    pub power: Frames,
    /// One row: the background's mean power.
    pub noise: Frames,
    pub traits: Zeroizing<Vec<Traits>>,
}

/// What is known of a frame besides its spectrum.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits {
    /// Whether it is clearly voiced.
    pub is_core: bool,
    /// Bridged where it is not.
    pub f0_hz: f32,
    pub periodicity: f32,
    /// In the pitch band.
    pub power: f32,
    pub turns: Turns,
}

impl DefaultIsZeroes for Traits {}

impl Traits {
    /// How far the turns can be trusted, from 0 to 1.
    pub fn voicing(&self) -> f32 {
        (2.5 * (self.periodicity - 0.5)).clamp(0.0, 1.0)
    }
}

impl Spectra {
    /// `core` is not empty, and lies within `around`, where the noise is sought.
    pub fn of(samples: &[f32], contour: &[Pitch], core: &[usize], around: Range<usize>) -> Self {
        let span = core[0].saturating_sub(MARGIN)..contour.len().min(core[core.len() - 1] + MARGIN + 1);
        let emphasised = (0..samples.len()).map(|at| samples[at] - EMPHASIS * samples[at.saturating_sub(1)]);
        let emphasised = Zeroizing::new(emphasised.collect::<Vec<_>>());
        let quiet = power(&emphasised, quietest(&emphasised, around).into_iter());
        let mut noise = Frames::zeros(1, BINS);
        quiet.rows().for_each(|row| add_scaled(&mut noise.values, 1.0 / quiet.count() as f32, row));
        let bridged = bridged_pitch(contour, core);
        let traits = span.clone().map(|frame| {
            let Pitch { hz, periodicity, power } = contour[frame];
            Traits {
                is_core: core.binary_search(&frame).is_ok(),
                f0_hz: bridged(frame),
                periodicity,
                power,
                turns: hz.map(|hz| turns(samples, frame * HOP, hz)).unwrap_or_default(),
            }
        });
        Self { traits: Zeroizing::new(traits.collect()), power: power(&emphasised, span), noise }
    }

    /// The mean of `measure` over the clearly voiced rows of `frames`, which go one to a frame.
    pub fn over_core(&self, frames: &Frames, measure: impl Fn(&[f32]) -> f32) -> f32 {
        let core = frames.rows().zip(self.traits.iter()).filter(|(_, traits)| traits.is_core);
        mean(core.map(|(row, _)| measure(row)))
    }
}

fn power(emphasised: &[f32], frames: impl ExactSizeIterator<Item = usize>) -> Frames {
    let (mut power, hamming) = (Frames::zeros(frames.len(), BINS), &*HAMMING);
    let mut wave = Zeroizing::new([0.0; TRANSFORM]);
    let mut complex = Bins::zeros(BINS + PLAN.get_scratch_len());
    let (bins, scratch) = complex.0.split_at_mut(BINS);
    for (frame, row) in frames.zip(power.rows_mut()) {
        copy_around(emphasised, frame * HOP, &mut wave[..WINDOW]);
        wave.iter_mut().zip(hamming).for_each(|(sample, weight)| *sample *= weight);
        wave[WINDOW..].fill(0.0);
        PLAN.process_with_scratch(&mut *wave, bins, scratch).expect("the buffers fit the plan");
        row.iter_mut().zip(&*bins).for_each(|(power, bin)| *power = bin.norm_sqr());
    }
    power
}

/// Frames that an end of the recording cuts short come last.
fn quietest(emphasised: &[f32], around: Range<usize>) -> Vec<usize> {
    let energy = |frame: usize| {
        let start = (frame * HOP).checked_sub(WINDOW / 2);
        let whole = start.and_then(|start| emphasised.get(start..start + WINDOW));
        whole.map_or(f32::INFINITY, |wave| dot(wave, wave))
    };
    let mut frames: Vec<_> = around.collect();
    // Floats that are not negative sort as their bits do.
    frames.sort_by_cached_key(|&frame| energy(frame).to_bits());
    frames.truncate(frames.len().div_ceil(QUIET_ONE_IN));
    frames
}

/// The pitch of any frame, from the core frames on each side of it.
fn bridged_pitch(contour: &[Pitch], core: &[usize]) -> impl Fn(usize) -> f32 {
    let log_hz = |frame: usize| contour[frame].hz.map_or(0.0, f32::ln);
    let median = quantile(core.iter().map(|&frame| log_hz(frame)), 0.5).unwrap_or(0.0);
    move |frame| {
        let next = core.partition_point(|&voiced| voiced < frame);
        let [before, after] = [next.saturating_sub(1), next.min(core.len() - 1)].map(|at| core[at]);
        let [from, to] =
            [before, after].map(|at| log_hz(at).clamp(median - PITCH_REACH, median + PITCH_REACH));
        let share = if before == after { 0.0 } else { (frame - before) as f32 / (after - before) as f32 };
        (from + share * (to - from)).exp()
    }
}
