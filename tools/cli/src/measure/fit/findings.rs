//! What a fit found, and whether it may be put in force.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use tacit_factors::{Bits, Calibration, Fit, Forecast, Spread};

use crate::measure::{folds::FOLDS, report::Sittings};

#[derive(Serialize)]
pub struct Fits {
    /// The default first.
    matchers: Vec<MatcherFit>,
    /// For the default matcher.
    shipped_usual_evidence: Bits,
}

#[derive(Serialize)]
pub struct MatcherFit {
    matcher: &'static str,
    fitted: Calibration,
    shipped: Calibration,
    /// In folds, over all the corpora.
    usual_evidence: Option<Bits>,
    /// Over their later sittings alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    usual_later_evidence: Option<Bits>,
    /// `None` if there are too few people for folds.
    held_out: Option<Vec<HeldOut>>,
    #[serde(skip)]
    replaces: &'static Fit,
    #[serde(skip)]
    fit: Option<Fit>,
}

#[derive(Serialize)]
pub(super) struct HeldOut {
    pub manifest: String,
    #[serde(flatten)]
    pub rates: Sittings,
}

impl Fits {
    /// `matchers` start with the default.
    pub fn of(matchers: Vec<MatcherFit>) -> Self {
        Self { shipped_usual_evidence: matchers[0].replaces.forecast.owner.usual(), matchers }
    }
}

/// Those that may be put in force. `matchers` start with the default, whose fit for the most channels must be
/// one. Any other that is not is named on stderr.
pub(super) fn trusted(matchers: &[&MatcherFit]) -> Result<Vec<Fit>> {
    let default = matchers.iter().rfind(|fit| fit.matcher == matchers[0].matcher);
    default.map(|fit| fit.trusted()).transpose()?;
    let fits = matchers.iter().map(|fit| fit.trusted().inspect_err(|error| eprintln!("left out: {error}")));
    Ok(fits.flatten().collect())
}

impl MatcherFit {
    pub(super) fn new(
        shipped: &'static Fit,
        edition: String,
        fitted: Calibration,
        forecast: Option<Forecast>,
        held_out: Option<Vec<HeldOut>>,
    ) -> Self {
        Self {
            matcher: &shipped.matcher,
            usual_evidence: forecast.as_ref().map(|forecast| forecast.owner.usual()),
            usual_later_evidence: forecast
                .as_ref()
                .and_then(|forecast| forecast.owner_later.as_ref())
                .map(Spread::usual),
            fit: forecast.map(|forecast| Fit {
                edition,
                calibration: fitted.clone(),
                forecast,
                ..shipped.clone()
            }),
            fitted,
            shipped: shipped.calibration.clone(),
            held_out,
            replaces: shipped,
        }
    }

    /// Only if it has kept the promise on people that it had not seen.
    fn trusted(&self) -> Result<Fit> {
        for HeldOut { manifest, rates } in self.held_out.iter().flatten() {
            for rates in rates.same_sitting.iter().chain(&rates.later_sitting) {
                ensure!(
                    rates.promise <= 1.0,
                    "{manifest}: too few people to keep the promise: under {}, impostors whom the fit had not seen \
                     have a mean 2^bits of {:.2}. Record more people, and check that nobody has two names",
                    self.replaces,
                    rates.promise
                );
            }
        }
        self.fit.clone().context("too few people to hold some out. Record more people who share a secret")
    }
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
