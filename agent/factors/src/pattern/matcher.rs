use std::{fmt, str::FromStr};

use crate::{Calibration, Factor, Fit, UnknownMatcher, fit::Shipped, matchers};

static SHIPPED: Shipped = Shipped::new(include_str!("fits.toml"));

/// A way to weigh how a pattern was drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Matcher {
    /// Follows the finger's motion along the whole stroke.
    #[default]
    Motion,
    /// The published method: DTW over the times on and between the dots.
    Paper,
}

impl Matcher {
    pub const ALL: &[Self] = &[Self::Motion, Self::Paper];

    /// Raise this when a matcher's scores change: calibrations that sites have fitted are then refused.
    pub const REVISION: u8 = 1;

    /// The name in commands and the configuration.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Motion => "motion",
            Self::Paper => "paper",
        }
    }

    pub fn shipped(self) -> &'static Fit {
        SHIPPED.find(self.name(), None)
    }

    /// What turns this matcher's scores into evidence, as shipped.
    pub fn calibration(self) -> Calibration {
        self.shipped().calibration.clone()
    }
}

impl fmt::Display for Matcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Matcher {
    type Err = UnknownMatcher;

    fn from_str(name: &str) -> Result<Self, UnknownMatcher> {
        matchers::named(name, Factor::Pattern, Self::ALL)
    }
}
