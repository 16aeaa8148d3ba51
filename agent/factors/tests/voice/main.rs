//! The voice factor through its public interface, on simulated sound.

mod analysis;
mod enrolment;
mod evidence;
mod flaws;
mod mouth;
mod noises;

use mouth::{Mouth, Vowel};
use tacit_factors::voice::{Matcher, Sound, Take, Template};

const RATE_HZ: u32 = 16_000;

fn takes(mouth: &mut Mouth, vowel: Vowel, rate_hz: u32) -> Vec<Take> {
    (0..5).map(|_| Take::of(&mouth.say(vowel, rate_hz)).unwrap()).collect()
}

fn enrolled(mouth: &mut Mouth, vowel: Vowel, matcher: Matcher) -> Template {
    Template::derive(&takes(mouth, vowel, RATE_HZ), matcher).unwrap()
}

/// `alter` gets each sample's time in seconds, and the sample.
fn altered(sound: &Sound, mut alter: impl FnMut(f64, f32) -> f32) -> Sound {
    let times = (0..).map(|at| f64::from(at) / f64::from(sound.rate_hz()));
    Sound::new(sound.rate_hz(), times.zip(sound.samples()).map(|(t_s, &sample)| alter(t_s, sample)).collect())
        .unwrap()
}

fn sine(hz: f64, t_s: f64) -> f32 {
    (std::f64::consts::TAU * hz * t_s).sin() as f32
}
