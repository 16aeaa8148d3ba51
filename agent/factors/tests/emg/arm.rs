//! Simulated forearms. They show the plumbing, never the accuracy.

use fastrand::Rng;
use tacit_factors::emg::{Layout, Signal, Take};

const QUIET_BEFORE_S: f32 = 0.4;
const QUIET_AFTER_S: f32 = 0.15;
const RESTING_UV: f32 = 2.0;

pub struct Arm {
    random: Rng,
    layout: Layout,
    /// For each channel: its loudness, its colour, what it hears of its neighbour, and when it is loudest.
    traits: Vec<[f32; 4]>,
}

impl Arm {
    pub fn new(seed: u64, channels: u8, rate_hz: u32) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut between = |low: f32, high: f32| low + (high - low) * random.f32();
        let traits = (0..channels)
            .map(|_| [between(2.5, 4.5).exp(), between(-0.6, 0.3), between(-0.2, 0.6), between(0.0, 6.3)]);
        Self {
            traits: traits.collect(),
            random,
            layout: Layout { rate_hz, channels: (1..=channels).collect() },
        }
    }

    /// The muscles work through a stroke of `seconds`, with `effort` 1 as usual and 0 at rest.
    pub fn stroke(&mut self, seconds: f32, effort: f32) -> Take {
        let (rate, channels) = (self.layout.rate_hz as f32, self.traits.len());
        let stroke = (QUIET_BEFORE_S * rate) as usize..((QUIET_BEFORE_S + seconds) * rate) as usize;
        let (mut muscles, mut microvolts) = (vec![0.0; channels], Vec::new());
        for at in 0..stroke.end + (QUIET_AFTER_S * rate) as usize {
            let progress = (at as f32 - stroke.start as f32) / stroke.len() as f32;
            for (muscle, &[loudness, colour, _, phase]) in muscles.iter_mut().zip(&self.traits) {
                let drive =
                    f32::from(stroke.contains(&at)) * effort * (1.0 + 0.7 * (9.0 * progress + phase).sin());
                *muscle = colour * *muscle + (RESTING_UV + loudness * drive) * normal(&mut self.random);
            }
            microvolts.extend(
                (0..channels).map(|at| muscles[at] + self.traits[at][2] * muscles[(at + 1) % channels]),
            );
        }
        let signal = Signal::new(self.layout.clone(), Signal::DEFAULT_FULL_SCALE_UV, microvolts).unwrap();
        Take { signal, stroke: Some(stroke) }
    }

    pub fn takes(&mut self, count: usize) -> Vec<Take> {
        (0..count).map(|_| self.stroke(1.05, 1.0)).collect()
    }
}

/// `change` is given the seconds from the start, the channel's index and the value.
pub fn altered(take: &Take, mut change: impl FnMut(f32, usize, f32) -> f32) -> Take {
    let (layout, values) = (take.signal.layout(), take.signal.microvolts().iter().enumerate());
    let channels = layout.channels.len();
    let values = values
        .map(|(at, &value)| change((at / channels) as f32 / layout.rate_hz as f32, at % channels, value));
    let signal = Signal::new(layout.clone(), take.signal.full_scale_uv(), values.collect()).unwrap();
    Take { signal, stroke: take.stroke.clone() }
}

/// With a mean of 0 and a deviation of 1.
pub fn normal(random: &mut Rng) -> f32 {
    (0..12).map(|_| random.f32()).sum::<f32>() - 6.0
}
