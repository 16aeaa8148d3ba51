//! Who is at the simulated machine, and what they know.

use std::time::Duration;

use fastrand::Rng;
use tacit_factors::{
    pattern::{Dots, Enrolment, Stroke},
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Person {
    /// Whoever enrolled. No two of their tries are the same
    Owner,
    /// Knows the dots and the syllable, but has another hand, arm and voice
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
    drawn_by_owner: usize,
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
                return Self { dots, owner, drawn_by_owner: 0, on_grid: false, syllable, seed, random, body };
            }
        }
    }

    /// Each of a watcher's or a stranger's tries is by someone new.
    pub fn stroke_by(&mut self, person: Person) -> Option<Stroke> {
        let (random, on_grid) = (&mut self.random, self.on_grid);
        Some(match person {
            Person::Owner => {
                self.drawn_by_owner += 1;
                self.owner.draw(
                    if self.drawn_by_owner <= Enrolment::WANTED_TAKES { ENROLLING } else { PRACTISED },
                    on_grid,
                    random,
                )
            }
            Person::Watcher | Person::Replay | Person::Injection => {
                Hand::new(&self.dots, random).draw(ENROLLING, on_grid, random)
            }
            Person::Stranger => Hand::new(&some_dots(random), random).draw(ENROLLING, on_grid, random),
            Person::Nobody => return None,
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
