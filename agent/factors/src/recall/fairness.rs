//! Which scenes the owner can be asked about without the answer being in doubt.

use super::{Day, Scene};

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
    let recent = |scene: &Scene<P>| [today, today.previous()].contains(&scene.day());
    let offer = |(index, scene): (usize, &&Scene<P>)| {
        if scene.picture.is_none() || !recent(scene) {
            return Offer::default();
        }
        if let Some(ruling) = scene.look.1 {
            return Offer { select: ruling.select, order: ruling.order };
        }
        let others = || scenes.iter().enumerate().filter(|&(at, other)| at != index && recent(other));
        let alike = || others().filter(|(_, other)| scene.look.resembles(&other.look));
        let other_day = |(_, other): (usize, &&Scene<P>)| other.day() != scene.day();
        Offer { select: others().any(other_day) && !alike().any(other_day), order: alike().next().is_none() }
    };
    scenes.iter().enumerate().map(offer).collect()
}
