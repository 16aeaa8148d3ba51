//! A syllable, generated or recorded, made ready for the room.

use tacit_factors::{liveness::ramp, voice::Sound};

use crate::resample::resample;

const FRAME_S: f32 = 0.01;
/// The syllable is the frames around the loudest that come within 20 dB of it.
const LOUD_SHARE: f32 = 0.01;
/// Of the loudest frame: -26 dBFS, an ordinary voice at a laptop.
const RMS: f32 = 0.05;
/// Kept around the syllable, for its consonants, and faded.
const MARGIN_S: f32 = 0.15;
const FADE_S: f32 = 0.02;

pub(super) struct Utterance {
    samples: Vec<f32>,
    /// In the samples.
    onset: usize,
    pub(super) length_s: f32,
}

impl Utterance {
    pub(super) fn new(sound: &Sound, rate_hz: u32) -> Self {
        let (samples, rate) = (resample(sound.samples(), sound.rate_hz(), rate_hz), rate_hz as f32);
        let (frame, margin) = ((FRAME_S * rate) as usize, (MARGIN_S * rate) as usize);
        let power =
            |frame: &[f32]| frame.iter().map(|sample| sample * sample).sum::<f32>() / frame.len() as f32;
        let powers: Vec<_> = samples.chunks(frame).map(power).collect();
        let (loudest, &peak) =
            powers.iter().enumerate().max_by(|one, other| one.1.total_cmp(other.1)).unwrap_or((0, &0.0));
        let is_loud = |power: &&f32| **power > LOUD_SHARE * peak;
        let start = frame * (loudest - powers[..loudest].iter().rev().take_while(is_loud).count());
        let end = frame * (loudest + powers[loudest..].iter().take_while(is_loud).count());

        let kept = &samples[start.saturating_sub(margin)..samples.len().min(end + margin)];
        let gain = if peak > 0.0 { RMS / peak.sqrt() } else { 0.0 };
        let fade = |at: usize| ramp(at.min(kept.len() - at) as f32 / (FADE_S * rate));
        Self {
            samples: kept.iter().enumerate().map(|(at, sample)| gain * fade(at) * sample).collect(),
            onset: start.min(margin),
            length_s: (end - start) as f32 / rate,
        }
    }

    /// At sample `now`, if the voice starts at sample `onset`.
    pub(super) fn at(&self, now: usize, onset: usize) -> f32 {
        (now + self.onset).checked_sub(onset).and_then(|at| self.samples.get(at)).copied().unwrap_or(0.0)
    }
}
