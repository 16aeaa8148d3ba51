//! One enrolment's part in the replay: first its owner's tries, and then the impostors'.

use std::collections::BTreeMap;

use fastrand::Rng;
use tacit_factors::{Bits, Factor};

use super::{corpora::capped, learner::Learner, owners::Company, scorer::Scorer};
use crate::measure::{
    corpus::{Corpus, Model},
    manifest::Entry,
    method::Method,
};

/// Each enrolment is replayed with this many virtual people's other factors.
pub const LIVES: u64 = 8;
/// Each try's chance of a grant is taken over this many draws of them.
const DRAWS: usize = 16;
/// How often an impostor is made to have been accepted.
const ACCEPTANCES: usize = 2;

#[derive(Default)]
pub struct Record {
    pub owner: Vec<OwnersTry>,
    /// Each try's capped bits, before and after the owner's.
    pub impostors: Vec<[f64; 2]>,
    pub intruders: Vec<Intruder>,
}

/// The arrays are as in [`OwnersTries`](super::replay::OwnersTries).
pub struct OwnersTry {
    pub later: bool,
    pub learnt: bool,
    pub bits: [f64; 3],
    /// The chance.
    pub refused: [f64; 3],
}

pub struct Intruder {
    pub acceptances: usize,
    pub after_owners_tries: bool,
    /// Every time.
    pub learnt: bool,
    pub gain: f64,
}

impl Record {
    pub fn of<M: Method>(
        factor: Factor,
        model: &Model<M::Features>,
        corpus: &Corpus<M::Features>,
        scorer: &Scorer<M>,
        company: &Company,
        seed: u64,
    ) -> Self {
        let mut by_person = BTreeMap::<_, Vec<_>>::new();
        for probe in corpus.probes().filter(|(probe, _)| probe.secret == model.secret) {
            by_person.entry(&*probe.0.subject).or_default().push(probe);
        }
        let own = by_person.remove(model.subject).unwrap_or_default();
        let (mut stage, mut learnt) = (Stage { factor, scorer, model, record: Self::default() }, Vec::new());
        for life in 0..LIVES {
            learnt = stage.live(&own, company, LIVES * seed + life).unwrap_or_default();
        }
        stage.meet(&by_person, &learnt);
        stage.record
    }
}

type Probe<'a, M> = (&'a Entry, Option<&'a <M as Method>::Features>);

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
            let later = self.model.is_later(entry);
            self.record.owner.push(OwnersTry { later, learnt, bits: bits.map(capped), refused });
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
                    self.record.intruders.push(Intruder {
                        acceptances,
                        after_owners_tries: at == 1,
                        learnt: lessons == acceptances,
                        gain: gain.unwrap_or(0.0),
                    });
                }
            }
        }
    }
}

pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0_u32), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}
