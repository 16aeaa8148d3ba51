//! Scoring the corpora of one factor, which is all of a report that depends on what the factor is.

use std::{rc::Rc, str::FromStr};

use anyhow::Result;

use super::{
    owners::Company,
    people::{People, Try},
    replay::Replay,
    scorer::{Constants, Scorer},
    sources::{Part, Source},
};
use crate::measure::{
    EvalArgs,
    corpus::{Corpus, Trial},
    manifest::Manifest,
    method::Method,
    scores,
};

/// The smaller enrolments that are also tried, as the papers do.
const FEWER_TAKES: [usize; 3] = [2, 3, 5];

/// Corpora that share their constants.
pub struct Study<'m> {
    pub args: &'m EvalArgs,
    /// The altered ones last.
    pub(super) sources: Vec<&'m Source>,
    pub(super) people: &'m People<'m>,
    pub(super) in_folds: bool,
    pub(super) scored: Vec<Scored<'m>>,
    /// Run once every factor is scored, since it needs the others' evidence.
    pub(super) replay: Option<Replayer<'m>>,
}

pub type Replayer<'m> = Box<dyn Fn(&Company) -> Vec<Replay> + 'm>;

/// One matcher's tries on one corpus.
pub struct Scored<'m> {
    pub source: &'m Source,
    pub people: &'m People<'m>,
    pub matcher: &'static str,
    /// Whether this is the matcher that the others stand beside.
    pub leads: bool,
    pub constants: Constants,
    /// In the largest enrolment.
    pub takes: usize,
    pub tries: Vec<Try<'m>>,
    pub with_fewer_takes: Vec<(usize, Vec<Try<'m>>)>,
}

impl<'m> Study<'m> {
    pub fn manifests(&self) -> impl Iterator<Item = &'m Manifest> {
        self.sources.iter().map(|source| &source.manifest)
    }

    /// The chosen one first.
    pub fn matchers<M: Copy + PartialEq + FromStr>(&self, all: &[M]) -> Result<Vec<M>, M::Err> {
        let chosen = self.args.matcher()?;
        Ok([chosen].into_iter().chain(all.iter().copied().filter(|&other| other != chosen)).collect())
    }

    /// Whether a model is learnt anew from this manifest.
    pub fn teaches(&self, manifest: &Manifest) -> bool {
        let is_it = |source: &&Source| source.part == Part::Model && source.manifest.path == manifest.path;
        self.in_folds && self.sources.iter().any(is_it)
    }

    /// To be called for each of [`Self::matchers`] in turn, with a corpus for each of [`Self::manifests`].
    pub fn run<M: Method + 'm>(&mut self, method: M, all: Rc<[Corpus<'m, M::Features>]>) -> Result<()> {
        let (matcher, leads) = (method.name(), self.replay.is_none());
        let recorded = self.sources.iter().filter(|source| !source.is_altered).count();
        let corpora = if leads { &all[..] } else { &all[..recorded] };
        let teachers = corpora.iter().filter(|corpus| self.teaches(corpus.manifest));
        let examples: Vec<_> = teachers.flat_map(Corpus::examples).collect();
        let mut scorer = Scorer::shipped(method);
        let refitted = if self.in_folds { scorer.refit(corpora, &examples)? } else { None };
        let is_refitted = refitted.is_some();
        let trials = match refitted {
            Some(trials) => trials,
            None => corpora.iter().map(|corpus| scorer.trials(corpus, None)).collect::<Result<_>>()?,
        };
        for ((&source, corpus), trials) in self.sources.iter().zip(corpora).zip(trials) {
            let tries = self.tries(&scorer, &trials);
            if let Some(path) = self.args.scores.as_ref().filter(|_| leads) {
                scores::write(path, &trials, &Vec::from_iter(tries.iter().map(|tried| tried.bits)))?;
            }
            let takes = corpus.models().values().map(|model| model.takes.len()).max().unwrap_or(0);
            let fewer = FEWER_TAKES.into_iter().filter(|&fewer| fewer < takes && !source.is_altered);
            let with_fewer_takes = fewer
                .filter_map(|fewer| {
                    Some((fewer, self.tries(&scorer, &scorer.trials(corpus, Some(fewer)).ok()?)))
                })
                .collect();
            let constants = match source.part {
                _ if is_refitted => Constants::InFolds,
                Part::None => Constants::ShippedUnseen,
                _ => Constants::ShippedSeen,
            };
            let people = self.people;
            self.scored.push(Scored {
                source,
                people,
                matcher,
                leads,
                constants,
                takes,
                tries,
                with_fewer_takes,
            });
        }
        if leads {
            let sources = self.sources[..recorded].to_vec();
            self.replay = Some(Box::new(move |company| {
                let corpora = sources.iter().zip(all.iter());
                corpora.filter_map(|(source, corpus)| Replay::of(source, corpus, &scorer, company)).collect()
            }));
        }
        Ok(())
    }

    fn tries<M: Method>(&self, scorer: &Scorer<M>, trials: &[Trial<'m>]) -> Vec<Try<'m>> {
        let tried = |trial: &Trial<'m>| Try {
            owner: self.people.place(trial.model_subject),
            by: self.people.place(&trial.probe.subject),
            secret: &trial.probe.secret,
            later: trial.later,
            bits: scorer.evidence(trial),
        };
        trials.iter().map(tried).collect()
    }
}

impl<'m> Scored<'m> {
    /// The tries of the same sitting and of later ones, where both owners and impostors made some.
    pub fn sittings(&self) -> impl Iterator<Item = (bool, Vec<Try<'m>>)> {
        let sittings = [false, true].into_iter().map(|later| (later, in_sitting(&self.tries, later)));
        sittings.filter(|(_, tries)| tries.iter().any(Try::is_genuine) && !tries.iter().all(Try::is_genuine))
    }
}

pub fn in_sitting<'m>(tries: &[Try<'m>], later: bool) -> Vec<Try<'m>> {
    tries.iter().copied().filter(|tried| tried.later == later).collect()
}
