//! How each channel's level rises and falls through a take, at any gain and pace. It outlasts a refitting of
//! the electrodes better than their correlations do.

use wide::f32x8;

use crate::{
    dtw::dtw,
    emg::{
        MOST_CHANNELS,
        frames::Frames,
        lanes::{Lanes, across, sum},
    },
};

// Chosen by measuring on real people. Levels are natural logs of power.
const STEPS: usize = 20;
const BAND: usize = 5;
/// A moment lasts as this power of its loudness, so that pauses take few steps.
const LOUDNESS_POWER: f32 = 0.3;
/// The share of a channel's mean level that is left out, since its electrodes' contact sets some of it.
const CONTACT_SHARE: f32 = 0.3;
/// On a full ring each channel takes this much from either neighbour, in case the ring has turned.
const NEIGHBOUR_SHARE: f32 = 0.1;

/// The channels' levels at even steps.
#[derive(Clone)]
pub(in crate::emg) struct Course {
    steps: Lanes,
    channels: usize,
    /// How far a channel's level strays from its own mean.
    pub swing: f32,
}

impl Course {
    pub fn of(frames: &Frames, channels: usize) -> Self {
        let steps = even_steps(frames, channels);
        let own = sum(steps.iter().copied()) / STEPS as f32;
        let swing = across(sum(steps.iter().map(|&step| (step - own).abs())), channels) / STEPS as f32;
        let fixed = own * CONTACT_SHARE + across(own, channels) * (1.0 - CONTACT_SHARE);
        let steps = steps.iter().map(|&step| step - fixed);
        let steps = steps.map(|step| if channels == MOST_CHANNELS { blurred(step) } else { step });
        Self { steps: steps.collect(), channels, swing }
    }

    /// The mean difference in level, once aligned.
    pub fn distance(&self, other: &Self) -> f32 {
        let cost =
            |row: usize, column: usize| across((self.steps[row] - other.steps[column]).abs(), self.channels);
        dtw(STEPS, STEPS, BAND, cost) / STEPS as f32
    }
}

/// The mean levels over each of [`STEPS`] equal shares of the take.
fn even_steps(frames: &Frames, channels: usize) -> Lanes {
    let lengths = || {
        let powers = frames.powers.iter().map(|&power| across(power, channels));
        powers.map(|power| frames.worth(power) * (power + frames.floor).powf(LOUDNESS_POWER))
    };
    let scale = STEPS as f32 / lengths().sum::<f32>();
    let (mut steps, mut start): (Lanes, _) = ([f32x8::ZERO; STEPS].into_iter().collect(), 0.0);
    for (level, length) in frames.levels().zip(lengths()) {
        let end: f32 = start + length * scale;
        for (at, step) in steps.iter_mut().enumerate().take(end.ceil() as usize).skip(start as usize) {
            *step += level * (end.min(at as f32 + 1.0) - start.max(at as f32));
        }
        start = end;
    }
    steps
}

fn blurred(ring: f32x8) -> f32x8 {
    let turned =
        |places| f32x8::new(std::array::from_fn(|lane| ring.as_array()[(lane + places) % MOST_CHANNELS]));
    ring + (turned(1) + turned(MOST_CHANNELS - 1) - ring * 2.0) * NEIGHBOUR_SHARE
}
