//! Adds up the evidence, and grants.

use std::collections::BTreeMap;

use tacit_factors::{
    Bits, Factor,
    pattern::{Drawn, Template},
};

use crate::{ChargedTry, Plan};

/// The one thing that lets a user in. Only [`Tally::verdict`] makes it.
pub struct Grant(pub(crate) ChargedTry);

/// The evidence of one charged try.
pub struct Tally {
    charged: ChargedTry,
    evidence: Evidence,
}

/// How a practice stroke would have fared. It grants nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rehearsal {
    Passed,
    WrongDots,
    WeakEvidence,
}

struct Evidence {
    right_dots: bool,
    by_factor: BTreeMap<Factor, Bits>,
}

impl ChargedTry {
    pub fn compare(self, template: &Template, drawn: &Drawn) -> Tally {
        Tally { charged: self, evidence: Evidence::of(template, drawn) }
    }
}

impl Plan {
    pub fn rehearse(&self, template: &Template, drawn: &Drawn) -> Rehearsal {
        Evidence::of(template, drawn).judge(self)
    }
}

impl Tally {
    pub fn verdict(self) -> Option<Grant> {
        (self.evidence.judge(&self.charged.plan) == Rehearsal::Passed).then_some(Grant(self.charged))
    }
}

impl Evidence {
    /// Scores a wrong shape too, so that the time taken does not say which check failed.
    fn of(template: &Template, drawn: &Drawn) -> Self {
        let by_factor =
            template.evidence(&drawn.stroke).map(|bits| (Factor::Pattern, bits)).into_iter().collect();
        Self { right_dots: template.has_dots_of(drawn), by_factor }
    }

    /// A planned factor that gave nothing adds 0 bits, but the stroke must have been scored.
    fn judge(&self, plan: &Plan) -> Rehearsal {
        let total: Bits = plan
            .factors
            .iter()
            .filter_map(|factor| self.by_factor.get(factor))
            .map(|bits| bits.capped())
            .sum();
        if !self.right_dots {
            Rehearsal::WrongDots
        } else if self.by_factor.contains_key(&Factor::Pattern) && total >= plan.threshold {
            Rehearsal::Passed
        } else {
            Rehearsal::WeakEvidence
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn passes(right_dots: bool, bits: Option<f64>, threshold: f64) -> bool {
        let by_factor = bits.and_then(Bits::new).map(|bits| (Factor::Pattern, bits)).into_iter().collect();
        let plan = Plan { threshold: Bits::new(threshold).unwrap(), factors: vec![Factor::Pattern] };
        Evidence { right_dots, by_factor }.judge(&plan) == Rehearsal::Passed
    }

    #[test]
    fn a_pass_needs_the_dots_a_score_and_the_threshold() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1000 {
            let (bits, threshold) = (random.f64() * 16.0 - 8.0, random.f64() * 16.0 - 8.0);
            assert_eq!(passes(true, Some(bits), threshold), bits >= threshold);
            assert!(!passes(false, Some(bits), threshold));
            assert!(!passes(true, None, threshold));
            assert!(!passes(true, Some(f64::NAN), threshold));
        }
        assert!(passes(true, Some(0.0), 0.0));
    }

    #[test]
    fn one_factor_counts_for_at_most_eight_bits_either_way() {
        assert!(passes(true, Some(100.0), 8.0));
        assert!(!passes(true, Some(100.0), 8.1));
        assert!(passes(true, Some(-100.0), -8.0));
    }
}
