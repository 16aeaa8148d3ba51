//! A manifest's recordings, and the trials that they make.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use tacit_factors::{Bits, Calibration};

use super::{
    manifest::{Entry, Manifest, Role},
    method::{Method, Scores},
};

pub struct Corpus<'m, T> {
    pub manifest: &'m Manifest,
    /// One for each entry of the manifest: `None` where its file is of no use.
    files: Vec<Option<T>>,
}

/// One subject's enrolment of one secret.
pub struct Model<'m, 'c, T> {
    pub subject: &'m str,
    pub secret: &'m str,
    sessions: Vec<&'m str>,
    pub takes: Vec<&'c T>,
}

impl<T> Model<'_, '_, T> {
    /// Whether `probe` is from a session in which this was not enrolled.
    pub fn is_later(&self, probe: &Entry) -> bool {
        !self.sessions.contains(&&*probe.session)
    }
}

/// A probe put to an enrolment of its secret.
pub struct Trial<'m> {
    pub model_subject: &'m str,
    pub probe: &'m Entry,
    /// Whether the probe's subject enrolled this secret, and in other sessions only.
    pub later: bool,
    /// `None` where the probe or the enrolment is unusable.
    pub scores: Option<Scores>,
}

impl Trial<'_> {
    pub fn is_genuine(&self) -> bool {
        self.model_subject == self.probe.subject
    }

    pub fn is_gated(&self) -> bool {
        self.scores.as_ref().is_some_and(|scores| scores.ceiling.is_some())
    }

    pub fn evidence(&self, calibration: &Calibration) -> Option<Bits> {
        self.scores.as_ref()?.evidence(calibration)
    }
}

impl<'m, T: Send + Sync> Corpus<'m, T> {
    /// Names on stderr each file that `read` refuses. Its errors should name the file.
    pub fn read(manifest: &'m Manifest, read: impl Fn(&Path) -> Result<T> + Sync) -> Self {
        Self::gather(manifest, "Reading", |_, entry| Some(read(&manifest.locate(entry))))
    }

    /// The same corpus, with something derived from each file. Names on stderr each that `derive` refuses.
    pub fn map<U: Send + Sync>(&self, derive: impl Fn(&Entry, &T) -> Result<U> + Sync) -> Corpus<'m, U> {
        Corpus::gather(self.manifest, "Analysing", |index, entry| {
            Some(derive(entry, self.files[index].as_ref()?))
        })
    }

    fn gather(
        manifest: &'m Manifest,
        doing: &'static str,
        get: impl Fn(usize, &Entry) -> Option<Result<T>> + Sync,
    ) -> Self {
        let bar = progress(doing, manifest.entries.len());
        let files = manifest.entries.par_iter().enumerate().map(|(index, entry)| get(index, entry));
        let files: Vec<_> = files.inspect(|_| bar.inc(1)).collect();
        drop(bar);
        let name = manifest.path.display();
        let files = files.into_iter().zip(&manifest.entries).map(|(file, entry)| {
            file?.inspect_err(|error| eprintln!("{name}: line {}: left out: {error}", entry.line)).ok()
        });
        Self { files: files.collect(), manifest }
    }

    /// Every enrolment against every probe of its secret. Names on stderr each enrolment that is unusable.
    pub fn trials(&self, method: &impl Method<Features = T>) -> Result<Vec<Trial<'m>>> {
        self.trials_by(&[method], |_, _| 0)
    }

    /// The same, each scored by the one of `methods` that `choose` picks for its two people.
    pub fn trials_by<M: Method<Features = T>>(
        &self,
        methods: &[&M],
        choose: impl Fn(&str, &str) -> usize + Sync,
    ) -> Result<Vec<Trial<'m>>> {
        self.trials_with(methods, choose, None)
    }

    /// The same from only the first `takes` of each enrolment, if that is given. Nothing is then named.
    pub fn trials_with<M: Method<Features = T>>(
        &self,
        methods: &[&M],
        choose: impl Fn(&str, &str) -> usize + Sync,
        takes: Option<usize>,
    ) -> Result<Vec<Trial<'m>>> {
        let (models, name) = (self.models(), self.manifest.path.display());
        let later = |probe: &Entry| {
            let own = models.get(&(&probe.subject, &probe.secret));
            own.is_some_and(|own| own.is_later(probe))
        };
        let bar = progress("Scoring", models.len());
        let trials = models.par_iter().flat_map(|(_, model)| {
            let first = takes.and_then(|takes| model.takes.get(..takes)).unwrap_or(&model.takes);
            let mut templates = BTreeMap::new();
            let probes = self.probes().filter(|(probe, _)| probe.secret == model.secret);
            let trials = probes.map(|(probe, file)| {
                let chosen = choose(model.subject, &probe.subject);
                let template = templates.entry(chosen).or_insert_with(|| methods[chosen].enrol(first));
                let usable = template.as_ref().ok().zip(file);
                let scores = usable.and_then(|(template, file)| methods[chosen].scores(template, file));
                Trial { model_subject: model.subject, probe, later: later(probe), scores }
            });
            let trials: Vec<_> = trials.collect();
            if let Some(error) = templates.into_values().find_map(Result::err).filter(|_| takes.is_none()) {
                bar.suspend(|| eprintln!("{name}: {} cannot enrol {}: {error}", model.subject, model.secret));
            }
            bar.inc(1);
            trials
        });
        let trials: Vec<_> = trials.collect();
        let scored = trials.iter().any(|trial| trial.scores.is_some());
        ensure!(scored, "{name}: no probe could be scored. Paths are relative to the manifest's folder");
        Ok(trials)
    }

    /// By subject and secret.
    pub fn models(&self) -> BTreeMap<(&'m str, &'m str), Model<'m, '_, T>> {
        let mut models = BTreeMap::new();
        for (Entry { subject, secret, session, .. }, file) in self.with_role(Role::Enrol) {
            let empty = Model { subject, secret, sessions: Vec::new(), takes: Vec::new() };
            let model = models.entry((empty.subject, empty.secret)).or_insert(empty);
            model.sessions.push(session);
            model.takes.extend(file);
        }
        models
    }

    pub fn probes(&self) -> impl Iterator<Item = (&'m Entry, Option<&T>)> {
        self.with_role(Role::Probe)
    }

    /// Every usable file, in either role.
    pub fn examples(&self) -> impl Iterator<Item = (&'m Entry, &T)> {
        self.entries().filter_map(|(entry, file)| Some((entry, file?)))
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = (&'m Entry, Option<&T>)> {
        self.entries().filter(move |(entry, _)| entry.role == role)
    }

    fn entries(&self) -> impl Iterator<Item = (&'m Entry, Option<&T>)> {
        self.manifest.entries.iter().zip(self.files.iter().map(Option::as_ref))
    }
}

/// Drawn on stderr if that is a terminal, and cleared when dropped.
pub fn progress(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
    ProgressBar::new(steps as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
