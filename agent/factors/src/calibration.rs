//! From a matcher's scores to bits, for every factor.

use std::f64::consts::LN_2;

use serde::{Deserialize, Serialize};

use crate::{
    Bits, Trials,
    rates::{mean, odds},
};

/// A fit holds the impostors' mean of 2^bits to this on every corpus. The promise is 1; the rest is margin
/// for people whom the fit has not seen.
const PROMISE_WITH_MARGIN: f64 = 0.6;
/// Keeps the weights finite where scores separate owners from impostors perfectly, or repeat one another.
const RIDGE: f64 = 1e-6;
/// Newton's method settles in about ten.
const NEWTON_STEPS: usize = 25;

/// Turns the scores that a matcher gives a recording into evidence: a weighted sum, bent at a knee.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    pub weights: Vec<f64>,
    pub offset: f64,
    /// Bits above this count half. Look-alikes are too rare in a small corpus to show how far they reach,
    /// and each one weighs 2^bits against the promise.
    pub knee: f64,
}

impl Calibration {
    /// `None` unless there is a finite score for each weight.
    pub fn bits(&self, scores: &[f64]) -> Option<Bits> {
        (scores.len() == self.weights.len()).then(|| self.unchecked_bits(scores)).and_then(Bits::new)
    }

    pub fn is_finite(&self) -> bool {
        self.weights.iter().chain([&self.offset, &self.knee]).all(|number| number.is_finite())
    }

    /// The same calibration, fitted anew: logistic regression in which each corpus and each side count
    /// alike, then lowered until every corpus keeps the promise with a margin. The numbers are rounded to
    /// two decimals, as they are shipped. `None` without both owners and impostors, or if a trial's scores
    /// do not suit the weights.
    pub fn refitted(&self, corpora: &[Trials<&[f64]>]) -> Option<Self> {
        let mut examples = examples(corpora, true)?;
        examples.extend(self::examples(corpora, false)?);
        if examples.iter().any(|example| self.bits(example.scores).is_none()) {
            return None;
        }
        let nats = logistic_regression(&examples, self.weights.len())?;
        let mut weights: Vec<_> = nats.iter().map(|nats| hundredths(nats / LN_2)).collect();
        let offset = weights.pop()?;
        let mut fitted = Self { weights, offset, knee: self.knee };
        // Each step is the least that could be enough, were no trial capped or above the knee.
        loop {
            let worst = corpora.iter().map(|corpus| fitted.promise(corpus)).fold(0.0, f64::max);
            if worst <= PROMISE_WITH_MARGIN {
                return Some(fitted);
            }
            let lowered = hundredths(fitted.offset - (worst / PROMISE_WITH_MARGIN).log2().max(0.01));
            fitted.offset = (lowered < fitted.offset).then_some(lowered)?;
        }
    }

    fn promise(&self, corpus: &Trials<&[f64]>) -> f64 {
        mean(corpus.impostor.iter().map(|scores| odds(self.unchecked_bits(scores))))
    }

    fn unchecked_bits(&self, scores: &[f64]) -> f64 {
        let sum = self.offset + dot(&self.weights, scores);
        if sum > self.knee { sum.midpoint(self.knee) } else { sum }
    }
}

struct Example<'a> {
    scores: &'a [f64],
    genuine: bool,
    weight: f64,
}

/// One side's trials, with weights that sum to 1.
fn examples<'a>(corpora: &[Trials<&'a [f64]>], genuine: bool) -> Option<Vec<Example<'a>>> {
    let sides = corpora.iter().map(|corpus| if genuine { &corpus.genuine } else { &corpus.impostor });
    let sides: Vec<_> = sides.filter(|side| !side.is_empty()).collect();
    let examples = sides.iter().flat_map(|side| {
        let weight = 1.0 / (sides.len() * side.len()) as f64;
        side.iter().map(move |&scores| Example { scores, genuine, weight })
    });
    (!sides.is_empty()).then(|| examples.collect())
}

/// A weight for each score and then the offset, in natural log odds.
fn logistic_regression(examples: &[Example], scores: usize) -> Option<Vec<f64>> {
    let size = scores + 1;
    let mut weights = vec![0.0; size];
    for _ in 0..NEWTON_STEPS {
        // The Hessian, with the gradient as a last column.
        let mut system = vec![vec![0.0; size + 1]; size];
        for (index, row) in system.iter_mut().enumerate() {
            (row[index], row[size]) = (RIDGE, RIDGE * weights[index]);
        }
        for example in examples {
            let inputs = || example.scores.iter().chain(&[1.0]);
            let chance = 1.0 / (1.0 + (-dot(&weights, example.scores) - weights[scores]).exp());
            for (row, input) in system.iter_mut().zip(inputs()) {
                let curvature = example.weight * input * chance * (1.0 - chance);
                row.iter_mut().zip(inputs()).for_each(|(cell, other)| *cell += curvature * other);
                row[size] += example.weight * input * (chance - f64::from(example.genuine));
            }
        }
        weights.iter_mut().zip(solve(system)).for_each(|(weight, step)| *weight -= step);
    }
    weights.iter().all(|weight| weight.is_finite()).then_some(weights)
}

/// Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting.
fn solve(mut system: Vec<Vec<f64>>) -> Vec<f64> {
    let size = system.len();
    for index in 0..size {
        let pivot: Vec<_> = system[index].iter().map(|cell| cell / system[index][index]).collect();
        for row in &mut system {
            let factor = row[index];
            row.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        system[index] = pivot;
    }
    system.iter().map(|row| row[size]).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blank() -> Calibration {
        Calibration { weights: vec![0.0], offset: 0.0, knee: 3.0 }
    }

    fn normal(seed: u64, mean: f64) -> Vec<[f64; 1]> {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..10_000).map(|_| [mean + (0..12).map(|_| random.f64()).sum::<f64>() - 6.0]).collect()
    }

    fn trials<'a>(genuine: &'a [[f64; 1]], impostor: &'a [[f64; 1]]) -> Trials<&'a [f64]> {
        let slices = |side: &'a [[f64; 1]]| side.iter().map(|scores| &scores[..]).collect();
        Trials { genuine: slices(genuine), impostor: slices(impostor) }
    }

    #[test]
    fn bits_above_the_knee_count_half() {
        let calibration = Calibration { weights: vec![2.0, -1.0], offset: 1.0, knee: 3.0 };
        assert_eq!(calibration.bits(&[1.0, 0.5]), Bits::new(2.5));
        assert_eq!(calibration.bits(&[4.0, 0.0]), Bits::new(6.0));
        for unusable in [&[f64::NAN, 0.0][..], &[f64::INFINITY, 0.0], &[1.0]] {
            assert_eq!(calibration.bits(unusable), None);
        }
    }

    #[test]
    fn a_fit_finds_the_likelihood_ratio_of_two_normals_less_the_margin() {
        // For unit normals at 1 and 0, the ratio is e^(score - 1/2).
        let fitted = blank().refitted(&[trials(&normal(1, 1.0), &normal(2, 0.0))]).unwrap();
        assert!((fitted.weights[0] - 1.0 / LN_2).abs() < 0.06, "{fitted:?}");
        assert!((fitted.offset - (PROMISE_WITH_MARGIN.log2() - 0.5 / LN_2)).abs() < 0.06, "{fitted:?}");
    }

    #[test]
    fn the_hardest_corpus_sets_the_offset() {
        let (owners, strangers, mimics) = (normal(1, 3.0), normal(2, 0.0), normal(3, 2.0));
        let corpora = [trials(&owners, &strangers), trials(&owners, &mimics)];
        let fitted = blank().refitted(&corpora).unwrap();
        assert!(fitted.promise(&corpora[0]) < 0.2);
        assert!((0.58..=PROMISE_WITH_MARGIN).contains(&fitted.promise(&corpora[1])));
    }

    #[test]
    fn scores_that_separate_perfectly_still_fit() {
        let fitted = blank().refitted(&[trials(&[[1.0], [2.0]], &[[-1.0], [-2.0]])]).unwrap();
        assert!(fitted.bits(&[1.0]) > Bits::new(4.0) && fitted.bits(&[-1.0]) < Bits::new(-4.0));
    }

    #[test]
    fn a_fit_needs_both_sides_and_finite_scores() {
        assert_eq!(blank().refitted(&[trials(&[[1.0]], &[])]), None);
        assert_eq!(blank().refitted(&[trials(&[[1.0]], &[[f64::NAN]])]), None);
    }
}
