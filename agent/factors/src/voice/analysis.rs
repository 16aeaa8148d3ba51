//! Pitch, formants and the length of the vocal tract: what a phonetician would measure.

use super::{
    FRAMES_PER_SECOND, RATE_HZ, Sound,
    formants::Formants,
    mean,
    pitch::{self, Pitch},
    quantile,
    resample::resampled,
    utterance::voiced_core,
};

/// In warm, moist air.
const SOUND_SPEED_CM_PER_S: f32 = 35_000.0;
/// The formants of a plain tube of 17.5 cm, for any that no frame shows.
const NEUTRAL_HZ: [f32; 4] = [500.0, 1500.0, 2500.0, 3500.0];

/// A whole recording, for a person to read.
pub struct Analysis {
    /// `None` if nothing is voiced.
    pub vowel: Option<Vowel>,
    /// Every 10 ms.
    pub track: Vec<Moment>,
}

pub struct Moment {
    pub t_s: f32,
    /// `None` where there is no voice.
    pub f0_hz: Option<f32>,
    /// Rising. At most five.
    pub formants_hz: Vec<f32>,
}

/// Medians over the loudest voiced stretch.
pub struct Vowel {
    pub f0_hz: f32,
    pub formants_hz: [f32; 4],
    /// Of a tube, closed at one end, that has these formants.
    pub tract_cm: f32,
}

impl Analysis {
    pub fn of(sound: &Sound) -> Self {
        let (contour, formants) = (pitch::contour(&resampled(sound, RATE_HZ)), Formants::of(sound));
        let moment = |(frame, pitch): (usize, &Pitch)| Moment {
            t_s: frame as f32 / FRAMES_PER_SECOND as f32,
            f0_hz: pitch.hz,
            formants_hz: formants.at(frame),
        };
        let track: Vec<_> = contour.iter().enumerate().map(moment).collect();
        let core = voiced_core(&contour, 0.0);
        let vowel = quantile(core.iter().filter_map(|&frame| track[frame].f0_hz), 0.5)
            .map(|f0_hz| Vowel::of(f0_hz, core.iter().map(|&frame| &track[frame].formants_hz)));
        Self { vowel, track }
    }
}

impl Vowel {
    pub(super) fn of<'a>(f0_hz: f32, frames: impl Iterator<Item = &'a Vec<f32>> + Clone) -> Self {
        let median = |number: usize| quantile(frames.clone().filter_map(|hz| hz.get(number).copied()), 0.5);
        let formants_hz = std::array::from_fn(|number| median(number).unwrap_or(NEUTRAL_HZ[number]));
        let lengths = formants_hz.iter().zip([1.0, 3.0, 5.0, 7.0]);
        let tract_cm = mean(lengths.map(|(hz, quarters)| quarters * SOUND_SPEED_CM_PER_S / (4.0 * hz)));
        Self { f0_hz, formants_hz, tract_cm }
    }
}
