//! Measuring the pattern.

use std::{fmt, rc::Rc};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use tacit_factors::{
    Fit,
    pattern::{Enrolment, EnrolmentError, Matcher, Stroke, Template},
};
use tacit_sensors::file;

use super::{
    EvalArgs, FitArgs,
    corpus::{Corpus, Model, progress},
    eval::Evaluation,
    fit::Fits,
    manifest::{Entry, Manifest},
    method::{Method, Scores},
    report::{self, Share},
    survey::Study,
};

pub fn eval(args: &EvalArgs, json: bool) -> Result<()> {
    let (matcher, manifest) = (args.matcher()?, args.manifest()?);
    let corpus = read(&manifest);
    let evaluation = args.run(&matcher, &corpus)?;
    report::print(&Report { evaluation, shape: ShapeRates::of(&corpus, matcher) }, json)
}

pub fn fit(args: &FitArgs, json: bool) -> Result<()> {
    let manifests = args.manifests()?;
    let corpora: Vec<_> = manifests.iter().map(read).collect();
    let matchers: Vec<_> =
        Matcher::ALL.iter().map(|matcher| args.run(matcher, &corpora)).collect::<Result<_>>()?;
    args.write_fits(&matchers)?;
    report::print(&Fits::of(matchers), json)
}

pub fn study(study: &mut Study) -> Result<()> {
    let corpora: Rc<[_]> = study.manifests().map(read).collect();
    study.matchers(Matcher::ALL)?.into_iter().try_for_each(|matcher| study.run(matcher, Rc::clone(&corpora)))
}

fn read(manifest: &Manifest) -> Corpus<'_, Stroke> {
    Corpus::read(manifest, |path| Ok(file::read_stroke(path)?))
}

impl Method for Matcher {
    type Features = Stroke;
    type Template = Template;

    fn name(&self) -> &'static str {
        Matcher::name(*self)
    }

    fn shipped(&self) -> &'static Fit {
        Matcher::shipped(*self)
    }

    fn basis(&self) -> Vec<u8> {
        vec![Self::REVISION]
    }

    fn enrol(&self, takes: &[&Stroke]) -> Result<Template> {
        Ok(Template::derive(&takes.iter().copied().cloned().collect::<Vec<_>>(), *self)?)
    }

    fn scores(&self, template: &Template, probe: &Stroke) -> Option<Scores> {
        template.scores(probe).map(Scores::from)
    }
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    evaluation: Evaluation,
    shape: ShapeRates,
}

/// How the checks that come before the evidence treat a corpus.
#[derive(Serialize)]
struct ShapeRates {
    /// Enrolments that the agent would complete from their rows, guessable or not.
    enrolled: Share,
    /// Enrolments that it would refuse as guessable, unless that is allowed.
    guessable: Share,
    /// Owners' probes that have the shape of their own takes.
    owners_passed: Share,
    /// Probes of another secret that have it too.
    other_secrets_passed: Share,
}

impl ShapeRates {
    fn of(corpus: &Corpus<Stroke>, matcher: Matcher) -> Self {
        let models = corpus.models();
        let bar = progress("Comparing shapes", 2 * models.len());
        let passed = |is_counted: fn(&Model<Stroke>, &Entry) -> bool| {
            Share::of(models.par_iter().flat_map(|(_, model)| {
                let template = matcher.enrol(&model.takes);
                let probes = corpus.probes().filter(move |(probe, _)| is_counted(model, probe));
                let passes = |stroke| template.as_ref().is_ok_and(|template| template.has_shape_of(stroke));
                let passed: Vec<_> = probes.map(|(_, stroke)| stroke.is_some_and(passes)).collect();
                bar.inc(1);
                passed
            }))
        };
        Self {
            enrolled: Share::of(models.par_iter().map(|(_, model)| offer(&model.takes, true).is_ok())),
            guessable: Share::of(
                models
                    .par_iter()
                    .map(|(_, model)| offer(&model.takes, false) == Err(EnrolmentError::Guessable)),
            ),
            owners_passed: passed(|model, probe| {
                probe.secret == model.secret && probe.subject == model.subject
            }),
            other_secrets_passed: passed(|model, probe| probe.secret != model.secret),
        }
    }
}

fn offer(takes: &[&Stroke], allow_guessable: bool) -> Result<(), EnrolmentError> {
    let mut enrolment = Enrolment::new(&[], allow_guessable);
    takes.iter().try_for_each(|&take| enrolment.offer(take.clone()).map(drop))?;
    enrolment.finish().map(drop)
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { evaluation, shape } = self;
        writeln!(f, "{evaluation}shape, which the scores leave out:")?;
        writeln!(f, "  enrolments whose takes agree: {}", shape.enrolled)?;
        writeln!(f, "  enrolments that are guessable: {}", shape.guessable)?;
        writeln!(f, "  owners' probes that pass: {}", shape.owners_passed)?;
        writeln!(f, "  probes of other secrets that pass: {}", shape.other_secrets_passed)
    }
}
