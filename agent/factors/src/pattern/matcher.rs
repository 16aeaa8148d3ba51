use std::{fmt, str::FromStr};

use super::{motion, paper};
use crate::{Calibration, Factor, UnknownMatcher, matchers};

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

    /// The name in commands and the configuration.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Motion => "motion",
            Self::Paper => "paper",
        }
    }

    /// What turns this matcher's scores into evidence.
    pub const fn calibration(self) -> Calibration {
        match self {
            Self::Motion => motion::CALIBRATION,
            Self::Paper => paper::CALIBRATION,
        }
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
