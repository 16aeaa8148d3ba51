//! Short-time spectra. Their bins are 6.25 Hz apart at any rate.

use std::{f32::consts::TAU, ops::Range};

use wide::f32x8;

use super::{
    clean::Clean,
    lanes::{Lanes, across, sum},
};
use crate::quantile::quantile;

const FRAME_S: f32 = 0.16;
const HOPS_IN_A_FRAME: usize = 4;
/// 12.5 to 100 Hz: above the cables' sway, and within what 200 Hz carries.
const BAND: Range<usize> = 2..17;
pub(super) const BINS: usize = BAND.end - BAND.start;

// The least that keeps the promise when real recordings are padded with seconds of one noise.
const ABOVE_QUIET: f32 = 3.5;
const QUIET_STEEPNESS: i32 = 6;

pub(super) struct Frames {
    /// Hann's, periodic.
    pub window: Vec<f32>,
    hop: usize,
    /// For each frame, each bin's real and imaginary part.
    spectra: Lanes,
    /// For each frame, the mean square within the band.
    pub powers: Lanes,
    pub floor: f32,
    /// The power below which a frame holds only what the quiet before the stroke did. 0 for a file.
    quiet: f32,
}

impl Frames {
    /// Added to every power, as a share of the mean, so that silence has a logarithm.
    pub const FLOOR: f32 = 1e-4;

    pub fn of(clean: &Clean) -> Self {
        let length = (FRAME_S * clean.rate_hz as f32).round() as usize;
        let turns: Vec<_> = (0..length).map(|at| (TAU * at as f32 / length as f32).sin_cos()).collect();
        let window: Vec<_> = turns.iter().map(|(_, cosine)| 0.5 - 0.5 * cosine).collect();
        let (hop, half) = (length / HOPS_IN_A_FRAME, length / 2);
        // Hann's window has a mean square of 3/8. With this scale the bins' powers add up to the signal's.
        let scale = (2.0 / 0.375_f32).sqrt() / length as f32;
        // The window is symmetric, so a sample and its mirror image share one weight.
        let weight = |bin: usize, at: usize| {
            let (sine, cosine) = turns[bin * at % length];
            let size = scale * window[at] * if 2 * at == length { 0.5 } else { 1.0 };
            [cosine, sine].map(|part| f32x8::splat(size * part))
        };
        let weights: Vec<_> = BAND.flat_map(|bin| (1..=half).map(move |at| weight(bin, at))).collect();
        let count = (clean.samples.len() - length) / hop + 1;
        let mut spectra: Lanes = std::iter::repeat_n(f32x8::ZERO, count * 2 * BINS).collect();
        let mut folded: Lanes = std::iter::repeat_n(f32x8::ZERO, 2 * half).collect();
        let folded = folded.as_chunks_mut::<2>().0;
        for (frame, spectrum) in clean.samples.windows(length).step_by(hop).zip(spectra.chunks_mut(2 * BINS))
        {
            for (pair, at) in folded.iter_mut().zip(1..) {
                *pair = [frame[at] + frame[length - at], frame[at] - frame[length - at]];
            }
            for (bin, weights) in spectrum.as_chunks_mut().0.iter_mut().zip(weights.chunks(half)) {
                *bin =
                    folded.iter().zip(weights).fold([f32x8::ZERO; 2], |[real, imaginary], (pair, weight)| {
                        [real + pair[0] * weight[0], imaginary + pair[1] * weight[1]]
                    });
            }
        }
        let power = |spectrum: &[f32x8]| sum(spectrum.iter().map(|&part| part * part));
        let powers: Lanes = spectra.chunks(2 * BINS).map(power).collect();
        let floor = Self::FLOOR * across(sum(powers.iter().copied()), clean.channels) / count as f32;
        Self { window, hop, spectra, powers, floor, quiet: 0.0 }
    }

    /// For each frame, each bin's real and imaginary part.
    pub fn spectra(&self) -> impl Iterator<Item = &[[f32x8; 2]]> {
        self.spectra.as_chunks().0.chunks(BINS)
    }

    /// For each frame, the natural log of its power.
    pub fn levels(&self) -> impl Iterator<Item = f32x8> {
        self.powers.iter().map(|&power| (power + self.floor).ln())
    }

    /// Measures the quiet before the sample `touch_down`.
    pub fn note_quiet(&mut self, touch_down: usize, channels: usize) {
        let before = self.powers.iter().enumerate().take_while(|&(frame, _)| self.centre(frame) < touch_down);
        self.quiet =
            ABOVE_QUIET * quantile(before.map(|(_, &power)| across(power, channels)), 0.25).unwrap_or(0.0);
    }

    /// How far a moment of this power counts, from 0 to 1. An amplifier's noise is the same for everyone, so
    /// takes that were mostly of it would all look alike.
    pub fn worth(&self, power: f32) -> f32 {
        1.0 / (1.0 + (self.quiet / (power + self.floor)).min(1e3).powi(QUIET_STEEPNESS))
    }

    pub fn mean_power(&self) -> f32x8 {
        sum(self.powers.iter().copied()) / self.powers.len() as f32
    }

    /// The sample in the middle of a frame.
    pub fn centre(&self, frame: usize) -> usize {
        frame * self.hop + self.window.len() / 2
    }
}
