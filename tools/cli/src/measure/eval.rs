//! `tacit eval`: the shipped matcher's evidence on a manifest's recordings.

use std::{fmt, path::PathBuf, str::FromStr};

use anyhow::{Result, ensure};
use serde::Serialize;
use tacit_factors::Factor;

use super::{
    corpus::Corpus, emg, manifest::Manifest, method::Method, pattern, report::Sittings, scores, voice,
};

#[derive(clap::Args)]
#[command(after_help = "\
Each subject and secret is enrolled from its own enrol rows, oldest first, and meets every probe row of that
secret. A score is the evidence in bits, before any cap, or empty where the probe is unusable.

Examples:
  tacit eval pattern strokes/manifest.csv --scores scores.csv
  tacit eval pattern strokes/manifest.csv --scores paper.csv --matcher paper
  tacit eval emg forearms/manifest.csv --scores two.csv --channels 1,5")]
pub struct EvalArgs {
    /// The factor to measure: pattern, emg or voice
    factor: Factor,
    /// A CSV file of subject,secret,session,role,path. A role is enrol or probe; paths are relative to it
    manifest: PathBuf,
    /// Where to write model_subject,secret,probe_path,score
    #[arg(long, value_name = "OUT.csv")]
    scores: PathBuf,
    /// The default, or a paper's: paper for pattern and voice, paper-lof or paper-ocsvm for emg
    #[arg(long, value_name = "NAME", default_value = "default")]
    matcher: String,
    /// For emg: use only these channels of each recording, numbered from 1
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    pub(super) channels: Vec<u8>,
}

pub fn eval(args: &EvalArgs, json: bool) -> Result<()> {
    ensure!(
        args.channels.is_empty() || args.factor == Factor::Emg,
        "only emg has channels. Leave out --channels"
    );
    match args.factor {
        Factor::Pattern => pattern::eval(args, json),
        Factor::Emg => emg::eval(args, json),
        Factor::Voice => voice::eval(args, json),
        Factor::Recall => anyhow::bail!("recall has no matcher to score"),
    }
}

impl EvalArgs {
    pub(super) fn matcher<M: FromStr>(&self) -> Result<M, M::Err> {
        self.matcher.parse()
    }

    pub(super) fn manifest(&self) -> Result<Manifest> {
        let manifest = Manifest::read(&self.manifest)?;
        scores::refuse_an_input(&self.scores, "--scores", &manifest)?;
        Ok(manifest)
    }

    /// Runs every trial and writes the scores.
    pub(super) fn run<M: Method>(&self, method: &M, corpus: &Corpus<M::Features>) -> Result<Evaluation> {
        let (trials, calibration) = (corpus.trials(method)?, method.calibration());
        let evidence: Vec<_> = trials.iter().map(|trial| trial.evidence(&calibration)).collect();
        scores::write(&self.scores, &trials, &evidence)?;
        Ok(Evaluation {
            matcher: method.name(),
            trials: trials.len(),
            unusable: evidence.iter().filter(|bits| bits.is_none()).count(),
            owners_gated: trials.iter().filter(|trial| trial.is_genuine() && trial.is_gated()).count(),
            rates: Sittings::of(&trials, &evidence),
        })
    }
}

#[derive(Serialize)]
pub struct Evaluation {
    matcher: &'static str,
    trials: usize,
    unusable: usize,
    #[serde(skip_serializing_if = "is_zero")]
    owners_gated: usize,
    #[serde(flatten)]
    rates: Sittings,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "matcher {}: {} trials, {} of them unusable", self.matcher, self.trials, self.unusable)?;
        if self.owners_gated > 0 {
            writeln!(f, "owners' tries that a gate stopped: {}", self.owners_gated)?;
        }
        write!(f, "{}", self.rates)
    }
}
