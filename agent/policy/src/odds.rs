//! How often a plan should pass the owner, and someone who knows the dots.

use std::collections::BTreeMap;

use tacit_factors::{Bits, Factor, Forecast, Spread};

use crate::{Config, Plan, Usable, sum::Sum};

/// Each is a share of tries with the right dots. All but the promise come from the matchers' forecasts, taking the
/// factors as independent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Odds {
    /// In the sitting of the enrolment.
    pub owner: f64,
    /// Where a later sitting has been measured for any of the factors.
    pub owner_later: Option<f64>,
    /// Withholding whichever factors it pays to.
    pub impostor: f64,
    /// The same with a recording of the owner's voice, where that earns anything.
    pub with_recording: Option<f64>,
    /// The most that `impostor` can be, while each factor keeps its promise.
    pub promised: f64,
}

/// Assumed, since nobody has been measured. In the paper, owners were right in 53 to 83% of their tries.
const OWNER_RECALLS: f64 = 2.0 / 3.0;

/// What a factor may say, each with its chance.
type Outcomes = Vec<(Option<Bits>, f64)>;

impl Config {
    /// Recall has none: what it says depends on what is asked of it.
    pub(crate) fn forecast(&self, factor: Factor, usable: &Usable) -> Option<&Forecast> {
        match factor {
            Factor::Pattern => Some(self.pattern.forecast()),
            Factor::Emg => Some(self.emg.forecast(usable.channels)),
            Factor::Voice => Some(self.voice.forecast()),
            Factor::Recall => None,
        }
    }

    pub fn odds(&self, plan: &Plan, usable: &Usable) -> Odds {
        let forecast = |factor| self.forecast(factor, usable);
        let outcomes =
            |spread: &Spread| spread.shares().map(|(bits, share)| (Some(bits), share)).collect::<Outcomes>();
        let recalled = |chance: f64| vec![(Some(Bits::CAP), chance), (Some(Bits::FLOOR), 1.0 - chance)];
        let owner =
            |factor, _| forecast(factor).map_or(recalled(OWNER_RECALLS), |known| outcomes(&known.owner));
        let spread_later = |factor| forecast(factor)?.owner_later.as_ref();
        let later = |factor, wanted| spread_later(factor).map_or_else(|| owner(factor, wanted), outcomes);
        let impostor = |factor, wanted: Bits| match forecast(factor) {
            Some(known) => outcomes(&known.impostor),
            None => recalled((-wanted.get()).exp2().min(1.0)),
        };
        let recording = |factor, wanted| match forecast(factor).filter(|_| factor == Factor::Voice) {
            Some(known) => {
                let replayed = known.owner.shares();
                replayed.map(|(bits, share)| (Some(bits.at_most(plan.without_liveness)), share)).collect()
            }
            None => impostor(factor, wanted),
        };
        Odds {
            owner: plan.pass_rate(owner),
            owner_later: plan
                .factors()
                .any(|factor| spread_later(factor).is_some())
                .then(|| plan.pass_rate(later)),
            impostor: plan.best_pass_rate(impostor),
            with_recording: (plan.uses(Factor::Voice) && plan.without_liveness > Bits::ZERO)
                .then(|| plan.best_pass_rate(recording)),
            promised: (-plan.threshold.get()).exp2().min(1.0),
        }
    }
}

impl Plan {
    /// Over every choice of factors to withhold.
    fn best_pass_rate(&self, outcomes: impl Fn(Factor, Bits) -> Outcomes) -> f64 {
        let rate = |withheld: u32| {
            let is_withheld = |factor| {
                self.factors()
                    .zip(0..)
                    .any(|(planned, place)| planned == factor && withheld >> place & 1 == 1)
            };
            self.pass_rate(
                |factor, wanted| {
                    if is_withheld(factor) { vec![(None, 1.0)] } else { outcomes(factor, wanted) }
                },
            )
        };
        (0..1 << self.steps.len()).map(rate).fold(0.0, f64::max)
    }

    /// `outcomes` is told what is wanted from the factor.
    fn pass_rate(&self, outcomes: impl Fn(Factor, Bits) -> Outcomes) -> f64 {
        let (mut open, mut passed) = (vec![(Sum::default(), 1.0)], 0.0);
        while !open.is_empty() {
            // Tries that will end alike are followed as one, so the work grows with the factors and not as a power.
            let mut merged = BTreeMap::new();
            for (sum, chance) in open {
                let Some(factor) = sum.next(self) else {
                    passed += if sum.passes(self) { chance } else { 0.0 };
                    continue;
                };
                for (bits, share) in outcomes(factor, sum.wanted_from(self, factor)) {
                    let mut sum = sum;
                    sum.hear(self, factor, bits);
                    merged.entry(sum.essence()).or_insert((sum, 0.0)).1 += chance * share;
                }
            }
            open = merged.into_values().collect();
        }
        passed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Profile;

    const MEASURED: [Factor; 3] = [Factor::Pattern, Factor::Emg, Factor::Voice];

    #[test]
    fn a_pass_rate_is_that_of_every_combination_replayed() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..200 {
            let required = MEASURED[1..].iter().copied().filter(|_| random.u8(..3) == 0).collect();
            let threshold = Bits::new(f64::from(round % 12)).unwrap();
            let plan = Profile { required, factors: MEASURED.to_vec(), ..Profile::needing("any", threshold) }
                .plan_with(&MEASURED);
            let mut any = || (random.u8(..8) > 0).then(|| Bits::new(random.i8(-9..=9).into()).unwrap());
            let said = MEASURED.map(|_| [(); 6].map(|()| any()));
            let passes = |&index: &usize| {
                plan.replay(|of| said[of as usize][index / 6usize.pow(of as u32) % 6]).passed
            };
            let rate = plan.pass_rate(|of, _| said[of as usize].map(|bits| (bits, 1.0 / 6.0)).to_vec());
            assert!((rate - (0..216).filter(passes).count() as f64 / 216.0).abs() < 1e-9);
        }
    }

    #[test]
    fn the_shipped_forecasts_keep_the_promise_under_every_profile_and_subset() {
        let config = Config::default();
        for profile in Profile::shipped() {
            for factors in [&MEASURED[..1], &MEASURED[..2], &[Factor::Pattern, Factor::Voice], &MEASURED] {
                let odds = config.odds(&profile.plan_with(factors), &config.fully_equipped(factors));
                assert!(odds.impostor < odds.promised / 2.0 && odds.impostor < odds.owner, "{odds:?}");
            }
        }
    }
}
