//! Collecting the takes of a pattern.

use std::fmt;

use super::{Stroke, guessable::is_guessable, path::Path, shape::Outline};
use crate::consensus::Consensus;

/// Two strokes of an enrolment agree within this. It is wider than an attempt's tolerance, because the first
/// strokes have few others to be near.
const AGREEING_SHAPE: f32 = 0.3;
/// A stroke that takes this many times as long as every other was interrupted, or the others were.
const AGREEING_TEMPO: f32 = 2.0;

/// An enrolment under way.
pub struct Enrolment {
    known: Option<Vec<Outline>>,
    allow_guessable: bool,
    candidates: Consensus<Candidate>,
    offered: usize,
    unlike_known: usize,
}

struct Candidate {
    stroke: Stroke,
    outline: Outline,
    duration_ms: f32,
    guessable: bool,
}

impl Candidate {
    fn agrees_with(&self, other: &Self) -> bool {
        self.duration_ms.max(other.duration_ms) < AGREEING_TEMPO * self.duration_ms.min(other.duration_ms)
            && self.outline.has_proportions_of(&other.outline)
            && self.outline.is_within(AGREEING_SHAPE, &other.outline)
    }
}

impl Enrolment {
    pub const MIN_TAKES: usize = 5;
    pub const WANTED_TAKES: usize = 10;
    /// Strokes that may be set aside before the enrolment fails.
    const MOST_ODD: usize = 8;
    /// Strokes of another shape that show that the person is not drawing the enrolled pattern.
    const MOST_UNLIKE_KNOWN: usize = 3;

    /// `known` is empty for a new pattern, or holds stored takes whose shape the new ones must have.
    pub fn new(known: &[Stroke], allow_guessable: bool) -> Self {
        let outlines = known.iter().filter_map(Path::of).map(|path| Outline::of(&path));
        Self {
            known: (!known.is_empty()).then(|| outlines.collect()),
            allow_guessable: allow_guessable || !known.is_empty(),
            candidates: Consensus::default(),
            offered: 0,
            unlike_known: 0,
        }
    }

    pub fn offer(&mut self, stroke: Stroke) -> Result<Offer, EnrolmentError> {
        self.offered += 1;
        let offer = self.consider(stroke).map_or_else(Offer::Again, |()| Offer::Kept);
        self.check().map(|()| offer)
    }

    /// The takes kept, and the takes wanted.
    pub fn progress(&self) -> (usize, usize) {
        (self.candidates.kept().count().min(Self::WANTED_TAKES), Self::WANTED_TAKES)
    }

    pub fn is_complete(&self) -> bool {
        self.candidates.kept().count() >= Self::WANTED_TAKES
    }

    /// The new takes, in the order drawn. [`Self::MIN_TAKES`] are enough.
    pub fn finish(self) -> Result<Vec<Stroke>, EnrolmentError> {
        self.check()?;
        let takes: Vec<_> = self.candidates.kept().map(|candidate| candidate.stroke.clone()).collect();
        if takes.len() < Self::MIN_TAKES { Err(EnrolmentError::TooFew(takes.len())) } else { Ok(takes) }
    }

    fn consider(&mut self, stroke: Stroke) -> Result<(), Hint> {
        if !stroke.is_deliberate() {
            return Err(if stroke.is_tiny() { Hint::TooSmall } else { Hint::Straight });
        }
        let path = Path::of(&stroke).ok_or(Hint::Unreadable)?;
        let outline = Outline::of(&path);
        // Proportions are left out here, because each device has its own.
        let is_like = |take| outline.is_within(AGREEING_SHAPE, take);
        if self.known.as_ref().is_some_and(|known| !known.iter().any(is_like)) {
            self.unlike_known += 1;
            return Err(Hint::NotTheEnrolledPattern);
        }
        let guessable = !self.allow_guessable && is_guessable(&outline);
        let newest = Candidate { stroke, outline, duration_ms: path.moving_duration_ms(), guessable };
        if self.candidates.join(newest, Candidate::agrees_with) { Ok(()) } else { Err(Hint::OddOneOut) }
    }

    fn check(&self) -> Result<(), EnrolmentError> {
        let kept = self.candidates.kept().count();
        let guessable = self.candidates.kept().filter(|candidate| candidate.guessable).count();
        if guessable >= 2 && 2 * guessable > kept {
            Err(EnrolmentError::Guessable)
        } else if self.unlike_known >= Self::MOST_UNLIKE_KNOWN && self.unlike_known > kept {
            Err(EnrolmentError::NotTheEnrolledPattern)
        } else if self.offered - kept > Self::MOST_ODD {
            Err(EnrolmentError::TooManyOdd)
        } else {
            Ok(())
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    Kept,
    Again(Hint),
}

/// Why a stroke was set aside, as a sentence for the person.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hint {
    TooSmall,
    Straight,
    Unreadable,
    OddOneOut,
    NotTheEnrolledPattern,
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooSmall => "That was too small. Draw the pattern larger, without lifting.",
            Self::Straight => "That was a straight line. Draw a pattern with corners, without lifting.",
            Self::Unreadable => "That stroke has no usable timing. Draw it again.",
            Self::OddOneOut => {
                "That one was unlike the others. Draw the same pattern, in the same way, each time."
            }
            Self::NotTheEnrolledPattern => "That is not the pattern that you enrolled. Draw that one.",
        })
    }
}

/// Why an enrolment cannot go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EnrolmentError {
    #[error(
        "That pattern is guessable: lines, letters and squares are what people try first. Choose one with \
         more turns, or permit it with `allow_guessable = true` under `[pattern]` in the configuration."
    )]
    Guessable,
    #[error("Too many strokes were unlike the others. Practise the pattern, then enrol again.")]
    TooManyOdd,
    #[error("Enrolment needs at least {n} strokes that agree, and has {0}.", n = Enrolment::MIN_TAKES)]
    TooFew(usize),
    #[error("That is not the enrolled pattern. Draw the same one on every device, or replace the enrolment.")]
    NotTheEnrolledPattern,
}
