//! Fitting on some people and measuring on the others.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use rayon::prelude::*;
use tacit_factors::{Bits, Calibration, Trials};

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
                scores.push(trial.is_genuine(), &usable.values[..]);
            }
        }
    }
    like.refitted(&scores)
}

/// Each corpus's trials, scored by models that have learnt from `examples` of neither of a trial's people.
pub fn held_out_trials<'m, M: Method>(
    method: &M,
    corpora: &[Corpus<'m, M::Features>],
    examples: &[(&Entry, &M::Features)],
) -> Result<Vec<Vec<Trial<'m>>>> {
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
    drop(bar);
    let Some(learnt) =
        learnt.transpose().context("cannot learn a model with two folds of people left out")?
    else {
        return corpora.iter().map(|corpus| corpus.trials(method)).collect();
    };
    let methods: Vec<_> = learnt.iter().collect();
    let teachers: BTreeSet<_> = examples.iter().map(|(entry, _)| &*entry.subject).collect();
    // Nobody need be left out for the sake of a person who is in no example.
    let choose = |model: &str, probe: &str| {
        let [low, high] = match [model, probe].map(|person| teachers.contains(person)) {
            [true, true] => folds.pair(model, probe),
            [true, false] => folds.pair(model, model),
            [false, true] => folds.pair(probe, probe),
            [false, false] => return pairs.len() - 1,
        };
        high * (high + 1) / 2 + low
    };
    corpora.iter().map(|corpus| corpus.trials_by(&methods, choose)).collect()
}

/// Each trial's evidence under a calibration that has seen neither of its two people, in any corpus or role.
/// `None` if there are too few people for that.
pub fn held_out_evidence(like: &Calibration, corpora: &[Vec<Trial>]) -> Option<Vec<Vec<Option<Bits>>>> {
    let trials = || corpora.iter().flatten();
    let people = Folds::of(trials().flat_map(|trial| [trial.model_subject, &trial.probe.subject]));
    let folds = |trial: &Trial| people.pair(trial.model_subject, &trial.probe.subject);
    let pairs: BTreeSet<_> = trials().map(folds).collect();
    let bar = progress("Fitting", pairs.len());
    let fits = pairs.into_par_iter().map(|held_out| {
        let fitted = refit(like, corpora, |trial| !folds(trial).iter().any(|fold| held_out.contains(fold)));
        bar.inc(1);
        Some((held_out, fitted?))
    });
    let fits: BTreeMap<_, _> = fits.collect::<Option<_>>()?;
    let evidence =
        |trials: &Vec<Trial>| trials.iter().map(|trial| trial.evidence(&fits[&folds(trial)])).collect();
    Some(corpora.iter().map(evidence).collect())
}
