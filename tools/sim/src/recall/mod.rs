//! Two generated days, and people who answer questions about them from what the screen shows.

mod days;
mod eye;
mod sitter;

pub use days::Days;
pub use eye::{Frame, Sight};
use fastrand::Rng;
pub(crate) use sitter::Sitter;
use tacit_screen::{Form, Target};

use crate::Person;

/// How pictures are answered.
#[derive(Clone, Copy, Default)]
pub struct Habit {
    /// Who answers, if not whoever draws.
    pub person: Option<Person>,
    pub by_keyboard: bool,
    /// Marks, and never submits.
    pub hesitates: bool,
}

impl Days {
    /// What `person` touches. Only the owner was there, and everyone else guesses.
    pub fn answer(&self, person: Person, sight: &Sight, random: &mut Rng) -> Vec<Target> {
        let mut choices: Vec<u8> = (0..sight.board.choices.len() as u8).collect();
        match (person, sight.form) {
            (Person::Nobody, _) => return Vec::new(),
            (_, Form::Review) => choices.truncate(1),
            (Person::Owner, form) => {
                let visits: Vec<_> = sight.pictures.iter().map(|colours| self.recognise(colours)).collect();
                let on_last_day = |choice: &u8| Self::is_on_last_day(visits[usize::from(*choice)]);
                match form {
                    Form::YesNo => choices = vec![u8::from(!on_last_day(&0))],
                    Form::Select => choices.retain(on_last_day),
                    _ => choices.sort_by_key(|&choice| visits[usize::from(choice)]),
                }
            }
            (_, Form::Select) => {
                let subset = random.u32(1..(1 << choices.len()) - 1);
                choices.retain(|choice| subset >> choice & 1 == 1);
            }
            _ => random.shuffle(&mut choices),
        }
        if matches!(sight.form, Form::YesNo | Form::Pair) {
            choices.truncate(1);
        }
        choices.into_iter().map(Target::Choice).chain([Target::Submit]).collect()
    }
}
