//! The constants by which a report scores each pair of people.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;
use tacit_factors::{Bits, Calibration};

use crate::measure::{
    corpus::{Corpus, Trial},
    fit::FEWEST_PEOPLE,
    folds::{Calibrations, Models},
    manifest::Entry,
    method::Method,
};

/// How the constants stand to the people of a corpus.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Constants {
    /// Fitted anew for each try, without either of its people.
    InFolds,
    /// As shipped, on a corpus that had no part in them.
    ShippedUnseen,
    /// As shipped, on a corpus that they were fitted on.
    ShippedSeen,
}

/// Whatever was not fitted in folds is as shipped.
pub struct Scorer<'m, M> {
    shipped: M,
    calibration: Calibration,
    models: Option<Models<'m, M>>,
    calibrations: Option<Calibrations<'m>>,
}

impl<'m, M: Method> Scorer<'m, M> {
    pub fn shipped(method: M) -> Self {
        Self { calibration: method.calibration(), shipped: method, models: None, calibrations: None }
    }

    /// Fits the constants anew in folds, the model on `examples`, and returns each corpus's trials under them.
    /// With too few people for that, it changes nothing.
    pub fn refit(
        &mut self,
        corpora: &[Corpus<'m, M::Features>],
        examples: &[(&'m Entry, &M::Features)],
    ) -> Result<Option<Vec<Vec<Trial<'m>>>>> {
        let probes = corpora.iter().flat_map(Corpus::probes);
        let is_enough = |people: BTreeSet<_>| people.len() >= FEWEST_PEOPLE;
        if !is_enough(probes.map(|(probe, _)| &probe.subject).collect()) {
            return Ok(None);
        }
        if !examples.is_empty() {
            if !is_enough(examples.iter().map(|(entry, _)| &entry.subject).collect()) {
                return Ok(None);
            }
            let Ok(models) = Models::learn(&self.shipped, corpora, examples) else { return Ok(None) };
            self.models = models;
        }
        let trials = corpora.iter().map(|corpus| self.trials(corpus, None)).collect::<Result<Vec<_>>>()?;
        self.calibrations = Calibrations::fit(&self.calibration, &trials);
        self.models.take_if(|_| self.calibrations.is_none());
        Ok(self.calibrations.is_some().then_some(trials))
    }

    /// With only the first `takes` of each enrolment, if that is given.
    pub fn trials(&self, corpus: &Corpus<'m, M::Features>, takes: Option<usize>) -> Result<Vec<Trial<'m>>> {
        corpus.trials_with(&self.methods(), |owner, by| self.choose(owner, by), takes)
    }

    pub fn evidence(&self, trial: &Trial) -> Option<Bits> {
        trial.evidence(self.calibration(trial.model_subject, &trial.probe.subject))
    }

    pub fn methods(&self) -> Vec<&M> {
        self.models.as_ref().map_or(vec![&self.shipped], |models| models.learnt.iter().collect())
    }

    /// A place in [`Self::methods`].
    pub fn choose(&self, owner: &str, by: &str) -> usize {
        self.models.as_ref().map_or(0, |models| models.choose(owner, by))
    }

    pub fn calibration(&self, owner: &str, by: &str) -> &Calibration {
        self.calibrations.as_ref().map_or(&self.calibration, |fits| fits.choose(owner, by))
    }
}
