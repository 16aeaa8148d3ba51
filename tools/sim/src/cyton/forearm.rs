//! A forearm whose muscles each fire in a manner of their own, under a ring of electrodes.

use std::{array::from_fn, f32::consts::TAU, time::Duration};

use fastrand::Rng;
use tacit_factors::emg::Signal;
use tacit_sensors::cyton::{CHANNELS, RATE_HZ};

use crate::resample::resample;

pub(super) const PERIOD: Duration = Duration::from_micros(1_000_000 / RATE_HZ as u64);
/// More than there are channels, so that no mix of the channels is left with noise alone.
const MUSCLES: usize = 10;
/// The root mean square at rest, and that of a usual muscle at work, under its electrode.
const REST_UV: f32 = 1.5;
const WORK_UV: f32 = 30.0;
/// Muscles fire some 60 ms before the finger moves, and take as long to let go.
const RAMP: usize = 15;

type Sample = [f32; CHANNELS];

/// What the electrodes pick up around one stroke, in microvolts without an offset.
#[derive(Clone)]
pub struct Act {
    samples: Vec<Sample>,
    touch_down: usize,
    lift: usize,
}

impl Act {
    /// At its own speed, and all of it the stroke.
    pub fn recorded(signal: &Signal) -> Self {
        let mut samples = Vec::new();
        for (index, &channel) in signal.layout().channels.iter().enumerate() {
            let mean = (signal.channel(index).map(f64::from).sum::<f64>() / signal.samples() as f64) as f32;
            let centred: Vec<_> = signal.channel(index).map(|value| value - mean).collect();
            let column = resample(&centred, signal.layout().rate_hz, RATE_HZ);
            samples.resize(column.len(), [0.0; CHANNELS]);
            let slots =
                samples.iter_mut().filter_map(|sample| sample.get_mut(usize::from(channel).wrapping_sub(1)));
            slots.zip(column).for_each(|(slot, value)| *slot = value);
        }
        Self { touch_down: 0, lift: samples.len(), samples }
    }

    /// At the board's rate, from just before touch-down.
    pub fn samples(&self) -> &[[f32; CHANNELS]] {
        &self.samples
    }

    /// From touch-down to lift.
    pub fn duration(&self) -> Duration {
        PERIOD * self.lift.saturating_sub(self.touch_down) as u32
    }

    pub(super) fn at(&self, time: Duration, touch_down: Duration) -> Option<Sample> {
        let since = (time + PERIOD * self.touch_down as u32 + PERIOD / 2).checked_sub(touch_down)?;
        self.samples.get((since.as_micros() / PERIOD.as_micros()) as usize).copied()
    }
}

/// One person, drawing one pattern.
pub struct Forearm {
    muscles: [Muscle; MUSCLES],
}

#[derive(Clone, Copy)]
struct Muscle {
    /// How much of it each channel picks up.
    reach: Sample,
    /// Its spectrum is that of a resonator: the peak, and the radius of the poles.
    peak_hz: f32,
    sharpness: f32,
    /// Its effort at even steps through the stroke.
    effort: [f32; 5],
}

impl Forearm {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let muscle = |index| {
            let place = (index as f32 + spread(random, 0.8)) / MUSCLES as f32;
            let (strength, focus) = (WORK_UV * spread(random, 0.5).exp(), 4.0 + spread(random, 2.0));
            let reach = from_fn(|channel| {
                let nearness = (TAU * (channel as f32 / CHANNELS as f32 - place)).cos() - 1.0;
                // A pair of electrodes may lie either way along the fibres.
                strength * (focus * nearness).exp() * (0.6 + spread(random, 0.9))
            });
            let (peak_hz, sharpness) = (65.0 + spread(random, 30.0), 0.5 + spread(random, 0.25));
            Muscle { reach, peak_hz, sharpness, effort: from_fn(|_| spread(random, 0.3).exp()) }
        };
        Self { muscles: from_fn(muscle) }
    }

    /// One try at a stroke that lasts `duration`. No two are the same.
    pub fn act(&self, duration: Duration, random: &mut Rng) -> Act {
        let length = duration.div_duration_f32(PERIOD).ceil() as usize;
        let mut samples: Vec<_> = (0..length + 2 * RAMP).map(|_| rest(random)).collect();
        let (vigour, total) = (spread(random, 0.15).exp(), samples.len());
        for muscle in &self.muscles {
            let effort = muscle.effort.map(|effort| effort * vigour * spread(random, 0.1).exp());
            let pull = 2.0 * muscle.sharpness * (TAU * muscle.peak_hz / RATE_HZ as f32).cos();
            let (mut last, mut earlier) = (0.0, 0.0);
            for (index, sample) in samples.iter_mut().enumerate() {
                (last, earlier) = (noise(random) + pull * last - muscle.sharpness.powi(2) * earlier, last);
                let along = index as f32 / total as f32 * (effort.len() - 1) as f32;
                let step = along as usize;
                let level = effort[step] + (along - step as f32) * (effort[step + 1] - effort[step]);
                let ramp = index.min(total - 1 - index).min(RAMP) as f32 / RAMP as f32;
                sample
                    .iter_mut()
                    .zip(muscle.reach)
                    .for_each(|(value, reach)| *value += reach * level * ramp * last);
            }
        }
        Act { samples, touch_down: RAMP, lift: RAMP + length }
    }
}

pub(super) fn rest(random: &mut Rng) -> Sample {
    from_fn(|_| REST_UV * noise(random))
}

/// Nearly normal, with a variance of 1: the sum of four uniform numbers.
fn noise(random: &mut Rng) -> f32 {
    let sum: u32 = random.u32(..).to_le_bytes().into_iter().map(u32::from).sum();
    (sum as f32 - 510.0) / (256.0 / 3.0_f32.sqrt())
}

/// Uniform within `size` of zero.
fn spread(random: &mut Rng, size: f32) -> f32 {
    size * (2.0 * random.f32() - 1.0)
}
