//! From the speaker's samples to the microphone's.

use std::{array, f32::consts::TAU};

use fastrand::Rng;
use rubato::{
    Async, FixedAsync, Resampler, SincInterpolationParameters, SincInterpolationType, WindowFunction,
    audioadapter_buffers::direct::InterleavedSlice,
};
use tacit_factors::{
    filter::{Filter, Stream},
    voice::Sound,
};

use super::{
    Scene, amplitude, between, noise,
    scene::{Moment, Reflector},
    utterance::Utterance,
};
use crate::resample::resample;

const SOUND_M_PER_S: f32 = 343.0;
/// The middle of the tone's range. A moving echo's delay is exact here, and near enough beside it.
const CENTRE_HZ: f32 = 19_250.0;
/// Reflectors move in steps of this many samples: a third of a millimetre for the fastest hand.
const STEP: usize = 16;
/// The clock's resampler takes this many samples at a time, which must be less than the card's delay.
const CHUNK: usize = 240;
/// Longer than any reflection's path.
const MEMORY_S: f32 = 0.1;
/// The room's noise, before it is cut down to what lies under the speech.
const RUMBLE_DBFS: f32 = -50.0;
const RUMBLE_HZ: f64 = 300.0;

/// What stays the same from try to try.
#[derive(Clone, Copy)]
pub(super) struct Laptop {
    /// Through the card's buffers and the air.
    delay_s: f32,
    gain: f32,
    /// The microphone's own noise.
    hiss: f32,
    pub(super) roll_off_hz: f32,
    /// How fast the speaker's clock runs against the microphone's.
    pub(super) clock_ppm: f32,
    /// The desk, the lid and the walls: each one's lag and gain against the direct path.
    walls: [(f32, f32); 5],
}

impl Laptop {
    pub(super) fn new(random: &mut Rng) -> Self {
        Self {
            delay_s: between(random, 0.01..0.06),
            gain: amplitude(between(random, -14.0..-6.0)),
            hiss: amplitude(between(random, -94.0..-78.0)),
            roll_off_hz: between(random, 18_500.0..21_000.0),
            clock_ppm: between(random, -120.0..120.0),
            walls: array::from_fn(|at| {
                let order = at as f32;
                (
                    0.001 * 2.5_f32.powf(order) * between(random, 0.7..1.6),
                    amplitude(between(random, -14.0..-8.0) - 4.0 * order),
                )
            }),
        }
    }
}

/// One opening of the card.
pub(super) struct Room {
    rate_hz: u32,
    random: Rng,
    gain: f32,
    hiss: f32,
    roll_off: Stream<f32>,
    clock: Option<Async<f32>>,
    /// Played, and waiting for a whole chunk.
    pending: Vec<f32>,
    /// What has left the speaker, on the microphone's clock. Sample `now` of the direct path is at `memory + now`.
    air: Vec<f32>,
    memory: usize,
    walls: [(usize, f32); 5],
    reflectors: Vec<Reflector>,
    rumble: Stream<f32>,
    /// With the sample at which it starts.
    voice: Option<(Utterance, usize)>,
    injected: Option<Vec<f32>>,
    now: usize,
}

impl Room {
    pub(super) fn new(laptop: &Laptop, scene: &Scene, rate_hz: u32, mut random: Rng) -> Self {
        let samples = |seconds: f32| (seconds * rate_hz as f32) as usize;
        let sinc = SincInterpolationParameters {
            f_cutoff: Some(1.0),
            interpolation: SincInterpolationType::Linear,
            ..SincInterpolationParameters::new(128, WindowFunction::BlackmanHarris)
        };
        let ratio = 1.0 / (1.0 + f64::from(laptop.clock_ppm) / 1e6);
        let clock =
            || Async::new_sinc(ratio, 1.0, &sinc, CHUNK, 1, FixedAsync::Input).expect("the ratio is near 1");
        Self {
            rate_hz,
            gain: laptop.gain,
            hiss: laptop.hiss,
            roll_off: Filter::low_pass(2, laptop.roll_off_hz.into(), rate_hz.into()).stream(),
            clock: (laptop.clock_ppm != 0.0).then(clock),
            pending: Vec::new(),
            air: vec![0.0; samples(MEMORY_S) + samples(laptop.delay_s)],
            memory: samples(MEMORY_S),
            walls: laptop.walls.map(|(lag_s, gain)| (samples(lag_s), gain)),
            reflectors: scene.reflectors(&mut random),
            rumble: Filter::low_pass(2, RUMBLE_HZ, rate_hz.into()).stream(),
            voice: None,
            injected: if let Scene::Injection(sound) = scene {
                Some(resample(sound.samples(), sound.rate_hz(), rate_hz))
            } else {
                None
            },
            random,
            now: 0,
        }
    }

    pub(super) fn time_s(&self) -> f32 {
        self.now as f32 / self.rate_hz as f32
    }

    pub(super) fn say(&mut self, sound: &Sound, after_s: f32) {
        let onset = self.now + (after_s * self.rate_hz as f32) as usize;
        self.voice = Some((Utterance::new(sound, self.rate_hz), onset));
    }

    /// What the microphone gives while the speaker plays this.
    pub(super) fn hear(&mut self, played: &[f32]) -> Vec<f32> {
        self.emit(played);
        let (hiss, rumble) = (self.hiss, amplitude(RUMBLE_DBFS));
        let mut heard = vec![0.0; played.len()];
        for step in heard.chunks_mut(STEP) {
            self.add_paths(step);
            for sample in step {
                let noise =
                    hiss * noise(&mut self.random) + self.rumble.step(rumble * noise(&mut self.random));
                *sample = match &self.injected {
                    Some(injected) => injected.get(self.now).copied().unwrap_or(noise),
                    None => *sample + self.voice_now() + noise,
                };
                self.now += 1;
            }
        }
        heard
    }

    fn emit(&mut self, played: &[f32]) {
        self.pending.extend(played.iter().map(|&sample| self.gain * self.roll_off.step(sample)));
        let Some(clock) = &mut self.clock else { return self.air.append(&mut self.pending) };
        let whole = self.pending.len() / CHUNK * CHUNK;
        for chunk in self.pending[..whole].chunks(CHUNK) {
            let chunk = InterleavedSlice::new(chunk, 1, CHUNK).expect("it is a chunk long");
            self.air.extend(clock.process(&chunk, None).expect("it is a chunk long").take_data());
        }
        self.pending.drain(..whole);
    }

    fn add_paths(&self, step: &mut [f32]) {
        let rate_hz = self.rate_hz as f32;
        let mut add = |lag: usize, gain: f32| {
            let air = self.air.get(self.memory + self.now - lag..).unwrap_or_default();
            step.iter_mut().zip(air).for_each(|(sample, air)| *sample += gain * air);
        };
        add(0, 1.0);
        self.walls.iter().for_each(|&(lag, gain)| add(lag, gain));
        let voice_s = self.voice.as_ref().map(|(voice, onset)| (*onset as f32 / rate_hz, voice.length_s));
        let moment = Moment { time_s: self.time_s(), voice_s, voice: self.voice_now() };
        let radians = TAU * CENTRE_HZ / rate_hz;
        for reflector in &self.reflectors {
            // Any delay of one frequency is a sum of the two whole delays beside it.
            let lag = 2.0 * reflector.distance_m(&moment) / SOUND_M_PER_S * rate_hz;
            let gain = reflector.gain / radians.sin();
            add(lag as usize, gain * (radians * (1.0 - lag.fract())).sin());
            add(lag as usize + 1, gain * (radians * lag.fract()).sin());
        }
    }

    fn voice_now(&self) -> f32 {
        self.voice.as_ref().map_or(0.0, |(voice, onset)| voice.at(self.now, *onset))
    }
}
