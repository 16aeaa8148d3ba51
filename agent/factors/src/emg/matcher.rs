use std::{fmt, str::FromStr};

use super::{MOST_CHANNELS, calibrations};
use crate::{Calibration, Factor, UnknownMatcher, matchers};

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

    /// The name in commands and the configuration.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Synergy => "synergy",
            Self::PaperOcsvm => "paper-ocsvm",
            Self::PaperLof => "paper-lof",
        }
    }

    /// What turns this matcher's scores into evidence, for 1 to 8 channels.
    pub fn calibration(self, channels: usize) -> Calibration {
        let index = channels.clamp(1, MOST_CHANNELS) - 1;
        match self {
            Self::Synergy => calibrations::row(&calibrations::SYNERGY[index]),
            Self::PaperOcsvm => calibrations::row(&calibrations::PAPER_OCSVM[index]),
            Self::PaperLof => calibrations::row(&calibrations::PAPER_LOF[index]),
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
        matchers::named(name, Factor::Emg, Self::ALL)
    }
}
