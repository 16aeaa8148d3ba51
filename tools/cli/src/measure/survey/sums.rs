//! The error rates of several factors' evidence added up, whatever the threshold.

use rayon::prelude::*;
use serde::Serialize;
use tacit_factors::{Bits, ThresholdRates};

use super::{
    corpora::thinned,
    people::Estimate,
    pool::{Member, Pool, Shares, are_held_out, members, resamples},
};

pub const FALSE_ACCEPT_RATES: [f64; 3] = [1e-2, 1e-3, 1e-4];
/// A rate is given only where it comes to this many impostors' tries, or combinations of them.
const FEWEST_ACCEPTED: f64 = 10.0;
/// The thresholds that are tried.
const STEPS_PER_BIT: f64 = 32.0;

/// A sum of capped evidence, with every factor asked for. An unusable try is a refusal.
#[derive(Serialize)]
pub struct Sum {
    pub factors: Vec<Member>,
    /// Whether no constant saw these people.
    pub held_out: bool,
    pub promise: Estimate,
    /// For each of the rates that there are enough tries for.
    pub at_false_accept_rates: Vec<Operating>,
    pub curve: Vec<ThresholdRates>,
}

#[derive(Serialize)]
pub struct Operating {
    pub false_accept_rate: f64,
    /// The lowest threshold that keeps to it.
    pub bits: f64,
    pub false_reject_rate: Estimate,
    /// With one corpus for each factor, and a threshold of their own: the choice that does worst.
    pub hardest_corpora: Vec<String>,
    pub hardest_false_reject_rate: f64,
}

impl Sum {
    pub fn of(pools: &[&Pool]) -> Self {
        let observed = Added::of(pools, &Vec::from_iter(pools.iter().map(|pool| &pool.shares)));
        let resampled: Vec<_> = resamples(pools).par_iter().map(|shares| Added::of(pools, shares)).collect();
        let mut choices = vec![(Vec::new(), Vec::new())];
        for pool in pools {
            let extended = choices.iter().flat_map(|(names, shares): &(Vec<_>, Vec<_>)| {
                let corpora = pool.corpora.iter();
                corpora.map(|it| ([names, &[it.name][..]].concat(), [shares, &[&it.shares][..]].concat()))
            });
            choices = extended.collect();
        }
        let choices = Vec::from_iter(choices.iter().map(|(names, shares)| (names, Added::of(pools, shares))));
        let impostors = |pool: &&Pool| {
            pool.corpora.iter().flat_map(|corpus| &corpus.tries).filter(|tried| !tried.is_genuine()).count()
                as f64
        };
        let impostors: f64 = pools.iter().map(impostors).product();
        let operating = |false_accept_rate| {
            let rejected = |added: &Added| added.at(false_accept_rate).false_reject_rate;
            let by_choice = choices.iter().map(|(names, added)| (names, rejected(added)));
            let (names, hardest) = by_choice.max_by(|one, other| one.1.total_cmp(&other.1))?;
            (impostors * false_accept_rate >= FEWEST_ACCEPTED).then(|| Operating {
                false_accept_rate,
                bits: observed.at(false_accept_rate).bits,
                false_reject_rate: Estimate::of(rejected(&observed), resampled.iter().map(rejected)),
                hardest_corpora: names.iter().map(|&name| name.to_owned()).collect(),
                hardest_false_reject_rate: hardest,
            })
        };
        Self {
            factors: members(pools),
            held_out: are_held_out(pools),
            promise: Estimate::of(observed.promise, resampled.iter().map(|added| added.promise)),
            at_false_accept_rates: FALSE_ACCEPT_RATES.into_iter().filter_map(operating).collect(),
            curve: thinned(&observed.curve),
        }
    }
}

struct Added {
    /// By rising threshold, up to one that nobody reaches.
    curve: Vec<ThresholdRates>,
    promise: f64,
}

impl Added {
    /// `shares` go one to a pool.
    fn of(pools: &[&Pool], shares: &[&Shares]) -> Self {
        let (mut genuine, mut impostor) = (vec![1.0], vec![1.0]);
        for (pool, shares) in pools.iter().zip(shares) {
            genuine = plus(&genuine, &pool.levels, &shares.genuine);
            impostor = plus(&impostor, &pool.levels, &shares.impostor);
        }
        let bits = |step: usize| step as f64 / STEPS_PER_BIT + pools.len() as f64 * Bits::FLOOR.get();
        let mut at =
            ThresholdRates { bits: bits(genuine.len()), false_accept_rate: 0.0, false_reject_rate: 1.0 };
        let mut curve = vec![at];
        for step in (0..genuine.len()).rev() {
            at.bits = bits(step);
            at.false_accept_rate = (at.false_accept_rate + impostor[step]).min(1.0);
            at.false_reject_rate = (at.false_reject_rate - genuine[step]).max(0.0);
            curve.push(at);
        }
        curve.reverse();
        Self { curve, promise: impostor.iter().zip(0..).map(|(share, step)| share * bits(step).exp2()).sum() }
    }

    fn at(&self, false_accept_rate: f64) -> ThresholdRates {
        self.curve[self.curve.partition_point(|at| at.false_accept_rate > false_accept_rate)]
    }
}

/// The share at each step of a sum, once a further factor is added.
fn plus(sum: &[f64], levels: &[Option<Bits>], shares: &[f64]) -> Vec<f64> {
    let step = |bits: Bits| ((bits.capped().get() - Bits::FLOOR.get()) * STEPS_PER_BIT).round() as usize;
    let mut longer = vec![0.0; sum.len() + step(Bits::CAP)];
    for (level, share) in levels.iter().zip(shares) {
        let Some(bits) = *level else { continue };
        longer[step(bits)..].iter_mut().zip(sum).for_each(|(total, before)| *total += share * before);
    }
    longer
}
