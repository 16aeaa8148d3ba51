//! `tacit-screen --serve` has a socket for its standard input, and the frame for its standard output: a file of
//! plain memory in XRGB8888, with no padding between rows.
//!
//! The agent sends a [`Message`], and waits for its [`Damage`] before it reads the frame or sends another.

use serde::{Deserialize, Serialize};

use crate::{Finger, Scene};

pub const BYTES_PER_PIXEL: usize = 4;
/// Room for the longest command beside the most pictures.
pub const MAX_MESSAGE_BYTES: usize = 2 << 20;

/// The frame as the panel scans it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Panel {
    pub width: u32,
    pub height: u32,
    /// Clockwise turns that take the panel's own coordinates to upright ones. One takes (x, y) to (1 - y, x).
    pub quarter_turns: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Message {
    /// The same in every message.
    pub panel: Panel,
    /// Always in the first message, and then only when it has changed. It leaves the trail as it is.
    pub scene: Option<Scene>,
    pub finger: Finger,
}

/// The part of the frame that changed, in the panel's pixels. It may be empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Damage {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Panel {
    /// Width and height as the person sees them.
    pub fn upright(self) -> (u32, u32) {
        if self.quarter_turns.is_multiple_of(2) {
            (self.width, self.height)
        } else {
            (self.height, self.width)
        }
    }

    pub fn frame_bytes(self) -> usize {
        self.width as usize * self.height as usize * BYTES_PER_PIXEL
    }
}

impl Message {
    /// Makes this one message do what it and a later one would have done.
    pub fn absorb(&mut self, scene: Option<Scene>, mut finger: Finger) {
        if !finger.clear {
            finger.clear = self.finger.clear;
            finger.trail.splice(..0, self.finger.trail.drain(..));
        }
        (self.scene, self.finger) = (scene.or(self.scene.take()), finger);
    }

    /// Its length in four little-endian bytes, then its postcard encoding.
    pub fn encode(&self) -> postcard::Result<Vec<u8>> {
        let body = postcard::to_stdvec(self)?;
        Ok([&(body.len() as u32).to_le_bytes(), body.as_slice()].concat())
    }
}

impl Damage {
    pub const BYTES: usize = 16;

    pub fn encode(self) -> [u8; Self::BYTES] {
        let words = [self.x, self.y, self.width, self.height].map(u32::to_le_bytes);
        std::array::from_fn(|index| words[index / 4][index % 4])
    }

    /// `None` unless it lies within the panel. The agent does not trust the screen.
    pub fn decode(bytes: [u8; Self::BYTES], panel: Panel) -> Option<Self> {
        let [x, y, width, height] = std::array::from_fn(|word| {
            u32::from_le_bytes(std::array::from_fn(|byte| bytes[4 * word + byte]))
        });
        (x.checked_add(width)? <= panel.width && y.checked_add(height)? <= panel.height).then_some(Self {
            x,
            y,
            width,
            height,
        })
    }
}
