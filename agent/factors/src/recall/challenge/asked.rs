//! What has been shown, and what still waits for its answer.

use std::{cmp::Reverse, collections::BTreeSet, time::Duration};

use serde::{Deserialize, Serialize};

use super::{
    Card, Challenge, Dice, Period, PictureId, Pool, Settings,
    pool::Topic,
    round::{time_needed, worth},
    shape::{Shape, Stock},
};
use crate::{Bits, recall::Day};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    /// Shown or struck out.
    retired: Vec<Card>,
    /// Drawn, and not yet touched.
    pending: Option<Challenge>,
    /// The worth of the last challenge and the day that it was shown, until it has a verdict. Whatever takes its
    /// place, that day or the next, is worth as much.
    owed: Option<(Bits, Day)>,
    /// For each review, the pictures that it was the first to show.
    reviews: Vec<Vec<Card>>,
}

impl Asked {
    /// The most that a right answer could earn now.
    pub fn most(&self, pool: &Pool, settings: &Settings, today: Day) -> Bits {
        let pending = self.pending(settings, today);
        let more = self.shapes(pool, settings, today).map(|(_, shape)| shape.answers).max();
        let most = worth(pending.answers * more.unwrap_or(1));
        if most >= self.owed(today) { most } else { Bits::ZERO }
    }

    /// The pending challenge, with as few pictures added as make it worth `needed`. `None`, with nothing changed,
    /// if there is none that can be answered in `time`. This must be on disk before a picture is shown.
    pub fn draw(
        &mut self,
        pool: &Pool,
        settings: &Settings,
        today: Day,
        (needed, time): (Bits, Duration),
        mut dice: Dice,
    ) -> Option<Challenge> {
        let needed = needed.at_least(self.owed(today));
        let mut challenge = self.pending(settings, today).clone();
        let time = time.checked_sub(challenge.time_needed())?;
        if challenge.rounds.is_empty() || challenge.worth() < needed {
            let will_do = |(_, shape): &(&Topic, Shape)| {
                worth(challenge.answers * shape.answers) >= needed
                    && time_needed(shape.pictures(), shape.rounds.len()) <= time
            };
            let cost = |(topic, shape): &(&Topic, Shape)| {
                (shape.pictures(), shape.rounds.len(), Reverse(topic.period.day()), Reverse(shape.answers))
            };
            let (topic, shape) = self.shapes(pool, settings, today).filter(will_do).min_by_key(cost)?;
            let more = shape.draw(topic.without(&self.retired), &mut dice);
            self.retired.extend(more.cards());
            challenge.answers *= more.answers;
            challenge.rounds.extend(more.rounds);
        }
        (self.pending, self.owed) = (Some(challenge.clone()), Some((challenge.worth(), today)));
        Some(challenge)
    }

    /// The pending challenge is never shown again. So it is from its first mark on, since a watcher has then seen
    /// part of the answer.
    pub fn withdraw(&mut self) {
        self.pending = None;
    }

    /// The challenge has had its verdict.
    pub fn settle(&mut self) {
        (self.pending, self.owed) = (None, None);
    }

    /// Before `cards` are shown. A pending picture may be one that the owner wants gone, so its challenge ends.
    pub fn note_review(&mut self, cards: impl Iterator<Item = Card>) {
        self.withdraw();
        let new: Vec<_> = cards.filter(|card| self.first_review_of(card).is_none()).collect();
        self.reviews.extend(Some(new).filter(|new| !new.is_empty()));
    }

    pub fn strike_out(&mut self, cards: &[Card]) {
        self.retired.extend(cards);
    }

    pub fn is_retired(&self, card: &Card) -> bool {
        card.is_among(&self.retired)
    }

    pub fn pending_pictures(&self) -> impl Iterator<Item = PictureId> {
        self.pending.iter().flat_map(Challenge::cards).map(|card| card.id)
    }

    /// A scene stays retired for as long as any setting would let it be imported.
    pub fn expire(&mut self, settings: &Settings, today: Day) {
        self.pending = Some(self.pending(settings, today).clone()).filter(|kept| !kept.rounds.is_empty());
        self.owed = self.owed.filter(|_| self.owed(today) > Bits::ZERO);
        for cards in self.reviews.iter_mut().chain([&mut self.retired]) {
            cards.retain(|card| today.0 - card.period.day().0 <= i32::from(Settings::MOST_DAYS));
        }
        self.reviews.retain(|cards| !cards.is_empty());
    }

    /// How many pictures could still be shown, and about how many challenges of `each` bits they make.
    pub fn left(&self, pool: &Pool, settings: &Settings, today: Day, each: Bits) -> (usize, usize) {
        let mut trial =
            Self { retired: self.retired_before(self.pending(settings, today)), ..Self::default() };
        let topics = topics(pool, settings, today).flat_map(Topic::cards);
        let pictures = BTreeSet::from_iter(topics.filter(|card| !trial.is_retired(card)).map(|card| card.id));
        let mut random = fastrand::Rng::with_seed(0);
        let draws = std::iter::from_fn(|| {
            let dice = Dice::new(&std::array::from_fn(|_| random.u8(..)));
            trial.settle();
            trial.draw(pool, settings, today, (each, Duration::MAX), dice)
        });
        (pictures.len(), draws.count())
    }

    pub(super) fn first_review_of(&self, card: &Card) -> Option<usize> {
        self.reviews.iter().position(|cards| card.is_among(cards))
    }

    pub(super) fn retired(&self) -> &[Card] {
        &self.retired
    }

    /// More footage of the time that a question is about may show that its answer is in doubt.
    pub(super) fn note_footage(&mut self, footage: Period) {
        let bears_on = |asked: Period| footage.day() >= asked.day().previous() && footage.from <= asked.until;
        self.pending.take_if(|pending| pending.rounds.iter().any(|round| bears_on(round.period)));
    }

    /// Empty once its day is too long ago to be asked about.
    fn pending(&self, settings: &Settings, today: Day) -> &Challenge {
        let is_fresh = |pending: &&Challenge| {
            pending.rounds.iter().all(|round| settings.may_ask_about(round.period.day(), today))
        };
        self.pending.as_ref().filter(is_fresh).unwrap_or(const { &Challenge::EMPTY })
    }

    fn owed(&self, today: Day) -> Bits {
        self.owed.filter(|(_, day)| [today, today.previous()].contains(day)).map_or(Bits::ZERO, |owed| owed.0)
    }

    /// What is left of each kind would tell how many of the pending pictures are of that kind. So each is counted
    /// as if it had come from every kind.
    fn shapes<'a>(
        &self,
        pool: &'a Pool,
        settings: &Settings,
        today: Day,
    ) -> impl Iterator<Item = (&'a Topic, Shape)> {
        let pending = self.pending(settings, today);
        let (retired, held_back) = (self.retired_before(pending), pending.cards().count());
        topics(pool, settings, today).flat_map(move |topic| {
            let stock = Stock::of(&topic.without(&retired), held_back);
            settings
                .formats
                .iter()
                .flat_map(move |&format| stock.shapes(format))
                .map(move |shape| (topic, shape))
        })
    }

    fn retired_before(&self, pending: &Challenge) -> Vec<Card> {
        self.retired.iter().filter(|&card| !pending.cards().any(|shown| shown == card)).copied().collect()
    }
}

fn topics<'a>(pool: &'a Pool, settings: &Settings, today: Day) -> impl Iterator<Item = &'a Topic> {
    pool.topics.iter().filter(move |topic| settings.may_ask_about(topic.period.day(), today))
}
