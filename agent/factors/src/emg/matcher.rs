use std::{fmt, str::FromStr};

use super::MOST_CHANNELS;
use crate::{Calibration, Factor, Fit, UnknownMatcher, fit::Shipped, matchers};

static SHIPPED: Shipped = Shipped::new(include_str!("fits.toml"));

/// A way to weigh how a forearm fired.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Matcher {
    /// Which channels fire together, and with what spectrum.
    #[default]
    Synergy,
    /// The published method's eleven features, under a one-class support vector machine.
    PaperOcsvm,
    /// The same features, under the local outlier factor.
    PaperLof,
}

impl Matcher {
    pub const ALL: &[Self] = &[Self::Synergy, Self::PaperOcsvm, Self::PaperLof];

    /// Raise this when a matcher's scores change: calibrations that sites have fitted are then refused.
    pub const REVISION: u8 = 1;

    /// The name in commands and the configuration.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Synergy => "synergy",
            Self::PaperOcsvm => "paper-ocsvm",
            Self::PaperLof => "paper-lof",
        }
    }

    /// For 1 to 8 channels.
    pub fn shipped(self, channels: usize) -> &'static Fit {
        SHIPPED.find(self.name(), Some(channels.clamp(1, MOST_CHANNELS)))
    }

    /// What turns this matcher's scores into evidence, as shipped.
    pub fn calibration(self, channels: usize) -> Calibration {
        self.shipped(channels).calibration.clone()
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
        matchers::named(name, Factor::Emg, Self::ALL)
    }
}
