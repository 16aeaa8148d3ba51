//! A user's scenes of the last few days.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Asked, Card, Period, PictureId, Pool, pool::Topic};
use crate::recall::{Day, Moment, Offer, Scene, offers};

/// Two days are compared only over the hours that both have, give or take this, or the light would tell them apart.
const SAME_HOURS_S: u32 = 2 * 3600;

#[derive(Default, Serialize, Deserialize)]
pub struct Album {
    /// In order of time.
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    scene: Scene<PictureId>,
    /// The start of the latest scene that there was, when this one was first on show in a review.
    reviewed: Option<Moment>,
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
        let meets = |period| self.entries.iter().any(|entry| period_of(&entry.scene).overlaps(period));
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
        let place = self.entries.partition_point(|entry| entry.scene.start <= scene.start);
        self.entries.insert(place, Entry { scene, reviewed: None });
        if is_known { Merged::Known } else { Merged::New }
    }

    /// Drops what is older than `oldest` or over the quota, and the pictures that can never be shown again.
    pub fn tidy(&mut self, oldest: Day, asked: &Asked) {
        self.entries.retain(|entry| entry.scene.day() >= oldest);
        // Whole days go, since a day with scenes missing would make places look as if they had not recurred.
        if let Some(last) = self.entries.iter().rev().nth(Self::MOST_SCENES).map(|entry| entry.scene.day()) {
            self.entries.retain(|entry| entry.scene.day() > last);
        }
        let is_wanted =
            |card: Card| !asked.is_retired(&card) || asked.pending_pictures().any(|id| id == card.id);
        let mut room = Self::MOST_PICTURES;
        for Entry { scene, .. } in self.entries.iter_mut().rev() {
            let is_kept = room > 0 && card_of(scene).is_some_and(is_wanted);
            scene.picture = scene.picture.filter(|_| is_kept);
            room -= usize::from(is_kept);
        }
    }

    pub fn cards(&self) -> impl Iterator<Item = Card> {
        self.entries.iter().filter_map(|entry| card_of(&entry.scene))
    }

    pub fn note_review(&mut self) {
        let latest = self.entries.last().map(|entry| entry.scene.start);
        self.entries.iter_mut().for_each(|entry| entry.reviewed = entry.reviewed.or(latest));
    }

    pub fn pool(&self, asked: &Asked) -> Pool {
        let days = BTreeSet::from_iter(self.entries.iter().map(|entry| entry.scene.day()));
        let offered = |&day: &Day| (day, offers(self.entries.iter().map(|entry| &entry.scene), day));
        let offered: Vec<_> = days.iter().rev().map(offered).collect();
        let is_offered = |index: usize| offered.iter().any(|(_, offers)| offers[index] != Offer::default());
        let distinct = self.distinct(is_offered, asked);
        Pool {
            topics: offered.iter().filter_map(|(day, offers)| self.topic(*day, offers, &distinct)).collect(),
        }
    }

    /// One scene for each place of a day. Two would be seen to share their answer, and one that has been shown has
    /// told its place's.
    fn distinct(&self, is_offered: impl Fn(usize) -> bool, asked: &Asked) -> Vec<usize> {
        let scene = |index: usize| &self.entries[index].scene;
        let is_retired =
            |&index: &usize| asked.retired().iter().any(|card| card.period.overlaps(period_of(scene(index))));
        let (mut taken, rest): (Vec<_>, Vec<_>) = (0..self.entries.len()).partition(is_retired);
        for index in rest.into_iter().filter(|&index| is_offered(index)) {
            let is_alike = |&other: &usize| {
                scene(other).day() == scene(index).day() && scene(other).look.resembles(&scene(index).look)
            };
            if !taken.iter().any(is_alike) {
                taken.push(index);
            }
        }
        taken
    }

    fn topic(&self, day: Day, offers: &[Offer], distinct: &[usize]) -> Option<Topic> {
        let period = self.footage_of(day)?;
        let last_start = self.entries.iter().rfind(|entry| entry.scene.day() == day)?.scene.start;
        let cards = |of: Day, is_offered: fn(Offer) -> bool| {
            let entries = distinct.iter().filter(move |&&index| is_offered(offers[index]));
            let entries =
                entries.map(|&index| &self.entries[index]).filter(move |entry| entry.scene.day() == of);
            // Whoever watched a review knows that its pictures are older than all that has been taken since.
            let unseen = entries.filter(move |entry| entry.reviewed.is_none_or(|then| then >= last_start));
            unseen.filter_map(|entry| card_of(&entry.scene))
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
        let scenes = || self.entries.iter().map(|entry| &entry.scene).filter(|scene| scene.day() == day);
        Some(Period { from: scenes().next()?.start, until: scenes().map(|scene| scene.end).max()? })
    }
}

fn period_of(scene: &Scene<PictureId>) -> Period {
    Period { from: scene.start, until: scene.end }
}

fn card_of(scene: &Scene<PictureId>) -> Option<Card> {
    scene.picture.map(|id| Card { id, period: period_of(scene) })
}
