//! A manifest's strokes, and the trials that they make.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rayon::prelude::*;
use serde::Serialize;
use tacit_factors::{
    Bits, Calibration,
    pattern::{Enrolment, EnrolmentError, Matcher, Stroke, Template},
};
use tacit_sensors::file;

use super::manifest::{Entry, Manifest, Role};

pub struct Corpus {
    pub manifest: Manifest,
    /// One for each entry of the manifest: `None` where its file cannot be read.
    strokes: Vec<Option<Stroke>>,
}

/// One subject's enrolment of one secret.
struct Model<'a> {
    subject: &'a str,
    secret: &'a str,
    sessions: Vec<&'a str>,
    takes: Vec<Stroke>,
}

/// A probe put to an enrolment of its secret.
pub struct Trial<'a> {
    pub model_subject: &'a str,
    pub probe: &'a Entry,
    /// Whether the probe's subject enrolled this secret, and in other sessions only.
    pub later: bool,
    /// `None` where the probe or the enrolment is unusable.
    pub scores: Option<Vec<f64>>,
}

impl Trial<'_> {
    pub fn is_genuine(&self) -> bool {
        self.model_subject == self.probe.subject
    }

    pub fn evidence(&self, calibration: &Calibration) -> Option<Bits> {
        calibration.bits(self.scores.as_ref()?)
    }
}

/// How the checks that come before the evidence treat a corpus.
#[derive(Serialize)]
pub struct ShapeRates {
    /// Enrolments that the agent would complete from their rows, guessable or not.
    pub enrolled: Share,
    /// Enrolments that it would refuse as guessable, unless that is allowed.
    pub guessable: Share,
    /// Owners' probes that have the shape of their own takes.
    pub owners_passed: Share,
    /// Probes of another secret that have it too.
    pub other_secrets_passed: Share,
}

#[derive(Serialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
}

impl Share {
    fn of(outcomes: impl ParallelIterator<Item = bool>) -> Self {
        let outcomes: Vec<_> = outcomes.collect();
        Self { count: outcomes.iter().filter(|&&passed| passed).count(), of: outcomes.len() }
    }
}

impl Corpus {
    /// Names on stderr each file that cannot be read.
    pub fn read(manifest: &Path) -> Result<Self> {
        let manifest = Manifest::read(manifest)?;
        let bar = progress("Reading", manifest.entries.len());
        let files = manifest.entries.par_iter().map(|entry| file::read_stroke(&manifest.locate(entry)));
        let files: Vec<_> = files.inspect(|_| bar.inc(1)).collect();
        drop(bar);
        let name = manifest.path.display();
        let strokes = files.into_iter().zip(&manifest.entries).map(|(stroke, entry)| {
            stroke.inspect_err(|error| eprintln!("{name}: line {}: left out: {error}", entry.line)).ok()
        });
        Ok(Self { strokes: strokes.collect(), manifest })
    }

    /// Every enrolment against every probe of its secret. Names on stderr each enrolment that is unusable.
    pub fn trials(&self, matcher: Matcher) -> Result<Vec<Trial<'_>>> {
        let (models, name) = (self.models(), self.manifest.path.display());
        let later = |probe: &Entry| {
            let own = models.get(&(&probe.subject, &probe.secret));
            own.is_some_and(|own| !own.sessions.contains(&&*probe.session))
        };
        let bar = progress("Scoring", models.len());
        let trials = models.par_iter().flat_map(|(_, model)| {
            let template = Template::derive(&model.takes, matcher).inspect_err(|error| {
                bar.suspend(|| eprintln!("{name}: {} cannot enrol {}: {error}", model.subject, model.secret));
            });
            let probes = self.probes().filter(|(probe, _)| probe.secret == model.secret);
            let trials = probes.map(|(probe, stroke)| Trial {
                model_subject: model.subject,
                probe,
                later: later(probe),
                scores: template
                    .as_ref()
                    .ok()
                    .zip(stroke)
                    .and_then(|(template, stroke)| template.scores(stroke)),
            });
            let trials: Vec<_> = trials.collect();
            bar.inc(1);
            trials
        });
        let trials: Vec<_> = trials.collect();
        let scored = trials.iter().any(|trial| trial.scores.is_some());
        ensure!(scored, "{name}: no probe could be scored. Paths are relative to the manifest's folder");
        Ok(trials)
    }

    pub fn shape_rates(&self, matcher: Matcher) -> ShapeRates {
        let models = self.models();
        let bar = progress("Comparing shapes", 2 * models.len());
        let passed = |is_counted: fn(&Model, &Entry) -> bool| {
            Share::of(models.par_iter().flat_map(|(_, model)| {
                let template = Template::derive(&model.takes, matcher);
                let probes = self.probes().filter(move |(probe, _)| is_counted(model, probe));
                let passes = |stroke| template.as_ref().is_ok_and(|template| template.has_shape_of(stroke));
                let passed: Vec<_> = probes.map(|(_, stroke)| stroke.is_some_and(passes)).collect();
                bar.inc(1);
                passed
            }))
        };
        ShapeRates {
            enrolled: Share::of(models.par_iter().map(|(_, model)| enrol(&model.takes, true).is_ok())),
            guessable: Share::of(
                models
                    .par_iter()
                    .map(|(_, model)| enrol(&model.takes, false) == Err(EnrolmentError::Guessable)),
            ),
            owners_passed: passed(|model, probe| {
                probe.secret == model.secret && probe.subject == model.subject
            }),
            other_secrets_passed: passed(|model, probe| probe.secret != model.secret),
        }
    }

    /// By subject and secret.
    fn models(&self) -> BTreeMap<(&str, &str), Model<'_>> {
        let mut models = BTreeMap::new();
        for (Entry { subject, secret, session, .. }, stroke) in self.with_role(Role::Enrol) {
            let empty = Model { subject, secret, sessions: Vec::new(), takes: Vec::new() };
            let model = models.entry((empty.subject, empty.secret)).or_insert(empty);
            model.sessions.push(session);
            model.takes.extend(stroke.cloned());
        }
        models
    }

    fn probes(&self) -> impl Iterator<Item = (&Entry, Option<&Stroke>)> {
        self.with_role(Role::Probe)
    }

    fn with_role(&self, role: Role) -> impl Iterator<Item = (&Entry, Option<&Stroke>)> {
        let strokes = self.strokes.iter().map(Option::as_ref);
        self.manifest.entries.iter().zip(strokes).filter(move |(entry, _)| entry.role == role)
    }
}

fn enrol(takes: &[Stroke], allow_guessable: bool) -> Result<(), EnrolmentError> {
    let mut enrolment = Enrolment::new(&[], allow_guessable);
    takes.iter().try_for_each(|take| enrolment.offer(take.clone()).map(drop))?;
    enrolment.finish().map(drop)
}

/// Drawn on stderr if that is a terminal, and cleared when dropped.
pub fn progress(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}").expect("the template is valid");
    ProgressBar::new(steps as u64).with_style(style).with_message(doing).with_finish(ProgressFinish::AndClear)
}
