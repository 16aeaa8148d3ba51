//! Everything that the screen is told. Any text may be hostile.

use serde::{Deserialize, Serialize};

use crate::Quiz;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Scene {
    pub user: String,
    pub purpose: Purpose,
    /// Only in the owner's own session.
    pub greeting: Option<Greeting>,
    pub stage: Stage,
    /// A sentence from the agent on the last touch, in place of the stage's own instruction.
    pub remark: Option<String>,
    /// What to say, where the user has several syllables.
    pub syllable: Option<String>,
    /// While there is one, it takes the place of the stage.
    pub quiz: Option<Quiz>,
    pub surface: Surface,
    /// Without it the pattern may be drawn anywhere.
    pub grid: bool,
    pub seconds_left: Option<u32>,
    pub tries_left: Option<u32>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Approve {
        service: String,
        action: Action,
    },
    Enrol,
    EnrolForearm,
    /// `tacit verify`, which lets nobody in.
    Verify,
    /// `tacit record`, which saves what is drawn as files.
    Record,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Action {
    LogIn,
    Unlock,
    /// The caller's command line, a word each.
    Command(Vec<String>),
    /// polkit does not say what it is asking about.
    Unknown,
}

/// What the owner chose, and an imitation of the screen cannot know.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Greeting {
    pub phrase: String,
    pub colour: Colour,
}

/// The store keeps this, so a new one goes at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Colour {
    Blue,
    Green,
    Yellow,
    Orange,
    Pink,
    Purple,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Draw,
    /// The microphone is on, and the word to speak is about to come.
    Still,
    Speak,
    /// Not recognised, and there is another go.
    Missed,
    Recognised,
    /// Not recognised, and that was the last go.
    Refused,
    /// Enrolment: the first stroke.
    Choose,
    /// Enrolment: `done` of `wanted` takes are in. Some are asked for without the grid.
    Repeat {
        done: u32,
        wanted: u32,
        strength: Option<Strength>,
    },
    /// Enrolment: the last take.
    Confirm {
        done: u32,
        wanted: u32,
    },
    Enrolled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Strength {
    Weak,
    Fair,
    Strong,
}

/// What the person draws on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Surface {
    /// The display itself, by finger or pen.
    Screen,
    /// Its whole surface stands for the grid, so the Cancel button is out of its reach and Esc must do.
    Touchpad,
    Mouse,
}

/// Shares of the upright screen's width and height, from its top left.
pub type Point = [f32; 2];

/// What has happened since the last such message.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Finger {
    /// Wipe the trail before adding to it.
    pub clear: bool,
    /// More of the trail. None is sent while the trail is hidden.
    pub trail: Vec<Point>,
    /// Which dots to light, row by row.
    pub lit: [bool; 9],
    /// Where to mark the finger or the mouse, on a surface other than the screen.
    pub pointer: Option<Point>,
}

impl Colour {
    pub const ALL: [Self; 6] =
        [Self::Blue, Self::Green, Self::Yellow, Self::Orange, Self::Pink, Self::Purple];

    pub fn name(self) -> &'static str {
        match self {
            Self::Blue => "blue",
            Self::Green => "green",
            Self::Yellow => "yellow",
            Self::Orange => "orange",
            Self::Pink => "pink",
            Self::Purple => "purple",
        }
    }
}
