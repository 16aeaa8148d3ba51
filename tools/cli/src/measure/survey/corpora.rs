//! One matcher's figures on one corpus and sitting.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::Serialize;
use tacit_factors::{Bits, Rates, ThresholdRates, Trials};

use super::{
    people::{Estimate, FEWEST_RESAMPLED, Try},
    scorer::Constants,
    study::{Scored, in_sitting},
};

/// How many are named as worst served, each way.
const WORST_SERVED: usize = 3;
/// A histogram's bins to the bit.
pub const BINS_PER_BIT: f64 = 2.0;

#[derive(Serialize)]
pub struct CorpusFigures {
    pub factor: &'static str,
    pub corpus: String,
    pub altered: bool,
    pub later_sitting: bool,
    pub matcher: &'static str,
    /// Whether this is the matcher of the sums, the profiles and the learning.
    pub leads: bool,
    pub constants: Constants,
    pub people: usize,
    pub genuine_trials: usize,
    pub impostor_trials: usize,
    pub unusable: usize,
    pub equal_error_rate: Estimate,
    pub cllr: Estimate,
    pub promise: Estimate,
    pub thresholds: [ThresholdRates; 4],
    /// Ending with whole enrolments.
    pub by_takes: Vec<PaperMeasures>,
    pub most_rejected: Vec<Person>,
    pub most_imitated: Vec<Person>,
    pub curve: Vec<ThresholdRates>,
    /// Each side's share in each bin, from the floor to the cap. Unusable tries are in the first.
    pub owners_histogram: Vec<f64>,
    pub impostors_histogram: Vec<f64>,
}

/// All but the equal error rate are at 0 bits.
#[derive(Serialize)]
pub struct PaperMeasures {
    pub takes: usize,
    pub equal_error_rate: f64,
    pub false_accept_rate: f64,
    pub false_reject_rate: f64,
    pub half_total_error_rate: f64,
    /// With impostors as the positives.
    pub f1: f64,
    pub accuracy: f64,
}

/// The tries against one person's enrolments, at 0 bits.
#[derive(Clone, Serialize)]
pub struct Person {
    pub name: String,
    pub genuine_trials: usize,
    pub false_reject_rate: f64,
    pub false_accept_rate: f64,
    pub promise: f64,
}

impl CorpusFigures {
    pub fn of(scored: &Scored, later_sitting: bool, mut tries: Vec<Try>) -> Option<Self> {
        // Every resample is then in order too, which is quick to sort.
        tries.sort_by(|one, other| capped(one.bits).total_cmp(&capped(other.bits)));
        let all = trials(&tries);
        let rates = Rates::of(&all)?;
        let people = tries.iter().flat_map(|tried| [tried.owner, tried.by]).collect::<BTreeSet<_>>().len();
        let resamples = scored.people.resamples.par_iter().filter(|_| people >= FEWEST_RESAMPLED);
        let resampled: Vec<_> = resamples
            .filter_map(|drawn| {
                Rates::of(&trials(
                    tries.iter().flat_map(|tried| std::iter::repeat_n(tried, tried.copies(drawn))),
                ))
            })
            .collect();
        let estimate = |figure: fn(&Rates) -> f64| Estimate::of(figure(&rates), resampled.iter().map(figure));
        let fewer = scored.with_fewer_takes.iter().filter_map(|(takes, tries)| {
            Some(PaperMeasures::of(*takes, &Rates::of(&trials(&in_sitting(tries, later_sitting)))?))
        });
        let served = served(&tries, &scored.people.names);
        Some(Self {
            factor: scored.source.factor.name(),
            corpus: scored.source.name.clone(),
            altered: scored.source.is_altered,
            later_sitting,
            matcher: scored.matcher,
            leads: scored.leads,
            constants: scored.constants,
            people,
            genuine_trials: rates.genuine_trials,
            impostor_trials: rates.impostor_trials,
            unusable: tries.iter().filter(|tried| tried.bits.is_none()).count(),
            equal_error_rate: estimate(|rates| rates.equal_error_rate),
            cllr: estimate(|rates| rates.cllr),
            promise: estimate(|rates| rates.promise),
            thresholds: rates.thresholds,
            by_takes: fewer.chain([PaperMeasures::of(scored.takes, &rates)]).collect(),
            most_rejected: worst(&served, |person| person.false_reject_rate),
            most_imitated: worst(&served, |person| person.promise),
            curve: thinned(&ThresholdRates::curve(&all)?),
            owners_histogram: histogram(&all.genuine),
            impostors_histogram: histogram(&all.impostor),
        })
    }
}

impl PaperMeasures {
    fn of(takes: usize, rates: &Rates) -> Self {
        let ThresholdRates { false_accept_rate, false_reject_rate, .. } = rates.thresholds[0];
        let [owners, impostors] = [rates.genuine_trials, rates.impostor_trials].map(|count| count as f64);
        let caught = (1.0 - false_accept_rate) * impostors;
        let errors = false_accept_rate * impostors + false_reject_rate * owners;
        Self {
            takes,
            equal_error_rate: rates.equal_error_rate,
            false_accept_rate,
            false_reject_rate,
            half_total_error_rate: false_accept_rate.midpoint(false_reject_rate),
            f1: 2.0 * caught / (2.0 * caught + errors),
            accuracy: 1.0 - errors / (owners + impostors),
        }
    }
}

fn trials<'a>(tries: impl IntoIterator<Item = &'a Try<'a>>) -> Trials<Option<Bits>> {
    let mut trials = Trials::default();
    tries.into_iter().for_each(|tried| trials.push(tried.is_genuine(), tried.bits));
    trials
}

/// An unusable try is a refusal.
pub fn capped(bits: Option<Bits>) -> f64 {
    bits.unwrap_or(Bits::FLOOR).capped().get()
}

fn served(tries: &[Try], names: &[&str]) -> Vec<Person> {
    let mut by_owner = BTreeMap::<_, Vec<_>>::new();
    tries.iter().for_each(|tried| by_owner.entry(tried.owner).or_default().push(tried));
    let person = |(owner, tries): (usize, Vec<_>)| {
        let Rates { genuine_trials, promise, thresholds, .. } = Rates::of(&trials(tries))?;
        let ThresholdRates { false_accept_rate, false_reject_rate, .. } = thresholds[0];
        let name = names[owner].to_owned();
        Some(Person { name, genuine_trials, false_reject_rate, false_accept_rate, promise })
    };
    by_owner.into_iter().filter_map(person).collect()
}

fn worst(people: &[Person], harm: fn(&Person) -> f64) -> Vec<Person> {
    let mut people = Vec::from_iter(people.iter().filter(|person| harm(person) > 0.0).cloned());
    people.sort_by(|one, other| harm(other).total_cmp(&harm(one)));
    people.truncate(WORST_SERVED);
    people
}

fn histogram(side: &[Option<Bits>]) -> Vec<f64> {
    let bins = (2.0 * Bits::CAP.get() * BINS_PER_BIT) as usize;
    let mut shares = vec![0.0; bins];
    for &bits in side {
        let bin = ((capped(bits) + Bits::CAP.get()) * BINS_PER_BIT) as usize;
        shares[bin.min(bins - 1)] += 1.0 / side.len() as f64;
    }
    shares
}

/// Only the points at which either rate has moved by a visible step.
pub fn thinned(curve: &[ThresholdRates]) -> Vec<ThresholdRates> {
    let differ = |one: f64, other: f64| (one - other).abs() > 0.1 * one.min(1.0 - one);
    let mut points = curve.to_vec();
    points.dedup_by(|next, kept| {
        !differ(kept.false_accept_rate, next.false_accept_rate)
            && !differ(kept.false_reject_rate, next.false_reject_rate)
    });
    points
}
