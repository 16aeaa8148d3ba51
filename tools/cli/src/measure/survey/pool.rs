//! What virtual people are made of: each takes every factor from another real person, independently.

use std::collections::BTreeMap;

use serde::Serialize;
use tacit_factors::{Bits, Factor, Trials};

use super::{people::Try, scorer::Constants, study::Scored};

/// Tries are gathered into levels this fine, so that every combination of levels can be gone through.
const LEVELS_PER_BIT: f64 = 8.0;
/// Evidence above the cap still matters where the policy holds some back before capping it.
const HEADROOM: f64 = 2.0;

/// Each side's share at each level.
pub type Shares = Trials<f64>;

/// One factor's tries in one sitting. Each corpus counts alike.
pub struct Pool<'m> {
    pub factor: Factor,
    later: bool,
    /// The mean evidence of each level's tries. The first is `None`, for a factor that gave nothing.
    pub levels: Vec<Option<Bits>>,
    pub corpora: Vec<PoolCorpus<'m>>,
    pub shares: Shares,
    pub resampled: Vec<Shares>,
}

pub struct PoolCorpus<'m> {
    pub name: &'m str,
    pub constants: Constants,
    pub tries: Vec<Try<'m>>,
    pub shares: Shares,
}

/// Which pool a figure draws on.
#[derive(Clone, PartialEq, Serialize)]
pub struct Member {
    pub factor: &'static str,
    pub later_sitting: bool,
}

impl<'m> Pool<'m> {
    /// By factor, and then by sitting.
    pub fn all(scored: &[Scored<'m>]) -> Vec<Self> {
        let mut pools = BTreeMap::<_, Vec<_>>::new();
        for scored in scored.iter().filter(|scored| scored.leads && !scored.source.is_altered) {
            for (later, tries) in scored.sittings() {
                pools.entry((scored.source.factor, later)).or_default().push((scored, tries));
            }
        }
        pools.into_iter().map(|((factor, later), corpora)| Self::of(factor, later, corpora)).collect()
    }

    fn of(factor: Factor, later: bool, corpora: Vec<(&Scored<'m>, Vec<Try<'m>>)>) -> Self {
        let mut steps = BTreeMap::from([(None, Vec::new())]);
        for tried in corpora.iter().flat_map(|(_, tries)| tries) {
            steps.entry(step(tried)).or_default().extend(tried.bits.map(within_range));
        }
        let mean = |values: &Vec<f64>| Bits::new(values.iter().sum::<f64>() / values.len() as f64);
        let (steps, levels): (Vec<_>, Vec<_>) = steps.iter().map(|(&step, all)| (step, mean(all))).unzip();
        let level = |tried: &Try| steps.partition_point(|&other| other < step(tried));
        let placed: Vec<Vec<_>> = corpora
            .iter()
            .map(|(_, tries)| tries.iter().map(|tried| (level(tried), *tried)).collect())
            .collect();
        let people = corpora[0].0.people;
        let everyone = vec![1; people.names.len()];
        let observed = |placed| shares(placed, levels.len(), &everyone).expect("a sitting has both sides");
        let corpora = corpora.into_iter().zip(placed.chunks(1)).map(|((scored, tries), placed)| PoolCorpus {
            name: &scored.source.name,
            constants: scored.constants,
            tries,
            shares: observed(placed),
        });
        Self {
            factor,
            later,
            corpora: corpora.collect(),
            shares: observed(&placed),
            resampled: people
                .resamples
                .iter()
                .filter_map(|drawn| shares(&placed, levels.len(), drawn))
                .collect(),
            levels,
        }
    }

    pub fn member(&self) -> Member {
        Member { factor: self.factor.name(), later_sitting: self.later }
    }
}

/// Every set of the factors, smallest first: once in the sitting of the enrolment, and once as late as each
/// factor was recorded.
pub fn combinations<'p, 'm>(pools: &'p [Pool<'m>]) -> Vec<Vec<&'p Pool<'m>>> {
    let of = |factor| pools.iter().filter(move |pool| pool.factor == factor);
    let mut factors: Vec<_> = pools.iter().map(|pool| pool.factor).collect();
    factors.dedup();
    let mut combinations: Vec<Vec<_>> = Vec::new();
    for factors in subsets(&factors) {
        combinations.push(factors.iter().filter_map(|&factor| of(factor).next()).collect());
        combinations.push(factors.iter().filter_map(|&factor| of(factor).next_back()).collect());
    }
    combinations.dedup_by(|one, other| members(one) == members(other));
    combinations
}

pub fn members(pools: &[&Pool]) -> Vec<Member> {
    pools.iter().map(|pool| pool.member()).collect()
}

/// Whether no constant saw any of their people.
pub fn are_held_out(pools: &[&Pool]) -> bool {
    pools.iter().flat_map(|pool| &pool.corpora).all(|corpus| corpus.constants != Constants::ShippedSeen)
}

/// Each resample's shares, one for each pool.
pub fn resamples<'p>(pools: &[&'p Pool]) -> Vec<Vec<&'p Shares>> {
    let count = pools.iter().map(|pool| pool.resampled.len()).min().unwrap_or(0);
    (0..count).map(|resample| pools.iter().map(|pool| &pool.resampled[resample]).collect()).collect()
}

/// All but the empty one, smallest first.
pub fn subsets<T: Copy>(all: &[T]) -> Vec<Vec<T>> {
    let picked = |mask: usize| (0..all.len()).filter(|at| mask >> at & 1 == 1).map(|at| all[at]).collect();
    let mut subsets: Vec<Vec<_>> = (1..1 << all.len()).map(picked).collect();
    subsets.sort_by_key(Vec::len);
    subsets
}

fn within_range(bits: Bits) -> f64 {
    bits.get().clamp(Bits::FLOOR.get(), Bits::CAP.get() + HEADROOM)
}

fn step(tried: &Try) -> Option<i32> {
    tried.bits.map(|bits| (within_range(bits) * LEVELS_PER_BIT).floor() as i32)
}

/// `corpora` hold tries with their levels. `None` if those `drawn` leave none with both sides.
fn shares(corpora: &[Vec<(usize, Try)>], levels: usize, drawn: &[usize]) -> Option<Shares> {
    let counted = corpora.iter().map(|tries| {
        let mut counts = [vec![0; levels], vec![0; levels]];
        for (level, tried) in tries {
            counts[usize::from(!tried.is_genuine())][*level] += tried.copies(drawn);
        }
        counts.map(|counts| (counts.iter().sum::<usize>(), counts))
    });
    let counted: Vec<_> = counted.filter(|sides| sides.iter().all(|(total, _)| *total > 0)).collect();
    let side = |side: usize| {
        let sides = || counted.iter().map(|sides| &sides[side]);
        let sum =
            |level: usize| sides().map(|(total, counts)| counts[level] as f64 / *total as f64).sum::<f64>();
        (0..levels).map(|level| sum(level) / counted.len() as f64).collect()
    };
    (!counted.is_empty()).then(|| Shares { genuine: side(0), impostor: side(1) })
}
