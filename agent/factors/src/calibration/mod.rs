//! From a matcher's scores to bits, for every factor.

mod regression;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{
    Bits, Trials,
    rates::{mean, odds},
};

/// The promise is checked on other people, so it must hold this many standard errors above what a corpus
/// shows. That takes most from a corpus with few people, or one whose mean hangs on a few look-alikes.
const STANDARD_ERRORS: f64 = 2.0;
/// The most of the promise that a corpus may use however steady it is, since other sensors and rooms differ too.
const MOST_PROMISE: f64 = 0.65;

/// Turns the scores that a matcher gives a recording into evidence: a weighted sum, bent at a knee. Some of
/// the scores are of the quality of the takes or of the probe.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    pub weights: Vec<f64>,
    pub offset: f64,
    /// Bits beyond this, either way, count half. A straight line overstates both tails: an impostor's
    /// look-alike and an owner's bad try are commoner than it says.
    pub knee: f64,
}

/// A trial to fit on.
#[derive(Clone, Copy)]
pub struct Scored<'a> {
    /// Who enrolled, and who tried.
    pub people: [&'a str; 2],
    pub scores: &'a [f64],
}

impl Calibration {
    /// `None` unless there is a finite score for each weight.
    pub fn bits(&self, scores: &[f64]) -> Option<Bits> {
        (scores.len() == self.weights.len()).then(|| self.unchecked_bits(scores)).and_then(Bits::new)
    }

    /// Whether every number is finite, and the knee is not negative.
    pub fn is_sound(&self) -> bool {
        self.weights.iter().chain([&self.offset, &self.knee]).all(|number| number.is_finite())
            && self.knee >= 0.0
    }

    /// The same calibration, fitted anew by logistic regression, then lowered until every corpus keeps the
    /// promise with a margin. The numbers are rounded to two decimals, as they are shipped. `None` without
    /// both owners and impostors, or if a trial's scores do not suit the weights.
    pub fn refitted(&self, corpora: &[Trials<Scored>]) -> Option<Self> {
        let mut trials = corpora.iter().flat_map(|corpus| corpus.genuine.iter().chain(&corpus.impostor));
        if trials.any(|trial| self.bits(trial.scores).is_none()) {
            return None;
        }
        let mut weights = regression::weights(corpora, self.weights.len())?;
        weights.iter_mut().for_each(|weight| *weight = hundredths(*weight));
        let offset = weights.pop()?;
        let mut fitted = Some(Self { weights, offset, knee: self.knee }).filter(Self::is_sound)?;
        // Each step is the least that could be enough, were no trial capped or beyond the knee.
        loop {
            let excess = corpora.iter().map(|corpus| fitted.excess(&corpus.impostor)).fold(0.0, f64::max);
            if excess <= 1.0 {
                return Some(fitted);
            }
            let lowered = hundredths(fitted.offset - excess.log2().max(0.01));
            fitted.offset = (lowered < fitted.offset).then_some(lowered)?;
        }
    }

    /// How many times the impostors' odds are what the margin allows. One person's trials rise and fall
    /// together, so the standard error is over people.
    fn excess(&self, impostors: &[Scored]) -> f64 {
        let odds: Vec<_> = impostors.iter().map(|trial| odds(self.unchecked_bits(trial.scores))).collect();
        let (promise, mut strays) = (mean(odds.iter().copied()), BTreeMap::<_, f64>::new());
        for (trial, odds) in impostors.iter().zip(&odds) {
            trial.people.into_iter().for_each(|person| *strays.entry(person).or_default() += odds - promise);
        }
        let error = strays.values().map(|stray| stray * stray).sum::<f64>().sqrt() / odds.len() as f64;
        (promise + STANDARD_ERRORS * error).max(promise / MOST_PROMISE)
    }

    fn unchecked_bits(&self, scores: &[f64]) -> f64 {
        let sum = self.offset + self.weights.iter().zip(scores).map(|(a, b)| a * b).sum::<f64>();
        sum.midpoint(sum.min(self.knee).max(-self.knee))
    }
}

fn hundredths(value: f64) -> f64 {
    (value * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use std::f64::consts::LN_2;

    use super::*;

    const NAMES: [&str; 10] = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"];

    fn fit(corpora: &[Trials<Scored>]) -> Option<Calibration> {
        Calibration { weights: vec![0.0], offset: 0.0, knee: 3.0 }.refitted(corpora)
    }

    fn normal(seed: u64, mean: f64) -> Vec<[f64; 1]> {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..10_000).map(|_| [mean + (0..12).map(|_| random.f64()).sum::<f64>() - 6.0]).collect()
    }

    /// Each person makes a run of the tries.
    fn trials<'a>(genuine: &'a [[f64; 1]], impostor: &'a [[f64; 1]]) -> Trials<Scored<'a>> {
        let scored = |side: &'a [[f64; 1]]| {
            let people = |at: usize| [NAMES[at % 10], NAMES[10 * at / side.len()]];
            side.iter().enumerate().map(|(at, scores)| Scored { people: people(at), scores }).collect()
        };
        Trials { genuine: scored(genuine), impostor: scored(impostor) }
    }

    fn promise(calibration: &Calibration, impostors: &[[f64; 1]]) -> f64 {
        mean(impostors.iter().map(|scores| odds(calibration.unchecked_bits(scores))))
    }

    #[test]
    fn bits_beyond_the_knee_count_half() {
        let calibration = Calibration { weights: vec![2.0, -1.0], offset: 1.0, knee: 3.0 };
        assert_eq!(calibration.bits(&[1.0, 0.5]), Bits::new(2.5));
        assert_eq!(calibration.bits(&[4.0, 0.0]), Bits::new(6.0));
        assert_eq!(calibration.bits(&[-4.0, 0.0]), Bits::new(-5.0));
        for unusable in [&[f64::NAN, 0.0][..], &[f64::INFINITY, 0.0], &[f64::NEG_INFINITY, 0.0], &[1.0]] {
            assert_eq!(calibration.bits(unusable), None);
        }
    }

    #[test]
    fn a_fit_finds_the_likelihood_ratio_of_two_normals_less_the_margin() {
        // For unit normals at 1 and 0, the ratio is e^(score - 1/2).
        let fitted = fit(&[trials(&normal(1, 1.0), &normal(2, 0.0))]).unwrap();
        assert!((fitted.weights[0] - 1.0 / LN_2).abs() < 0.06, "{fitted:?}");
        assert!((fitted.offset - (MOST_PROMISE.log2() - 0.5 / LN_2)).abs() < 0.06, "{fitted:?}");
    }

    #[test]
    fn the_hardest_corpus_sets_the_offset() {
        let (owners, strangers, mimics) = (normal(1, 3.0), normal(2, 0.0), normal(3, 2.0));
        let fitted = fit(&[trials(&owners, &strangers), trials(&owners, &mimics)]).unwrap();
        assert!(promise(&fitted, &strangers) < 0.2);
        assert!((0.63..=MOST_PROMISE).contains(&promise(&fitted, &mimics)));
    }

    #[test]
    fn the_margin_widens_where_one_person_makes_all_the_near_tries() {
        let (owners, mut impostors) = (normal(1, 2.0), normal(2, 0.0));
        let even = promise(&fit(&[trials(&owners, &impostors)]).unwrap(), &impostors);
        impostors.sort_by(|one, other| one[0].total_cmp(&other[0]));
        let uneven = promise(&fit(&[trials(&owners, &impostors)]).unwrap(), &impostors);
        assert!(even > 0.6 && uneven < 0.5, "{even} and {uneven}");
    }

    #[test]
    fn scores_that_separate_perfectly_still_fit() {
        let fitted = fit(&[trials(&[[1.0], [2.0]], &[[-1.0], [-2.0]])]).unwrap();
        assert!(fitted.bits(&[1.0]) > Bits::new(4.0) && fitted.bits(&[-1.0]) < Bits::new(-4.0));
    }

    #[test]
    fn a_fit_needs_both_sides_and_finite_scores() {
        assert_eq!(fit(&[trials(&[[1.0]], &[])]), None);
        assert_eq!(fit(&[trials(&[[1.0]], &[[f64::NAN]])]), None);
    }
}
