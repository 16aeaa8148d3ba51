//! `tacit fit`: the fitted constants, and how well they carry over to other people.

mod findings;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use ring::digest::{SHA256, digest};
use tacit_factors::{Bits, Factor, Fit, Forecast, Spread};

use self::findings::HeldOut;
pub(super) use self::findings::{Fits, MatcherFit};
use super::{
    corpus::{Corpus, Trial},
    emg,
    folds::{held_out_evidence, held_out_trials, refit},
    manifest::{Entry, Manifest},
    method::Method,
    pattern,
    report::Sittings,
    scores, voice,
};

/// With fewer people, the few impostors who resemble an owner are unlikely to be among them.
pub(super) const FEWEST_PEOPLE: usize = 10;
/// A factor may say that one impostor in 256 would do as well, so that many must have been set against an owner.
const FEWEST_PAIRS: usize = 256;
/// If all share a secret.
const PEOPLE_WHO_MAKE_THEM: usize = 17;

#[derive(clap::Args)]
#[command(after_help = "\
Prints each matcher's calibration beside the shipped one, and changes nothing that is installed. The error rates
come from constants that have seen neither person in a trial. A subject's name means one person in every manifest.

Examples:
  tacit fit pattern corpora/*/manifest.csv
  tacit fit voice ours/manifest.csv --out voice.toml
  tacit fit emg corpora/*/manifest.csv --learn-from corpora/open/manifest.csv --constants emg.bin")]
pub struct FitArgs {
    /// The factor to fit: pattern, emg or voice
    factor: Factor,
    /// One for each corpus, as for `tacit eval`. The promise is kept on each
    #[arg(value_name = "MANIFEST", required = true)]
    manifests: Vec<PathBuf>,
    /// Write the calibrations here, as a file for /etc/tacit/tacit.d. They are for the shipped model, unless
    /// --constants writes another
    #[arg(long, value_name = "FILE.toml")]
    out: Option<PathBuf>,
    /// Learn the default matcher's model from this one of the manifests, not from all. May be repeated
    #[arg(long, value_name = "MANIFEST")]
    learn_from: Vec<PathBuf>,
    /// Write that model here, as the source tree keeps it. The pattern has none
    #[arg(long, value_name = "FILE")]
    constants: Option<PathBuf>,
}

pub fn fit(args: &FitArgs, json: bool) -> Result<()> {
    ensure!(
        args.learns() || args.learn_from.is_empty(),
        "the agent uses the shipped model, so --out must be fitted to that. Leave out --learn-from"
    );
    ensure!(
        args.out.iter().zip(&args.constants).all(|(out, constants)| !is_same_file(out, constants)),
        "--out and --constants name the same file"
    );
    match args.factor {
        Factor::Pattern => {
            let has_no_model = args.learn_from.is_empty() && args.constants.is_none();
            ensure!(has_no_model, "the pattern learns no model. Leave out --learn-from and --constants");
            pattern::fit(args, json)
        }
        Factor::Emg => emg::fit(args, json),
        Factor::Voice => voice::fit(args, json),
        Factor::Recall => {
            anyhow::bail!("recall has nothing to fit: its evidence is counted from the answers")
        }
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
            for (option, path) in [("--constants", &self.constants), ("--out", &self.out)] {
                path.iter().try_for_each(|path| scores::refuse_an_input(path, option, &manifest))?;
            }
            Ok(manifest)
        };
        self.manifests.iter().map(read).collect()
    }

    /// Whether models are learnt anew. A site's calibration is for the model that its agent has.
    pub(super) fn learns(&self) -> bool {
        self.out.is_none() || self.writes_constants()
    }

    /// The files that a model may learn from.
    pub(super) fn examples<'a, T: Send + Sync>(&self, corpora: &'a [Corpus<T>]) -> Vec<(&'a Entry, &'a T)> {
        corpora.iter().filter(|corpus| self.teaches(corpus.manifest)).flat_map(Corpus::examples).collect()
    }

    pub(super) fn teaches(&self, manifest: &Manifest) -> bool {
        let is_named = self.learn_from.iter().any(|path| is_same_file(path, &manifest.path));
        self.learns() && (self.learn_from.is_empty() || is_named)
    }

    pub(super) fn writes_constants(&self) -> bool {
        self.constants.is_some()
    }

    /// Does nothing unless `--constants` was given.
    pub(super) fn write_constants(&self, bytes: &[u8]) -> Result<()> {
        let Some(path) = &self.constants else { return Ok(()) };
        scores::replace(path, bytes).with_context(|| format!("cannot write the model to {}", path.display()))
    }

    /// Does nothing unless `--out` was given.
    pub(super) fn write_fits<'a>(&self, matchers: impl IntoIterator<Item = &'a MatcherFit>) -> Result<()> {
        let Some(path) = &self.out else { return Ok(()) };
        let fits = findings::trusted(&matchers.into_iter().collect::<Vec<_>>())?;
        let text = format!("# Written by `tacit fit {}`. Fit again rather than edit.\n\n", self.factor);
        scores::replace(path, (text + &Fit::file(self.factor, &fits)).as_bytes())
            .with_context(|| format!("cannot write the calibrations to {}", path.display()))
    }

    /// Calibrates `method`. Where models are learnt, a trial's has seen neither of its people.
    pub(super) fn run<M: Method>(&self, method: &M, corpora: &[Corpus<M::Features>]) -> Result<MatcherFit> {
        let trials = match self.learns() {
            true => held_out_trials(method, corpora, &self.examples(corpora))?,
            false => corpora.iter().map(|corpus| corpus.trials(method)).collect::<Result<_>>()?,
        };
        let pairs = compared_pairs(&trials);
        ensure!(
            self.out.is_none() || pairs >= FEWEST_PAIRS,
            "too few people to keep the promise: --out takes {FEWEST_PAIRS} pairs of an owner and an impostor, and these recordings \
             make {pairs}. Record at least {PEOPLE_WHO_MAKE_THEM} people who share a secret"
        );
        let shipped = method.shipped();
        let fitted = refit(&shipped.calibration, &trials, |_| true)
            .context("nothing to fit: it takes usable probes by an enrolled subject and by someone else")?;
        let evidence = held_out_evidence(&shipped.calibration, &trials);
        let held_out = evidence.as_ref().map(|evidence| {
            let corpora = corpora.iter().zip(&trials).zip(evidence);
            let rates = corpora.map(|((corpus, trials), evidence)| HeldOut {
                manifest: corpus.manifest.path.display().to_string(),
                rates: Sittings::of(trials, evidence),
            });
            rates.collect()
        });
        let forecast = evidence.and_then(|evidence| forecast(&trials, &evidence));
        Ok(MatcherFit::new(shipped, edition(method), fitted, forecast, held_out))
    }
}

pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other || one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// How many owners met how many impostors.
fn compared_pairs(corpora: &[Vec<Trial>]) -> usize {
    let scored = corpora.iter().flatten().filter(|trial| trial.scores.is_some() && !trial.is_genuine());
    scored.map(|trial| (trial.model_subject, &trial.probe.subject)).collect::<BTreeSet<_>>().len()
}

fn edition(method: &impl Method) -> String {
    digest(&SHA256, &method.basis()).as_ref()[..4].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// `evidence` goes one to a trial.
fn forecast(corpora: &[Vec<Trial>], evidence: &[Vec<Option<Bits>>]) -> Option<Forecast> {
    let spread = |is_counted: fn(&Trial) -> bool| {
        let tries = corpora.iter().zip(evidence).map(|(trials, evidence)| {
            trials
                .iter()
                .zip(evidence)
                .filter(|(trial, _)| is_counted(trial))
                .map(|(_, &bits)| bits)
                .collect()
        });
        Spread::of(&tries.collect::<Vec<_>>())
    };
    let owner_later = spread(|trial| trial.is_genuine() && trial.later);
    let owner = spread(|trial| trial.is_genuine() && !trial.later).or_else(|| owner_later.clone())?;
    Some(Forecast { owner, owner_later, impostor: spread(|trial| !trial.is_genuine())? })
}
