//! A factor's people, and how far a figure depends on who they happen to be.

use std::collections::BTreeSet;

use serde::Serialize;
use tacit_factors::Bits;

use super::sources::Source;

pub const RESAMPLES: usize = 200;
/// What an interval leaves out on each side.
const TAIL: f64 = 0.025;
/// With fewer, resampling shows nothing of how people vary.
pub const FEWEST_RESAMPLED: usize = 4;

/// A name is one person in every corpus of the factor.
pub struct People<'m> {
    pub names: Vec<&'m str>,
    /// For each resample, how often it drew each person. None if they are too few.
    pub resamples: Vec<Vec<usize>>,
}

/// A probe put to an enrolment. People are given by their place in [`People::names`].
#[derive(Clone, Copy)]
pub struct Try<'m> {
    pub owner: usize,
    pub by: usize,
    pub secret: &'m str,
    pub later: bool,
    /// `None` where it was unusable.
    pub bits: Option<Bits>,
}

impl<'m> People<'m> {
    pub fn of(sources: &[&'m Source], seed: u64) -> Self {
        let entries = sources.iter().flat_map(|source| &source.manifest.entries);
        let names = Vec::from_iter(entries.map(|entry| &*entry.subject).collect::<BTreeSet<_>>());
        let mut random = fastrand::Rng::with_seed(seed);
        let resample = |_| {
            let mut drawn = vec![0; names.len()];
            (0..names.len()).for_each(|_| drawn[random.u32(..names.len() as u32) as usize] += 1);
            drawn
        };
        let count = if names.len() < FEWEST_RESAMPLED { 0 } else { RESAMPLES };
        Self { resamples: (0..count).map(resample).collect(), names }
    }

    pub fn place(&self, name: &str) -> usize {
        self.names.partition_point(|&other| other < name)
    }
}

impl Try<'_> {
    pub fn is_genuine(&self) -> bool {
        self.owner == self.by
    }

    /// How often it occurs in a resample. An impostor's try needs both of its people.
    pub fn copies(&self, drawn: &[usize]) -> usize {
        drawn[self.owner] * if self.is_genuine() { 1 } else { drawn[self.by] }
    }
}

#[derive(Clone, Copy, Serialize)]
pub struct Estimate {
    pub value: f64,
    /// Where 95% of the resamples fall. `None` with too few people.
    pub interval: Option<[f64; 2]>,
}

impl Estimate {
    pub fn of(value: f64, resampled: impl IntoIterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(resampled);
        values.sort_by(f64::total_cmp);
        let tail = (TAIL * values.len() as f64) as usize;
        let interval = (!values.is_empty()).then(|| [values[tail], values[values.len() - 1 - tail]]);
        Self { value, interval }
    }
}
