//! A generated voice: glottal pulses and breath, through a cascade of formants (Klatt, 1980).

use std::{
    array,
    f32::consts::{PI, TAU},
};

use fastrand::Rng;
use tacit_factors::{filter::Filter, liveness::ramp, voice::Sound};

use super::{amplitude, between, noise, syllable::Syllable};

const RATE_HZ: f32 = 48_000.0;
/// Enough to fill the band that a matcher hears.
const FORMANTS: usize = 8;
/// Peaks and dips that no vowel moves, as the nose and the throat's side cavities make. They are about half an
/// octave wide, and as far apart.
const COLOURS: usize = 9;
const LOWEST_COLOUR_HZ: f32 = 300.0;
const COLOUR_QUALITY: f64 = 2.5;
/// Of silence at each end.
const MARGIN_S: f32 = 0.15;
/// The mouth's shape is updated every 2.5 ms.
const FRAME: usize = 120;
/// -16 dBFS.
const PEAK: f32 = 0.16;

pub struct Speaker {
    pitch_hz: f32,
    /// The pitch's change over the syllable, as a share.
    glide: f32,
    /// Each formant against an average man's: the tract's length, and its quirks.
    formants: [f32; FORMANTS],
    bandwidths_hz: [f32; FORMANTS],
    /// Each one's frequency and gain.
    colours: [(f32, f32); COLOURS],
    /// The share of a period in which the folds are open.
    open: f32,
    /// Above this the pulses lose a further 6 dB an octave.
    tilt_hz: f32,
    jitter: f32,
    shimmer: f32,
    breath: f32,
    vowel_s: f32,
    /// For the formants to reach the vowel.
    transition_s: f32,
}

impl Speaker {
    pub fn new(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        // From a large man to a small woman.
        let smallness = random.f32();
        Self {
            pitch_hz: 95.0 * 2.3_f32.powf(smallness) * between(random, 0.88..1.14),
            glide: between(random, -0.25..0.1),
            formants: array::from_fn(|_| (0.94 + 0.24 * smallness) * between(random, 0.86..1.14)),
            bandwidths_hz: array::from_fn(|at| (70.0 + 45.0 * at as f32) * between(random, 0.7..1.7)),
            colours: array::from_fn(|at| {
                let hz = LOWEST_COLOUR_HZ * 1.45_f32.powf(at as f32 + between(random, -0.4..0.4));
                (hz, amplitude(between(random, -16.0..16.0)))
            }),
            open: between(random, 0.4..0.8),
            tilt_hz: 1_200.0 * between(random, 0.0..2.0).exp(),
            jitter: between(random, 0.003..0.01),
            shimmer: between(random, 0.02..0.06),
            breath: 0.01 * between(random, 0.0..2.5).exp(),
            vowel_s: between(random, 0.26..0.42),
            transition_s: between(random, 0.05..0.1),
        }
    }

    /// No two tries are the same.
    pub fn say(&self, syllable: &str, random: &mut Rng) -> Sound {
        let (voice, syllable) = (self.today(random), Syllable::new(syllable));
        let mut samples = voice.speak(&syllable, random);
        for (hz, gain) in self.colours {
            let mut rest = Filter::notch(hz.into(), COLOUR_QUALITY, RATE_HZ.into()).stream();
            samples.iter_mut().for_each(|sample| *sample += (gain - 1.0) * (*sample - rest.step(*sample)));
        }
        let gain = PEAK * between(random, 0.7..1.4)
            / samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak));
        // The burst of a stop, and a trace of the same noise throughout, since no recording is silent.
        let mut muffle = Filter::low_pass(2, 1_500.0, RATE_HZ.into()).stream();
        let release = ((MARGIN_S + syllable.hum_s) * RATE_HZ) as usize;
        for (at, sample) in samples.iter_mut().enumerate() {
            let since = at.checked_sub(release).filter(|_| syllable.has_burst);
            let burst = since.map_or(0.0, |since| (1.0 - since as f32 / (0.012 * RATE_HZ)).max(0.0));
            *sample = gain * *sample + muffle.step(PEAK * (0.003 + 0.6 * burst) * noise(random));
        }
        Sound::new(RATE_HZ as u32, samples).expect("stable filters give finite samples")
    }

    fn today(&self, random: &mut Rng) -> Self {
        let mut stray = |size: f32| between(random, 1.0 - size..1.0 + size);
        Self {
            pitch_hz: self.pitch_hz * stray(0.04),
            glide: self.glide * stray(0.3),
            formants: self.formants.map(|formant| formant * stray(0.015)),
            bandwidths_hz: self.bandwidths_hz.map(|hz| hz * stray(0.1)),
            open: self.open * stray(0.05),
            tilt_hz: self.tilt_hz * stray(0.15),
            breath: self.breath * stray(0.2),
            vowel_s: self.vowel_s * stray(0.12),
            transition_s: self.transition_s * stray(0.15),
            ..*self
        }
    }

    /// The voicing starts at `MARGIN_S`.
    fn speak(&self, syllable: &Syllable, random: &mut Rng) -> Vec<f32> {
        let end_s = syllable.hum_s.max(0.0) + self.vowel_s;
        let mut samples = vec![0.0; ((end_s + 2.0 * MARGIN_S) * RATE_HZ) as usize];
        let mut tract = [Resonator::default(); FORMANTS];
        let mut tilt = Filter::low_pass(1, self.tilt_hz.into(), RATE_HZ.into()).stream();
        let (mut phase, mut pace, mut strength) = (0.0, 1.0, 1.0);
        for (frame, samples) in samples.chunks_mut(FRAME).enumerate() {
            let time_s = (frame * FRAME) as f32 / RATE_HZ - MARGIN_S;
            let opening = ramp((time_s - syllable.hum_s) / self.transition_s);
            let loudness = syllable.hum + (1.0 - syllable.hum) * opening;
            let fading = ramp((end_s - time_s) / 0.1);
            let voicing = loudness * ramp(time_s / 0.02) * fading;
            let breath = self.breath * ramp((time_s - syllable.hum_s) / 0.02) * fading;
            let step = self.pitch_hz * (1.0 + self.glide * (time_s / end_s - 0.5)) / RATE_HZ;
            for (at, resonator) in tract.iter_mut().enumerate() {
                // Above the third, those of a plain tube 17.5 cm long.
                let [from, to] = [syllable.closure_hz, syllable.vowel_hz]
                    .map(|formants| formants.get(at).copied().unwrap_or(500.0 + 1_000.0 * at as f32));
                // The nose damps every resonance.
                resonator.tune(
                    self.formants[at] * (from + (to - from) * opening),
                    self.bandwidths_hz[at] * (2.0 - opening),
                );
            }
            for sample in samples {
                phase += step * pace;
                if phase >= 1.0 {
                    phase -= 1.0;
                    (pace, strength) =
                        (1.0 + self.jitter * noise(random), 1.0 + self.shimmer * noise(random));
                }
                // The slope of Rosenberg's pulse, which is what the lips radiate.
                let open = phase / self.open;
                let pulse = if open < 1.0 { open * (2.0 - 3.0 * open) } else { 0.0 };
                let source = tilt.step(voicing * strength * pulse + breath * noise(random));
                *sample = tract.iter_mut().fold(source, |input, resonator| resonator.step(input));
            }
        }
        samples
    }
}

/// It keeps its state while it is retuned, as a mouth does.
#[derive(Clone, Copy, Default)]
struct Resonator {
    feedback: [f32; 2],
    past: [f32; 2],
}

impl Resonator {
    fn tune(&mut self, hz: f32, bandwidth_hz: f32) {
        let radius = (-PI * bandwidth_hz / RATE_HZ).exp();
        self.feedback = [2.0 * radius * (TAU * hz / RATE_HZ).cos(), -radius * radius];
    }

    fn step(&mut self, input: f32) -> f32 {
        let [first, second] = self.feedback;
        let output = (1.0 - first - second) * input + first * self.past[0] + second * self.past[1];
        self.past = [output, self.past[0]];
        output
    }
}
