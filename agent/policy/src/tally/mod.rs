//! Compares the dots, adds up the evidence, and grants.

use tacit_factors::{
    Bits, Factor,
    liveness::Live,
    pattern::{Drawn, Template},
};

use crate::{ChargedTry, Plan, sum::Sum};

/// The one thing that lets a user in. Only [`Tally::verdict`] makes it.
pub struct Grant {
    pub(crate) charged: ChargedTry,
    sum: Sum,
    live: bool,
}

/// What the factors of one try have said so far.
pub struct Tally {
    /// `None` in a rehearsal, which therefore grants nothing.
    charged: Option<ChargedTry>,
    plan: Plan,
    right_dots: bool,
    sum: Sum,
    /// Whether the voice was shown to be.
    live: bool,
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
        let mut sum = Sum::default();
        sum.hear(self, Factor::Pattern, template.evidence(&drawn.stroke));
        Tally { charged: None, plan: self.clone(), right_dots: template.has_dots_of(drawn), sum, live: false }
    }
}

impl Tally {
    pub fn verdict(self) -> Option<Grant> {
        let passed = self.judge() == Judgement::Passed;
        self.charged.filter(|_| passed).map(|charged| Grant { charged, sum: self.sum, live: self.live })
    }

    pub fn add_forearm(&mut self, bits: Bits) {
        self.sum.hear(&self.plan, Factor::Emg, Some(bits));
    }

    /// A recording would earn the same bits, so they count only as far as the voice is known to be live.
    pub fn add_voice(&mut self, bits: Bits, live: Option<Live>) {
        self.live = live.is_some() && self.sum.from(Factor::Voice).is_none();
        let bits = if live.is_some() { bits } else { bits.at_most(self.plan.without_liveness) };
        self.sum.hear(&self.plan, Factor::Voice, Some(bits));
    }

    pub fn add_recall(&mut self, bits: Bits) {
        self.sum.hear(&self.plan, Factor::Recall, Some(bits));
    }

    /// What `factor` should aim to add: what the threshold lacks, or as much of that as it can give.
    pub fn wanted_from(&self, factor: Factor) -> Bits {
        self.sum.wanted_from(&self.plan, factor)
    }

    /// What a factor's one recording earns once its template has followed its owner. It never lowers anything.
    pub fn raise(&mut self, factor: Factor, bits: Bits) {
        self.sum.raise(&self.plan, factor, bits);
    }

    /// For a score that is not finite, which nothing else can make up for.
    pub fn spoil(&mut self) {
        self.sum.spoil();
    }

    /// What a factor has counted for.
    pub fn counted(&self, factor: Factor) -> Option<Bits> {
        self.sum.from(factor)
    }

    /// Ends a factor's turn. If it has said nothing, it adds 0 bits.
    pub fn pass_over(&mut self, factor: Factor) {
        self.sum.hear(&self.plan, factor, None);
    }

    /// The factor to ask for, once the stroke has had its say. `None` when the try has passed, or cannot.
    pub fn next(&self) -> Option<Factor> {
        let mut sum = self.sum;
        let of_the_stroke = self.plan.factors().filter(|&factor| factor.comes_with_the_stroke());
        of_the_stroke.for_each(|factor| sum.hear(&self.plan, factor, None));
        sum.next(&self.plan).filter(|_| self.right_dots)
    }

    pub fn judge(&self) -> Judgement {
        match (self.right_dots, self.sum.passes(&self.plan)) {
            (false, _) => Judgement::WrongDots,
            (true, false) => Judgement::WeakEvidence,
            (true, true) => Judgement::Passed,
        }
    }
}

impl Grant {
    /// How far the try's other factors vouch for a take, if this grant may teach at all. A voice that could have been
    /// a recording vouches for nothing.
    pub fn support_for(&self, factor: Factor) -> Option<Bits> {
        let support = |&other: &Factor| match self.sum.from(other)? {
            bits if other == Factor::Voice && !self.live => Some(bits.at_most(Bits::ZERO)),
            bits => Some(bits),
        };
        self.charged
            .may_teach
            .then(|| Factor::ALL.iter().filter(|&&other| other != factor).filter_map(support).sum())
    }
}

#[cfg(test)]
mod tests;
