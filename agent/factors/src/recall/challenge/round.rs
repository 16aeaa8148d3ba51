//! A challenge, and what its answer is worth.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Card, Format, Marks, Period, PictureId};
use crate::Bits;

/// The share of a blind guess's bits that count. The rest is allowed to someone who knows the owner's routine:
/// in the paper such people needed 10.7 tries for an order of four, which has 24 answers.
const BEYOND_ROUTINE: f64 = 0.74;
/// To look at a picture and mark it, and as long again to read a round's question and submit.
const STEP: Duration = Duration::from_millis(1500);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Challenge {
    pub(super) rounds: Vec<Round>,
    /// How many equally likely answers the right one was drawn from.
    pub(super) answers: u64,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Round {
    pub format: Format,
    /// What the question is about.
    pub period: Period,
    pub(super) cards: Vec<Card>,
    pub(super) answer: Vec<u8>,
}

impl Challenge {
    pub(super) const EMPTY: Self = Self { rounds: Vec::new(), answers: 1 };

    pub fn rounds(&self) -> &[Round] {
        &self.rounds
    }

    /// The evidence of a right answer.
    pub fn worth(&self) -> Bits {
        worth(self.answers)
    }

    /// Of the marks that were submitted, a round each. Fewer rounds are as wrong as any other answer, or a guesser
    /// could answer only when sure.
    pub fn evidence(&self, submitted: &[Marks]) -> Bits {
        let right = self.rounds.iter().map(|round| round.answer.clone());
        if right.eq(submitted.iter().map(Marks::answer)) { self.worth() } else { Bits::FLOOR }
    }

    pub(super) fn cards(&self) -> impl Iterator<Item = &Card> {
        self.rounds.iter().flat_map(|round| &round.cards)
    }

    pub(super) fn time_needed(&self) -> Duration {
        time_needed(self.cards().count(), self.rounds.len())
    }
}

impl Round {
    pub fn pictures(&self) -> Vec<PictureId> {
        self.cards.iter().map(|card| card.id).collect()
    }
}

/// As much as keeps a guesser's mean of 2^bits at 1, given what a wrong answer counts.
pub(super) fn worth(answers: u64) -> Bits {
    let chance = (answers as f64).powf(-BEYOND_ROUTINE);
    let ratio = (1.0 - (1.0 - chance) * Bits::FLOOR.get().exp2()) / chance;
    Bits::new(ratio.log2()).unwrap_or_default().capped()
}

pub(super) fn time_needed(pictures: usize, rounds: usize) -> Duration {
    STEP * (pictures + rounds) as u32
}
