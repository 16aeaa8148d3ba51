//! Formants by Burg's method, with the settings that Praat suggests for an adult voice.

use std::f32::consts::TAU;

use nalgebra::{SMatrix, Schur};
use zeroize::Zeroizing;

use super::{
    FRAMES_PER_SECOND, Sound,
    frames::{copy_around, dot},
    resample::resampled,
};

/// Five formants are sought below half of this.
const RATE_HZ: u32 = 11_000;
const ORDER: usize = 10;
/// 50 ms of a Gaussian, which resolves as 25 ms of a Hamming window would.
const WINDOW: usize = 550;
const EMPHASIS_FROM_HZ: f32 = 50.0;
/// A pole this near to either end of the band shapes its slope and is no resonance.
const EDGE_HZ: f32 = 50.0;
/// Schur's iteration takes two or three for each pole.
const MOST_ITERATIONS: usize = 200;

/// A sound, ready to give the formants of any frame.
pub(super) struct Formants {
    emphasised: Zeroizing<Vec<f32>>,
    window: [f32; WINDOW],
}

impl Formants {
    pub fn of(sound: &Sound) -> Self {
        let mut emphasised = resampled(sound, RATE_HZ);
        let (share, mut before) = ((-TAU * EMPHASIS_FROM_HZ / RATE_HZ as f32).exp(), 0.0);
        emphasised.iter_mut().for_each(|sample| *sample -= share * std::mem::replace(&mut before, *sample));
        let gaussian = |from_middle: f32| (-48.0 * from_middle * from_middle).exp();
        let window = std::array::from_fn(|at| gaussian(at as f32 / WINDOW as f32 - 0.5) - gaussian(0.5));
        Self { emphasised, window }
    }

    /// In hertz, rising. None in silence, and at most five.
    pub fn at(&self, frame: usize) -> Vec<f32> {
        let mut samples = Zeroizing::new([0.0; WINDOW]);
        copy_around(&self.emphasised, frame * RATE_HZ as usize / FRAMES_PER_SECOND, &mut *samples);
        samples.iter_mut().zip(&self.window).for_each(|(sample, weight)| *sample *= weight);
        burg(&mut samples).map(resonances).unwrap_or_default()
    }
}

/// The weights that predict a sample from those before it, the latest first. `None` in silence.
fn burg(forward: &mut [f32; WINDOW]) -> Option<[f32; ORDER]> {
    let (mut backward, mut weights) = (Zeroizing::new(*forward), [0.0; ORDER]);
    for order in 0..ORDER {
        let (forward, backward) = (&mut forward[order + 1..], &mut backward[..WINDOW - order - 1]);
        let reflection = 2.0 * dot(forward, backward) / (dot(forward, forward) + dot(backward, backward));
        if !reflection.is_finite() {
            return None;
        }
        for (ahead, behind) in forward.iter_mut().zip(backward) {
            (*ahead, *behind) = (*ahead - reflection * *behind, *behind - reflection * *ahead);
        }
        let earlier = weights;
        (0..order).for_each(|at| weights[at] -= reflection * earlier[order - 1 - at]);
        weights[order] = reflection;
    }
    Some(weights)
}

/// The predictor's poles are the eigenvalues of its companion matrix.
fn resonances(weights: [f32; ORDER]) -> Vec<f32> {
    let cell =
        |row: usize, column: usize| if row == 0 { weights[column] } else { f32::from(row == column + 1) };
    let companion = SMatrix::<f32, ORDER, ORDER>::from_fn(cell);
    let Some(schur) = Schur::try_new(companion, 1e-5, MOST_ITERATIONS) else { return Vec::new() };
    let poles = schur.complex_eigenvalues();
    let hertz = poles.iter().map(|pole| pole.im.atan2(pole.re) * RATE_HZ as f32 / TAU);
    let mut formants: Vec<_> =
        hertz.filter(|hz| (EDGE_HZ..RATE_HZ as f32 / 2.0 - EDGE_HZ).contains(hz)).collect();
    formants.sort_by(f32::total_cmp);
    formants
}
