//! The pictures that may be asked about. It holds no looks and no pixels, so it is quick to read at every prompt.

use serde::{Deserialize, Serialize};

use crate::recall::{Day, Moment};

/// From a digest of the pixels, so the same picture under another date is still known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PictureId(pub u64);

/// A scene's picture, and its time.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub id: PictureId,
    pub period: Period,
}

/// Within one day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Period {
    pub from: Moment,
    pub until: Moment,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    /// The latest first.
    pub(super) topics: Vec<Topic>,
}

/// What can be asked about one day.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Topic {
    /// As much of the day as there is footage of. The question names it, since the owner may have gone anywhere since.
    pub(super) period: Period,
    pub(super) seen: Vec<Card>,
    /// From the day before.
    pub(super) unseen: Vec<Card>,
    /// Each a place that was seen once.
    pub(super) ordered: Vec<Card>,
}

impl Period {
    pub fn day(self) -> Day {
        self.from.day()
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.from.unix_s() <= other.until.unix_s() && other.from.unix_s() <= self.until.unix_s()
    }
}

impl Card {
    /// The same footage gives other pictures when it is imported with more, and other times under another zone.
    pub(super) fn is_among(&self, cards: &[Self]) -> bool {
        cards.iter().any(|card| card.id == self.id || card.period.overlaps(self.period))
    }
}

impl Pool {
    /// What there is footage of, the latest day first.
    pub fn periods(&self) -> impl Iterator<Item = Period> {
        self.topics.iter().map(|topic| topic.period)
    }
}

impl Topic {
    pub(super) fn without(&self, retired: &[Card]) -> Self {
        let fresh = |cards: &[Card]| cards.iter().filter(|card| !card.is_among(retired)).copied().collect();
        Self { seen: fresh(&self.seen), unseen: fresh(&self.unseen), ordered: fresh(&self.ordered), ..*self }
    }

    pub(super) fn cards(&self) -> impl Iterator<Item = &Card> {
        self.seen.iter().chain(&self.unseen).chain(&self.ordered)
    }
}
