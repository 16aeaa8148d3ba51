//! A laptop's speaker and microphone, the room between them, and whoever speaks in it.

mod acoustics;
mod card;
mod flaw;
mod loopback;
mod scene;
mod socket;
mod speaker;
mod syllable;
mod utterance;

use std::ops::Range;

use fastrand::Rng;

pub use card::SoundCard;
pub use flaw::Flaw;
pub use scene::Scene;
pub use speaker::Speaker;

fn between(random: &mut Rng, range: Range<f32>) -> f32 {
    range.start + (range.end - range.start) * random.f32()
}

/// With a mean of 0 and a variance of 1.
fn noise(random: &mut Rng) -> f32 {
    (random.f32() - random.f32()) * 6_f32.sqrt()
}

fn amplitude(decibels: f32) -> f32 {
    10_f32.powf(decibels / 20.0)
}
