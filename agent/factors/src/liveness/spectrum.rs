//! Power spectra of frames, under Hann's window.

use std::{ops::Range, sync::Arc};

use realfft::{RealFftPlanner, RealToComplex, num_complex::Complex32};
use zeroize::{Zeroize, Zeroizing};

use super::ramp;
use crate::voice::Sound;

pub(super) struct Analyser {
    transform: Arc<dyn RealToComplex<f32>>,
    rate_hz: f32,
    window: Vec<f32>,
    frame: Zeroizing<Vec<f32>>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

/// Each bin's share of the mean square.
pub(super) struct Spectrum {
    bin_hz: f32,
    powers: Zeroizing<Vec<f32>>,
}

pub(super) fn hann(length: usize) -> impl Iterator<Item = f32> {
    (0..length).map(move |at| ramp(2.0 * at.min(length - at) as f32 / length as f32))
}

impl Analyser {
    pub(super) fn new(frame_s: f32, rate_hz: f32) -> Self {
        let length = (frame_s * rate_hz).round() as usize;
        let transform = RealFftPlanner::new().plan_fft_forward(length);
        Self {
            rate_hz,
            window: hann(length).collect(),
            frame: transform.make_input_vec().into(),
            bins: transform.make_output_vec(),
            scratch: transform.make_scratch_vec(),
            transform,
        }
    }

    /// `samples` is one frame.
    pub(super) fn of(&mut self, samples: impl IntoIterator<Item = f32>) -> Spectrum {
        for ((slot, weight), sample) in self.frame.iter_mut().zip(&self.window).zip(samples) {
            *slot = weight * sample;
        }
        (self.transform.process_with_scratch(&mut self.frame, &mut self.bins, &mut self.scratch))
            .expect("the transform made these buffers");
        // Both sides of the spectrum, over the window's mean square.
        let length = self.window.len() as f32;
        let scale = 2.0 / (0.375 * length * length);
        let powers = self.bins.iter().map(|bin| scale * bin.norm_sqr()).collect();
        Spectrum { bin_hz: self.rate_hz / length, powers: Zeroizing::new(powers) }
    }

    /// None if the sound ends before the frame does.
    pub(super) fn at(&mut self, sound: &Sound, start_s: f32) -> Option<Spectrum> {
        let frame = sound.samples().get((start_s * self.rate_hz) as usize..)?.get(..self.window.len())?;
        Some(self.of(frame.iter().copied()))
    }

    /// Frames `hop_s` apart, from start to end.
    pub(super) fn all(&mut self, sound: &Sound, hop_s: f32) -> Vec<Spectrum> {
        (0..).map_while(|frame| self.at(sound, frame as f32 * hop_s)).collect()
    }
}

impl Drop for Analyser {
    fn drop(&mut self) {
        for bin in self.bins.iter_mut().chain(&mut self.scratch) {
            bin.re.zeroize();
            bin.im.zeroize();
        }
    }
}

impl Spectrum {
    pub(super) fn within(&self, hz: Range<f32>) -> f32 {
        let [low, high] =
            [hz.start, hz.end].map(|hz| ((hz / self.bin_hz).ceil() as usize).min(self.powers.len()));
        self.powers[low..high].iter().sum()
    }

    pub(super) fn around(&self, hz: f32, reach_hz: f32) -> f32 {
        self.within(hz - reach_hz..hz + reach_hz)
    }
}
