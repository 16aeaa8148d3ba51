//! How a syllable is said.

mod analysis;
mod constants;
mod degrade;
mod enrolment;
mod formants;
mod frames;
mod gate;
mod harmonics;
mod matcher;
mod paper;
mod pitch;
mod repertoire;
mod resample;
mod sound;
mod spectra;
mod take;
mod template;
mod timbre;
mod track;
mod utterance;
mod views;

pub use analysis::{Analysis, Moment, Vowel};
pub use constants::{Constants, Example, TooFewExamples};
pub use enrolment::{Enrolment, EnrolmentError, Hint, Offer};
pub use matcher::Matcher;
pub use repertoire::Repertoire;
pub use sound::{Sound, SoundError};
pub use take::Take;
pub use template::{Scores, Template, TemplateError};
pub use utterance::{Flaw, Utterance};

use crate::quantile::quantile;

/// Speech is analysed at this rate, which leaves out the tone.
const RATE_HZ: u32 = 16_000;
const FRAMES_PER_SECOND: usize = 100;
/// Frame `n` is centred on sample `n * HOP`.
const HOP: usize = RATE_HZ as usize / FRAMES_PER_SECOND;

/// 0 if there are none.
fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f32
}
