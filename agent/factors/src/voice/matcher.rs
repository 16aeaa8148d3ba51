use std::{fmt, str::FromStr};

use crate::{Calibration, Factor, Fit, UnknownMatcher, fit::Shipped, matchers};

static SHIPPED: Shipped = Shipped::new(include_str!("fits.toml"));

/// A way to weigh how a syllable was said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Matcher {
    /// Weighs the spectrum in three views, its course in time, and the pulse of the vocal folds.
    #[default]
    Timbre,
    /// The published method: formants, pitch and the echo of the lips, in bagged trees.
    Paper,
}

impl Matcher {
    pub const ALL: &[Self] = &[Self::Timbre, Self::Paper];

    /// Raise this when a matcher's scores change: calibrations that sites have fitted are then refused.
    pub const REVISION: u8 = 1;

    /// The name in commands and the configuration.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Timbre => "timbre",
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
        matchers::named(name, Factor::Voice, Self::ALL)
    }
}
