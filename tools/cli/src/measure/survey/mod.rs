//! The figures of `tacit eval --report`.

pub mod attempts;
pub mod corpora;
mod learner;
pub mod owners;
pub mod people;
pub mod pool;
pub mod replay;
pub mod scorer;
pub mod sources;
mod stage;
mod study;
pub mod sums;
#[cfg(test)]
mod tests;

use anyhow::Result;
use serde::Serialize;
use tacit_factors::Factor;
use tacit_policy::Profile;

pub use self::study::Study;
use self::{
    attempts::Attempts,
    corpora::CorpusFigures,
    owners::Company,
    people::People,
    pool::{Pool, combinations},
    replay::Replay,
    sources::{FACTORS, Part, Source},
    sums::Sum,
};
use super::{EvalArgs, corpus::progress};

/// Rates are shares of 1.
#[derive(Serialize)]
pub struct Survey {
    pub corpora: Vec<CorpusFigures>,
    pub sums: Vec<Sum>,
    pub profiles: Vec<Attempts>,
    pub learning: Vec<Replay>,
}

impl Survey {
    /// With `refit`, the corpora that the shipped constants have seen are measured in folds.
    pub fn of(sources: &[Source], refit: bool, args: &EvalArgs) -> Result<Self> {
        let of = |factor: Factor| Vec::from_iter(sources.iter().filter(|source| source.factor == factor));
        let people = FACTORS.map(|(factor, _)| People::of(&of(factor), factor as u64));
        let (mut scored, mut replays) = (Vec::new(), Vec::new());
        for ((factor, run), people) in FACTORS.into_iter().zip(&people) {
            let (seen, others): (Vec<_>, _) =
                of(factor).into_iter().partition(|source| refit && source.part != Part::None);
            let groups = [(seen, true)].into_iter().chain(others.into_iter().map(|one| (vec![one], false)));
            for (sources, in_folds) in groups.filter(|(sources, _)| !sources.is_empty()) {
                let mut study = Study { args, sources, people, in_folds, scored: Vec::new(), replay: None };
                run(&mut study)?;
                scored.extend(study.scored);
                replays.extend(study.replay);
            }
        }
        let pools = Pool::all(&scored);
        let company = Company::of(&pools);
        let learning = company.iter().flat_map(|company| replays.iter().flat_map(|replay| replay(company)));
        let learning = learning.collect();

        let combinations = combinations(&pools);
        let bar = progress("Resampling", scored.len() + Profile::shipped().len());
        let corpora = scored.iter().inspect(|_| bar.inc(1)).flat_map(|scored| {
            scored.sittings().filter_map(|(later, tries)| CorpusFigures::of(scored, later, tries))
        });
        let profiles = Profile::shipped()
            .into_iter()
            .inspect(|_| bar.inc(1))
            .flat_map(|profile| combinations.iter().filter_map(move |pools| Attempts::of(&profile, pools)));
        Ok(Self {
            corpora: corpora.collect(),
            sums: combinations.iter().map(|pools| Sum::of(pools)).collect(),
            profiles: profiles.collect(),
            learning,
        })
    }
}
