//! Calibrating on some people and measuring on the others.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use tacit_factors::{Bits, Calibration, Trials};

use super::corpus::{Trial, progress};

/// People are dealt into this many, in the order of their names. A name is one person in every corpus.
pub const FOLDS: usize = 5;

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
                scores.push(trial.is_genuine(), &usable[..]);
            }
        }
    }
    like.refitted(&scores)
}

/// Each trial's evidence under a calibration that has seen neither of its two people, in any corpus or role.
/// `None` if there are too few people for that.
pub fn held_out_evidence(like: &Calibration, corpora: &[Vec<Trial>]) -> Option<Vec<Vec<Option<Bits>>>> {
    let trials = || corpora.iter().flatten();
    let people: BTreeSet<_> =
        trials().flat_map(|trial| [trial.model_subject, &trial.probe.subject]).collect();
    let fold_of: BTreeMap<_, _> = people.into_iter().zip((0..FOLDS).cycle()).collect();
    let folds = |trial: &Trial| {
        let [model, probe] = [trial.model_subject, &trial.probe.subject].map(|person| fold_of[person]);
        [model.min(probe), model.max(probe)]
    };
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
