//! `tacit fit`: the fitted constants, and how well they carry over to other people.

use std::{fmt, path::PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use tacit_factors::{Bits, Calibration, Factor, Rates, Trials, pattern::Matcher};

use super::{
    corpus::{Corpus, Trial},
    folds::{FOLDS, held_out_evidence, refit},
    report::{self, Sittings},
};

#[derive(clap::Args)]
#[command(after_help = "\
Prints each matcher's calibration beside the shipped one, and changes nothing. The error rates come from
calibrations that have seen neither person in a trial. A subject's name means one person in every manifest.

Example:
  tacit fit pattern corpora/*/manifest.csv")]
pub struct FitArgs {
    /// The factor to fit: pattern
    factor: Factor,
    /// One for each corpus, as for `tacit eval`. The promise is kept on each
    #[arg(value_name = "MANIFEST", required = true)]
    manifests: Vec<PathBuf>,
}

pub fn fit(args: &FitArgs, json: bool) -> Result<()> {
    match args.factor {
        Factor::Pattern => {
            let corpora = args.manifests.iter().map(|path| Corpus::read(path)).collect::<Result<Vec<_>>>()?;
            let matchers = Matcher::ALL.iter().map(|&matcher| fit_matcher(matcher, &corpora));
            let shipped_usual_evidence = args.factor.usual_evidence();
            report::print(
                &Report { matchers: matchers.collect::<Result<_>>()?, shipped_usual_evidence },
                json,
            )
        }
        other => anyhow::bail!("{other} has no matcher"),
    }
}

fn fit_matcher(matcher: Matcher, corpora: &[Corpus]) -> Result<MatcherFit> {
    let trials = corpora.iter().map(|corpus| corpus.trials(matcher)).collect::<Result<Vec<_>>>()?;
    let shipped = matcher.calibration();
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
    let usual_evidence = usual_evidence(&fitted, &trials);
    Ok(MatcherFit { matcher: matcher.name(), fitted, shipped, usual_evidence, held_out })
}

/// Over all the corpora, rounded down to a tenth of a bit.
fn usual_evidence(calibration: &Calibration, corpora: &[Vec<Trial>]) -> Option<Bits> {
    let mut pooled = Trials::default();
    corpora.iter().flatten().for_each(|trial| pooled.push(trial.is_genuine(), trial.evidence(calibration)));
    Bits::new((Rates::of(&pooled)?.usual_evidence?.get() * 10.0).floor() / 10.0)
}

#[derive(Serialize)]
struct Report {
    matchers: Vec<MatcherFit>,
    /// For the default matcher.
    shipped_usual_evidence: Bits,
}

#[derive(Serialize)]
struct MatcherFit {
    matcher: &'static str,
    fitted: Calibration,
    shipped: Calibration,
    usual_evidence: Option<Bits>,
    /// `None` if there are too few people for folds.
    held_out: Option<Vec<HeldOut>>,
}

#[derive(Serialize)]
struct HeldOut {
    manifest: String,
    #[serde(flatten)]
    rates: Sittings,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.matchers.iter().try_for_each(|matcher| writeln!(f, "{matcher}"))?;
        writeln!(f, "shipped usual evidence, for {}: {}", Matcher::default(), self.shipped_usual_evidence)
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
