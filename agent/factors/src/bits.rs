use std::{fmt, iter::Sum, ops::Add};

use serde::{Deserialize, Serialize};

/// Evidence: log2 of how much likelier a recording is from the owner than from an impostor who knows the
/// secret. Always finite.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(try_from = "f64", into = "f64")]
pub struct Bits(f64);

impl Bits {
    pub const ZERO: Self = Self(0.0);
    /// The most that one factor counts for, either way. No corpus is large enough to vouch for more.
    pub const CAP: Self = Self(8.0);
    pub const FLOOR: Self = Self(-Self::CAP.0);

    /// `None` unless `bits` is finite.
    pub const fn new(bits: f64) -> Option<Self> {
        if bits.is_finite() { Some(Self(bits)) } else { None }
    }

    pub const fn get(self) -> f64 {
        self.0
    }

    #[must_use]
    pub fn capped(self) -> Self {
        Self(self.0.clamp(-Self::CAP.0, Self::CAP.0))
    }

    #[must_use]
    pub fn at_least(self, least: Self) -> Self {
        Self(self.0.max(least.0))
    }

    #[must_use]
    pub fn at_most(self, most: Self) -> Self {
        Self(self.0.min(most.0))
    }
}

impl Add for Bits {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self((self.0 + other.0).clamp(f64::MIN, f64::MAX))
    }
}

impl Sum for Bits {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::ZERO, Add::add)
    }
}

impl TryFrom<f64> for Bits {
    type Error = &'static str;

    fn try_from(bits: f64) -> Result<Self, Self::Error> {
        Self::new(bits).ok_or("bits must be a finite number")
    }
}

impl From<Bits> for f64 {
    fn from(bits: Bits) -> Self {
        bits.0
    }
}

impl fmt::Display for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bits", self.0)
    }
}
