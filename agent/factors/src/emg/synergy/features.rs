//! A take as one vector, the same at any gain: five matrices of how the channels go together, then each
//! channel's spectrum.

use nalgebra::SMatrix;
use wide::f32x8;
use zeroize::Zeroizing;

use crate::emg::{
    MOST_CHANNELS,
    clean::Clean,
    frames::{BINS, Frames},
    lanes::{Lanes, Products, across, sum},
};

const BANDS: usize = 3;
/// One for each band, one for the slow envelopes and one for the quick.
const MATRICES: usize = BANDS + 2;
/// Added to the diagonals, so that channels that copy one another still have a logarithm.
const LOADING: f64 = 1e-3;
const ENVELOPE_LOADING: f64 = 1e-2;
/// Samples for which a level is held. It changes over tens of them.
const LEVEL_HELD: usize = 5;
/// The eigenvalues of such a matrix settle in about twenty.
const MOST_ITERATIONS: usize = 200;

type Matrix = SMatrix<f64, MOST_CHANNELS, MOST_CHANNELS>;

pub(super) const fn length(channels: usize) -> usize {
    MATRICES * channels * (channels + 1) / 2 + BINS * channels
}

pub(in crate::emg) fn features(clean: &Clean, frames: &Frames) -> Zeroizing<Vec<f32>> {
    let channels = clean.channels;
    let (bands, spectrum) = cross_spectra(frames, channels);
    let mut features = Zeroizing::new(Vec::with_capacity(length(channels)));
    for band in &bands {
        let correlation =
            |row, column| band.at(row, column) / (band.at(row, row) * band.at(column, column)).sqrt();
        features.extend(logarithm(correlation, LOADING, channels));
    }
    for (matrix, loading) in
        [(slow_envelopes(frames, channels), ENVELOPE_LOADING), (quick_envelopes(clean, frames), LOADING)]
    {
        features.extend(logarithm(|row, column| matrix.at(row, column), loading, channels));
    }
    let mean = across(sum(spectrum.iter().copied()), channels) / BINS as f32;
    features.extend(spectrum.iter().flat_map(|&bin| (bin - mean).to_array().into_iter().take(channels)));
    features
}

/// Where each feature comes from once every channel has moved `places` round the ring.
pub(super) fn turned(channels: usize, places: usize) -> Vec<usize> {
    let (moved, cells) = (|channel| (channel + places) % channels, pairs(channels).count());
    let cell = |low: usize, high: usize| low * channels - low * (low + 1) / 2 + high;
    let matrices = (0..MATRICES).flat_map(|matrix| {
        let pairs = pairs(channels).map(|(row, column)| (moved(row), moved(column)));
        pairs.map(move |(row, column)| matrix * cells + cell(row.min(column), row.max(column)))
    });
    let spectrum = (0..BINS * channels).map(|at| MATRICES * cells + at / channels * channels + moved(at));
    matrices.chain(spectrum).collect()
}

/// The products of the channels in each band, and each bin's log power. Every frame above the quiet counts
/// alike, so that effort matters less than the arm.
fn cross_spectra(frames: &Frames, channels: usize) -> ([Products; BANDS], [f32x8; BINS]) {
    let (mut bands, mut powers) = ([Products::default(); BANDS], [f32x8::ZERO; BINS]);
    for (spectrum, &power) in frames.spectra().zip(frames.powers.iter()) {
        let power = across(power, channels);
        let weight = frames.worth(power) / (power + frames.floor);
        for (bin, &[real, imaginary]) in spectrum.iter().enumerate() {
            let band = &mut bands[bin * BANDS / BINS];
            band.add(real, weight);
            band.add(imaginary, weight);
            powers[bin] += (real * real + imaginary * imaginary) * weight;
        }
    }
    let floor = Frames::FLOOR * across(sum(powers.into_iter()), channels) / BINS as f32;
    (bands, powers.map(|power| (power + floor).ln()))
}

/// The covariance of the frames' levels: which muscles come on together.
fn slow_envelopes(frames: &Frames, channels: usize) -> Products {
    let levels: Lanes = frames.levels().collect();
    let worths = || frames.powers.iter().map(|&power| frames.worth(across(power, channels)));
    let total: f32 = worths().sum();
    let mean = sum(levels.iter().zip(worths()).map(|(&level, worth)| level * worth)) / total;
    let scale = levels.len() as f32 / (levels.len() - 1) as f32 / total;
    let mut products = Products::default();
    levels.iter().zip(worths()).for_each(|(&level, worth)| products.add(level - mean, worth * scale));
    products
}

/// The covariance of the rectified samples, each against the level round it: which electrodes hear the same
/// motor units.
fn quick_envelopes(clean: &Clean, frames: &Frames) -> Products {
    let (samples, window) = (&clean.samples, &frames.window);
    let (half, scale) = (window.len() / 2, 2.0 / window.len() as f32);
    let squares: Lanes = samples.iter().map(|&sample| sample * sample * scale).collect();
    let (mut products, mut mean, mut total) = (Products::default(), f32x8::ZERO, 0.0);
    for (block, at) in samples.chunks(LEVEL_HELD).zip((LEVEL_HELD / 2..).step_by(LEVEL_HELD)) {
        let around = squares[at.saturating_sub(half)..].iter().zip(&window[half.saturating_sub(at)..]);
        let level = (sum(around.map(|(&square, &weight)| square * weight)) + frames.floor).sqrt();
        let worth = frames.worth(across(level * level, clean.channels));
        let (gain, weight) = (1.0 / level, worth * across(level, clean.channels).sqrt());
        for size in block.iter().map(|sample| sample.abs() * gain) {
            products.add(size, weight);
            (mean, total) = (mean + size * weight, total + weight);
        }
    }
    products.add(mean, -1.0 / total);
    products.scaled(1.0 / total)
}

/// The upper triangle of a matrix's logarithm, weighted so that distances are those of the whole. NaN if it
/// has none.
fn logarithm(cell: impl Fn(usize, usize) -> f32, loading: f64, channels: usize) -> impl Iterator<Item = f32> {
    let mut matrix = Matrix::identity();
    for (row, column) in pairs(channels) {
        let value = f64::from(cell(row, column)) + if row == column { loading } else { 0.0 };
        (matrix[(row, column)], matrix[(column, row)]) = (value, value);
    }
    let logarithm = matrix.try_symmetric_eigen(f64::from(f32::EPSILON), MOST_ITERATIONS).map(|mut parts| {
        parts.eigenvalues.apply(|value| *value = value.ln());
        parts.recompose()
    });
    let logarithm = logarithm.unwrap_or_else(|| Matrix::repeat(f64::NAN));
    pairs(channels).map(move |(row, column)| {
        logarithm[(row, column)] as f32 * if row == column { 1.0 } else { std::f32::consts::SQRT_2 }
    })
}

fn pairs(channels: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..channels).flat_map(move |row| (row..channels).map(move |column| (row, column)))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::SQRT_2;

    use super::*;
    use crate::emg::{Layout, Signal};

    #[test]
    fn the_logarithm_agrees_with_scipy() {
        let matrix = [[1.0, 0.5, 0.2], [0.5, 2.0, -0.3], [0.2, -0.3, 0.7]];
        let scipy =
            [-0.137732, 0.408261 * SQRT_2, 0.336561 * SQRT_2, 0.602485, -0.314079 * SQRT_2, -0.469765];
        let ours = logarithm(|row, column| matrix[row][column], 0.0, 3);
        assert!(ours.zip(scipy).all(|(ours, scipy)| (ours - scipy).abs() < 1e-5));
    }

    #[test]
    fn turning_the_features_is_turning_the_electrodes() {
        let mut random = fastrand::Rng::with_seed(1);
        let values = (0..1000).map(|at| (random.f32() - 0.5) * (10 + at % 5) as f32).collect();
        let signal =
            Signal::new(Layout { rate_hz: 250, channels: vec![1, 2, 3, 4, 5] }, 1e3, values).unwrap();
        let [worn, moved] = [[1, 2, 3, 4, 5], [3, 4, 5, 1, 2]].map(|order| {
            let clean = Clean::of(&signal.select(&order).unwrap()).unwrap();
            features(&clean, &Frames::of(&clean))
        });
        assert_eq!(worn.len(), length(5));
        assert!(
            turned(5, 2).into_iter().zip(moved.iter()).all(|(from, value)| (worn[from] - value).abs() < 1e-3)
        );
    }
}
