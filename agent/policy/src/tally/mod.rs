//! Adds up the evidence, and grants.

use std::collections::BTreeMap;

use tacit_factors::{
    Bits, Factor, emg,
    liveness::Live,
    pattern::{Drawn, Template},
};

use crate::{ChargedTry, Plan};

/// The one thing that lets a user in. Only [`Tally::verdict`] makes it.
pub struct Grant(pub(crate) ChargedTry);

/// What the factors of one try have said so far.
pub struct Tally {
    /// `None` in a rehearsal, which therefore grants nothing.
    charged: Option<ChargedTry>,
    plan: Plan,
    right_dots: bool,
    /// Each as far as it counts.
    by_factor: BTreeMap<Factor, Bits>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judgement {
    Passed,
    WrongDots,
    WeakEvidence,
}

impl ChargedTry {
    pub fn compare(self, template: &Template, drawn: &Drawn) -> Tally {
        let tally = self.plan.rehearse(template, drawn);
        Tally { charged: Some(self), ..tally }
    }
}

impl Plan {
    /// Scores a wrong shape too, so that the time taken does not say which check failed.
    pub fn rehearse(&self, template: &Template, drawn: &Drawn) -> Tally {
        let right_dots = template.has_dots_of(drawn);
        let mut tally = Tally { charged: None, plan: self.clone(), right_dots, by_factor: BTreeMap::new() };
        if let Some(bits) = template.evidence(&drawn.stroke) {
            tally.add(Factor::Pattern, bits);
        }
        tally
    }
}

impl Tally {
    pub fn verdict(self) -> Option<Grant> {
        let passed = self.judge() == Judgement::Passed;
        self.charged.filter(|_| passed).map(Grant)
    }

    pub fn add_forearm(&mut self, bits: Bits) {
        self.add(Factor::Emg, bits + emg::OTHER_HARDWARE);
    }

    /// A recording would earn the same bits, so they count only as far as the voice is known to be live.
    pub fn add_voice(&mut self, bits: Bits, live: Option<Live>) {
        self.add(Factor::Voice, if live.is_some() { bits } else { bits.at_most(self.plan.without_liveness) });
    }

    /// Whether the evidence is short, and the voice could still make it up.
    pub fn wants_voice(&self) -> bool {
        self.plan.uses(Factor::Voice)
            && !self.by_factor.contains_key(&Factor::Voice)
            && self.judge() == Judgement::WeakEvidence
            && self.judge_with(self.plan.most_from(Factor::Voice)) == Judgement::Passed
    }

    /// A planned factor that gave nothing adds 0 bits, but the stroke must have been scored.
    pub fn judge(&self) -> Judgement {
        self.judge_with(Bits::ZERO)
    }

    fn judge_with(&self, more: Bits) -> Judgement {
        let total = self.by_factor.values().copied().sum::<Bits>() + more;
        if !self.right_dots {
            Judgement::WrongDots
        } else if self.by_factor.contains_key(&Factor::Pattern) && total >= self.plan.threshold {
            Judgement::Passed
        } else {
            Judgement::WeakEvidence
        }
    }

    /// A factor speaks once, since the better of two tries would break the promise.
    fn add(&mut self, factor: Factor, bits: Bits) {
        if self.plan.uses(factor) {
            self.by_factor.entry(factor).or_insert(bits.capped().at_most(self.plan.most_from(factor)));
        }
    }
}

#[cfg(test)]
mod tests;
