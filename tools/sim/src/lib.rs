//! Simulated people and devices around the real module and agent. They show that the parts work together, and say
//! nothing of accuracy.

mod chair;
pub mod cyton;
mod hand;
mod logind;
mod pad;
mod people;
mod polkit;
mod process;
pub mod recall;
mod resample;
pub mod room;
mod world;

pub use logind::{Machine, Session};
pub use pad::{Pacing, recording};
pub use people::{People, Person};
pub use polkit::Password;
pub use world::{PAD, Setup, World};
