//! Collecting the takes of a syllable.

use std::{fmt, sync::Arc};

use super::{Constants, Flaw, Sound, Take, Utterance, template::Probe};
use crate::consensus::Consensus;

// A take must be better than an attempt need be, since every attempt is compared with it.
const LEAST_LEVEL_DBFS: f32 = -60.0;
const LEAST_ABOVE_BACKGROUND_DB: f32 = 12.0;
const MOST_CLIPPED: f32 = 0.02;
/// Two takes agree within this distance. It is set to keep nearly all real owners' first five.
const AGREEING: f32 = 5.5;

/// An enrolment under way.
#[derive(Default)]
pub struct Enrolment {
    candidates: Consensus<Candidate>,
    offered: usize,
}

struct Candidate {
    take: Take,
    probe: Arc<Probe>,
}

impl Enrolment {
    pub const TAKES: usize = 5;
    /// Recordings that may be set aside before the enrolment fails.
    const MOST_AGAIN: usize = 8;

    pub fn new() -> Self {
        Self::default()
    }

    pub fn offer(&mut self, sound: &Sound) -> Result<Offer, EnrolmentError> {
        self.offered += 1;
        match Utterance::of(sound).map_err(Hint::Flaw).and_then(|utterance| self.consider(&utterance)) {
            Ok(()) => Ok(Offer::Kept),
            Err(hint) if self.offered - self.candidates.kept().count() > Self::MOST_AGAIN => {
                Err(EnrolmentError::TooManyAgain(hint))
            }
            Err(hint) => Ok(Offer::Again(hint)),
        }
    }

    /// The takes kept, and the takes wanted.
    pub fn progress(&self) -> (usize, usize) {
        (self.candidates.kept().count().min(Self::TAKES), Self::TAKES)
    }

    pub fn is_complete(&self) -> bool {
        self.candidates.kept().count() >= Self::TAKES
    }

    /// The takes, in the order said.
    pub fn finish(self) -> Result<Vec<Take>, EnrolmentError> {
        let takes: Vec<_> = self.candidates.kept().map(|candidate| candidate.take.clone()).collect();
        if self.is_complete() { Ok(takes) } else { Err(EnrolmentError::TooFew(takes.len())) }
    }

    fn consider(&mut self, utterance: &Utterance) -> Result<(), Hint> {
        let quality = &utterance.quality;
        if quality.clipped_share > MOST_CLIPPED {
            return Err(Hint::Flaw(Flaw::Clipped));
        }
        if quality.level_dbfs < LEAST_LEVEL_DBFS {
            return Err(Hint::TooQuiet);
        }
        if quality.above_background_db < LEAST_ABOVE_BACKGROUND_DB {
            return Err(Hint::Flaw(Flaw::Noisy));
        }
        let newest = Candidate { take: utterance.into(), probe: Probe::of(utterance, Constants::shipped()) };
        let agree =
            |one: &Candidate, other: &Candidate| one.probe.track.distance(&other.probe.track) < AGREEING;
        if self.candidates.join(newest, agree) { Ok(()) } else { Err(Hint::OddOneOut) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    Kept,
    Again(Hint),
}

/// Why a recording was set aside, as a sentence for the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    Flaw(Flaw),
    TooQuiet,
    OddOneOut,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flaw(flaw) => flaw.fmt(f),
            Self::TooQuiet => f.write_str("That was too quiet. Speak up, or turn the microphone up."),
            Self::OddOneOut => f.write_str(
                "That one was unlike the others. Say the same syllable, in the same way, each time.",
            ),
        }
    }
}

/// Why an enrolment cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnrolmentError {
    #[error("Too many takes were set aside, so nothing was enrolled. {0}")]
    TooManyAgain(Hint),
    #[error("Enrolment needs {n} takes that agree, and has {0}.", n = Enrolment::TAKES)]
    TooFew(usize),
}
