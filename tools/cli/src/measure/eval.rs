//! `tacit eval`: the shipped matcher's evidence on a manifest's recordings.

use std::{fmt, path::PathBuf};

use anyhow::Result;
use serde::Serialize;
use tacit_factors::{Factor, pattern::Matcher};

use super::{
    corpus::{Corpus, ShapeRates},
    report::{self, Sittings},
    scores,
};

#[derive(clap::Args)]
#[command(after_help = "\
Each subject and secret is enrolled from its own enrol rows, oldest first, and meets every probe row of that
secret. A score is the evidence in bits, before any cap, or empty where the probe is unusable.

Examples:
  tacit eval pattern strokes/manifest.csv --scores scores.csv
  tacit eval pattern strokes/manifest.csv --scores paper.csv --matcher paper")]
pub struct EvalArgs {
    /// The factor to measure: pattern
    factor: Factor,
    /// A CSV file of subject,secret,session,role,path. A role is enrol or probe; paths are relative to it
    manifest: PathBuf,
    /// Where to write model_subject,secret,probe_path,score
    #[arg(long, value_name = "OUT.csv")]
    scores: PathBuf,
    /// motion (the default) or paper
    #[arg(long, value_name = "NAME")]
    matcher: Option<Matcher>,
}

pub fn eval(args: &EvalArgs, json: bool) -> Result<()> {
    match args.factor {
        Factor::Pattern => report::print(&eval_pattern(args)?, json),
        other => anyhow::bail!("{other} has no matcher"),
    }
}

fn eval_pattern(args: &EvalArgs) -> Result<Report> {
    let matcher = args.matcher.unwrap_or_default();
    let corpus = Corpus::read(&args.manifest)?;
    scores::refuse_an_input(&args.scores, &corpus.manifest)?;
    let trials = corpus.trials(matcher)?;
    let evidence: Vec<_> = trials.iter().map(|trial| trial.evidence(&matcher.calibration())).collect();
    scores::write(&args.scores, &trials, &evidence)?;
    Ok(Report {
        matcher: matcher.name(),
        trials: trials.len(),
        unusable: evidence.iter().filter(|bits| bits.is_none()).count(),
        rates: Sittings::of(&trials, &evidence),
        shape: corpus.shape_rates(matcher),
    })
}

#[derive(Serialize)]
struct Report {
    matcher: &'static str,
    trials: usize,
    unusable: usize,
    #[serde(flatten)]
    rates: Sittings,
    shape: ShapeRates,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "matcher {}: {} trials, {} of them unusable", self.matcher, self.trials, self.unusable)?;
        write!(f, "{}{}", self.rates, self.shape)
    }
}
