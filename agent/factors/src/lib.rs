//! Tacit's factors: a recording in, evidence out. Nothing here does I/O, reads a clock or waits.
#![forbid(unsafe_code)]

mod bits;
mod calibration;
mod consensus;
mod dtw;
pub mod emg;
mod factor;
pub mod filter;
mod fit;
mod forecast;
pub mod learning;
pub mod liveness;
mod matchers;
pub mod pattern;
mod quantile;
mod rates;
pub mod recall;
pub mod voice;

pub use bits::Bits;
pub use calibration::{Calibration, Scored};
pub use factor::{Factor, UnknownFactor};
pub use fit::Fit;
pub use forecast::{Forecast, Spread};
pub use matchers::UnknownMatcher;
pub use rates::{Rates, ThresholdRates, Trials};
