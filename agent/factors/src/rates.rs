//! Error rates, for every factor.

use serde::Serialize;

use crate::Bits;

/// What came of the owners' tries and of the impostors'.
#[derive(Clone, Debug, PartialEq)]
pub struct Trials<T> {
    pub genuine: Vec<T>,
    pub impostor: Vec<T>,
}

impl<T> Default for Trials<T> {
    fn default() -> Self {
        Self { genuine: Vec::new(), impostor: Vec::new() }
    }
}

impl<T> Trials<T> {
    pub fn push(&mut self, genuine: bool, outcome: T) {
        if genuine { &mut self.genuine } else { &mut self.impostor }.push(outcome);
    }
}

/// How well evidence tells owners from impostors. Rates are shares of 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Rates {
    pub genuine_trials: usize,
    pub impostor_trials: usize,
    /// Pooled, and interpolated where the two error curves cross.
    pub equal_error_rate: f64,
    /// The cost of the capped evidence as a likelihood ratio: 0 is perfect, 1 is no better than none.
    pub cllr: f64,
    /// The impostors' mean of 2^bits, capped. Tacit promises that it is at most 1.
    pub promise: f64,
    /// What owners reach in three tries of four. `None` if over a quarter of their tries were unusable.
    pub usual_evidence: Option<Bits>,
    pub thresholds: [ThresholdRates; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct ThresholdRates {
    pub bits: f64,
    pub false_accept_rate: f64,
    pub false_reject_rate: f64,
}

impl ThresholdRates {
    /// At every threshold that makes a difference, rising. `None` unless both owners and impostors tried.
    pub fn curve(trials: &Trials<Option<Bits>>) -> Option<Vec<Self>> {
        let (genuine, impostor) = (sorted(&trials.genuine)?, sorted(&trials.impostor)?);
        Some(Self::rising(&genuine, &impostor).filter(|at| at.bits.is_finite()).collect())
    }

    /// Both sides are sorted.
    fn rising(genuine: &[f64], impostor: &[f64]) -> impl Iterator<Item = Self> {
        let mut thresholds = [genuine, impostor, &[f64::INFINITY]].concat();
        thresholds.sort_by(f64::total_cmp);
        thresholds.dedup();
        thresholds.into_iter().map(|bits| Self::at(bits, genuine, impostor))
    }

    fn at(bits: f64, genuine: &[f64], impostor: &[f64]) -> Self {
        Self {
            bits,
            false_accept_rate: 1.0 - share_below(impostor, bits),
            false_reject_rate: share_below(genuine, bits),
        }
    }
}

impl Rates {
    /// An unusable try is a rejection. `None` unless both owners and impostors tried.
    pub fn of(trials: &Trials<Option<Bits>>) -> Option<Self> {
        let (genuine, impostor) = (sorted(&trials.genuine)?, sorted(&trials.impostor)?);
        let genuine_cost = mean(genuine.iter().map(|&bits| (1.0 + 1.0 / odds(bits)).log2()));
        let impostor_cost = mean(impostor.iter().map(|&bits| (1.0 + odds(bits)).log2()));
        Some(Self {
            genuine_trials: genuine.len(),
            impostor_trials: impostor.len(),
            equal_error_rate: crossing(ThresholdRates::rising(&genuine, &impostor)),
            cllr: (genuine_cost + impostor_cost) / 2.0,
            promise: mean(impostor.iter().map(|&bits| odds(bits))),
            usual_evidence: Bits::new(genuine[genuine.len() / 4]),
            thresholds: [0.0, 2.0, 4.0, 6.0].map(|bits| ThresholdRates::at(bits, &genuine, &impostor)),
        })
    }
}

/// 2^bits, after the cap.
pub(crate) fn odds(bits: f64) -> f64 {
    bits.clamp(-Bits::CAP.get(), Bits::CAP.get()).exp2()
}

pub(crate) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len();
    values.sum::<f64>() / count as f64
}

fn sorted(outcomes: &[Option<Bits>]) -> Option<Vec<f64>> {
    let mut bits: Vec<_> = outcomes.iter().map(|bits| bits.map_or(f64::NEG_INFINITY, Bits::get)).collect();
    bits.sort_by(f64::total_cmp);
    (!bits.is_empty()).then_some(bits)
}

fn share_below(sorted: &[f64], threshold: f64) -> f64 {
    sorted.partition_point(|&bits| bits < threshold) as f64 / sorted.len() as f64
}

/// Where false rejections overtake false acceptances as the threshold rises.
fn crossing(rising: impl Iterator<Item = ThresholdRates>) -> f64 {
    let (mut rejected, mut lead) = (0.0, 1.0);
    for rates in rising {
        let next_lead = rates.false_accept_rate - rates.false_reject_rate;
        if next_lead <= 0.0 {
            return rejected + (rates.false_reject_rate - rejected) * lead / (lead - next_lead);
        }
        (rejected, lead) = (rates.false_reject_rate, next_lead);
    }
    rejected
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNUSABLE: f64 = f64::NAN;

    fn rates(genuine: &[f64], impostor: &[f64]) -> Option<Rates> {
        let bits = |side: &[f64]| side.iter().copied().map(Bits::new).collect();
        Rates::of(&Trials { genuine: bits(genuine), impostor: bits(impostor) })
    }

    #[test]
    fn rates_agree_with_numpy_across_ties_caps_and_unusable_tries() {
        let genuine = [5.0, 2.0, 2.0, 0.5, -1.0, UNUSABLE, 11.0];
        let rates = rates(&genuine, &[-9.0, -3.0, -1.0, -1.0, 0.0, 2.0, UNUSABLE, 4.5, -2.0]).unwrap();
        assert!((rates.equal_error_rate - 0.285714).abs() < 1e-6);
        assert!((rates.cllr - 1.320679).abs() < 1e-6);
        assert!((rates.promise - 3.223359).abs() < 1e-6);
        assert_eq!(rates.usual_evidence, Bits::new(-1.0));
        assert!((rates.thresholds[1].false_accept_rate - 2.0 / 9.0).abs() < 1e-12);
        assert_eq!(rates.thresholds[1].false_reject_rate, 3.0 / 7.0);
    }

    #[test]
    fn the_equal_error_rate_runs_from_perfect_through_useless_to_backwards() {
        let equal_error_rate = |genuine, impostor| rates(&[genuine], &[impostor]).unwrap().equal_error_rate;
        assert_eq!(equal_error_rate(1.0, 0.0), 0.0);
        assert_eq!(equal_error_rate(0.0, 0.0), 0.5);
        assert_eq!(equal_error_rate(0.0, 1.0), 1.0);
    }

    #[test]
    fn a_curve_has_a_point_for_each_score_and_rejects_unusable_tries() {
        let bits = |side: &[f64]| side.iter().copied().map(Bits::new).collect();
        let trials = Trials { genuine: bits(&[2.0, UNUSABLE]), impostor: bits(&[2.0, -1.0, -1.0, UNUSABLE]) };
        let points = ThresholdRates::curve(&trials).unwrap().into_iter();
        let points: Vec<_> = points.map(|at| (at.bits, at.false_accept_rate, at.false_reject_rate)).collect();
        assert_eq!(points, [(-1.0, 0.75, 0.5), (2.0, 0.25, 0.5)]);
    }

    #[test]
    fn one_side_alone_has_no_rates() {
        assert_eq!(rates(&[1.0], &[]), None);
    }
}
