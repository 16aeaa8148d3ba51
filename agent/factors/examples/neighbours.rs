//! How many other legal patterns a gridless enrolment accepts, when a simulated hand draws each of them once:
//! `cargo run --release -p tacit-factors --example neighbours`.

#[path = "../tests/pattern/hand.rs"]
mod hand;

use hand::Hand;
use tacit_factors::pattern::{Dots, Matcher, Template};

const SECRETS_PER_LENGTH: usize = 200;
const TAKES: usize = 10;
/// A pattern whose first or last dot lies this far from the secret's, as a share of its box, is not drawn.
/// That is twice the shape's tolerance, so it could not pass.
const FAR: f32 = 0.44;

fn main() {
    let mut patterns: Vec<_> = Dots::all().map(|dots| (ends(&dots), dots)).collect();
    fastrand::Rng::with_seed(1).shuffle(&mut patterns);
    println!("dots  patterns  guessable  owner passes  others accepted: median  mean  worst");
    for length in Dots::FEWEST..=9 {
        let of_length: Vec<_> = patterns.iter().filter(|(_, dots)| dots.numbers().len() == length).collect();
        let allowed: Vec<_> = of_length.iter().filter(|(_, dots)| !dots.is_guessable()).collect();
        let (mut accepted, mut owner_passes) = (Vec::new(), 0);
        for ((secret_ends, secret), seed) in allowed.iter().take(SECRETS_PER_LENGTH).zip(0..) {
            let mut hand = Hand::new(seed);
            let template = Template::derive(&hand.takes(secret.numbers(), TAKES), Matcher::Paper).unwrap();
            let mut passes = |dots: &Dots| template.has_shape_of(&hand.draw(dots.numbers()));
            owner_passes += usize::from(passes(secret));
            let is_near = |ends: &[[f32; 2]; 2]| {
                ends.iter().zip(secret_ends).all(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1]) < FAR)
            };
            accepted.push(
                patterns
                    .iter()
                    .filter(|(ends, dots)| is_near(ends) && dots != secret && passes(dots))
                    .count(),
            );
        }
        accepted.sort_unstable();
        let tried = accepted.len();
        println!(
            "{length:4}  {:8}  {:9}  {owner_passes:5} of {tried:3}  {:23}  {:4.1}  {:5}",
            of_length.len(),
            of_length.len() - allowed.len(),
            accepted[tried / 2],
            accepted.iter().sum::<usize>() as f64 / tried as f64,
            accepted[tried - 1],
        );
    }
}

/// The first and last dots, in a box stretched to 1 by 1.
fn ends(dots: &Dots) -> [[f32; 2]; 2] {
    let centres: Vec<_> = dots.centres().collect();
    let stretch = |centre: [f32; 2], axis: usize| {
        let values = || centres.iter().map(|other| other[axis]);
        let (low, high) = (values().fold(1.0, f32::min), values().fold(0.0, f32::max));
        (centre[axis] - low) / (high - low)
    };
    [centres[0], centres[centres.len() - 1]].map(|centre| [stretch(centre, 0), stretch(centre, 1)])
}
