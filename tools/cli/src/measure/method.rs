//! What measuring needs of a factor.

use anyhow::Result;
use tacit_factors::{Bits, Calibration, Fit};

use super::manifest::Entry;

/// One matcher of one factor, with its constants.
pub trait Method: Sized + Send + Sync {
    /// What is kept of a file. It is computed once, so it must not depend on what [`Self::learn`] changes.
    type Features: Send + Sync;
    type Template;

    fn name(&self) -> &'static str;

    fn shipped(&self) -> &'static Fit;

    /// The shipped one.
    fn calibration(&self) -> Calibration {
        self.shipped().calibration.clone()
    }

    /// All that the scores depend on: the matchers' revision, and the model if there is one.
    fn basis(&self) -> Vec<u8>;

    /// `takes` are oldest first.
    fn enrol(&self, takes: &[&Self::Features]) -> Result<Self::Template>;

    /// `None` if the probe is unusable.
    fn scores(&self, template: &Self::Template, probe: &Self::Features) -> Option<Scores>;

    /// The same matcher with constants learnt from `examples` alone. `None` if it learns none.
    fn learn(&self, _examples: &[(&Entry, &Self::Features)]) -> Option<Result<Self>> {
        None
    }
}

/// What a matcher makes of a probe.
pub struct Scores {
    /// What the calibration weighs.
    pub values: Vec<f64>,
    /// The most that the probe can earn, where a gate has stopped it.
    pub ceiling: Option<Bits>,
}

impl Scores {
    pub fn evidence(&self, calibration: &Calibration) -> Option<Bits> {
        let bits = calibration.bits(&self.values)?;
        Some(self.ceiling.filter(|&ceiling| ceiling < bits).unwrap_or(bits))
    }
}

impl From<Vec<f64>> for Scores {
    fn from(values: Vec<f64>) -> Self {
        Self { values, ceiling: None }
    }
}
