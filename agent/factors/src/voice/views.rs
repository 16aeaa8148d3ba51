//! Three ways to see a frame. Their errors differ, so together they do much better than any one.

use std::{f32::consts::PI, sync::LazyLock};

use ndarray::Array2;
use zeroize::Zeroizing;

use super::{
    frames::{Frames, add_scaled, map_lanes},
    spectra::{BIN_HZ, BINS, Spectra, Traits},
};

/// Triangular bands, their cepstrum, its slope in time, and some of the frame's traits.
pub(super) struct View {
    bands: usize,
    low_hz: f32,
    high_hz: f32,
    /// The bands are evenly spaced below this and logarithmically above.
    knee_hz: f32,
    /// Added before the logarithm, as a share of the voice's mean band.
    floor: f32,
    pub cepstra: usize,
    pub slopes: usize,
    /// Whether the harmonics and the noise are taken out, rather than the pitch put in.
    is_bare: bool,
    turns: usize,
}

// The numbers were chosen by measuring on real voices, among those that make a width a multiple of eight.
pub(super) const VIEWS: [View; 3] = [
    // The vocal tract alone, whatever the pitch.
    View {
        bands: 48,
        low_hz: 0.0,
        high_hz: 8000.0,
        knee_hz: 1500.0,
        floor: 1e-3,
        cepstra: 28,
        slopes: 11,
        is_bare: true,
        turns: 0,
    },
    // The whole voice, on the mel scale.
    View {
        bands: 40,
        low_hz: 80.0,
        high_hz: 7600.0,
        knee_hz: 700.0,
        floor: 3e-3,
        cepstra: 25,
        slopes: 13,
        is_bare: false,
        turns: 0,
    },
    // The first harmonics, one by one. They outlast noise.
    View {
        bands: 24,
        low_hz: 80.0,
        high_hz: 1200.0,
        knee_hz: 700.0,
        floor: 3e-3,
        cepstra: 20,
        slopes: 6,
        is_bare: false,
        turns: 2,
    },
];
/// The view in which syllables are aligned.
pub(super) const TRACT: usize = 0;
pub(super) const HARMONICS: usize = 2;

/// A slope spans this many frames to each side.
const SLOPE_REACH: usize = 2;
/// Taking out the noise leaves at least this share of a band.
const LEAST_LEFT: f32 = 0.1;
/// Between men's and women's, so that the numbers stay small.
const MIDDLE_F0_HZ: f32 = 160.0;

/// For each view, from bins to bands and from bands to cepstra.
static MATRICES: LazyLock<[[Array2<f32>; 2]; VIEWS.len()]> =
    LazyLock::new(|| VIEWS.each_ref().map(|view| [view.triangles(), view.cosines()]));

/// The frames in the view of that number.
pub(super) fn see(spectra: &Spectra, number: usize) -> Frames {
    let (view, [triangles, cosines]) = (&VIEWS[number], &MATRICES[number]);
    let mut bands = if view.is_bare {
        let (mut bands, noise) =
            (smoothed(spectra).times(triangles.view()), spectra.noise.times(triangles.view()));
        for row in bands.rows_mut() {
            let less = |(band, noise): (&mut f32, &f32)| *band = (*band - noise).max(LEAST_LEFT * *band);
            row.iter_mut().zip(noise.row(0)).for_each(less);
        }
        bands
    } else {
        spectra.power.times(triangles.view())
    };
    let gain = view.bands as f32 / spectra.over_core(&bands, |row| row.iter().sum());
    map_lanes(&mut bands.values, |band| (band * gain + view.floor).ln());
    let cepstra = bands.times(cosines.view());
    let (mut frames, last) = (Frames::zeros(cepstra.count(), view.width()), cepstra.count() - 1);
    for (at, (row, traits)) in frames.rows_mut().zip(spectra.traits.iter()).enumerate() {
        let (plain, rest) = row.split_at_mut(view.cepstra);
        let (slopes, rest) = rest.split_at_mut(view.slopes);
        plain.copy_from_slice(cepstra.row(at));
        let ends =
            cepstra.row(at.saturating_sub(SLOPE_REACH)).iter().zip(cepstra.row(last.min(at + SLOPE_REACH)));
        slopes.iter_mut().zip(ends).for_each(|(slope, (before, after))| *slope = after - before);
        rest.iter_mut().zip(scaled(traits)).for_each(|(cell, value)| *cell = value);
    }
    frames
}

/// Aperiodicity, pitch and the turns, each about as large as a cepstrum. A view takes the first few.
fn scaled(traits: &Traits) -> impl Iterator<Item = f32> {
    let turns = traits.turns.as_flattened().iter().map(|part| 3.0 * traits.voicing() * part);
    [(1.02 - traits.periodicity).ln(), 10.0 * (traits.f0_hz / MIDDLE_F0_HZ).ln()].into_iter().chain(turns)
}

/// Each bin's mean over the width of one harmonic, which leaves no ripple.
fn smoothed(spectra: &Spectra) -> Frames {
    /// More than half the highest pitch, in bins.
    const PAD: usize = 16;
    let (mut smooth, mut padded) =
        (Frames::zeros(spectra.power.count(), BINS), Zeroizing::new([0.0; BINS + 2 * PAD]));
    for ((smooth, row), traits) in smooth.rows_mut().zip(spectra.power.rows()).zip(spectra.traits.iter()) {
        padded[PAD..][..BINS].copy_from_slice(row);
        let width = traits.f0_hz / BIN_HZ;
        for shift in 0..=2 * PAD {
            let weight = (width / 2.0 + 0.5 - shift.abs_diff(PAD) as f32).min(1.0) / width;
            if weight > 0.0 {
                add_scaled(smooth, weight, &padded[shift..]);
            }
        }
    }
    smooth
}

impl View {
    pub const fn width(&self) -> usize {
        self.cepstra + self.slopes + if self.is_bare { 1 } else { 2 } + 2 * self.turns
    }

    fn triangles(&self) -> Array2<f32> {
        let [low, high] = [self.low_hz, self.high_hz].map(|hz| (hz / self.knee_hz).ln_1p());
        let edge =
            |at: usize| self.knee_hz * (low + (high - low) * at as f32 / (self.bands + 1) as f32).exp_m1();
        let edges: Vec<_> = (0..self.bands + 2).map(edge).collect();
        Array2::from_shape_fn((BINS, self.bands), |(bin, band)| {
            let (hz, [start, peak, end]) = (bin as f32 * BIN_HZ, [0, 1, 2].map(|at| edges[band + at]));
            ((hz - start) / (peak - start)).min((end - hz) / (end - peak)).max(0.0)
        })
    }

    /// The orthonormal DCT-II.
    fn cosines(&self) -> Array2<f32> {
        let bands = self.bands as f32;
        Array2::from_shape_fn((self.bands, self.cepstra), |(band, order)| {
            let scale = (if order == 0 { 1.0 } else { 2.0 } / bands).sqrt();
            scale * (PI * order as f32 * (band as f32 + 0.5) / bands).cos()
        })
    }
}
