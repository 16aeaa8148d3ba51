//! Fitting on some people and measuring on the others.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rayon::prelude::*;
use tacit_factors::{Bits, Calibration, Scored, Trials};

use super::{
    corpus::{Corpus, Trial, progress},
    manifest::Entry,
    method::Method,
};

/// People are dealt into this many, in the order of their names. A name is one person in every corpus.
pub const FOLDS: usize = 5;

/// Each person's fold.
struct Folds<'a>(BTreeMap<&'a str, usize>);

impl<'a> Folds<'a> {
    fn of(people: impl Iterator<Item = &'a str>) -> Self {
        Self(people.collect::<BTreeSet<_>>().into_iter().zip((0..FOLDS).cycle()).collect())
    }

    /// The lower first.
    fn pair(&self, model: &str, probe: &str) -> [usize; 2] {
        let [model, probe] = [model, probe].map(|person| self.0[person]);
        [model.min(probe), model.max(probe)]
    }
}

/// `like`, fitted anew on the trials that `is_used` picks.
pub fn refit(
    like: &Calibration,
    corpora: &[Vec<Trial>],
    is_used: impl Fn(&Trial) -> bool,
) -> Option<Calibration> {
    let mut scores = vec![Trials::default(); corpora.len()];
    for (scores, trials) in scores.iter_mut().zip(corpora) {
        for trial in trials.iter().filter(|trial| is_used(trial)) {
            if let Some(usable) = &trial.scores {
                scores.push(
                    trial.is_genuine(),
                    Scored { people: [trial.model_subject, &trial.probe.subject], scores: &usable.values },
                );
            }
        }
    }
    like.refitted(&scores)
}

/// A matcher's model, learnt once for each pair of folds with their people left out.
pub struct Models<'m, M> {
    folds: Folds<'m>,
    teachers: BTreeSet<&'m str>,
    /// The last has learnt from everyone.
    pub learnt: Vec<M>,
}

impl<'m, M: Method> Models<'m, M> {
    /// `None` if the matcher learns no model.
    pub fn learn(
        method: &M,
        corpora: &[Corpus<'m, M::Features>],
        examples: &[(&'m Entry, &M::Features)],
    ) -> Result<Option<Self>> {
        let entries = corpora.iter().flat_map(|corpus| &corpus.manifest.entries);
        let folds = Folds::of(entries.map(|entry| &*entry.subject));
        let pairs = (0..FOLDS).flat_map(|high| (0..=high).map(move |low| vec![low, high]));
        let pairs: Vec<_> = pairs.chain([Vec::new()]).collect();
        let bar = progress("Learning", pairs.len());
        let learnt = pairs.par_iter().map(|pair| {
            let others = examples.iter().filter(|(entry, _)| !pair.contains(&folds.0[&*entry.subject]));
            method.learn(&others.copied().collect::<Vec<_>>())
        });
        let learnt: Option<Result<Vec<_>>> = learnt.inspect(|_| bar.inc(1)).collect();
        let learnt = learnt.transpose().context("cannot learn a model with two folds of people left out")?;
        let teachers = examples.iter().map(|(entry, _)| &*entry.subject).collect();
        Ok(learnt.map(|learnt| Self { folds, teachers, learnt }))
    }

    /// The place in `learnt` of one that has seen neither person.
    pub fn choose(&self, model: &str, probe: &str) -> usize {
        // Nobody need be left out for the sake of a person who is in no example.
        let [low, high] = match [model, probe].map(|person| self.teachers.contains(person)) {
            [true, true] => self.folds.pair(model, probe),
            [true, false] => self.folds.pair(model, model),
            [false, true] => self.folds.pair(probe, probe),
            [false, false] => return self.learnt.len() - 1,
        };
        high * (high + 1) / 2 + low
    }
}

/// Each corpus's trials, scored by models that have learnt from `examples` of neither of a trial's people.
pub fn held_out_trials<'m, M: Method>(
    method: &M,
    corpora: &[Corpus<'m, M::Features>],
    examples: &[(&'m Entry, &M::Features)],
) -> Result<Vec<Vec<Trial<'m>>>> {
    let Some(models) = Models::learn(method, corpora, examples)? else {
        return corpora.iter().map(|corpus| corpus.trials(method)).collect();
    };
    let methods: Vec<_> = models.learnt.iter().collect();
    let choose = |model: &str, probe: &str| models.choose(model, probe);
    corpora.iter().map(|corpus| corpus.trials_by(&methods, choose)).collect()
}

/// A calibration for each pair of folds, which has seen none of their people in any corpus or role.
pub struct Calibrations<'m> {
    people: Folds<'m>,
    fits: BTreeMap<[usize; 2], Calibration>,
}

impl<'m> Calibrations<'m> {
    /// `None` if there are too few people.
    pub fn fit(like: &Calibration, corpora: &[Vec<Trial<'m>>]) -> Option<Self> {
        let trials = || corpora.iter().flatten();
        let people = Folds::of(trials().flat_map(|trial| [trial.model_subject, &trial.probe.subject]));
        let folds = |trial: &Trial| people.pair(trial.model_subject, &trial.probe.subject);
        let pairs: BTreeSet<_> = trials().map(folds).collect();
        let bar = progress("Fitting", pairs.len());
        let fits = pairs.into_par_iter().map(|held_out| {
            let is_used = |trial: &Trial| !folds(trial).iter().any(|fold| held_out.contains(fold));
            let fitted = refit(like, corpora, is_used);
            bar.inc(1);
            Some((held_out, fitted?))
        });
        Some(Self { fits: fits.collect::<Option<_>>()?, people })
    }

    /// For two people who met in one of the trials.
    pub fn choose(&self, model: &str, probe: &str) -> &Calibration {
        &self.fits[&self.people.pair(model, probe)]
    }
}

/// Each trial's evidence under a calibration that has seen neither of its two people. `None` if there are too
/// few people for that.
pub fn held_out_evidence(like: &Calibration, corpora: &[Vec<Trial>]) -> Option<Vec<Vec<Option<Bits>>>> {
    let fits = Calibrations::fit(like, corpora)?;
    let evidence = |trial: &Trial| trial.evidence(fits.choose(trial.model_subject, &trial.probe.subject));
    Some(corpora.iter().map(|trials| trials.iter().map(evidence).collect()).collect())
}
