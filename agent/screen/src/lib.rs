//! What the agent and `tacit-screen` share: the scenes, where their touchable parts lie, and the wire between them.

mod board;
mod layout;
mod quiz;
mod rect;
mod scene;
pub mod wire;

pub use board::{Board, Target};
pub use layout::{Area, Layout, Regions};
pub use quiz::{Form, Picture, Quiz, When};
pub use rect::Rect;
pub use scene::{Action, Colour, Finger, Greeting, Point, Purpose, Scene, Stage, Strength, Surface};
