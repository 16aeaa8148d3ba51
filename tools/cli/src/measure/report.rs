//! Error rates, for people and for programs.

use std::{
    fmt::{self, Display},
    io::{Write, stdout},
};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use tacit_factors::{Bits, Rates, Trials};

use super::corpus::Trial;

/// Rates by whether a probe comes from the session in which its subject enrolled. `None` where owners or
/// impostors made no such try.
#[derive(Serialize)]
pub struct Sittings {
    pub same_sitting: Option<Rates>,
    pub later_sitting: Option<Rates>,
}

impl Sittings {
    /// `evidence` goes one to a trial.
    pub fn of(trials: &[Trial], evidence: &[Option<Bits>]) -> Self {
        let (mut same, mut later) = (Trials::default(), Trials::default());
        for (trial, &bits) in trials.iter().zip(evidence) {
            if trial.later { &mut later } else { &mut same }.push(trial.is_genuine(), bits);
        }
        Self { same_sitting: Rates::of(&same), later_sitting: Rates::of(&later) }
    }
}

impl Display for Sittings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.same_sitting.is_none() && self.later_sitting.is_none() {
            return writeln!(
                f,
                "No error rates: they need probes by an enrolled subject and by someone else."
            );
        }
        for (sitting, rates) in [("same", &self.same_sitting), ("later", &self.later_sitting)] {
            let Some(rates) = rates else { continue };
            let Rates { genuine_trials, impostor_trials, cllr, promise, .. } = rates;
            let percent = 100.0 * rates.equal_error_rate;
            write!(f, "{sitting} sitting: {genuine_trials} genuine, {impostor_trials} impostor trials, ")?;
            writeln!(f, "EER {percent:.2}%, Cllr {cllr:.2}")?;
            writeln!(f, "  impostors' mean 2^bits, capped at 8: {promise:.2} (the promise is at most 1)")?;
            for at in &rates.thresholds {
                let [accepted, rejected] =
                    [at.false_accept_rate, at.false_reject_rate].map(|rate| 100.0 * rate);
                writeln!(f, "  at {} bits: FAR {accepted:.2}%, FRR {rejected:.1}%", at.bits)?;
            }
        }
        Ok(())
    }
}

#[derive(Serialize)]
pub struct Share {
    count: usize,
    of: usize,
}

impl Share {
    pub fn of(outcomes: impl ParallelIterator<Item = bool>) -> Self {
        let outcomes: Vec<_> = outcomes.collect();
        Self { count: outcomes.iter().filter(|&&passed| passed).count(), of: outcomes.len() }
    }
}

impl Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.count, self.of)
    }
}

pub fn print(report: &(impl Display + Serialize), json: bool) -> Result<()> {
    let text = if json { serde_json::to_string(report)? + "\n" } else { report.to_string() };
    Ok(stdout().write_all(text.as_bytes())?)
}
