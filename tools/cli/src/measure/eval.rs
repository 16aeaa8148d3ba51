//! `tacit eval`: the shipped matcher's evidence on a manifest's recordings.

use std::{collections::BTreeSet, fmt, path::PathBuf, str::FromStr};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tacit_factors::{Calibration, Factor};
use tacit_policy::OwnFits;
use tacit_sensors::file;

use super::{
    corpus::Corpus, emg, fit::is_same_file, manifest::Manifest, method::Method, pattern, report::Sittings,
    scores, survey::sources::Source, voice, write_up::write_up,
};

#[derive(clap::Args)]
#[command(after_help = "\
Each subject and secret is enrolled from its own enrol rows, oldest first, and meets every probe row of that
secret. A score is the evidence in bits, before any cap, or empty where the probe is unusable.

A folder holds FACTOR/manifest.csv, or FACTOR/CORPUS/manifest.csv for each corpus. Its report also has the factors
in combination, under every shipped profile.

Examples:
  tacit eval pattern strokes/manifest.csv --scores scores.csv
  tacit eval pattern strokes/manifest.csv --scores paper.csv --matcher paper
  tacit eval emg forearms/manifest.csv --scores two.csv --channels 1,5
  tacit eval voice voices/manifest.csv --report voices.html
  tacit eval recordings --report all.html")]
pub struct EvalArgs {
    /// The factor to measure: pattern, emg or voice. Or a folder of corpora, to report on them all
    #[arg(value_name = "FACTOR|DIR")]
    what: PathBuf,
    /// A CSV file of subject,secret,session,role,path. A role is enrol or probe; paths are relative to it
    manifest: Option<PathBuf>,
    /// Where to write model_subject,secret,probe_path,score
    #[arg(long, value_name = "OUT.csv", required_unless_present = "report")]
    pub(super) scores: Option<PathBuf>,
    /// Write a page of curves and rates, with every matcher beside the chosen one
    #[arg(long, value_name = "FILE.html")]
    pub(super) report: Option<PathBuf>,
    /// Also write the report's first plot as a file of its own
    #[arg(long, value_name = "FILE.svg", requires = "report")]
    pub(super) plot: Option<PathBuf>,
    /// With a folder: copies of its corpora under harder conditions, as FACTOR/CONDITION/CORPUS/manifest.csv
    #[arg(long, value_name = "DIR", conflicts_with = "manifest")]
    altered: Option<PathBuf>,
    /// With a folder: use the shipped constants even on the corpora that they come from, and fit none in folds
    #[arg(long, conflicts_with = "manifest")]
    shipped: bool,
    /// The default, or a paper's: paper for pattern and voice, paper-lof or paper-ocsvm for emg
    #[arg(long, value_name = "NAME", default_value = "default")]
    matcher: String,
    /// Score with the calibration that `tacit fit --out` wrote here, not the shipped one
    #[arg(long, value_name = "FILE.toml", requires = "manifest", conflicts_with = "report")]
    calibration: Option<PathBuf>,
    /// For emg: use only these channels of each recording, numbered from 1
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    pub(super) channels: Vec<u8>,
}

pub fn eval(args: &EvalArgs, json: bool) -> Result<()> {
    let factor = args.what.to_string_lossy().parse::<Factor>();
    if args.manifest.is_none() && factor.is_err() {
        return write_up(&args.folder()?, !args.shipped, args, json);
    }
    let (factor, chosen) = (factor?, &args.channels);
    ensure!(chosen.is_empty() || factor == Factor::Emg, "only emg has channels. Leave out --channels");
    ensure!(chosen.iter().collect::<BTreeSet<_>>().len() == chosen.len(), "--channels names a channel twice");
    if args.report.is_some() && factor != Factor::Recall {
        return write_up(&[Source::of(factor, args.manifest()?)?], false, args, json);
    }
    match factor {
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
        let factor = self.what.display();
        let path = self.manifest.as_ref().with_context(|| {
            format!(
                "no manifest follows the factor. Run: tacit eval {factor} MANIFEST.csv, with the same options"
            )
        })?;
        let manifest = Manifest::read(path)?;
        self.refuse_inputs(&manifest)?;
        Ok(manifest)
    }

    fn folder(&self) -> Result<Vec<Source>> {
        let name = self.what.display();
        ensure!(
            self.what.is_dir(),
            "{name} is not a folder. Give a folder of corpora, or a factor and a manifest"
        );
        ensure!(
            self.scores.is_none() && self.channels.is_empty() && self.matcher == "default",
            "--scores, --matcher and --channels are for one corpus. Give a factor and a manifest, or only --report"
        );
        let mut sources = Source::all_in(&self.what)?;
        if let Some(folder) = &self.altered {
            sources.extend(Source::altered_in(folder)?);
        }
        sources.iter().try_for_each(|source| self.refuse_inputs(&source.manifest))?;
        Ok(sources)
    }

    /// Each file that is to be written, with its option.
    pub(super) fn outputs(&self) -> impl Iterator<Item = (&'static str, &PathBuf)> {
        let outputs = [("--scores", &self.scores), ("--report", &self.report), ("--plot", &self.plot)];
        outputs.into_iter().filter_map(|(option, path)| Some((option, path.as_ref()?)))
    }

    fn refuse_inputs(&self, manifest: &Manifest) -> Result<()> {
        self.outputs().try_for_each(|(option, path)| scores::refuse_an_input(path, option, manifest))
    }

    fn calibration(&self, method: &impl Method) -> Result<Calibration> {
        let Some(path) = &self.calibration else { return Ok(method.calibration()) };
        let (name, factor) = (path.display().to_string(), self.what.to_string_lossy().parse::<Factor>()?);
        let is_output = self.scores.iter().any(|scores| is_same_file(path, scores));
        ensure!(!is_output, "{name} is the calibration. Give --scores another name");
        let own = OwnFits::read(factor, &name, &file::read_text(path)?)?;
        ensure!(
            !own.is_empty(),
            "{name} holds no fit for the {factor}. Write one with `tacit fit {factor} --out`"
        );
        own.check(|| method.shipped())?;
        Ok(own.in_place_of(method.shipped()).calibration.clone())
    }

    /// Runs every trial and writes the scores.
    pub(super) fn run<M: Method>(&self, method: &M, corpus: &Corpus<M::Features>) -> Result<Evaluation> {
        let (trials, calibration) = (corpus.trials(method)?, self.calibration(method)?);
        let evidence: Vec<_> = trials.iter().map(|trial| trial.evidence(&calibration)).collect();
        self.scores.iter().try_for_each(|path| scores::write(path, &trials, &evidence))?;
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
