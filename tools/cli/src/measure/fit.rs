//! `tacit fit`: the fitted constants, and how well they carry over to other people.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tacit_factors::{Bits, Calibration, Factor, Rates, Trials};

use super::{
    corpus::{Corpus, Trial},
    emg,
    folds::{FOLDS, held_out_evidence, held_out_trials, refit},
    manifest::{Entry, Manifest},
    method::Method,
    pattern,
    report::Sittings,
    scores, voice,
};

#[derive(clap::Args)]
#[command(after_help = "\
Prints each matcher's calibration beside the shipped one, and changes nothing that is installed. The error rates
come from constants that have seen neither person in a trial. A subject's name means one person in every manifest.

Examples:
  tacit fit pattern corpora/*/manifest.csv
  tacit fit emg corpora/*/manifest.csv --learn-from corpora/open/manifest.csv --constants emg.bin")]
pub struct FitArgs {
    /// The factor to fit: pattern, emg or voice
    factor: Factor,
    /// One for each corpus, as for `tacit eval`. The promise is kept on each
    #[arg(value_name = "MANIFEST", required = true)]
    manifests: Vec<PathBuf>,
    /// Learn the default matcher's model from this one of the manifests, not from all. May be repeated
    #[arg(long, value_name = "MANIFEST")]
    learn_from: Vec<PathBuf>,
    /// Write that model here, as the source tree keeps it. The pattern has none
    #[arg(long, value_name = "FILE")]
    constants: Option<PathBuf>,
}

pub fn fit(args: &FitArgs, json: bool) -> Result<()> {
    match args.factor {
        Factor::Pattern => {
            let has_no_model = args.learn_from.is_empty() && args.constants.is_none();
            ensure!(has_no_model, "the pattern learns no model. Leave out --learn-from and --constants");
            pattern::fit(args, json)
        }
        Factor::Emg => emg::fit(args, json),
        Factor::Voice => voice::fit(args, json),
    }
}

impl FitArgs {
    pub(super) fn manifests(&self) -> Result<Vec<Manifest>> {
        for path in &self.learn_from {
            let is_listed = self.manifests.iter().any(|listed| is_same_file(listed, path));
            ensure!(is_listed, "--learn-from {} is not one of the manifests", path.display());
        }
        let read = |path: &PathBuf| {
            let manifest = Manifest::read(path)?;
            self.constants
                .iter()
                .try_for_each(|out| scores::refuse_an_input(out, "--constants", &manifest))?;
            Ok(manifest)
        };
        self.manifests.iter().map(read).collect()
    }

    /// The files that a model may learn from.
    pub(super) fn examples<'a, T: Send + Sync>(&self, corpora: &'a [Corpus<T>]) -> Vec<(&'a Entry, &'a T)> {
        corpora.iter().filter(|corpus| self.teaches(corpus.manifest)).flat_map(Corpus::examples).collect()
    }

    pub(super) fn teaches(&self, manifest: &Manifest) -> bool {
        self.learn_from.is_empty() || self.learn_from.iter().any(|path| is_same_file(path, &manifest.path))
    }

    pub(super) fn writes_constants(&self) -> bool {
        self.constants.is_some()
    }

    /// Does nothing unless `--constants` was given.
    pub(super) fn write_constants(&self, bytes: &[u8]) -> Result<()> {
        let Some(path) = &self.constants else { return Ok(()) };
        scores::replace(path, bytes).with_context(|| format!("cannot write the model to {}", path.display()))
    }

    /// Calibrates `method` on scores from models that have seen neither person in a trial.
    pub(super) fn run<M: Method>(&self, method: &M, corpora: &[Corpus<M::Features>]) -> Result<MatcherFit> {
        let trials = held_out_trials(method, corpora, &self.examples(corpora))?;
        let shipped = method.calibration();
        let fitted = refit(&shipped, &trials, |_| true)
            .context("nothing to fit: it takes usable probes by an enrolled subject and by someone else")?;
        let held_out = held_out_evidence(&shipped, &trials).map(|evidence| {
            let corpora = corpora.iter().zip(&trials).zip(evidence);
            let rates = corpora.map(|((corpus, trials), evidence)| HeldOut {
                manifest: corpus.manifest.path.display().to_string(),
                rates: Sittings::of(trials, &evidence),
            });
            rates.collect()
        });
        Ok(MatcherFit {
            matcher: method.name(),
            usual_evidence: usual_evidence(&fitted, trials.iter().flatten()),
            usual_later_evidence: usual_evidence(
                &fitted,
                trials.iter().flatten().filter(|trial| trial.later),
            ),
            fitted,
            shipped,
            held_out,
        })
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Rounded down to a tenth of a bit.
fn usual_evidence<'a>(
    calibration: &Calibration,
    trials: impl Iterator<Item = &'a Trial<'a>>,
) -> Option<Bits> {
    let mut pooled = Trials::default();
    trials.for_each(|trial| pooled.push(trial.is_genuine(), trial.evidence(calibration)));
    Bits::new((Rates::of(&pooled)?.usual_evidence?.get() * 10.0).floor() / 10.0)
}

#[derive(Serialize)]
pub struct Fits {
    /// The default first.
    pub matchers: Vec<MatcherFit>,
    /// For the default matcher.
    pub shipped_usual_evidence: Bits,
}

#[derive(Serialize)]
pub struct MatcherFit {
    matcher: &'static str,
    fitted: Calibration,
    shipped: Calibration,
    /// Over all the corpora.
    usual_evidence: Option<Bits>,
    /// Over their later sittings alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    usual_later_evidence: Option<Bits>,
    /// `None` if there are too few people for folds.
    held_out: Option<Vec<HeldOut>>,
}

#[derive(Serialize)]
struct HeldOut {
    manifest: String,
    #[serde(flatten)]
    rates: Sittings,
}

impl fmt::Display for Fits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.matchers.iter().try_for_each(|matcher| writeln!(f, "{matcher}"))?;
        let Some(default) = self.matchers.first() else { return Ok(()) };
        writeln!(f, "shipped usual evidence, for {}: {}", default.matcher, self.shipped_usual_evidence)
    }
}

impl fmt::Display for MatcherFit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "matcher {}", self.matcher)?;
        for (label, Calibration { weights, offset, .. }) in
            [("fitted: ", &self.fitted), ("shipped:", &self.shipped)]
        {
            writeln!(f, "  {label} weights {weights:?}, offset {offset}")?;
        }
        if let Some(bits) = self.usual_evidence {
            writeln!(f, "  usual evidence, which owners reach in three tries of four: {bits}")?;
        }
        if let Some(bits) = self.usual_later_evidence {
            writeln!(f, "  usual evidence in later sittings: {bits}")?;
        }
        let Some(held_out) = &self.held_out else {
            return writeln!(f, "  No error rates: too few people to hold some out.");
        };
        for HeldOut { manifest, rates } in held_out {
            writeln!(f, "  {manifest}, in {FOLDS} folds by person")?;
            rates.to_string().lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        Ok(())
    }
}
