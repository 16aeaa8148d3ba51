//! `tacit eval --report`: the figures of one corpus or of many, as a page and in brief.

use std::{collections::BTreeSet, fmt, path::Path};

use anyhow::{Context, Result, ensure};

use super::{
    EvalArgs,
    page::{self, words},
    report, scores,
    survey::{Survey, sources::Source},
};

/// With `refit`, the corpora that the shipped constants have seen are measured in folds.
pub fn write_up(sources: &[Source], refit: bool, args: &EvalArgs, json: bool) -> Result<()> {
    check_outputs(args)?;
    let survey = Survey::of(sources, refit, args)?;
    for (path, text) in [(&args.report, page::page(&survey)), (&args.plot, page::plot(&survey))] {
        let Some(path) = path else { continue };
        scores::replace(path, text.as_bytes()).with_context(|| format!("cannot write {}", path.display()))?;
    }
    report::print(&survey, json)
}

/// Before the measuring, which takes minutes.
fn check_outputs(args: &EvalArgs) -> Result<()> {
    let mut taken = BTreeSet::new();
    for (option, path) in args.outputs() {
        let name = path.display();
        let folder = Path::new(".").join(path.parent().unwrap_or(path)).canonicalize();
        let folder = folder.with_context(|| format!("cannot write {name}. Make its folder first"))?;
        ensure!(!path.is_dir(), "{name} is a folder. Give {option} the name of a file");
        let place = path.canonicalize().unwrap_or_else(|_| folder.join(path.file_name().unwrap_or_default()));
        ensure!(taken.insert(place), "{name} is given twice. Give {option} another name");
    }
    Ok(())
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.corpora.is_empty() {
            writeln!(f, "{}", words::NO_RATES)?;
        }
        for figures in self.corpora.iter().filter(|figures| figures.leads) {
            let (sitting, constants) =
                (words::sitting(figures.later_sitting), words::constants(figures.constants));
            write!(f, "{}, {}, {sitting} sitting, {constants}: ", figures.factor, figures.corpus)?;
            let rate = words::percent(figures.equal_error_rate.value);
            writeln!(f, "EER {rate}, promise {:.2}", figures.promise.value)?;
        }
        for sum in self.sums.iter().filter(|sum| sum.factors.len() > 1) {
            write!(f, "{}, virtual people: promise {:.2}", words::factors(&sum.factors), sum.promise.value)?;
            for at in &sum.at_false_accept_rates {
                let rejected = words::percent(at.false_reject_rate.value);
                write!(f, ", FRR {rejected} at FAR {}", words::round_percent(at.false_accept_rate))?;
            }
            writeln!(f)?;
        }
        for attempts in &self.profiles {
            let [accepted, rejected] = [attempts.false_accept_rate, attempts.false_reject_rate]
                .map(|rate| words::percent(rate.value));
            let factors = words::factors(&attempts.factors);
            writeln!(f, "{} with {factors}: FAR {accepted}, FRR {rejected}", attempts.profile)?;
        }
        Ok(())
    }
}
