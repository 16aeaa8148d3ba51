//! What the learning rule does on a corpus, replayed in the order in which its takes were made.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use tacit_factors::learning;

use super::{
    owners::Company,
    scorer::Scorer,
    sources::Source,
    stage::{Intruder, LIVES, OwnersTry, Record, mean},
};
use crate::measure::{
    corpus::{Corpus, progress},
    method::Method,
};

#[derive(Serialize)]
pub struct Replay {
    pub factor: &'static str,
    pub corpus: String,
    pub owners: Vec<OwnersTries>,
    /// The impostors' mean of 2^bits, against the enrolments and against what they have become.
    pub promise_enrolled: Option<f64>,
    pub promise_learnt: Option<f64>,
    pub intrusions: Vec<Intrusion>,
}

/// Each array is for: the enrolment alone; what was learnt before the try's sitting; all that was learnt before it.
#[derive(Serialize)]
pub struct OwnersTries {
    pub later_sitting: bool,
    pub tries: usize,
    /// The share of them.
    pub learnt: f64,
    /// Of this factor, capped.
    pub mean_bits: [f64; 3],
    /// Of whole attempts.
    pub false_reject_rate: [f64; 3],
}

/// Every impostor's best takes are granted, with all the support that the other factors could give.
#[derive(Serialize)]
pub struct Intrusion {
    pub acceptances: usize,
    /// Or straight after the enrolment.
    pub after_owners_tries: bool,
    /// Pairs of an enrolment and an impostor.
    pub intruders: usize,
    /// Those of whom every granted take was learnt.
    pub learnt: usize,
    /// In capped bits, on their other tries.
    pub mean_gain: f64,
    pub mean_gain_where_learnt: Option<f64>,
}

impl Replay {
    /// `None` for a factor that learns nothing.
    pub fn of<M: Method>(
        source: &Source,
        corpus: &Corpus<M::Features>,
        scorer: &Scorer<M>,
        company: &Company,
    ) -> Option<Self> {
        if learning::most_learnt(source.factor) == 0 {
            return None;
        }
        let models = Vec::from_iter(corpus.models().into_values());
        let bar = progress("Replaying", models.len());
        let records = models
            .par_iter()
            .enumerate()
            .map(|(seed, model)| Record::of(source.factor, model, corpus, scorer, company, seed as u64));
        let records: Vec<_> = records.inspect(|_| bar.inc(1)).collect();
        let impostors = || records.iter().flat_map(|record| &record.impostors);
        let [promise_enrolled, promise_learnt] =
            [0, 1].map(|at| mean(impostors().map(|bits| bits[at].exp2())));
        let owners = grouped(records.iter().flat_map(|record| &record.owner), |tried| tried.later);
        let intruders = records.iter().flat_map(|record| &record.intruders);
        let intruders = grouped(intruders, |it| (it.acceptances, it.after_owners_tries));
        Some(Self {
            factor: source.factor.name(),
            corpus: source.name.clone(),
            owners: owners.filter_map(|tries| OwnersTries::of(&tries)).collect(),
            promise_enrolled,
            promise_learnt,
            intrusions: intruders.filter_map(|intruders| Intrusion::of(&intruders)).collect(),
        })
    }
}

impl OwnersTries {
    fn of(tries: &[&OwnersTry]) -> Option<Self> {
        let means = |of: fn(&OwnersTry) -> [f64; 3]| {
            [0, 1, 2].map(|at| mean(tries.iter().map(|tried| of(tried)[at])).unwrap_or_default())
        };
        Some(Self {
            later_sitting: tries.first()?.later,
            tries: tries.len() / LIVES as usize,
            learnt: mean(tries.iter().map(|tried| f64::from(tried.learnt)))?,
            mean_bits: means(|tried| tried.bits),
            false_reject_rate: means(|tried| tried.refused),
        })
    }
}

impl Intrusion {
    fn of(intruders: &[&Intruder]) -> Option<Self> {
        let &&Intruder { acceptances, after_owners_tries, .. } = intruders.first()?;
        let where_learnt = || intruders.iter().filter(|it| it.learnt).map(|it| it.gain);
        Some(Self {
            acceptances,
            after_owners_tries,
            intruders: intruders.len(),
            learnt: where_learnt().count(),
            mean_gain: mean(intruders.iter().map(|it| it.gain))?,
            mean_gain_where_learnt: mean(where_learnt()),
        })
    }
}

fn grouped<T, K: Ord>(all: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> impl Iterator<Item = Vec<T>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    all.for_each(|one| groups.entry(key(&one)).or_default().push(one));
    groups.into_values()
}
