//! The paper's eleven time-domain features.

use zeroize::Zeroizing;

use crate::emg::{Signal, clean::filtered};

/// Each is a third of the take and overlaps the next by half, as the paper's 2 s of 6 s do.
const WINDOWS: usize = 5;
const FEATURES: usize = 11;
/// A smaller step across zero is noise. The paper gives no value.
const LEAST_CROSSING_UV: f64 = 1.0;
/// Keeps the logarithm of a zero finite.
const TINY: f64 = 1e-12;

pub(in crate::emg) fn features(signal: &Signal) -> Zeroizing<Vec<f32>> {
    let (filtered, channels) = (filtered(signal), signal.layout().channels.len());
    let hop = filtered.len() / (WINDOWS + 1);
    let mut features = Zeroizing::new(Vec::with_capacity(channels * WINDOWS * FEATURES));
    for channel in 0..channels {
        let samples = filtered.iter().map(|lanes| f64::from(lanes.as_array()[channel]));
        let samples = Zeroizing::new(samples.collect::<Vec<_>>());
        let windows = samples.windows(2 * hop).step_by(hop).take(WINDOWS);
        features.extend(windows.flat_map(eleven).map(|value| value as f32));
    }
    features
}

/// MAV, VAR, TM3, TM4, TM5, MSR, RMS, LD, WL, DASDV and NZC.
fn eleven(window: &[f64]) -> [f64; FEATURES] {
    let count = window.len() as f64;
    let mean = |term: fn(f64) -> f64| window.iter().map(|&value| term(value)).sum::<f64>() / count;
    let steps = || window.windows(2).map(|pair| pair[1] - pair[0]);
    let crosses = |pair: &&[f64]| pair[0] * pair[1] < 0.0 && (pair[1] - pair[0]).abs() >= LEAST_CROSSING_UV;
    let power = mean(|value| value * value);
    [
        mean(f64::abs),
        power * count / (count - 1.0),
        mean(|value| value.powi(3)).abs(),
        mean(|value| value.powi(4)),
        mean(|value| value.powi(5)).abs(),
        mean(|value| value.abs().sqrt()),
        power.sqrt(),
        mean(|value| (value.abs() + TINY).ln()).exp(),
        steps().map(f64::abs).sum(),
        (steps().map(|step| step * step).sum::<f64>() / (count - 1.0)).sqrt(),
        window.windows(2).filter(crosses).count() as f64,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_eleven_features_agree_with_numpy() {
        let wave = |n: f64| 30.0 * (0.011 * n * n).sin() * (1.0 + (n / 40.0).sin()) + 0.5 * n.cos();
        let ours = eleven(&(0..100).map(f64::from).map(wave).collect::<Vec<_>>());
        let numpy = [
            32.47874, 1361.85, 1780.891, 2909391.0, 786380.8, 5.387844, 36.71827, 23.62806, 3427.221,
            44.32152, 34.0,
        ];
        assert!(ours.iter().zip(numpy).all(|(ours, numpy)| (ours / numpy - 1.0).abs() < 1e-6), "{ours:?}");
    }
}
