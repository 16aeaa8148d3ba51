use tacit_factors::{Bits, Factor};

/// How much evidence a grant needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub(crate) name: String,
    pub(crate) threshold: Bits,
    pub(crate) needs_screen: bool,
}

/// The factors that an attempt may ask for. It exists only where they usually reach the threshold.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) threshold: Bits,
    pub(crate) factors: Vec<Factor>,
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
        Self { name: "quick".to_owned(), threshold: Bits::ZERO, needs_screen: false }
    }

    pub(crate) fn shipped() -> [Self; 3] {
        let profile =
            |name: &str, threshold, needs_screen| Self { name: name.to_owned(), threshold, needs_screen };
        [
            Self::quick(),
            profile("standard", const { Bits::new(4.0).unwrap() }, false),
            profile("strict", const { Bits::new(6.0).unwrap() }, true),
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

    /// `usable` are the factors that the user has enrolled and whose sensors are present.
    pub fn plan(&self, usable: &[Factor]) -> Result<Plan, Shortfall> {
        let (factors, missing): (Vec<Factor>, _) =
            Factor::ALL.iter().partition(|factor| usable.contains(factor));
        if !factors.contains(&Factor::Pattern) {
            return Err(Shortfall::NoPattern);
        }

        // Nobody is kept from a profile as low as `quick`, however modest the matcher's usual evidence.
        let usual: Bits = factors.iter().map(|factor| factor.usual_evidence().capped()).sum();
        if usual >= self.threshold || self.threshold <= Bits::ZERO {
            return Ok(Plan { threshold: self.threshold, factors });
        }
        let names = |factors: &[Factor], joint| {
            factors.iter().map(|factor| factor.name()).collect::<Vec<_>>().join(joint)
        };
        Err(Shortfall::TooWeak {
            profile: self.name.clone(),
            have: format!("your {}", names(&factors, " and ")),
            remedy: match missing.is_empty() {
                true => "An administrator can choose the profile quick".to_owned(),
                false => format!("Enrol {}", names(&missing, " or ")),
            },
        })
    }
}
