//! Collecting the takes of a forearm.

use super::{Analysis, Doubt, Fault, Fingerprint, Layout, Matcher, Take};

/// An enrolment under way. It keeps takes that are sound, active and new.
pub struct Enrolment {
    layout: Option<Layout>,
    /// Of the stored takes and the kept ones.
    fingerprints: Vec<Fingerprint>,
    kept: Vec<Take>,
    set_aside: usize,
}

impl Enrolment {
    pub const MIN_TAKES: usize = 5;
    pub const WANTED_TAKES: usize = 10;
    /// Takes that may be set aside before the enrolment fails.
    const MOST_SET_ASIDE: usize = 8;

    /// `known` is empty for a new enrolment, or holds the stored takes that this sitting extends.
    pub fn new(known: &[Take]) -> Self {
        Self {
            layout: known.last().map(|take| take.signal.layout().clone()),
            fingerprints: known.iter().map(Fingerprint::of).collect(),
            kept: Vec::new(),
            set_aside: 0,
        }
    }

    pub fn offer(&mut self, take: Take) -> Result<Offer, EnrolmentError> {
        let Err(hint) = self.consider(take) else { return Ok(Offer::Kept) };
        self.set_aside += 1;
        match hint {
            Hint::Fault(fault @ (Fault::Mismatch { .. } | Fault::TooSlow(_) | Fault::TooManyChannels(_))) => {
                Err(EnrolmentError::Unsuited(fault))
            }
            hint if self.set_aside > Self::MOST_SET_ASIDE => Err(EnrolmentError::TooManySetAside(hint)),
            hint => Ok(Offer::Again(hint)),
        }
    }

    /// The takes kept, and the takes wanted.
    pub fn progress(&self) -> (usize, usize) {
        (self.kept.len().min(Self::WANTED_TAKES), Self::WANTED_TAKES)
    }

    pub fn is_complete(&self) -> bool {
        self.kept.len() >= Self::WANTED_TAKES
    }

    /// The new takes, in the order given. [`Self::MIN_TAKES`] are enough.
    pub fn finish(self) -> Result<Vec<Take>, EnrolmentError> {
        if self.kept.len() < Self::MIN_TAKES {
            Err(EnrolmentError::TooFew(self.kept.len()))
        } else {
            Ok(self.kept)
        }
    }

    fn consider(&mut self, take: Take) -> Result<(), Hint> {
        let found = take.signal.layout();
        if let Some(enrolled) = self.layout.as_ref().filter(|&enrolled| enrolled != found) {
            return Err(Fault::Mismatch { enrolled: enrolled.clone(), found: found.clone() }.into());
        }
        if let Some(doubt) = Analysis::of(&take, Matcher::default())?.activity.doubt() {
            return Err(doubt.into());
        }
        let fingerprint = Fingerprint::of(&take);
        if self.fingerprints.iter().any(|earlier| fingerprint.repeats(earlier)) {
            return Err(Hint::Repeated);
        }
        self.layout = Some(found.clone());
        self.fingerprints.push(fingerprint);
        self.kept.push(take);
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Offer {
    Kept,
    Again(Hint),
}

/// Why a take was set aside, as a sentence for the person.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Hint {
    #[error(transparent)]
    Fault(#[from] Fault),
    #[error(transparent)]
    Doubt(#[from] Doubt),
    #[error("That recording repeats an earlier take. Give a new one.")]
    Repeated,
}

/// Why an enrolment cannot go on.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnrolmentError {
    /// No further take with these settings could do better.
    #[error(transparent)]
    Unsuited(Fault),
    #[error("Too many takes of the forearm were set aside. {0}")]
    TooManySetAside(Hint),
    #[error("Enrolment needs at least {n} good takes of the forearm, and has {0}.", n = Enrolment::MIN_TAKES)]
    TooFew(usize),
}
