//! What the agent and `tacit-screen` share: the scenes, where their touchable parts lie, and the wire between them.

mod layout;
mod rect;
mod scene;
pub mod wire;

pub use layout::{Area, Layout, Regions};
pub use rect::Rect;
pub use scene::{Action, Colour, Finger, Greeting, Point, Purpose, Scene, Stage, Strength, Surface};
