//! Sequential fusion: the arithmetic of one try, which the agent and the measurements share.

use tacit_factors::{Bits, Factor, emg};

use crate::Plan;

/// What each factor has said so far, as far as it counts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sum([Said; Factor::ALL.len()]);

#[derive(Clone, Copy, Default)]
enum Said {
    #[default]
    NotYet,
    /// Withheld, unplugged or unusable. It adds 0 bits, which keeps the promise whoever chose it.
    Nothing,
    Evidence(Bits),
}

/// How a try with the right dots would end.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Replayed {
    pub passed: bool,
    /// Of the factors that were asked for.
    pub total: Bits,
}

impl Plan {
    /// For measuring. `said` gives a matcher's evidence, and is called only for the factors that an attempt would
    /// ask for. A voice is taken as live.
    pub fn replay(&self, mut said: impl FnMut(Factor) -> Option<Bits>) -> Replayed {
        let mut sum = Sum::default();
        while let Some(factor) = sum.next(self) {
            sum.hear(self, factor, said(factor));
        }
        Replayed { passed: sum.passes(self), total: sum.total() }
    }

    fn count(&self, factor: Factor, bits: Bits) -> Bits {
        (bits + allowance(factor)).capped().at_most(self.most_from(factor))
    }
}

impl Sum {
    /// The factors of the stroke come whatever they say. The others are asked for only while the try is short, and
    /// could still pass.
    pub(crate) fn next(&self, plan: &Plan) -> Option<Factor> {
        let to_come = || plan.factors().filter(|&factor| matches!(self.0[factor as usize], Said::NotYet));
        to_come().find(|&factor| factor.comes_with_the_stroke()).or_else(|| {
            let mut best = *self;
            to_come().for_each(|factor| best.0[factor as usize] = Said::Evidence(plan.most_from(factor)));
            to_come().next().filter(|_| !self.passes(plan) && best.passes(plan))
        })
    }

    /// A factor speaks once, since the better of two tries would break the promise.
    pub(crate) fn hear(&mut self, plan: &Plan, factor: Factor, bits: Option<Bits>) {
        let said = &mut self.0[factor as usize];
        if matches!(said, Said::NotYet) && plan.uses(factor) {
            *said = bits.map_or(Said::Nothing, |bits| Said::Evidence(plan.count(factor, bits)));
        }
    }

    pub(crate) fn raise(&mut self, plan: &Plan, factor: Factor, bits: Bits) {
        if let Said::Evidence(said) = &mut self.0[factor as usize] {
            *said = said.at_least(plan.count(factor, bits));
        }
    }

    /// No try passes without its stroke.
    pub(crate) fn spoil(&mut self) {
        self.0[Factor::Pattern as usize] = Said::Nothing;
    }

    pub(crate) fn passes(&self, plan: &Plan) -> bool {
        self.from(Factor::Pattern).is_some()
            && self.total() >= plan.threshold
            && plan.required.iter().all(|&factor| self.from(factor).is_some_and(|bits| bits > Bits::ZERO))
    }

    pub(crate) fn wanted_from(&self, plan: &Plan, factor: Factor) -> Bits {
        Bits::new(plan.threshold.get() - self.total().get())
            .unwrap_or(Bits::CAP)
            .at_most(plan.most_from(factor))
    }

    pub(crate) fn total(&self) -> Bits {
        Factor::ALL.iter().filter_map(|&factor| self.from(factor)).sum()
    }

    /// All that decides how a try goes on: its total, and whether each factor was heard, and which way.
    pub(crate) fn essence(&self) -> impl Ord + use<> {
        let way = |said| match said {
            Said::NotYet => None,
            Said::Nothing => Some(None),
            Said::Evidence(bits) => Some(Some(bits > Bits::ZERO)),
        };
        (self.total().get().to_bits(), self.0.map(way))
    }

    pub(crate) fn from(&self, factor: Factor) -> Option<Bits> {
        if let Said::Evidence(bits) = self.0[factor as usize] { Some(bits) } else { None }
    }
}

/// What an attempt takes off a matcher's evidence.
pub(crate) fn allowance(factor: Factor) -> Bits {
    if factor == Factor::Emg { emg::OTHER_HARDWARE } else { Bits::ZERO }
}
