//! Which scenes the owner can be asked about without the answer being in doubt.

use super::{Day, Scene, likeness::likeness, look::VIEWS};
use crate::quantile::quantile;

/// Likenesses from which two scenes are taken for one place: on two days, and within one, where the light is alike.
const SAME: f32 = 1.2;
const SAME_THAT_DAY: f32 = 1.3;
/// Below this they are taken for two places.
const DISTINCT: f32 = 0.9;
/// In between, only this share of the scenes is trusted, the least doubtful. Other light lowers every likeness, but
/// leaves the places that recur at the top.
const TRUSTED: f32 = 0.45;
/// The most that the median likeness of two days' scenes is, where the places vary. What lies above it is taken off
/// `SAME`: among places that all look alike, the owner cannot tell either.
const VARIED: f32 = 0.95;
/// For each frame that a short scene's look lacks, since it has fewer chances to find its match.
const SHORTNESS: f32 = 0.02;

/// The kinds of question in which a scene may be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Offer {
    /// "Today or the day before?" Its place was seen on only one of the two.
    pub select: bool,
    /// "Which came first?" Its place was seen only once in the two days.
    pub order: bool,
}

/// An offer for each scene. Give every scene of both days, with those that were shown, struck out or have no
/// picture: they still tell where the owner was.
pub fn offers<'a, P: 'a>(scenes: impl IntoIterator<Item = &'a Scene<P>>, today: Day) -> Vec<Offer> {
    let scenes: Vec<_> = scenes.into_iter().collect();
    let mut offers = vec![Offer::default(); scenes.len()];
    let mut recent: Vec<_> =
        (0..scenes.len()).filter(|&at| [today.previous(), today].contains(&scenes[at].day())).collect();
    recent.sort_by_key(|&at| (scenes[at].day(), scenes[at].start));
    let judged = judge(&recent.iter().map(|&at| scenes[at]).collect::<Vec<_>>());
    for (at, offer) in recent.into_iter().zip(judged).filter(|&(at, _)| scenes[at].picture.is_some()) {
        offers[at] = offer;
    }
    offers
}

/// For the scenes of one day or two, sorted by day.
fn judge<P>(scenes: &[&Scene<P>]) -> Vec<Offer> {
    if scenes.is_empty() {
        return Vec::new();
    }
    let days = scenes.chunk_by(|a, b| a.day() == b.day());
    let days: Vec<Vec<_>> = days.map(|day| day.iter().map(|scene| &scene.look).collect()).collect();
    let likeness = &likeness(&days);
    let others = |at: usize, same_day: bool| {
        (0..scenes.len())
            .filter(move |&other| other != at && (scenes[other].day() == scenes[at].day()) == same_day)
    };
    let likenesses = |at: usize, same_day| others(at, same_day).map(move |other| likeness[(at, other)]);
    let unique = |same_day: bool, same: f32| {
        let shortness = |at: usize| SHORTNESS * (VIEWS - scenes[at].look.layouts(VIEWS).count()) as f32;
        let doubt = |at| likenesses(at, same_day).fold(0.0, f32::max) + shortness(at);
        let trusted =
            quantile((0..scenes.len()).map(doubt), TRUSTED).unwrap_or_default().min(same).max(DISTINCT);
        (0..scenes.len()).map(|at| doubt(at) <= trusted).collect::<Vec<_>>()
    };
    let usual = quantile((0..scenes.len()).flat_map(|at| likenesses(at, false)), 0.5).unwrap_or_default();
    let (one_day, one_visit) = (unique(false, SAME - (usual - VARIED).max(0.0)), unique(true, SAME_THAT_DAY));

    let offer = |(at, scene): (usize, &&Scene<P>)| {
        if let Some(ruling) = scene.look.ruling() {
            return Offer { select: ruling.select && days.len() == 2, order: ruling.order };
        }
        // Where only one day has colour, that gives the answer away.
        let blends_in =
            others(at, false).any(|other| scenes[other].look.is_coloured() == scene.look.is_coloured());
        Offer { select: one_day[at] && blends_in, order: one_day[at] && one_visit[at] }
    };
    scenes.iter().enumerate().map(offer).collect()
}
