//! From fair scenes to evidence: what is kept, what is asked, and what an answer is worth.
//!
//! An [`Album`] of scenes gives a [`Pool`] of pictures. [`Asked`] draws a [`Challenge`] from it, and remembers
//! what has been shown. The store keeps all three, so their layouts are part of its format.

mod album;
mod asked;
mod batch;
mod dice;
mod format;
mod pool;
mod round;
mod shape;

pub use album::{Album, Merged};
pub use asked::Asked;
pub use batch::{Batch, TooManyScenes};
pub use dice::Dice;
pub use format::{Format, Marks};
pub use pool::{Card, Period, PictureId, Pool};
pub use round::{Challenge, Round};

use super::Day;

/// What an administrator may choose.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    pub formats: Vec<Format>,
    /// For which scenes are kept, today included.
    pub days: u8,
}

impl Settings {
    pub const MOST_DAYS: u8 = 7;

    pub fn oldest_kept(&self, today: Day) -> Day {
        Day(today.0 + 1 - i32::from(self.days))
    }

    /// The oldest day that is kept only supplies the pictures that its next day is told from.
    fn may_ask_about(&self, day: Day, today: Day) -> bool {
        self.oldest_kept(today) < day && day <= today
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { formats: Format::ALL.to_vec(), days: 3 }
    }
}
