//! What evidence to expect of owners and of impostors.

use serde::{Deserialize, Serialize};

use crate::Bits;

const STEP_BITS: f64 = 0.5;
/// Those at the floor, each step from there up to the cap, and those at the cap.
const BINS: usize = (2.0 * Bits::CAP.get() / STEP_BITS) as usize + 2;
/// A step's share is dealt to this many points within it. Sums of the steps' middles would land right on a
/// threshold, and all pass.
const POINTS_IN_A_STEP: usize = 4;
/// Shares are kept as whole numbers of these.
const PARTS: f64 = 1e6;

/// From trials in folds by person.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Forecast {
    /// In the sitting of the enrolment, unless every try was later.
    pub owner: Spread,
    /// `None` where no corpus has a later sitting.
    pub owner_later: Option<Spread>,
    pub impostor: Spread,
}

/// How the capped evidence of some tries was distributed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<u32>", into = "Vec<u32>")]
pub struct Spread([u32; BINS]);

impl Spread {
    /// Each corpus counts alike, and an unusable try is at the floor. `None` if there are no tries.
    pub fn of(corpora: &[Vec<Option<Bits>>]) -> Option<Self> {
        let corpora: Vec<_> = corpora.iter().filter(|tries| !tries.is_empty()).collect();
        let mut shares = [0.0; BINS];
        for tries in &corpora {
            for bits in *tries {
                shares[bin(bits.unwrap_or(Bits::FLOOR))] += 1.0 / (corpora.len() * tries.len()) as f64;
            }
        }
        (!corpora.is_empty()).then(|| Self(shares.map(|share| (share * PARTS).round() as u32)))
    }

    /// Rising amounts of evidence, with shares that sum to 1.
    pub fn shares(&self) -> impl Iterator<Item = (Bits, f64)> {
        let total: f64 = self.0.iter().copied().map(f64::from).sum();
        self.0.iter().enumerate().filter(|(_, parts)| **parts > 0).flat_map(move |(bin, &parts)| {
            let points = if bin == 0 || bin == BINS - 1 { 1 } else { POINTS_IN_A_STEP };
            (0..points).map(move |point| {
                let steps = bin as f64 - 1.0 + (point as f64 + 0.5) / points as f64;
                let bits = Bits::new(Bits::FLOOR.get() + STEP_BITS * steps).expect("the steps are finite");
                (bits.capped(), f64::from(parts) / total / points as f64)
            })
        })
    }

    /// What three tries of four reach, rounded down to a tenth of a bit.
    pub fn usual(&self) -> Bits {
        let mut below = 0.0;
        let quartile = self.shares().find(|(_, share)| {
            below += share;
            below > 0.25
        });
        quartile.and_then(|(bits, _)| Bits::new((bits.get() * 10.0).floor() / 10.0)).unwrap_or(Bits::FLOOR)
    }
}

fn bin(bits: Bits) -> usize {
    let steps = (bits.capped().get() - Bits::FLOOR.get()) / STEP_BITS;
    if steps > 0.0 { 1 + steps as usize } else { 0 }
}

impl TryFrom<Vec<u32>> for Spread {
    type Error = String;

    fn try_from(parts: Vec<u32>) -> Result<Self, String> {
        let parts = <[u32; BINS]>::try_from(parts).ok().filter(|parts| parts.iter().any(|&part| part > 0));
        parts.map(Self).ok_or_else(|| format!("a forecast lists {BINS} shares, not all of them 0"))
    }
}

impl From<Spread> for Vec<u32> {
    fn from(spread: Spread) -> Self {
        spread.0.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread(corpora: &[&[f64]]) -> Option<Spread> {
        let bits = |tries: &&[f64]| tries.iter().copied().map(Bits::new).collect();
        Spread::of(&corpora.iter().map(bits).collect::<Vec<_>>())
    }

    #[test]
    fn corpora_count_alike_and_the_ends_hold_what_is_capped_or_unusable() {
        let spread = spread(&[&[f64::NAN, -20.0, 8.0, 9.0], &[], &[8.0]]).unwrap();
        assert_eq!(spread.shares().collect::<Vec<_>>(), [(Bits::FLOOR, 0.25), (Bits::CAP, 0.75)]);
        assert_eq!(spread.usual(), Bits::CAP);
        assert_eq!(self::spread(&[&[]]), None);
    }

    #[test]
    fn sums_of_shares_pass_as_often_as_sums_of_the_tries() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut tries = |mean: f64| -> Vec<_> {
            (0..1000).map(|_| mean + 4.0 * (random.f64() + random.f64() + random.f64() - 1.5)).collect()
        };
        let (one, other) = (tries(2.0), tries(1.0));
        let [first, second] = [&one, &other].map(|tries| spread(&[tries]).unwrap());
        for threshold in [0.0, 2.5, 4.0, 6.0] {
            let real = one.iter().flat_map(|a| other.iter().filter(move |&b| a + b >= threshold)).count();
            let pairs = first.shares().flat_map(|a| second.shares().map(move |b| (a.0 + b.0, a.1 * b.1)));
            let told: f64 = pairs.filter(|(bits, _)| bits.get() >= threshold).map(|(_, share)| share).sum();
            assert!((told - real as f64 / 1e6).abs() < 0.012, "{told} and {real} at {threshold}");
        }
        let short = one.iter().filter(|&&bits| bits < first.usual().get()).count();
        assert!((220..=265).contains(&short), "{short}");
    }
}
