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
}

/// What the factors of one try have said so far.
pub struct Tally {
    /// `None` in a rehearsal, which therefore grants nothing.
    charged: Option<ChargedTry>,
    plan: Plan,
    right_dots: bool,
    sum: Sum,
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
        Tally { charged: None, plan: self.clone(), right_dots: template.has_dots_of(drawn), sum }
    }
}

impl Tally {
    pub fn verdict(self) -> Option<Grant> {
        let passed = self.judge() == Judgement::Passed;
        self.charged.filter(|_| passed).map(|charged| Grant { charged, sum: self.sum })
    }

    pub fn add_forearm(&mut self, bits: Bits) {
        self.sum.hear(&self.plan, Factor::Emg, Some(bits));
    }

    /// A recording would earn the same bits, so they count only as far as the voice is known to be live.
    pub fn add_voice(&mut self, bits: Bits, live: Option<Live>) {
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
    /// What the try's other factors counted for.
    pub fn support_for(&self, factor: Factor) -> Bits {
        Factor::ALL.iter().filter(|&&other| other != factor).filter_map(|&other| self.sum.from(other)).sum()
    }
}

#[cfg(test)]
mod tests;
