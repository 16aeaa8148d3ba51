//! Whether each electrode gives a signal at all.

use std::ops::Range;

use wide::f32x8;

use super::{
    Fault, MOST_CHANNELS, Signal,
    clean::Clean,
    frames::Frames,
    lanes::{Lanes, sum},
};

/// The OpenBCI GUI calls a channel railed beyond this share of full scale.
const RAIL: f32 = 0.9;
/// A channel that flips from rail to rail spends the rest of its samples on the way.
const THROUGHOUT: f32 = 0.95;
/// A take is spoilt once this share of a channel's samples is at the rail.
const SPOILT: f32 = 0.02;
/// The ADS1299's own noise, with its inputs shorted, is 0.14 µV. Skin and electrodes add more than that.
const SHORTED_UV: f32 = 0.3;
/// No live channel in the corpora is this much quieter than the loudest, in amplitude.
const FAINTEST_CHANNEL: f32 = 0.01;
/// A square wave spends nine tenths of its time within this share of its height from its top or its bottom.
const PLATEAU: f32 = 0.1;
/// Hum is all that is left of a take from this share of its power, and of one channel from the next.
const ONLY_HUM: f32 = 0.999;
const ONLY_HUM_IN_A_CHANNEL: f32 = 0.9999;

/// What one channel picks up, for an electrode check.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// The board's number.
    pub channel: u8,
    /// From 12.5 to 100 Hz, without the mains.
    pub rms_uv: f32,
    /// The mains and its first harmonics, as a share of their power and that band's together.
    pub mains_share: f32,
    pub contact: Contact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    Live,
    Railed,
    /// Switched off, stuck or shorted.
    Flat,
    TestSignal,
}

/// Each channel's level, in the layout's order. It takes 0.4 s of signal, and a second is steadier.
pub fn levels(signal: &Signal) -> Result<Vec<Level>, Fault> {
    let clean = Clean::of(signal)?;
    Ok(measure(signal, &(0..signal.samples()), &clean, &Frames::of(&clean), true))
}

/// `span` is where a channel must not stick. A signal that `is_steady` has no movement to vouch for it, so
/// it is held to the amplifier's microvolts.
pub(super) fn measure(
    signal: &Signal,
    span: &Range<usize>,
    clean: &Clean,
    frames: &Frames,
    is_steady: bool,
) -> Vec<Level> {
    let (rms, hum) = (frames.mean_power().sqrt().to_array(), clean.hum_power.to_array());
    let Shapes { at_rail, stuck, is_square } = Shapes::of(signal, span);
    let loudest = rms.into_iter().fold(0.0, f32::max);
    let level = |(index, &channel): (usize, &u8)| {
        let (rms_uv, hum) = (rms[index], hum[index]);
        let mains_share = if hum > 0.0 { hum / (hum + rms_uv * rms_uv) } else { 0.0 };
        let is_shorted =
            rms_uv.max(hum.sqrt()) < SHORTED_UV && (is_steady || rms_uv < FAINTEST_CHANNEL * loudest);
        let contact = if at_rail[index] > SPOILT {
            Contact::Railed
        } else if is_square[index] {
            Contact::TestSignal
        } else if is_shorted || stuck[index] > 0.5 {
            Contact::Flat
        } else {
            Contact::Live
        };
        Level { channel, rms_uv, mains_share, contact }
    };
    signal.layout().channels.iter().enumerate().map(level).collect()
}

/// The first thing that is wrong with the electrodes.
pub(super) fn check(levels: &[Level], is_steady: bool) -> Result<(), Fault> {
    for level in levels {
        match level.contact {
            Contact::Live => {}
            Contact::Railed => return Err(Fault::Railed(level.channel)),
            Contact::Flat => return Err(Fault::Flat(level.channel)),
            Contact::TestSignal => return Err(Fault::TestSignal(level.channel)),
        }
    }
    let shares = || levels.iter().map(|level| level.mains_share);
    let too_much = if is_steady { 0.5 } else { ONLY_HUM };
    let is_hum =
        shares().all(|share| share > too_much) || shares().any(|share| share > ONLY_HUM_IN_A_CHANNEL);
    if is_hum { Err(Fault::Hum) } else { Ok(()) }
}

/// The board's numbers of the channels that are constant, or beyond 90% of full scale, throughout `signal`.
/// The OpenBCI GUI asks this of the last three seconds.
pub fn railed_channels(signal: &Signal) -> Vec<u8> {
    let is_railed = |index| {
        let first = signal.microvolts()[index];
        let at_rail = signal.channel(index).filter(|value| value.abs() > RAIL * signal.full_scale_uv());
        at_rail.count() as f32 >= THROUGHOUT * signal.samples() as f32
            || signal.channel(index).all(|value| value == first)
    };
    let numbers = signal.layout().channels.iter().enumerate();
    numbers.filter_map(|(index, &number)| is_railed(index).then_some(number)).collect()
}

/// What the raw samples of every channel look like.
struct Shapes {
    at_rail: [f32; MOST_CHANNELS],
    /// The share of the span for which one value lasts.
    stuck: [f32; MOST_CHANNELS],
    is_square: [bool; MOST_CHANNELS],
}

impl Shapes {
    fn of(signal: &Signal, span: &Range<usize>) -> Self {
        let samples = Lanes::of(signal.microvolts(), signal.layout().channels.len());
        let (mut run, mut longest) = (f32x8::ZERO, f32x8::ZERO);
        for pair in samples[span.clone()].windows(2) {
            run = (run + 1.0) & pair[0].simd_eq(pair[1]);
            longest = longest.fast_max(run);
        }
        let (bottom, top) = samples.iter().fold((samples[0], samples[0]), |(bottom, top), &sample| {
            (bottom.fast_min(sample), top.fast_max(sample))
        });
        let (reach, rail) = ((top - bottom) * PLATEAU, f32x8::splat(RAIL * signal.full_scale_uv()));
        let low = share(&samples, |sample| sample.simd_lt(bottom + reach));
        let high = share(&samples, |sample| sample.simd_gt(top - reach));
        Self {
            at_rail: share(&samples, |sample| sample.abs().simd_gt(rail)),
            stuck: (longest / span.len() as f32).to_array(),
            is_square: std::array::from_fn(|at| low[at].min(high[at]) > 0.1 && low[at] + high[at] > 0.9),
        }
    }
}

fn share(samples: &[f32x8], mask: impl Fn(f32x8) -> f32x8) -> [f32; MOST_CHANNELS] {
    (sum(samples.iter().map(|&sample| f32x8::ONE & mask(sample))) / samples.len() as f32).to_array()
}
