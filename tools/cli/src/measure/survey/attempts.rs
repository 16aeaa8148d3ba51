//! What a profile makes of virtual people. Every decision is the policy's own.

use rayon::prelude::*;
use serde::Serialize;
use tacit_factors::Factor;
use tacit_policy::{Plan, Profile};

use super::{
    people::Estimate,
    pool::{Member, Pool, Shares, are_held_out, members, resamples, subsets},
};

/// Attempts with the right dots, and a live voice.
#[derive(Serialize)]
pub struct Attempts {
    pub profile: String,
    pub threshold_bits: f64,
    pub factors: Vec<Member>,
    /// Whether no constant saw these people.
    pub held_out: bool,
    pub false_accept_rate: Estimate,
    pub false_reject_rate: Estimate,
    /// The share of owners' attempts.
    pub voice_asked: f64,
    /// The impostors' mean of 2^bits, for the bits at which their attempts ended.
    pub promise: Estimate,
    pub withholding: Vec<Withholding>,
}

/// Impostors who give nothing for some of the factors.
#[derive(Serialize)]
pub struct Withholding {
    pub withheld: Vec<&'static str>,
    pub false_accept_rate: f64,
    pub promise: f64,
}

impl Attempts {
    /// `None` without a pattern, or with a factor that the profile would never ask for.
    pub fn of(profile: &Profile, pools: &[&Pool]) -> Option<Self> {
        let factors: Vec<_> = pools.iter().map(|pool| pool.factor).collect();
        let plan = profile.plan_with(&factors);
        if factors[0] != Factor::Pattern || !factors.iter().all(|&factor| plan.uses(factor)) {
            return None;
        }
        let course = Course::of(&plan, pools, &mut vec![None; pools.len()]);
        let outcomes = |shares: &Vec<&Shares>| {
            let (owners, impostors): (Vec<_>, Vec<_>) =
                shares.iter().map(|shares| (&shares.genuine[..], &shares.impostor[..])).unzip();
            [course.outcome(&owners), course.outcome(&impostors)]
        };
        let observed = outcomes(&pools.iter().map(|pool| &pool.shares).collect());
        let resampled: Vec<_> = resamples(pools).par_iter().map(outcomes).collect();
        let estimate =
            |figure: fn(&[Outcome; 2]) -> f64| Estimate::of(figure(&observed), resampled.iter().map(figure));
        let withholding = |withheld: Vec<Factor>| {
            // The first level is that of a factor that gave nothing.
            let given = pools.iter().map(|pool| (withheld.contains(&pool.factor), &pool.shares.impostor[..]));
            let shares: Vec<_> =
                given.map(|(is_withheld, all)| if is_withheld { &[1.0] } else { all }).collect();
            let Outcome { passed, odds, .. } = course.outcome(&shares);
            let withheld = withheld.iter().map(|factor| factor.name()).collect();
            Withholding { withheld, false_accept_rate: passed, promise: odds }
        };
        Some(Self {
            profile: profile.name().to_owned(),
            threshold_bits: profile.threshold().get(),
            factors: members(pools),
            held_out: are_held_out(pools),
            false_accept_rate: estimate(|[_, impostors]| impostors.passed),
            false_reject_rate: estimate(|[owners, _]| 1.0 - owners.passed.min(1.0)),
            voice_asked: observed[0].voice_asked,
            promise: estimate(|[_, impostors]| impostors.odds),
            withholding: subsets(&factors[1..]).into_iter().map(withholding).collect(),
        })
    }
}

/// Every way that an attempt can go.
enum Course {
    Ends {
        passed: bool,
        odds: f32,
    },
    /// For the pool at this place, and goes on according to the level.
    Asks {
        pool: usize,
        is_voice: bool,
        then: Box<[Self]>,
    },
}

/// Means over attempts.
#[derive(Default)]
struct Outcome {
    passed: f64,
    odds: f64,
    voice_asked: f64,
}

impl Course {
    /// From where each pool has given the level in `said`, or not yet been asked.
    fn of(plan: &Plan, pools: &[&Pool], said: &mut [Option<usize>]) -> Self {
        let mut wanted = None;
        let replayed = plan.replay(|factor| {
            let pool = pools.iter().position(|pool| pool.factor == factor)?;
            wanted = wanted.or(said[pool].is_none().then_some(pool));
            pools[pool].levels[said[pool]?]
        });
        let Some(pool) = wanted else {
            return Self::Ends { passed: replayed.passed, odds: replayed.total.get().exp2() as f32 };
        };
        let then = (0..pools[pool].levels.len()).map(|level| {
            said[pool] = Some(level);
            Self::of(plan, pools, said)
        });
        let then = then.collect();
        said[pool] = None;
        Self::Asks { pool, is_voice: pools[pool].factor == Factor::Voice, then }
    }

    /// `shares` are by pool and level.
    fn outcome(&self, shares: &[&[f64]]) -> Outcome {
        let mut outcome = Outcome::default();
        self.add_to(&mut outcome, shares, 1.0);
        outcome
    }

    fn add_to(&self, outcome: &mut Outcome, shares: &[&[f64]], chance: f64) {
        match self {
            Self::Ends { passed, odds } => {
                outcome.passed += chance * f64::from(*passed);
                outcome.odds += chance * f64::from(*odds);
            }
            Self::Asks { pool, is_voice, then } => {
                outcome.voice_asked += chance * f64::from(*is_voice);
                for (course, share) in then.iter().zip(shares[*pool]).filter(|(_, share)| **share > 0.0) {
                    course.add_to(outcome, shares, chance * share);
                }
            }
        }
    }
}
