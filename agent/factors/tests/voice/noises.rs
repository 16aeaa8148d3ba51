//! Sounds that are not speech.

use std::f32::consts::TAU;

use fastrand::Rng;
use tacit_factors::{filter::Filter, voice::Sound};

const RATE_HZ: u32 = 16_000;
const LENGTH: usize = 24_000;

/// Each call gives another sound of the kind.
pub type Kind = (&'static str, fn(&mut Rng) -> Vec<f32>);
pub const KINDS: [Kind; 9] = [
    ("noise", noise),
    ("hum", hum),
    ("beep", |random| note(random, 1, 0.0)),
    ("note", |random| note(random, 30, 0.0)),
    ("sweep", |random| {
        let harmonics = random.usize(1..20);
        note(random, harmonics, 3.0)
    }),
    ("chord", chord),
    ("tune", tune),
    ("burst", |random| {
        noise(random).into_iter().zip(swell(random)).map(|(wave, swell)| wave * swell).collect()
    }),
    ("cough", cough),
];

/// At an ordinary level, in a room that is anything from quiet to noisy.
pub fn make((_, generate): Kind, random: &mut Rng) -> Sound {
    let samples = generate(random);
    let gain = within(0.03, 0.8, random) / samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
    let (room, level) = (noise(random), within(1e-4, 0.05, random));
    Sound::new(RATE_HZ, samples.iter().zip(room).map(|(sample, room)| gain * sample + level * room).collect())
        .unwrap()
}

/// Evenly on a logarithmic scale.
fn within(low: f32, high: f32, random: &mut Rng) -> f32 {
    low * (high / low).powf(random.f32())
}

fn hiss(random: &mut Rng) -> f32 {
    random.f32() + random.f32() - 1.0
}

fn seconds(at: usize) -> f32 {
    at as f32 / RATE_HZ as f32
}

fn noise(random: &mut Rng) -> Vec<f32> {
    let mut colour =
        Filter::low_pass(random.usize(1..=2), within(100.0, 7000.0, random).into(), RATE_HZ.into()).stream();
    (0..LENGTH).map(|_| colour.step(hiss(random))).collect()
}

/// As long as a syllable, plucked or blown.
fn swell(random: &mut Rng) -> Vec<f32> {
    let (length_s, rise_s, decay) =
        (within(0.1, 0.7, random), within(0.005, 0.08, random), within(0.3, 12.0, random));
    let loudness =
        |since_s: f32| (since_s.min(length_s - since_s) / rise_s).clamp(0.0, 1.0) * (-decay * since_s).exp();
    (0..LENGTH).map(|at| loudness(seconds(at) - 0.4)).collect()
}

/// `glide` is in octaves a second.
fn tone(hz: f32, harmonics: usize, glide: f32, random: &mut Rng) -> Vec<f32> {
    let (slope, vibrato) = (within(0.5, 2.5, random), within(0.0005, 0.02, random));
    let numbers = (1..=harmonics).map(|number| number as f32).filter(|number| number * hz < 7500.0);
    let parts: Vec<_> =
        numbers.map(|number| (number, within(0.3, 1.0, random) * number.powf(-slope))).collect();
    let period =
        |at: usize| parts.iter().map(|(number, size)| size * (TAU * number * at as f32 / 1024.0).sin()).sum();
    let (period, mut phase): ([f32; 1024], f32) = (std::array::from_fn(period), 0.0);
    let sample = |at| {
        let octaves = glide * (seconds(at) - 0.6) + vibrato * (TAU * 5.5 * seconds(at)).sin();
        phase = (phase + hz * octaves.exp2() / RATE_HZ as f32).fract();
        period[(phase * 1024.0) as usize % 1024]
    };
    (0..LENGTH).map(sample).collect()
}

fn hum(random: &mut Rng) -> Vec<f32> {
    tone([50.0, 60.0, 100.0, 120.0][random.usize(..4)], 20, 0.0, random)
}

fn note(random: &mut Rng, harmonics: usize, most_glide: f32) -> Vec<f32> {
    let tone = tone(within(80.0, 900.0, random), harmonics, most_glide * hiss(random), random);
    tone.into_iter().zip(swell(random)).map(|(wave, swell)| wave * swell).collect()
}

fn chord(random: &mut Rng) -> Vec<f32> {
    let (root_hz, swell) = (within(90.0, 500.0, random), swell(random));
    let notes = [1.0, 1.26, 1.498, 2.0].map(|ratio| tone(root_hz * ratio, 12, 0.0, random));
    (0..LENGTH).map(|at| swell[at] * notes.iter().map(|note| note[at]).sum::<f32>()).collect()
}

/// Four notes in turn, over a chord and a drum.
fn tune(random: &mut Rng) -> Vec<f32> {
    let mut samples = chord(random);
    for (beat, mut part) in [(); 4].map(|()| note(random, 15, 0.0)).into_iter().enumerate() {
        part.rotate_right(beat * LENGTH / 4);
        for (at, (sample, part)) in samples.iter_mut().zip(part).enumerate() {
            *sample += part + 0.2 * hiss(random) * (-40.0 * seconds(at % (LENGTH / 4))).exp();
        }
    }
    samples
}

/// A blast of air through a tract's resonances, which ends in a brief, rough voice.
fn cough(random: &mut Rng) -> Vec<f32> {
    let (grunt, voice) = (within(0.1, 1.5, random), tone(within(150.0, 400.0, random), 20, -2.0, random));
    let mut tract = [(400.0, 800.0), (1100.0, 1900.0), (2200.0, 3200.0)].map(|(low, high)| {
        let hz = f64::from(within(low, high, random));
        Filter::band_pass(1, hz - 100.0, hz + 100.0, RATE_HZ.into()).stream()
    });
    let sample = |at| {
        let since_s = seconds(at) - 0.4;
        let blast = if since_s < 0.0 { 0.0 } else { (-12.0 * since_s).exp() };
        let source = blast * hiss(random) + grunt * voice[at] * (-((since_s - 0.22) / 0.04).powi(2)).exp();
        tract.iter_mut().map(|resonance| resonance.step(source)).sum::<f32>()
    };
    (0..LENGTH).map(sample).collect()
}
