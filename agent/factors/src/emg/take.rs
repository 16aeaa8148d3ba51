//! What a board records. The store keeps these, so their fields are part of its format.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

/// What a template is bound to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Zeroize)]
pub struct Layout {
    pub rate_hz: u32,
    /// The board's numbers, from 1, in their order round the forearm.
    pub channels: Vec<u8>,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "channels {:?} at {} Hz", self.channels, self.rate_hz)
    }
}

/// Evenly spaced, finite samples of one or more channels. It is a secret.
#[derive(Clone, PartialEq, Serialize, Deserialize, ZeroizeOnDrop)]
#[serde(try_from = "UncheckedSignal")]
pub struct Signal {
    layout: Layout,
    full_scale_uv: f32,
    microvolts: Vec<f32>,
}

impl Signal {
    /// Where a Cyton's amplifier rails at its default gain of 24.
    pub const DEFAULT_FULL_SCALE_UV: f32 = 187_500.0;

    /// `microvolts` holds a value for each channel, sample after sample.
    pub fn new(layout: Layout, full_scale_uv: f32, microvolts: Vec<f32>) -> Result<Self, SignalError> {
        let signal = Self { layout, full_scale_uv, microvolts };
        let (values, channels) = (signal.microvolts.len(), signal.layout.channels.len());
        if values == 0 || !values.is_multiple_of(channels) || signal.layout.rate_hz == 0 {
            return Err(SignalError::Empty);
        }
        if !(full_scale_uv > 0.0 && full_scale_uv.is_finite()) {
            return Err(SignalError::NoScale);
        }
        if signal.microvolts.iter().all(|value| value.is_finite()) {
            Ok(signal)
        } else {
            Err(SignalError::NotFinite)
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn full_scale_uv(&self) -> f32 {
        self.full_scale_uv
    }

    /// A value for each channel, sample after sample.
    pub fn microvolts(&self) -> &[f32] {
        &self.microvolts
    }

    /// Of each channel. Never 0.
    pub fn samples(&self) -> usize {
        self.microvolts.len() / self.layout.channels.len()
    }

    /// The samples of the channel at `index` in the layout.
    pub fn channel(&self, index: usize) -> impl Iterator<Item = f32> {
        self.microvolts.chunks_exact(self.layout.channels.len()).map(move |sample| sample[index])
    }

    /// The channels that have these of the board's numbers, in this order.
    pub fn select(&self, numbers: &[u8]) -> Result<Self, SignalError> {
        let index = |&number| {
            let index = self.layout.channels.iter().position(|&own| own == number);
            index.ok_or(SignalError::NoChannel(number))
        };
        let indices = numbers.iter().map(index).collect::<Result<Vec<_>, _>>()?;
        let mut microvolts = Vec::with_capacity(self.samples() * indices.len());
        for sample in self.microvolts.chunks_exact(self.layout.channels.len()) {
            microvolts.extend(indices.iter().map(|&index| sample[index]));
        }
        Self::new(
            Layout { rate_hz: self.layout.rate_hz, channels: numbers.to_vec() },
            self.full_scale_uv,
            microvolts,
        )
    }
}

#[derive(Deserialize)]
#[serde(rename = "Signal")]
struct UncheckedSignal {
    layout: Layout,
    full_scale_uv: f32,
    microvolts: Vec<f32>,
}

impl TryFrom<UncheckedSignal> for Signal {
    type Error = SignalError;

    fn try_from(signal: UncheckedSignal) -> Result<Self, SignalError> {
        Self::new(signal.layout, signal.full_scale_uv, signal.microvolts)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SignalError {
    #[error("the recording has no samples")]
    Empty,
    #[error("the recording holds a number that is not finite")]
    NotFinite,
    #[error("the recording's full scale is not a positive number")]
    NoScale,
    #[error("the recording has no channel {0}")]
    NoChannel(u8),
}

/// The forearm during one stroke.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Take {
    pub signal: Signal,
    /// The samples from touch-down to lift. A file does not say.
    pub stroke: Option<Range<usize>>,
}
