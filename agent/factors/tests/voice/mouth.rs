//! Simulated speakers: pulses through five resonances. They show plumbing, never accuracy.

use std::f32::consts::{PI, TAU};

use fastrand::Rng;
use tacit_factors::voice::Sound;

/// The first three formants of a man's vowel.
pub type Vowel = [f32; 3];
/// The paper's six: /a/, /i/, /ɤ/, /o/, /u/ and /y/.
pub const VOWELS: [Vowel; 6] = [
    [760.0, 1250.0, 2600.0],
    [290.0, 2300.0, 3000.0],
    [500.0, 1350.0, 2500.0],
    [520.0, 830.0, 2700.0],
    [320.0, 680.0, 2350.0],
    [300.0, 1800.0, 2200.0],
];
pub const AH: Vowel = VOWELS[0];
/// The voice starts and ends at these times, in a second's recording.
pub const VOICED_S: [f32; 2] = [0.3, 0.7];

pub struct Mouth {
    pub f0_hz: f32,
    /// Of the formants, against a man's.
    pub scale: f32,
    /// The share of a period in which the folds are open.
    open: f32,
    random: Rng,
}

impl Mouth {
    /// The first eight people all differ.
    pub fn new(person: u8) -> Self {
        let [pitch, size, open] = [1, 3, 5].map(|stride| f32::from(person * stride % 8));
        let random = Rng::with_seed(person.into());
        Self { f0_hz: 100.0 + 18.0 * pitch, scale: 0.95 + 0.03 * size, open: 0.4 + 0.05 * open, random }
    }

    /// No two tries are the same.
    pub fn say(&mut self, vowel: Vowel, rate_hz: u32) -> Sound {
        let (rate, [start_s, end_s]) = (rate_hz as f32, VOICED_S);
        let mut stray = |size: f32| 1.0 + size * (2.0 * self.random.f32() - 1.0);
        let (f0_hz, scale) = (self.f0_hz * stray(0.02), self.scale * stray(0.01));
        // The slope of Rosenberg's pulse, from its harmonics, so that every rate holds the same sound.
        let pulse = |number: f32, wave: fn(f32) -> f32| {
            let open = (0..200_u8).map(|at| (f32::from(at) + 0.5) / 200.0);
            open.map(|at| at * (2.0 - 3.0 * at) * wave(TAU * number * at * self.open)).sum::<f32>()
        };
        let formants = [vowel[0], vowel[1], vowel[2], 3600.0, 4500.0].map(|hz| hz * scale);
        let mut period = [0.0; 2048];
        for number in (1..(7000.0 / f0_hz) as u8).map(f32::from) {
            let (mut size, mut phase) = (pulse(number, f32::cos).hypot(pulse(number, f32::sin)), 0.0);
            phase -= pulse(number, f32::sin).atan2(pulse(number, f32::cos));
            for (formant, bandwidth) in formants.into_iter().zip([70.0, 90.0, 130.0, 180.0, 220.0]) {
                let ratio = number * f0_hz / formant;
                let (real, imaginary) = (1.0 - ratio * ratio, ratio * bandwidth / formant);
                // The last factor stands for the formants above the fifth.
                size *=
                    (0.12 * (number * f0_hz / 2000.0 / scale).powi(2).min(8.0)).exp() / real.hypot(imaginary);
                phase -= imaginary.atan2(real);
            }
            for (value, at) in period.iter_mut().zip(0_u16..) {
                *value += size * (TAU * number * f32::from(at) / 2048.0 + phase).cos();
            }
        }
        let gain = 0.3 / period.iter().fold(0.0, |peak, value| value.abs().max(peak));
        let sample = |at: u32| {
            let since_s = at as f32 / rate - start_s;
            let loudness = (PI * since_s / (end_s - start_s)).clamp(0.0, PI).sin().max(0.0).powf(0.4);
            let place = (f0_hz * since_s * (1.02 - 0.05 * since_s)).rem_euclid(1.0) * 2048.0;
            let [from, to] = [0, 1].map(|next| period[(place as usize + next) % 2048]);
            gain * loudness * (from + (to - from) * place.fract()) + 1e-3 * (self.random.f32() - 0.5)
        };
        Sound::new(rate_hz, (0..rate_hz).map(sample).collect()).unwrap()
    }
}
