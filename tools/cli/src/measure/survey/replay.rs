//! The learning rule, replayed on a corpus in the order in which its takes were made.

use std::collections::BTreeMap;

use fastrand::Rng;
use rayon::prelude::*;
use serde::Serialize;
use tacit_factors::{Bits, Factor, learning};

use super::{corpora::capped, learner::Learner, owners::Company, scorer::Scorer, sources::Source};
use crate::measure::{
    corpus::{Corpus, Model, progress},
    manifest::Entry,
    method::Method,
};

/// Each enrolment is replayed with this many virtual people's other factors.
const LIVES: u64 = 8;
/// Each try's chance of a grant is taken over this many draws of them.
const DRAWS: usize = 16;
/// How often an impostor is made to have been accepted.
const ACCEPTANCES: usize = 2;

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

/// What came of replaying some enrolments.
#[derive(Default)]
struct Record {
    /// By whether the sitting is a later one: whether the try was learnt, its bits, and its chance of refusal.
    owners: Vec<(bool, (bool, [f64; 3], [f64; 3]))>,
    /// Before and after.
    impostors: Vec<[f64; 2]>,
    /// By acceptances and by whether the owner went first: whether they were all learnt, and the gain.
    intrusions: Vec<((usize, bool), (bool, f64))>,
}

type Probe<'a, M> = (&'a Entry, Option<&'a <M as Method>::Features>);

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
        let records = models.par_iter().enumerate().map(|(seed, model)| {
            let mut by_person = BTreeMap::<_, Vec<_>>::new();
            for probe in corpus.probes().filter(|(probe, _)| probe.secret == model.secret) {
                by_person.entry(&*probe.0.subject).or_default().push(probe);
            }
            let mut stage = Stage { factor: source.factor, scorer, model, record: Record::default() };
            let own = by_person.remove(model.subject).unwrap_or_default();
            let lives = (0..LIVES).map(|life| stage.live(&own, company, LIVES * seed as u64 + life));
            let learnt = lives.fold(Vec::new(), |_, last| last.unwrap_or_default());
            stage.meet(&by_person, &learnt);
            bar.inc(1);
            stage.record
        });
        let records: Vec<_> = records.collect();
        let impostors = || records.iter().flat_map(|record| &record.impostors);
        let [promise_enrolled, promise_learnt] =
            [0, 1].map(|at| mean(impostors().map(|bits| bits[at].exp2())));
        let owners =
            grouped(records.iter().flat_map(|record| &record.owners)).map(|(later_sitting, tries)| {
                let mean = |of: &dyn Fn(&(bool, [f64; 3], [f64; 3])) -> f64| {
                    mean(tries.iter().map(of)).unwrap_or(0.0)
                };
                OwnersTries {
                    later_sitting,
                    tries: tries.len() / LIVES as usize,
                    learnt: mean(&|tried| f64::from(tried.0)),
                    mean_bits: [0, 1, 2].map(|at| mean(&|tried| tried.1[at])),
                    false_reject_rate: [0, 1, 2].map(|at| mean(&|tried| tried.2[at])),
                }
            });
        let intrusions = grouped(records.iter().flat_map(|record| &record.intrusions)).map(|(case, all)| {
            let where_learnt = || all.iter().filter(|(learnt, _)| *learnt).map(|&(_, gain)| gain);
            Intrusion {
                acceptances: case.0,
                after_owners_tries: case.1,
                intruders: all.len(),
                learnt: where_learnt().count(),
                mean_gain: mean(all.iter().map(|&(_, gain)| gain)).unwrap_or(0.0),
                mean_gain_where_learnt: mean(where_learnt()),
            }
        });
        Some(Self {
            factor: source.factor.name(),
            corpus: source.name.clone(),
            owners: owners.collect(),
            promise_enrolled,
            promise_learnt,
            intrusions: intrusions.collect(),
        })
    }
}

/// One enrolment's part in the replay.
struct Stage<'a, M: Method> {
    factor: Factor,
    scorer: &'a Scorer<'a, M>,
    model: &'a Model<'a, 'a, M::Features>,
    record: Record,
}

impl<'a, M: Method> Stage<'a, M> {
    /// The enrolment under the constants at this place among the scorer's.
    fn enrolled(&self, chosen: usize) -> Option<Learner<'a, M>> {
        Learner::new(self.factor, self.scorer.methods()[chosen], &self.model.takes)
    }

    /// The owner's tries, one after another. Returns the takes that were learnt.
    fn live(&mut self, own: &[Probe<'a, M>], company: &Company, seed: u64) -> Option<Vec<&'a M::Features>> {
        let (name, mut session) = (self.model.subject, &own.first()?.0.session);
        let (enrolled, calibration) =
            (self.enrolled(self.scorer.choose(name, name))?, self.scorer.calibration(name, name));
        let (mut carried, mut learner) = (enrolled.clone(), enrolled.clone());
        let mut random = Rng::with_seed(seed);
        let owner = company.draw(&mut random);
        for &(entry, take) in own {
            if entry.session != *session {
                (session, carried) = (&entry.session, learner.clone());
            }
            let bits = [&enrolled, &carried, &learner].map(|template| template.evidence(take, calibration));
            let seeds = [(); DRAWS].map(|()| random.u64(..));
            let refused = bits.map(|bits| {
                let refusals = seeds.iter().filter(|&&seed| !owner.attempt(self.factor, bits, seed).granted);
                refusals.count() as f64 / DRAWS as f64
            });
            let attempt = owner.attempt(self.factor, bits[2], seeds[0]);
            let learnt = attempt.granted && attempt.asked && learner.offer(take, calibration, attempt.others);
            self.record.owners.push((self.model.is_later(entry), (learnt, bits.map(capped), refused)));
        }
        Some(learner.learnt)
    }

    /// Every impostor's tries, before and after the owner's takes were `learnt`.
    fn meet(&mut self, impostors: &BTreeMap<&str, Vec<Probe<'a, M>>>, learnt: &[&'a M::Features]) {
        let mut templates = BTreeMap::new();
        for (name, probes) in impostors {
            let chosen = self.scorer.choose(self.model.subject, name);
            let derive = || self.enrolled(chosen).map(|first| [first.clone(), first.having(learnt.to_vec())]);
            let Some(templates) = templates.entry(chosen).or_insert_with(derive) else { continue };
            let calibration = self.scorer.calibration(self.model.subject, name);
            let weigh = |template: &Learner<M>, take| capped(template.evidence(take, calibration));
            let tries =
                probes.iter().map(|&(_, take)| (take, templates.each_ref().map(|it| weigh(it, take))));
            let mut tries: Vec<_> = tries.collect();
            self.record.impostors.extend(tries.iter().map(|(_, bits)| bits));
            for (at, template) in templates.iter().enumerate() {
                tries.sort_by(|(_, one), (_, other)| other[at].total_cmp(&one[at]));
                let (mut poisoned, mut lessons) = (template.clone(), 0);
                for acceptances in 1..tries.len().min(ACCEPTANCES + 1) {
                    lessons += usize::from(poisoned.offer(tries[acceptances - 1].0, calibration, Bits::CAP));
                    let rest = tries[acceptances..].iter().filter(|_| lessons > 0);
                    let gain = mean(rest.map(|&(take, before)| weigh(&poisoned, take) - before[at]));
                    let outcome = (lessons == acceptances, gain.unwrap_or(0.0));
                    self.record.intrusions.push(((acceptances, at == 1), outcome));
                }
            }
        }
    }
}

fn grouped<'a, K: Copy + Ord + 'a, V: Copy + 'a>(
    pairs: impl Iterator<Item = &'a (K, V)>,
) -> impl Iterator<Item = (K, Vec<V>)> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    pairs.for_each(|&(key, value)| groups.entry(key).or_default().push(value));
    groups.into_iter()
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
