//! Takes the electrodes' drift and the mains out of a signal.

use wide::f32x8;

use super::{
    Fault, MOST_CHANNELS, Signal,
    hum::{MAINS_HZ, detrend, remove_hum},
    lanes::Lanes,
};
use crate::filter::Filter;

/// The matchers listen up to 100 Hz.
pub(super) const SLOWEST_HZ: u32 = 200;
/// Seven frames, the fewest whose levels show anything.
const SHORTEST_S: f64 = 0.4;
/// The paper's high-pass.
const DRIFT_HZ: f64 = 5.0;
const DRIFT_ORDER: usize = 4;
const NOTCH_QUALITY: f64 = 30.0;

pub(super) struct Clean {
    /// In microvolts.
    pub samples: Lanes,
    pub channels: usize,
    pub rate_hz: u32,
    /// The mean square of the hum that was taken out.
    pub hum_power: f32x8,
}

impl Clean {
    pub fn of(signal: &Signal) -> Result<Self, Fault> {
        let (channels, rate_hz) = (signal.layout().channels.len(), signal.layout().rate_hz);
        let rate = f64::from(rate_hz);
        if rate_hz < SLOWEST_HZ {
            return Err(Fault::TooSlow(rate_hz));
        } else if channels > MOST_CHANNELS {
            return Err(Fault::TooManyChannels(channels));
        } else if (signal.samples() as f64) < SHORTEST_S * rate {
            return Err(Fault::TooShort);
        }
        let mut samples = Lanes::of(signal.microvolts(), channels);
        detrend(&mut samples);
        // A notch alone rings for a fifth of a second at each end, which would pass for a movement.
        let hum_power = remove_hum(&mut samples, rate_hz);
        filter(rate).zero_phase(&mut samples);
        Ok(Self { samples, channels, rate_hz, hum_power })
    }
}

/// The paper's cleaning: the filters alone. `signal` is one that [`Clean::of`] accepts.
pub(super) fn filtered(signal: &Signal) -> Lanes {
    let mut samples = Lanes::of(signal.microvolts(), signal.layout().channels.len());
    detrend(&mut samples);
    filter(signal.layout().rate_hz.into()).zero_phase(&mut samples);
    samples
}

fn filter(rate: f64) -> Filter {
    let notches = MAINS_HZ.map(|mains| Filter::notch(mains, NOTCH_QUALITY, rate));
    notches.into_iter().fold(Filter::high_pass(DRIFT_ORDER, DRIFT_HZ, rate), Filter::then)
}
