use std::time::Duration;

use tacit_factors::{Bits, Factor};

/// How much evidence a grant needs, and from where.
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub(crate) name: String,
    pub(crate) threshold: Bits,
    /// Those that may count, in the order in which they are asked for. The pattern is always one.
    pub(crate) factors: Vec<Factor>,
    /// Those of them, beside the pattern, that must each speak for the user.
    pub(crate) required: Vec<Factor>,
    pub(crate) needs_screen: bool,
    /// For a stroke, unless the rule gives its own.
    pub(crate) time_limit: Duration,
    /// The most that a voice counts for when nothing shows that lips made it.
    pub(crate) without_liveness: Bits,
}

impl Profile {
    /// A pattern alone.
    pub fn quick() -> Self {
        Self::needing("quick", Bits::ZERO)
    }

    /// `quick`, `standard` and `strict`.
    pub fn shipped() -> [Self; 3] {
        let (standard, strict) = const { (Bits::new(4.0).unwrap(), Bits::new(6.0).unwrap()) };
        [
            Self::quick(),
            Self::needing("standard", standard),
            Self { needs_screen: true, ..Self::needing("strict", strict) },
        ]
    }

    /// One as low as `quick` is a pattern alone, in silence.
    pub(crate) fn needing(name: &str, threshold: Bits) -> Self {
        Self {
            name: name.to_owned(),
            threshold,
            factors: if threshold > Bits::ZERO { Factor::ALL.to_vec() } else { vec![Factor::Pattern] },
            required: Vec::new(),
            needs_screen: false,
            time_limit: Duration::from_secs(15),
            without_liveness: Bits::ZERO,
        }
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

    /// Whether a factor could ever count.
    pub fn uses(&self, factor: Factor) -> bool {
        self.factors.contains(&factor)
    }

    pub fn requires(&self, factor: Factor) -> bool {
        self.required.contains(&factor)
    }
}
