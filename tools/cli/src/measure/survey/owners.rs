//! The other factors of an owner whose tries of one factor are replayed.

use std::collections::BTreeMap;

use fastrand::Rng;
use tacit_factors::{Bits, Factor};
use tacit_policy::{Plan, Profile};

use super::pool::Pool;

/// The profile that decides which tries are granted.
pub const PROFILE: &str = "standard";

/// One enrolment's own tries.
type Owner = Vec<Option<Bits>>;

/// The owners of every factor, by corpus, as late as the factor was recorded.
pub struct Company {
    plan: Plan,
    owners: BTreeMap<Factor, Vec<Vec<Owner>>>,
}

/// One owner for each factor.
pub struct VirtualOwner<'c> {
    plan: &'c Plan,
    tries: Vec<(Factor, &'c Owner)>,
}

pub struct Attempt {
    pub granted: bool,
    /// Whether the replayed factor was asked for.
    pub asked: bool,
    /// The capped evidence of the others that were.
    pub others: Bits,
}

impl Company {
    /// `None` without a pattern, since nothing is then granted.
    pub fn of(pools: &[Pool]) -> Option<Self> {
        let by_corpus = |pool: &Pool| {
            let corpora = pool.corpora.iter().map(|corpus| {
                let mut owners = BTreeMap::<_, Owner>::new();
                for tried in corpus.tries.iter().filter(|tried| tried.is_genuine()) {
                    owners.entry((tried.owner, tried.secret)).or_default().push(tried.bits);
                }
                owners.into_values().collect()
            });
            (pool.factor, corpora.collect())
        };
        let owners: BTreeMap<_, _> = pools.iter().map(by_corpus).collect();
        let profile = Profile::shipped().into_iter().find(|profile| profile.name() == PROFILE)?;
        let plan = profile.plan_with(&Vec::from_iter(owners.keys().copied()));
        owners.contains_key(&Factor::Pattern).then_some(Self { plan, owners })
    }

    pub fn draw(&self, random: &mut Rng) -> VirtualOwner<'_> {
        let owners = self.owners.iter();
        let tries = owners.map(|(&factor, corpora)| (factor, pick(pick::<Vec<_>>(corpora, random), random)));
        VirtualOwner { plan: &self.plan, tries: tries.collect() }
    }
}

impl VirtualOwner<'_> {
    /// With `bits` for `factor`. The same `seed` draws the same tries of the others.
    pub fn attempt(&self, factor: Factor, bits: Option<Bits>, seed: u64) -> Attempt {
        let mut random = Rng::with_seed(seed);
        let drawn = Vec::from_iter(self.tries.iter().map(|(of, tries)| (*of, *pick(tries, &mut random))));
        let (mut asked, mut others) = (false, Bits::ZERO);
        let replayed = self.plan.replay(|wanted| {
            if wanted == factor {
                asked = true;
                return bits;
            }
            let said = drawn.iter().find(|(of, _)| *of == wanted)?.1?;
            others = others + said.capped();
            Some(said)
        });
        Attempt { granted: replayed.passed, asked, others }
    }
}

fn pick<'a, T>(all: &'a [T], random: &mut Rng) -> &'a T {
    &all[random.u32(..all.len() as u32) as usize]
}
