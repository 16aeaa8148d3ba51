use tacit_factors::{Bits, Factor, emg};

/// How much evidence a grant needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub(crate) name: String,
    pub(crate) threshold: Bits,
    pub(crate) needs_screen: bool,
    /// The most that a voice counts for when nothing shows that lips made it.
    pub(crate) without_liveness: Bits,
}

/// What a user has enrolled, and how much of it this machine can sense now.
#[derive(Clone, Debug, Default)]
pub struct Usable {
    pub factors: Vec<Factor>,
    /// Whether the tone that shows a voice to be live can be played.
    pub tone: bool,
    /// Of the forearm.
    pub channels: usize,
    /// Enrolled factors that are missing or hampered, each with a sentence on why.
    pub absent: Vec<(Factor, String)>,
}

/// The factors that an attempt may ask for. It exists only where they usually reach the threshold.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) threshold: Bits,
    pub(crate) factors: Vec<Factor>,
    pub(crate) tone: bool,
    pub(crate) without_liveness: Bits,
}

/// Why a profile is out of this user's reach.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Shortfall {
    #[error("every profile needs a pattern. Run: tacit enroll pattern")]
    NoPattern,
    #[error("the profile {profile} needs more than {have}. {remedy}")]
    TooWeak { profile: String, have: String, remedy: String },
}

impl Profile {
    /// A pattern alone.
    pub fn quick() -> Self {
        Self {
            name: "quick".to_owned(),
            threshold: Bits::ZERO,
            needs_screen: false,
            without_liveness: Bits::ZERO,
        }
    }

    /// `strict` never takes a voice on trust.
    pub(crate) fn shipped(without_liveness: Bits) -> [Self; 3] {
        let (standard, strict) = const { (Bits::new(4.0).unwrap(), Bits::new(6.0).unwrap()) };
        [
            Self::quick(),
            Self { name: "standard".to_owned(), threshold: standard, without_liveness, ..Self::quick() },
            Self { name: "strict".to_owned(), threshold: strict, needs_screen: true, ..Self::quick() },
        ]
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether a grant needs the screen to have named the request.
    pub fn needs_screen(&self) -> bool {
        self.needs_screen
    }

    pub fn threshold(&self) -> Bits {
        self.threshold
    }

    /// Whether a factor could ever count. A profile as low as `quick` is a pattern alone, in silence.
    pub fn uses(&self, factor: Factor) -> bool {
        factor == Factor::Pattern || self.threshold > Bits::ZERO
    }

    pub fn plan(&self, usable: &Usable) -> Result<Plan, Shortfall> {
        if !usable.factors.contains(&Factor::Pattern) {
            return Err(Shortfall::NoPattern);
        }
        let mut plan = Plan {
            threshold: self.threshold,
            factors: Vec::new(),
            tone: usable.tone,
            without_liveness: self.without_liveness,
        };
        let counts = |&factor: &Factor| {
            usable.factors.contains(&factor) && self.uses(factor) && plan.most_from(factor) > Bits::ZERO
        };
        plan.factors = Factor::ALL.iter().copied().filter(counts).collect();

        // Nobody is kept from a profile as low as `quick`, however modest the matcher's usual evidence.
        let usual = |&factor: &Factor| match factor {
            // Too few channels help nobody reach a profile, and must keep nobody from one.
            Factor::Emg => (emg::usual_evidence(usable.channels) + emg::OTHER_HARDWARE).at_least(Bits::ZERO),
            _ => factor.usual_evidence().at_most(plan.most_from(factor)),
        };
        if plan.factors.iter().map(usual).sum::<Bits>() >= self.threshold || self.threshold <= Bits::ZERO {
            return Ok(plan);
        }
        let names = |factors: &[Factor], joint| {
            factors.iter().map(|factor| factor.name()).collect::<Vec<_>>().join(joint)
        };
        let is_enrolled = |factor: &Factor| {
            usable.factors.contains(factor) || usable.absent.iter().any(|(of, _)| of == factor)
        };
        let missing: Vec<_> = Factor::ALL.iter().copied().filter(|factor| !is_enrolled(factor)).collect();
        let reasons = usable.absent.iter().filter(|(factor, _)| !plan.uses(*factor));
        let reasons: Vec<_> = reasons.map(|(_, why)| why.trim_end_matches('.')).collect();
        Err(Shortfall::TooWeak {
            profile: self.name.clone(),
            have: format!("your {}", names(&plan.factors, " and ")),
            remedy: match (&reasons[..], &missing[..]) {
                ([], []) => "An administrator can choose a lower profile".to_owned(),
                ([], missing) => format!("Run: tacit enroll {}", names(missing, ", or tacit enroll ")),
                (reasons, _) => reasons.join(". "),
            },
        })
    }
}

impl Plan {
    pub fn uses(&self, factor: Factor) -> bool {
        self.factors.contains(&factor)
    }

    /// The most that a factor can add in this attempt.
    pub(crate) fn most_from(&self, factor: Factor) -> Bits {
        if factor == Factor::Voice && !self.tone { self.without_liveness } else { Bits::CAP }
    }
}

impl Usable {
    /// With no tone, and nothing absent.
    pub fn only(factors: &[Factor]) -> Self {
        Self { factors: factors.to_vec(), ..Self::default() }
    }

    pub fn lose(&mut self, factor: Factor, why: impl ToString) {
        self.factors.retain(|&kept| kept != factor);
        self.absent.push((factor, why.to_string()));
    }

    /// Makes all that concerns `factor` as it is in `earlier`.
    pub fn restore(&mut self, factor: Factor, earlier: &Self) {
        self.factors.retain(|&kept| kept != factor);
        self.factors.extend(earlier.factors.iter().filter(|&&had| had == factor));
        self.absent.retain(|(of, _)| *of != factor);
        self.absent.extend(earlier.absent.iter().filter(|(of, _)| *of == factor).cloned());
        self.tone = if factor == Factor::Voice { earlier.tone } else { self.tone };
    }

    /// A voice may still count, where an administrator has allowed that.
    pub fn lose_tone(&mut self, why: impl ToString) {
        self.tone = false;
        self.absent.push((Factor::Voice, why.to_string()));
    }
}
