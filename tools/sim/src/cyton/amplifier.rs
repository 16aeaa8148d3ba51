//! One channel of the ADS1299: what it is connected to, and the count that it gives.

use std::f32::consts::TAU;

use tacit_sensors::cyton::Gain;

use super::{Contact, Electrodes};

const MAX_COUNT: f32 = 8_388_607.0;
/// The data sheet's test signal: the reference over 2,400.
const TEST_UV: f32 = 1875.0;
/// The lead-off current, which alternates every eight samples, and the resistor in series with each pin.
const LEAD_OFF_MICROAMPERES: f32 = 0.006;
const SERIES_OHMS: f32 = 2200.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Channel {
    pub on: bool,
    pub gain: Gain,
    pub input: Input,
    /// Whether it shares SRB2 with the others, as for EEG, or has two pins of its own.
    pub shares_reference: bool,
    /// On the P and the N pin.
    pub lead_off: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Electrodes,
    Shorted,
    Test,
}

/// The square wave that every channel on [`Input::Test`] shows.
#[derive(Clone, Copy)]
pub(super) struct TestSignal {
    pub(super) size: f32,
    /// In samples. Without one it stays high.
    pub(super) period: Option<u64>,
}

impl Default for Channel {
    fn default() -> Self {
        Self {
            on: true,
            gain: Gain::default(),
            input: Input::Electrodes,
            shares_reference: true,
            lead_off: [false; 2],
        }
    }
}

impl Channel {
    /// From the six digits of an `x` command: power down, gain, input, bias, SRB2 and SRB1.
    pub(super) fn set(&mut self, digits: &[u8]) {
        let factor = Gain::FACTORS.get(usize::from(digits[1].wrapping_sub(b'0')));
        self.on = digits[0] == b'0';
        self.gain = factor.and_then(|&factor| Gain::new(factor)).unwrap_or_default();
        self.input = match digits[2] {
            b'0' => Input::Electrodes,
            b'5' => Input::Test,
            _ => Input::Shorted,
        };
        self.shares_reference = digits[4] == b'1';
    }

    pub(super) fn count(&self, sample: u64, skin_uv: f32, electrodes: &Electrodes, test: TestSignal) -> i32 {
        let microvolts = match (self.input, electrodes.contact) {
            _ if !self.on => 0.0,
            (Input::Shorted, _) | (Input::Electrodes, Contact::Flat) => 0.0,
            (Input::Test, _) => {
                let is_low = test.period.is_some_and(|period| sample % period >= period / 2);
                test.size * if is_low { -TEST_UV } else { TEST_UV }
            }
            (Input::Electrodes, Contact::Railed) => f32::INFINITY,
            (Input::Electrodes, Contact::Good) => skin_uv + self.tone_uv(sample, electrodes),
        };
        (microvolts / self.gain.full_scale_uv() * MAX_COUNT).clamp(-MAX_COUNT - 1.0, MAX_COUNT) as i32
    }

    fn tone_uv(&self, sample: u64, electrodes: &Electrodes) -> f32 {
        let driven = electrodes.ohms.iter().zip(self.lead_off).filter(|&(_, on)| on);
        driven
            .map(|(ohms, _)| {
                LEAD_OFF_MICROAMPERES * (ohms + SERIES_OHMS) * (TAU * (sample % 8) as f32 / 8.0).sin()
            })
            .sum()
    }
}
