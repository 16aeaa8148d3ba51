//! What the store keeps of an utterance. The fields are part of its format.

use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use super::{Flaw, Sound, Utterance};

/// The longest syllable with its surroundings is 2.2 s.
const MOST_SECONDS: usize = 3;

/// A syllable and a third of a second on each side, at the rate of its recording and with any tone. It is a
/// secret.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored")]
pub struct Take(Stored);

#[derive(Clone, PartialEq, Serialize, Deserialize, ZeroizeOnDrop)]
struct Stored {
    rate_hz: u32,
    /// What one step of a sample is worth, so that a quiet microphone still fills 16 bits.
    step: f32,
    samples: Vec<i16>,
}

impl Take {
    pub fn of(sound: &Sound) -> Result<Self, Flaw> {
        Utterance::of(sound).map(|utterance| Self::from(&utterance))
    }

    pub(super) fn utterance(&self) -> Result<Utterance, Flaw> {
        Utterance::of(&self.0.sound().ok_or(Flaw::Silent)?)
    }
}

impl Stored {
    fn sound(&self) -> Option<Sound> {
        Sound::new(self.rate_hz, self.samples.iter().map(|&sample| f32::from(sample) * self.step).collect())
            .ok()
    }
}

impl From<&Utterance> for Take {
    fn from(Utterance { excerpt, .. }: &Utterance) -> Self {
        let (samples, offset) = (excerpt.samples().iter(), super::mean(excerpt.samples().iter().copied()));
        let step =
            samples.clone().map(|sample| (sample - offset).abs()).fold(0.0, f32::max) / f32::from(i16::MAX);
        let samples = samples.map(|sample| ((sample - offset) / step).round() as i16).collect();
        Self(Stored { rate_hz: excerpt.rate_hz(), step, samples })
    }
}

impl TryFrom<Stored> for Take {
    type Error = &'static str;

    fn try_from(stored: Stored) -> Result<Self, Self::Error> {
        let is_short = stored.samples.len() <= MOST_SECONDS * stored.rate_hz as usize;
        let is_valid = is_short && stored.step > 0.0 && stored.sound().is_some();
        is_valid.then_some(Self(stored)).ok_or("a voice take must be up to 3 s of sound, at 8 to 192 kHz")
    }
}
