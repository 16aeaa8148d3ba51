//! Pictures to mark, in the place of the grid. Nothing here says which marks are right.

use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Quiz {
    pub form: Form,
    pub when: When,
    pub pictures: Vec<Picture>,
    /// Choices, in the order of their marking.
    pub marked: Vec<u8>,
    /// Whether the marks may be submitted.
    pub complete: bool,
    /// This round, from 1, and how many there are.
    pub round: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// The choices are yes and no. In every other form they are the pictures.
    YesNo,
    Select,
    Pair,
    Order,
    /// No question: the owner strikes out pictures.
    Review,
}

/// The time that a question is about.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct When {
    /// "Friday 1 January".
    pub day: String,
    /// "Yesterday, from 08:10 to 17:45".
    pub hours: String,
    /// "Thursday".
    pub day_before: String,
}

/// Red, green and blue, row by row.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture(#[serde(with = "serde_bytes")] pub Vec<u8>);

impl Quiz {
    pub const MOST_PICTURES: usize = 8;

    pub fn is_sound(&self) -> bool {
        (1..=Self::MOST_PICTURES).contains(&self.pictures.len())
            && self.pictures.iter().all(|picture| picture.0.len() == 3 * Picture::WIDTH * Picture::HEIGHT)
    }
}

impl Picture {
    pub const WIDTH: usize = 256;
    pub const HEIGHT: usize = 192;
}
