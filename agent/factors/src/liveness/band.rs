use std::fmt;

use serde::{Deserialize, Serialize};

use super::Tone;

/// The frequencies that a machine carries from its speaker to its microphone, and the level that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Band {
    low_hz: u16,
    high_hz: u16,
    peak_dbfs: i8,
}

#[derive(Deserialize)]
struct Unchecked {
    low_hz: u16,
    high_hz: u16,
    peak_dbfs: i8,
}

impl Band {
    /// Most adults hear nothing above this.
    pub(super) const LOWEST_HZ: u16 = 18_000;
    /// Converters at 44.1 kHz stop here.
    const HIGHEST_HZ: u16 = 20_500;
    /// Room for two lanes and the gap between them.
    pub(super) const MIN_WIDTH_HZ: u16 = 900;
    /// Any quieter, and the rounding of a 16-bit card would come near the lips' echo.
    pub(super) const MIN_DBFS: f32 = -50.0;

    /// `peak_dbfs` is of both carriers together. None if the tone would be audible, loud or too narrow.
    pub fn new(low_hz: u16, high_hz: u16, peak_dbfs: i8) -> Option<Self> {
        let is_valid = low_hz >= Self::LOWEST_HZ
            && high_hz <= Self::HIGHEST_HZ
            && high_hz.saturating_sub(low_hz) >= Self::MIN_WIDTH_HZ
            && (Self::MIN_DBFS..=Tone::MAX_DBFS).contains(&peak_dbfs.into());
        is_valid.then_some(Self { low_hz, high_hz, peak_dbfs })
    }

    pub fn low_hz(self) -> f32 {
        self.low_hz.into()
    }

    pub fn high_hz(self) -> f32 {
        self.high_hz.into()
    }

    pub fn peak_dbfs(self) -> f32 {
        self.peak_dbfs.into()
    }
}

impl TryFrom<Unchecked> for Band {
    type Error = &'static str;

    fn try_from(Unchecked { low_hz, high_hz, peak_dbfs }: Unchecked) -> Result<Self, Self::Error> {
        Self::new(low_hz, high_hz, peak_dbfs).ok_or("the tone's band or level is outside the safe range")
    }
}

impl fmt::Display for Band {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{:.1} to {:.1} kHz at {} dBFS",
            self.low_hz() / 1e3,
            self.high_hz() / 1e3,
            self.peak_dbfs
        )
    }
}
