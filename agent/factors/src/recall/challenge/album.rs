//! A user's scenes of the last few days.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Asked, Card, Period, PictureId, Pool, pool::Topic};
use crate::recall::{Day, Offer, Scene, offers};

/// Two days are compared only over the hours that both have, give or take this, or the light would tell them apart.
const SAME_HOURS_S: u32 = 2 * 3600;

#[derive(Default, Serialize, Deserialize)]
pub struct Album {
    /// In order of time.
    scenes: Vec<Scene<PictureId>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Merged {
    New,
    /// It is here already, or was shown or struck out.
    Known,
}

impl Album {
    /// A day has some tens of scenes.
    pub const MOST_SCENES: usize = 600;
    /// 18 MB in all.
    pub const MOST_PICTURES: usize = 120;

    /// A scene that is partly known keeps its look, which tells where the owner was, and loses its picture.
    pub fn merge(&mut self, mut scene: Scene<PictureId>, asked: &mut Asked) -> Merged {
        let period = period_of(&scene);
        let meets = |period| self.scenes.iter().any(|kept| period_of(kept).overlaps(period));
        if [scene.start, scene.end].into_iter().all(|at| meets(Period { from: at, until: at })) {
            return Merged::Known;
        }
        let goes_on = meets(period);
        let is_known = goes_on
            || card_of(&scene)
                .is_some_and(|card| asked.is_retired(&card) || self.cards().any(|kept| kept.id == card.id));
        scene.picture = scene.picture.filter(|_| !is_known);
        if !goes_on {
            asked.note_footage(period);
        }
        let place = self.scenes.partition_point(|kept| kept.start <= scene.start);
        self.scenes.insert(place, scene);
        if is_known { Merged::Known } else { Merged::New }
    }

    /// Drops what is older than `oldest` or over the quota, and the pictures that can never be shown again.
    pub fn tidy(&mut self, oldest: Day, asked: &Asked) {
        self.scenes.retain(|kept| kept.day() >= oldest);
        // Whole days go, since a day with scenes missing would make places look as if they had not recurred.
        if let Some(last) = self.scenes.iter().rev().nth(Self::MOST_SCENES).map(|kept| kept.day()) {
            self.scenes.retain(|kept| kept.day() > last);
        }
        let pending: Vec<_> = asked.pending_pictures().collect();
        let mut room = Self::MOST_PICTURES.saturating_sub(pending.len());
        for scene in self.scenes.iter_mut().rev() {
            if card_of(scene).is_some_and(|card| !pending.contains(&card.id)) {
                let is_kept = room > 0 && card_of(scene).is_some_and(|card| !asked.is_retired(&card));
                scene.picture = scene.picture.filter(|_| is_kept);
                room -= usize::from(is_kept);
            }
        }
    }

    pub fn cards(&self) -> impl Iterator<Item = Card> {
        self.scenes.iter().filter_map(card_of)
    }

    pub fn pool(&self, asked: &Asked) -> Pool {
        let days = BTreeSet::from_iter(self.scenes.iter().map(|kept| kept.day()));
        let offered = |&day: &Day| (day, offers(self.scenes.iter(), day));
        let offered: Vec<_> = days.iter().rev().map(offered).collect();
        let is_offered = |index: usize| offered.iter().any(|(_, offers)| offers[index] != Offer::default());
        let distinct = self.distinct(is_offered, asked);
        Pool {
            topics: offered
                .iter()
                .filter_map(|(day, offers)| self.topic(*day, offers, &distinct, asked))
                .collect(),
        }
    }

    /// One scene for each place, the latest. Two of a day would be seen to share their answer, and one that has been
    /// shown has told on which days its place was seen, or was not.
    fn distinct(&self, is_offered: impl Fn(usize) -> bool, asked: &Asked) -> Vec<usize> {
        let scene = |index: usize| &self.scenes[index];
        let is_retired =
            |&index: &usize| asked.retired().iter().any(|card| card.period.overlaps(period_of(scene(index))));
        let (mut taken, rest): (Vec<_>, Vec<_>) = (0..self.scenes.len()).partition(is_retired);
        for index in rest.into_iter().rev().filter(|&index| is_offered(index)) {
            let is_alike = |&other: &usize| scene(other).look.resembles(&scene(index).look);
            if !taken.iter().any(is_alike) {
                taken.push(index);
            }
        }
        taken.sort_unstable();
        taken
    }

    fn topic(&self, day: Day, offers: &[Offer], distinct: &[usize], asked: &Asked) -> Option<Topic> {
        let period = self.footage_of(day)?;
        // Whoever watched a review can tell its pictures from any others, so those are never set side by side.
        let latest = self.cards().filter(|card| card.period.day() == day).last();
        let review = latest.and_then(|card| asked.first_review_of(&card));
        let cards = |of: Day, is_offered: fn(Offer) -> bool| {
            let offered = distinct.iter().filter(move |&&index| is_offered(offers[index]));
            let cards = offered.filter_map(|&index| card_of(&self.scenes[index]));
            cards.filter(move |card| card.period.day() == of && asked.first_review_of(card) == review)
        };
        let side = |of: Day, other: Day| {
            let other = self.footage_of(other);
            let shares_hours = |card: &Card| {
                other.is_some_and(|other| {
                    other.from.into_day_s() <= card.period.until.into_day_s() + SAME_HOURS_S
                        && card.period.from.into_day_s() <= other.until.into_day_s() + SAME_HOURS_S
                })
            };
            cards(of, |offer| offer.select).filter(shares_hours).collect()
        };
        let (seen, unseen) = (side(day, day.previous()), side(day.previous(), day));
        Some(Topic { period, seen, unseen, ordered: cards(day, |offer| offer.order).collect() })
    }

    fn footage_of(&self, day: Day) -> Option<Period> {
        let scenes = || self.scenes.iter().filter(|scene| scene.day() == day);
        Some(Period { from: scenes().next()?.start, until: scenes().map(|scene| scene.end).max()? })
    }
}

fn period_of(scene: &Scene<PictureId>) -> Period {
    Period { from: scene.start, until: scene.end }
}

fn card_of(scene: &Scene<PictureId>) -> Option<Card> {
    scene.picture.map(|id| Card { id, period: period_of(scene) })
}
