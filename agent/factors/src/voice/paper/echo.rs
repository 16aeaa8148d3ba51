//! The paper's features of the lips: the spectrum of the envelope of a tone's echo.

use fastrand::Rng;
use realfft::{RealFftPlanner, num_complex::Complex32};
use zeroize::Zeroizing;

use crate::{
    filter::Filter,
    liveness::Carrier,
    voice::{
        Sound,
        frames::{Bins, add_scaled, dot},
        mean,
    },
};

pub const FEATURES: usize = 4;
// The paper's.
const REACH_HZ: f32 = 40.0;
const LMS_STEP: f32 = 0.5;
const POINTS: usize = 256;
// It does not give these.
const BUTTERWORTH_ORDER: usize = 3;
const LMS_TAPS: usize = 16;
/// The filters ring for this long at each end.
const SETTLING_S: f32 = 0.08;

/// In hertz: the mean frequency, the half-power bandwidth, the bandwidth that holds 99%, and the median
/// frequency. `None` without a steady tone.
pub fn features(sound: &Sound) -> Option<[f32; FEATURES]> {
    let (carrier_hz, rate_hz) = (Carrier::find(sound)?.hz, sound.rate_hz() as f32);
    let [low, high] = [carrier_hz - REACH_HZ, carrier_hz + REACH_HZ].map(f64::from);
    let mut echo = Zeroizing::new(sound.samples().to_vec());
    Filter::band_pass(BUTTERWORTH_ORDER, low, high, rate_hz.into()).stream().run(&mut echo);
    let envelope = envelope(&predictable(&echo));
    let settling = (SETTLING_S * rate_hz) as usize;
    let settled = envelope.get(settling..envelope.len().checked_sub(settling)?)?;
    let block = Some(settled.len() / POINTS).filter(|&block| block > 0)?;
    let level = mean(settled.iter().copied());
    let points = settled.chunks_exact(block).take(POINTS).map(|block| mean(block.iter().copied()) - level);
    let bins = spectrum(&mut Zeroizing::new(points.collect::<Vec<_>>()));
    let power = Zeroizing::new(bins.0.iter().map(Complex32::norm_sqr).collect::<Vec<_>>());
    let in_hertz = describe(&power).map(|bins| bins * rate_hz / (block * POINTS) as f32);
    in_hertz.iter().all(|hz| hz.is_finite()).then_some(in_hertz)
}

/// Stands in for other people's echoes, which nobody has published: anything that the band allows.
pub fn anybody(random: &mut Rng) -> [f32; FEATURES] {
    [(); FEATURES].map(|()| REACH_HZ.powf(random.f32()))
}

/// What a normalised LMS filter foresees of each sample. It follows the echo and not the noise.
fn predictable(samples: &[f32]) -> Zeroizing<Vec<f32>> {
    let mut weights = [0.0; LMS_TAPS];
    let predictions = samples.windows(LMS_TAPS + 1).map(|window| {
        let (past, prediction) = (&window[..LMS_TAPS], dot(&weights, window));
        add_scaled(
            &mut weights,
            LMS_STEP * (window[LMS_TAPS] - prediction) / (dot(past, past) + 1e-20),
            past,
        );
        prediction
    });
    Zeroizing::new(predictions.collect())
}

/// The size of the analytic signal, by the Hilbert transform.
fn envelope(samples: &[f32]) -> Zeroizing<Vec<f32>> {
    let mut wave = Zeroizing::new(vec![0.0; samples.len().next_power_of_two()]);
    wave[..samples.len()].copy_from_slice(samples);
    let (mut bins, length) = (spectrum(&mut wave), wave.len());
    bins.0.iter_mut().for_each(|bin| *bin *= -Complex32::I / length as f32);
    (bins.0[0], bins.0[length / 2]) = (Complex32::ZERO, Complex32::ZERO);
    let inverse = RealFftPlanner::<f32>::new().plan_fft_inverse(length);
    inverse.process(&mut bins.0, &mut wave).expect("the buffers fit, and the ends are real");
    Zeroizing::new(samples.iter().zip(wave.iter()).map(|(sample, turned)| sample.hypot(*turned)).collect())
}

fn spectrum(wave: &mut [f32]) -> Bins {
    let mut bins = Bins::zeros(wave.len() / 2 + 1);
    let forward = RealFftPlanner::new().plan_fft_forward(wave.len());
    forward.process(wave, &mut bins.0).expect("the buffers fit");
    bins
}

/// The features of a periodogram, in bins.
fn describe(power: &[f32]) -> [f32; FEATURES] {
    let total: f32 = power.iter().sum();
    let below = |share: f32| {
        let mut left = share * total;
        let parts = power.iter().map(|bin| {
            let part = (left / bin.max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            left -= bin;
            part
        });
        parts.sum::<f32>() - 0.5
    };
    let peak = (0..power.len()).max_by(|&one, &other| power[one].total_cmp(&power[other])).unwrap_or(0);
    let is_strong = |bin: &&f32| **bin >= power[peak] / 2.0;
    let strong =
        power[..peak].iter().rev().take_while(is_strong).chain(power[peak..].iter().take_while(is_strong));
    let centre = power.iter().zip(0_u16..).map(|(bin, at)| bin * f32::from(at)).sum::<f32>() / total;
    [centre, strong.count() as f32, below(0.995) - below(0.005), below(0.5)]
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    /// A tone whose strength swings at `swing_hz`, under a much louder hum and a hand's echo.
    fn swinging(rate_hz: u32, swing_hz: f64) -> Sound {
        let mut random = Rng::with_seed(1);
        let sample = |at| {
            let wave = |hz: f64| (TAU * hz * f64::from(at) / f64::from(rate_hz)).sin();
            let tone = 0.02 * (1.0 + 0.2 * wave(swing_hz)) * wave(20_000.0);
            (tone + 0.5 * wave(200.0) + 0.002 * wave(20_300.0) + 1e-4 * random.f64()) as f32
        };
        Sound::new(rate_hz, (0..rate_hz * 6 / 5).map(sample).collect()).unwrap()
    }

    #[test]
    fn the_rate_of_a_known_swing_is_found() {
        for (rate_hz, swing_hz) in [(48_000, 5.0), (44_100, 23.0)] {
            let [centre, half_power, _, median] = features(&swinging(rate_hz, swing_hz.into())).unwrap();
            assert!((centre - swing_hz).abs() < 0.6 && (median - swing_hz).abs() < 0.6, "{centre} {median}");
            assert!(half_power < 2.0);
        }
    }

    #[test]
    fn a_worked_periodogram_is_described() {
        let [centre, half_power, occupied, median] = describe(&[0.0, 1.0, 4.0, 3.0, 0.0, 2.0]);
        assert_eq!((centre, half_power, median), (2.8, 2.0, 2.5));
        assert!((occupied - (5.475 - 0.55)).abs() < 1e-4);
    }

    #[test]
    fn without_a_tone_there_are_no_features() {
        let mut random = Rng::with_seed(1);
        assert!(
            features(&Sound::new(48_000, (0..48_000).map(|_| random.f32()).collect()).unwrap()).is_none()
        );
    }
}
