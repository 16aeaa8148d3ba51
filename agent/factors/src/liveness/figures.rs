//! What the echo showed.

use std::fmt;

use serde::Serialize;

use super::{Freshness, Motion};

/// Proof that the tone was fresh and that something moved as the voice started.
#[derive(Debug)]
pub struct Live(());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    #[error("The syllable came before the prompt. Wait for it, then speak.")]
    TooEarly,
    #[error("The syllable came after the tone had ended. Speak as soon as you are asked.")]
    TooLate,
    #[error("Something was moving before the syllable. Keep still until you speak.")]
    Restless,
    #[error("The microphone did not hear this attempt's tone. Check the speaker's volume.")]
    NotFresh,
    #[error("The microphone heard a second inaudible tone. Switch off whatever plays it.")]
    ForeignTone,
    #[error("The echo showed no lips moving with the voice. Face the microphone, and come closer.")]
    NoMotion,
}

impl Failure {
    /// The echo was not judged, so asking once more is fair.
    pub fn is_timing(self) -> bool {
        matches!(self, Self::TooEarly | Self::TooLate)
    }
}

/// For root's eyes: they tell an attacker how near a try came.
#[derive(Clone, Debug, Serialize)]
pub struct Figures {
    pub(super) failure: Option<Failure>,
    /// From the prompt to the voice.
    pub reaction_ms: f32,
    pub freshness: Freshness,
    /// None if the tone was not found or the voice missed it.
    pub motion: Option<Motion>,
}

impl Figures {
    pub fn verdict(&self) -> Result<Live, Failure> {
        self.failure.map_or(Ok(Live(())), Err)
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pair = |[lower, upper]: [f32; 2]| format!("{lower:.0}/{upper:.0}");
        let Freshness { delay_ms, contrast_db, level_dbfs, clock_ppm, dip_db } = self.freshness;
        write!(out, "carriers {} dBFS, delay {delay_ms:.0} ms, ", pair(level_dbfs))?;
        write!(out, "clock {} ppm, contrast {contrast_db:.0} dB, dip {dip_db:.0} dB, ", pair(clock_ppm))?;
        write!(out, "reaction {:.0} ms", self.reaction_ms)?;
        let Some(Motion { lips_db, phase_db, still_db, guard_db, foreign_db }) = self.motion else {
            return Ok(());
        };
        write!(
            out,
            ", lips {} dB ({} in phase), still {} dB, ",
            pair(lips_db),
            pair(phase_db),
            pair(still_db)
        )?;
        write!(out, "guard {} dB, other tones {foreign_db:.0} dB", pair(guard_db))
    }
}
