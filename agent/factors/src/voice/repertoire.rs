//! Several syllables of one owner, of which an attempt asks for one.

use super::{Flaw, Sound, Template, Utterance, mean, template::REFUSAL};
use crate::Bits;

/// Two syllables are told apart if their takes lie this many times as far from the other's as from their own.
/// Real people's different words nearly always do, and the same word said again seldom does.
const LEAST_SEPARATION: f32 = 1.22;

pub struct Repertoire(Vec<Template>);

impl Repertoire {
    pub fn new(templates: Vec<Template>) -> Self {
        Self(templates)
    }

    /// What the speech says, before the cap, given the number of the syllable that was asked for.
    pub fn evidence(&self, asked: usize, sound: &Sound) -> Result<Bits, Flaw> {
        Utterance::of(sound).map(|utterance| self.weigh(asked, &utterance))
    }

    /// [`Self::evidence`], for a sound that is already analysed. It is a refusal if the sound is nearer to
    /// another of the syllables, as a recording of an earlier attempt would be.
    pub fn weigh(&self, asked: usize, utterance: &Utterance) -> Bits {
        let distances: Vec<_> = self.0.iter().map(|template| template.distance(utterance)).collect();
        let is_nearest = |own: &f32| distances.iter().all(|other| own <= other);
        if distances.get(asked).is_some_and(is_nearest) { self.0[asked].weigh(utterance) } else { REFUSAL }
    }

    /// The number of a syllable that `new` would be confused with.
    pub fn too_like(&self, new: &Template) -> Option<usize> {
        self.0.iter().position(|known| separation(known, new) < LEAST_SEPARATION)
    }
}

impl FromIterator<Template> for Repertoire {
    fn from_iter<I: IntoIterator<Item = Template>>(templates: I) -> Self {
        Self(templates.into_iter().collect())
    }
}

/// About 1 for two sets of takes of the same syllable.
fn separation(one: &Template, other: &Template) -> f32 {
    let within = |Template { takes, .. }: &Template| {
        let pairs = takes
            .iter()
            .enumerate()
            .flat_map(|(at, take)| takes[..at].iter().map(move |other| (take, other)));
        mean(pairs.map(|(take, other)| take.distance(other)))
    };
    let between = one.takes.iter().flat_map(|take| other.takes.iter().map(|other| take.distance(other)));
    mean(between) / within(one).midpoint(within(other))
}
