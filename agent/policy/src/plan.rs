//! What one attempt may ask for.

use tacit_factors::{Bits, Factor};

use crate::{Config, Profile, Usable, sum::allowance};

#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) threshold: Bits,
    /// In the order in which they are asked for, each with the most that it can add.
    pub(crate) steps: Vec<(Factor, Bits)>,
    pub(crate) required: Vec<Factor>,
    pub(crate) without_liveness: Bits,
}

/// Why a profile is out of this user's reach.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Shortfall {
    #[error("every profile needs a pattern. Run: tacit enroll pattern")]
    NoPattern,
    #[error("the profile {profile} needs your {factor}. {remedy}")]
    Required { profile: String, factor: Factor, remedy: String },
    #[error("the profile {profile} needs more than {have}. {remedy}")]
    TooWeak { profile: String, have: String, remedy: String },
}

impl Config {
    /// There is one only where the user's factors usually reach the threshold.
    pub fn plan(&self, profile: &Profile, usable: &Usable) -> Result<Plan, Shortfall> {
        if !usable.factors.contains(&Factor::Pattern) {
            return Err(Shortfall::NoPattern);
        }
        let plan = profile.plan_for(usable);
        let usual = |factor| {
            let usual = self.forecast(factor, usable).map_or(Bits::CAP, |forecast| forecast.owner.usual());
            (usual + allowance(factor)).at_most(plan.most_from(factor))
        };
        if let Some(&factor) =
            plan.required.iter().find(|&&factor| !plan.uses(factor) || usual(factor) <= Bits::ZERO)
        {
            let remedy = remedy(&[factor], &plan, usable);
            return Err(Shortfall::Required { profile: profile.name.clone(), factor, remedy });
        }
        // A weak factor helps nobody reach a profile, and must keep nobody from one.
        let reach: Bits = plan.factors().map(|factor| usual(factor).at_least(Bits::ZERO)).sum();
        if reach >= profile.threshold {
            return Ok(plan);
        }
        Err(Shortfall::TooWeak {
            profile: profile.name.clone(),
            have: format!("your {}", names(plan.factors(), " and ")),
            remedy: remedy(&profile.factors, &plan, usable),
        })
    }
}

/// How to get more from `wanted`.
fn remedy(wanted: &[Factor], plan: &Plan, usable: &Usable) -> String {
    let reasons = usable.absent.iter().filter(|(factor, _)| wanted.contains(factor) && !plan.uses(*factor));
    let reasons: Vec<_> = reasons.map(|(_, why)| why.trim_end_matches('.')).collect();
    let unenrolled = wanted.iter().copied().filter(|factor| !usable.factors.contains(factor));
    match (reasons.is_empty(), names(unenrolled, ", or tacit enroll ")) {
        (false, _) => reasons.join(". "),
        (true, names) if names.is_empty() => "An administrator can choose a lower profile".to_owned(),
        (true, names) => format!("Run: tacit enroll {names}"),
    }
}

fn names(factors: impl Iterator<Item = Factor>, joint: &str) -> String {
    factors.map(Factor::name).collect::<Vec<_>>().join(joint)
}

impl Profile {
    /// For measuring: with these factors in working order, whether or not they usually reach the threshold.
    pub fn plan_with(&self, factors: &[Factor]) -> Plan {
        self.plan_for(&Usable { tone: true, recall: Bits::CAP, ..Usable::only(factors) })
    }

    pub(crate) fn plan_for(&self, usable: &Usable) -> Plan {
        let most = |factor| match factor {
            Factor::Voice if !usable.tone => self.without_liveness,
            Factor::Recall => usable.recall,
            _ => Bits::CAP,
        };
        let present = self.factors.iter().filter(|factor| usable.factors.contains(factor));
        Plan {
            threshold: self.threshold,
            steps: present.map(|&factor| (factor, most(factor))).filter(|step| step.1 > Bits::ZERO).collect(),
            required: self.required.clone(),
            without_liveness: self.without_liveness,
        }
    }
}

impl Plan {
    /// In the order in which they are asked for.
    pub fn factors(&self) -> impl Iterator<Item = Factor> {
        self.steps.iter().map(|&(factor, _)| factor)
    }

    pub fn uses(&self, factor: Factor) -> bool {
        self.factors().any(|planned| planned == factor)
    }

    /// The most that a factor can add in this attempt.
    pub(crate) fn most_from(&self, factor: Factor) -> Bits {
        self.steps.iter().find(|(planned, _)| *planned == factor).map_or(Bits::ZERO, |&(_, most)| most)
    }
}
