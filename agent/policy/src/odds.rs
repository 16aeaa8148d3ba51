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

/// What a factor may say, each with its chance.
type Outcomes = Vec<(Option<Bits>, f64)>;

impl Config {
    pub(crate) fn forecast(&self, factor: Factor, usable: &Usable) -> &Forecast {
        match factor {
            Factor::Pattern => self.pattern.forecast(),
            Factor::Emg => self.emg.forecast(usable.channels),
            Factor::Voice => self.voice.forecast(),
        }
    }

    pub fn odds(&self, plan: &Plan, usable: &Usable) -> Odds {
        let forecast = |factor| self.forecast(factor, usable);
        let outcomes =
            |spread: &Spread| spread.shares().map(|(bits, share)| (Some(bits), share)).collect::<Outcomes>();
        let later =
            |factor| outcomes(forecast(factor).owner_later.as_ref().unwrap_or(&forecast(factor).owner));
        let impostor = |factor| outcomes(&forecast(factor).impostor);
        let recording = |factor| match factor {
            Factor::Voice => {
                let replayed = forecast(factor).owner.shares();
                replayed.map(|(bits, share)| (Some(bits.at_most(plan.without_liveness)), share)).collect()
            }
            _ => impostor(factor),
        };
        Odds {
            owner: plan.pass_rate(|factor| outcomes(&forecast(factor).owner)),
            owner_later: plan
                .factors()
                .any(|factor| forecast(factor).owner_later.is_some())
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
    fn best_pass_rate(&self, outcomes: impl Fn(Factor) -> Outcomes) -> f64 {
        let rate = |withheld: u32| {
            let is_withheld = |factor| {
                self.factors()
                    .zip(0..)
                    .any(|(planned, place)| planned == factor && withheld >> place & 1 == 1)
            };
            self.pass_rate(|factor| if is_withheld(factor) { vec![(None, 1.0)] } else { outcomes(factor) })
        };
        (0..1 << self.steps.len()).map(rate).fold(0.0, f64::max)
    }

    fn pass_rate(&self, outcomes: impl Fn(Factor) -> Outcomes) -> f64 {
        let outcomes: BTreeMap<_, _> = self.factors().map(|factor| (factor, outcomes(factor))).collect();
        let (mut open, mut passed) = (vec![(Sum::default(), 1.0)], 0.0);
        while !open.is_empty() {
            // Tries that will end alike are followed as one, so the work grows with the factors and not as a power.
            let mut merged = BTreeMap::new();
            for (sum, chance) in open {
                let Some(factor) = sum.next(self) else {
                    passed += if sum.passes(self) { chance } else { 0.0 };
                    continue;
                };
                for &(bits, share) in &outcomes[&factor] {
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
            let rate = plan.pass_rate(|of| said[of as usize].map(|bits| (bits, 1.0 / 6.0)).to_vec());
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
