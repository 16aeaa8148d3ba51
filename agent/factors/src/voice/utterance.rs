//! Finding the syllable in a recording.

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{
    FRAMES_PER_SECOND, RATE_HZ, Sound,
    harmonics::Phases,
    mean, paper,
    pitch::{self, Pitch},
    quantile,
    resample::resampled,
    spectra::Spectra,
    template::Probe,
};

/// -80 dBFS in the pitch band: three steps of a 16-bit sample.
const SILENT_POWER: f32 = 1e-8;
/// The share of a recording's frames that is taken to hold the background alone.
const QUIET_SHARE: f32 = 0.05;
/// A voiced frame has this many times the background's power, which keeps hum out of the syllable.
const ABOVE_BACKGROUND: f32 = 3.0;
/// -45 dBFS. Where no voice is found over a background this loud, the background is to blame.
const LOUD_BACKGROUND: f32 = 3e-5;
/// Noise in the pitch band seldom repeats this well.
const LEAST_PERIODICITY: f32 = 0.55;
/// 15 dB under the loudest voiced frame.
const LEAST_SHARE_OF_PEAK: f32 = 0.0316;
// In frames.
const LONGEST_GAP: usize = 25;
const SHORTEST_CORE: usize = 4;
const LONGEST_CORE: usize = 150;
/// What is kept on each side of the voice: its consonants, the background, and the lips' opening and closing.
const SURROUNDINGS: usize = 35;
/// A sample this near to the recording's extreme is on the rail.
const RAIL: f32 = 0.995;
/// With this share of the voiced samples on the rails, the spectrum is more the amplifier's than the voice's.
const MOST_CLIPPED: f32 = 0.15;

/// The one syllable of a recording, analysed. It is a secret.
pub struct Utterance {
    voiced: Range<usize>,
    /// The syllable and its surroundings, as recorded.
    pub(super) excerpt: Sound,
    /// The excerpt's frames that are clearly voiced.
    pub(super) core: Vec<usize>,
    pub(super) spectra: Spectra,
    pub(super) phases: Phases,
    pub(super) quality: Quality,
    /// Under the shipped constants. It is kept because several templates may weigh one utterance.
    pub(super) probe: OnceLock<Arc<Probe>>,
    pub(super) paper: OnceLock<paper::Features>,
}

/// Of the voiced frames.
pub(super) struct Quality {
    pub level_dbfs: f32,
    pub above_background_db: f32,
    pub clipped_share: f32,
}

impl Utterance {
    /// Of several sounds in one recording, the loudest voiced one counts.
    pub fn of(sound: &Sound) -> Result<Self, Flaw> {
        let samples = resampled(sound, RATE_HZ);
        let contour = pitch::contour(&samples);
        let powers = || contour.iter().map(|pitch| pitch.power);
        let (peak, background) =
            (powers().fold(0.0, f32::max), quantile(powers(), QUIET_SHARE).unwrap_or(0.0));
        // Only samples far beyond full scale overflow.
        if !powers().all(|power| power < 1e12) {
            return Err(Flaw::Clipped);
        }
        if peak < SILENT_POWER {
            return Err(Flaw::Silent);
        }
        let core = voiced_core(&contour, (ABOVE_BACKGROUND * background).max(SILENT_POWER));
        if core.len() < SHORTEST_CORE {
            let is_loud = background > LOUD_BACKGROUND;
            return Err(if is_loud { Flaw::Noisy } else { Flaw::NoSyllable });
        }
        let voiced = core[0]..core[core.len() - 1] + 1;
        let power = mean(core.iter().map(|&frame| contour[frame].power));
        let quality = Quality {
            level_dbfs: 10.0 * power.log10(),
            above_background_db: 10.0 * (power / background).log10(),
            clipped_share: clipped_share(samples_of(sound, &voiced)),
        };
        if quality.clipped_share > MOST_CLIPPED {
            return Err(Flaw::Clipped);
        }
        let around = voiced.start.saturating_sub(SURROUNDINGS)..contour.len().min(voiced.end + SURROUNDINGS);
        let spectra = Spectra::of(&samples, &contour, &core, around.clone());
        Ok(Self {
            excerpt: Sound::new(sound.rate_hz(), samples_of(sound, &around).to_vec())
                .or(Err(Flaw::Silent))?,
            core: core.iter().map(|frame| frame - around.start).collect(),
            phases: Phases::of(&spectra.traits),
            voiced,
            spectra,
            quality,
            probe: OnceLock::new(),
            paper: OnceLock::new(),
        })
    }

    /// From the start of the recording.
    pub fn voiced_s(&self) -> Range<f32> {
        let seconds = |frame: usize| frame as f32 / FRAMES_PER_SECOND as f32;
        seconds(self.voiced.start)..seconds(self.voiced.end)
    }
}

/// The clearly voiced frames of the run that holds the loudest one, rising. Each has more than `least_power`.
pub(super) fn voiced_core(contour: &[Pitch], least_power: f32) -> Vec<usize> {
    let is_voiced = |&frame: &usize| {
        let Pitch { hz, periodicity, power } = contour[frame];
        hz.is_some() && periodicity > LEAST_PERIODICITY && power > least_power
    };
    let (voiced, power) = ((0..contour.len()).filter(is_voiced), |frame: usize| contour[frame].power);
    let Some(loudest) = voiced.clone().max_by(|&one, &other| power(one).total_cmp(&power(other))) else {
        return Vec::new();
    };
    let loud: Vec<_> = voiced.filter(|&frame| power(frame) >= LEAST_SHARE_OF_PEAK * power(loudest)).collect();
    let mut runs = loud.chunk_by(|before, after| after - before <= LONGEST_GAP);
    let run = runs.find(|run| run.contains(&loudest)).unwrap_or_default();
    run.iter().copied().take_while(|frame| frame - run[0] < LONGEST_CORE).collect()
}

fn samples_of<'a>(sound: &'a Sound, frames: &Range<usize>) -> &'a [f32] {
    let at = |frame: usize| (frame * sound.rate_hz() as usize / FRAMES_PER_SECOND).min(sound.samples().len());
    &sound.samples()[at(frames.start)..at(frames.end)]
}

/// The rails are read from the samples, since an amplifier may clip below full scale.
fn clipped_share(samples: &[f32]) -> f32 {
    let extremes = |(low, high): (f32, f32), &sample: &f32| (low.min(sample), high.max(sample));
    let (low, high) = samples.iter().fold((f32::MAX, f32::MIN), extremes);
    let (middle, reach) = (low.midpoint(high), RAIL * (high - low) / 2.0);
    samples.iter().filter(|&&sample| (sample - middle).abs() > reach).count() as f32 / samples.len() as f32
}

/// Why a recording cannot be weighed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("The microphone heard nothing. Check that it is not muted or turned down.")]
    Silent,
    #[error("The voice was too loud for the microphone. Speak more softly, or turn the microphone down.")]
    Clipped,
    #[error("There was too much noise around the voice. Move nearer, or wait until it is quieter.")]
    Noisy,
    #[error("No spoken syllable was heard. Say it aloud, not in a whisper.")]
    NoSyllable,
}
