use std::{fmt, str::FromStr};

/// Every factor that Tacit has. A new one is registered here, and the compiler names what else it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Factor {
    Pattern,
    Emg,
    Voice,
    Recall,
}

impl Factor {
    /// In the order in which an attempt asks for them.
    pub const ALL: &[Self] = &[Self::Pattern, Self::Emg, Self::Voice, Self::Recall];

    /// Whether it is recorded while the pattern is drawn, and not asked for afterwards.
    pub const fn comes_with_the_stroke(self) -> bool {
        matches!(self, Self::Pattern | Self::Emg)
    }

    /// The name in commands, messages and the store.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Pattern => "pattern",
            Self::Emg => "emg",
            Self::Voice => "voice",
            Self::Recall => "recall",
        }
    }
}

impl fmt::Display for Factor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Factor {
    type Err = UnknownFactor;

    fn from_str(name: &str) -> Result<Self, UnknownFactor> {
        let known = Self::ALL.iter().find(|factor| factor.name().eq_ignore_ascii_case(name));
        known.copied().ok_or_else(|| UnknownFactor(name.to_owned()))
    }
}

#[derive(Debug, thiserror::Error)]
#[error(
    "Tacit has no factor called {0:?}. It has: {known}.",
    known = Factor::ALL.iter().map(|factor| factor.name()).collect::<Vec<_>>().join(", ")
)]
pub struct UnknownFactor(String);
