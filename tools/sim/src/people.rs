//! Who is at the simulated machine, and what they know.

use std::{ops::Range, time::Duration};

use fastrand::Rng;
use tacit_factors::{
    pattern::{Dots, Enrolment, Matcher, Stroke, Template},
    voice::Sound,
};

use crate::{
    cyton::{Act, Forearm},
    hand::Hand,
    room::Speaker,
};

/// The owner is steadier once the pattern is familiar than while enrolling it.
const ENROLLING: f32 = 1.0;
const PRACTISED: f32 = 0.6;
/// A generated hand is far steadier than a real one. Where there is a voice, strokes are picked to earn these
/// bits, so that it is needed: the owner's, and those of someone with a recording and a hand somewhat like theirs.
const OWNER_IN_DOUBT: Range<f64> = 1.0..3.2;
const COPIER_IN_DOUBT: Range<f64> = -3.9..0.0;
/// Where hardly any hand is like the owner's, an impostor borrows that, and earns under this. What the agent learns of
/// the owner would make a better stroke pass.
const BARELY_IN_DOUBT: f64 = -2.5;
/// Where there is recall, a watcher draws just well enough to be shown pictures.
const GUESSER_IN_DOUBT: Range<f64> = -3.5..-1.0;
const MOST_DRAFTS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Person {
    /// Whoever enrolled. No two of their tries are the same
    Owner,
    /// Knows the dots and the syllable, but has another hand, arm and voice, and guesses at pictures
    Watcher,
    /// Knows nothing
    Stranger,
    /// Knows the dots, and plays the owner's voice through a loudspeaker
    Replay,
    /// Knows the dots, and feeds the owner's last answer straight into the sound card
    Injection,
    /// Nobody touches anything
    Nobody,
}

/// An owner and their secret, generated from a seed.
pub struct People {
    dots: Dots,
    owner: Hand,
    /// The owner's first strokes, which the agent enrols.
    takes: Vec<Stroke>,
    pub(crate) relies_on_voice: bool,
    pub(crate) relies_on_recall: bool,
    /// Whether they can see a grid to aim at.
    pub(crate) on_grid: bool,
    /// What those who know it say.
    pub(crate) syllable: String,
    seed: u64,
    random: Rng,
    /// Apart from the hand's, so that a seed gives the same strokes whatever else is enrolled.
    body: Rng,
}

impl People {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        loop {
            let dots = some_dots(&mut random);
            let owner = Hand::new(&dots, &mut random);
            // A sloppy hand can turn good dots into a guessable shape. A person would choose again too.
            let mut enrolment = Enrolment::new(&[], false);
            let mut takes =
                (0..Enrolment::WANTED_TAKES).map(|_| owner.draw(1.5 * ENROLLING, false, &mut random));
            if takes.all(|take| enrolment.offer(take).is_ok()) && enrolment.is_complete() {
                let (syllable, body) = ("ma".to_owned(), Rng::with_seed(!seed));
                return Self {
                    dots,
                    owner,
                    takes: Vec::new(),
                    relies_on_voice: false,
                    relies_on_recall: false,
                    on_grid: false,
                    syllable,
                    seed,
                    random,
                    body,
                };
            }
        }
    }

    /// Each of a watcher's or a stranger's tries is by someone new.
    pub fn stroke_by(&mut self, person: Person) -> Option<Stroke> {
        let doubtful = match person {
            Person::Owner => self.stroke_that_earns(OWNER_IN_DOUBT, Self::loosely),
            Person::Replay | Person::Injection => self.impostors_stroke(COPIER_IN_DOUBT),
            Person::Watcher if self.relies_on_recall => self.impostors_stroke(GUESSER_IN_DOUBT),
            _ => None,
        };
        if doubtful.is_some() {
            return doubtful;
        }
        let (random, on_grid) = (&mut self.random, self.on_grid);
        Some(match person {
            Person::Owner if self.takes.len() < Enrolment::WANTED_TAKES => {
                let take = self.owner.draw(ENROLLING, on_grid, random);
                self.takes.push(take.clone());
                take
            }
            Person::Owner => self.owner.draw(PRACTISED, on_grid, random),
            Person::Watcher | Person::Replay | Person::Injection => self.by_another_hand(),
            Person::Stranger => Hand::new(&some_dots(random), random).draw(ENROLLING, on_grid, random),
            Person::Nobody => return None,
        })
    }

    fn impostors_stroke(&mut self, bits: Range<f64>) -> Option<Stroke> {
        let barely = bits.start..BARELY_IN_DOUBT;
        self.stroke_that_earns(bits, Self::by_another_hand)
            .or_else(|| self.stroke_that_earns(barely, Self::loosely))
    }

    fn by_another_hand(&mut self) -> Stroke {
        Hand::new(&self.dots, &mut self.random).draw(ENROLLING, self.on_grid, &mut self.random)
    }

    fn loosely(&mut self) -> Stroke {
        self.owner.draw(2.0 + 4.0 * self.random.f32(), self.on_grid, &mut self.random)
    }

    fn stroke_that_earns(&mut self, bits: Range<f64>, draft: fn(&mut Self) -> Stroke) -> Option<Stroke> {
        let template = (self.relies_on_voice || self.relies_on_recall)
            .then(|| Template::derive(&self.takes, Matcher::default()))?
            .ok()?;
        (0..MOST_DRAFTS).map(|_| draft(self)).find(|stroke| {
            template.evidence(stroke).is_some_and(|earned| bits.contains(&earned.get()))
                && template.has_shape_of(stroke)
        })
    }

    pub fn forearm_of(&mut self, person: Person, stroke: &Stroke) -> Act {
        let seed = if person == Person::Owner { self.seed } else { self.body.u64(..) };
        Forearm::new(seed).act(Duration::from_secs_f32(stroke.duration_ms() / 1e3), &mut self.body)
    }

    pub fn voice_of(&mut self, person: Person) -> Option<Sound> {
        let (seed, syllable) = match person {
            Person::Owner | Person::Replay | Person::Injection => (self.seed, self.syllable.as_str()),
            Person::Watcher => (self.body.u64(..), self.syllable.as_str()),
            Person::Stranger => (self.body.u64(..), self.body.choice(["bo", "pi", "mu"])?),
            Person::Nobody => return None,
        };
        Some(Speaker::new(seed).say(syllable, &mut self.body))
    }
}

fn some_dots(random: &mut Rng) -> Dots {
    let mut numbers = [1, 2, 3, 4, 5, 6, 7, 8, 9];
    loop {
        random.shuffle(&mut numbers);
        if let Some(dots) =
            Dots::new(&numbers[..random.usize(6..=7)]).ok().filter(|dots| !dots.is_guessable())
        {
            return dots;
        }
    }
}
