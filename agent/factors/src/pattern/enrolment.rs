//! Collecting the takes of a pattern.

use std::fmt;

use super::{
    Stroke,
    guessable::is_guessable,
    path::Path,
    shape::{self, Outline},
};

/// An enrolment under way. It keeps the largest group of strokes that agree, so that no single stroke, not
/// even the first, decides what the pattern is.
pub struct Enrolment {
    known: Option<Vec<Outline>>,
    allow_guessable: bool,
    candidates: Vec<Candidate>,
    /// Indices into `candidates`.
    kept: Vec<usize>,
    offered: usize,
    unlike_known: usize,
}

struct Candidate {
    stroke: Stroke,
    outline: Outline,
    guessable: bool,
    /// The candidates that it agrees with, itself among them.
    alike: Vec<usize>,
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
        let outlines = known.iter().filter_map(Path::of).map(|path| Outline::through(&path.points));
        Self {
            known: (!known.is_empty()).then(|| outlines.collect()),
            allow_guessable: allow_guessable || !known.is_empty(),
            candidates: Vec::new(),
            kept: Vec::new(),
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
        (self.kept.len().min(Self::WANTED_TAKES), Self::WANTED_TAKES)
    }

    pub fn is_complete(&self) -> bool {
        self.kept.len() >= Self::WANTED_TAKES
    }

    /// The new takes, in the order drawn. [`Self::MIN_TAKES`] are enough.
    pub fn finish(self) -> Result<Vec<Stroke>, EnrolmentError> {
        self.check()?;
        if self.kept.len() < Self::MIN_TAKES {
            return Err(EnrolmentError::TooFew(self.kept.len()));
        }
        Ok(self.kept.iter().map(|&index| self.candidates[index].stroke.clone()).collect())
    }

    fn consider(&mut self, stroke: Stroke) -> Result<(), Hint> {
        if !stroke.is_deliberate() {
            return Err(if stroke.is_tiny() { Hint::TooSmall } else { Hint::Straight });
        }
        let outline = Outline::through(&Path::of(&stroke).ok_or(Hint::Unreadable)?.points);
        let agrees = |other: &Outline| other.gap(&outline) < shape::TOLERANCE;
        if self.known.as_ref().is_some_and(|known| !known.iter().any(agrees)) {
            self.unlike_known += 1;
            return Err(Hint::NotTheEnrolledPattern);
        }
        let newest = self.candidates.len();
        let mut alike: Vec<_> =
            (0..newest).filter(|&index| agrees(&self.candidates[index].outline)).collect();
        alike.iter().for_each(|&index| self.candidates[index].alike.push(newest));
        alike.push(newest);
        let guessable = !self.allow_guessable && is_guessable(&outline);
        self.candidates.push(Candidate { stroke, outline, guessable, alike });
        for candidate in &self.candidates {
            if candidate.alike.len() > self.kept.len() {
                self.kept.clone_from(&candidate.alike);
            }
        }
        if self.kept.contains(&newest) { Ok(()) } else { Err(Hint::OddOneOut) }
    }

    fn check(&self) -> Result<(), EnrolmentError> {
        let guessable = self.kept.iter().filter(|&&index| self.candidates[index].guessable).count();
        if guessable >= 2 && 2 * guessable > self.kept.len() {
            Err(EnrolmentError::Guessable)
        } else if self.unlike_known >= Self::MOST_UNLIKE_KNOWN && self.unlike_known > self.kept.len() {
            Err(EnrolmentError::NotTheEnrolledPattern)
        } else if self.offered - self.kept.len() > Self::MOST_ODD {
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
            Self::OddOneOut => "That one was unlike the others. Draw the same pattern each time.",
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
    #[error("Enrolment needs at least {fewest} strokes that agree, and has {0}.", fewest = Enrolment::MIN_TAKES)]
    TooFew(usize),
    #[error("That is not the enrolled pattern. Draw the same one on every device, or replace the enrolment.")]
    NotTheEnrolledPattern,
}
