//! The default matcher: how much better the owner's mixtures explain each view of the syllable than
//! anybody's do, how closely it follows the owner's course, and the shape of the vocal folds' pulse.

pub(super) mod mixture;

use std::{borrow::Cow, sync::Arc};

use fastrand::Rng;
use mixture::{Explained, Mixture};

use super::{
    Constants, Utterance, degrade, mean,
    spectra::Spectra,
    template::Probe,
    views::{VIEWS, see},
};
use crate::Calibration;

/// From `tacit fit voice`, in the order of [`Model::scores`].
pub(super) const CALIBRATION: Calibration =
    Calibration { weights: Cow::Borrowed(&[11.77, 9.01, 7.79, 0.62, 1.83, 0.58]), offset: -0.72, knee: 2.0 };

/// The slope of the noise in each copy of a take, and its decibels below the voice: hiss, rumble, and between.
const NOISES: [(f32, f32); 3] = [(0.5, 19.5), (1.5, 11.5), (1.0, 15.5)];
/// The copies together count about as much as the take.
const COPY_WEIGHT: f32 = 0.3;
/// In nats a frame. Real takes gain several; dividing by less would magnify an impostor's luck.
const LEAST_OWN_GAIN: f32 = 2.0;
/// The noise's share of the power counts within these, the range that the calibration has seen.
const NOISE_SHARES: [f32; 2] = [1e-3, 0.1];

pub(super) struct Model {
    /// For each view, with what it gains on the takes themselves.
    mixtures: [(Mixture, f32); VIEWS.len()],
}

impl Model {
    /// `probes` go one to a take.
    pub fn derive(takes: &[&Utterance], probes: &[Arc<Probe>], constants: &Constants) -> Self {
        let mut random = Rng::with_seed(0);
        let copies = takes.iter().flat_map(|take| NOISES.map(|noise| (take, noise)));
        let copies =
            copies.map(|(take, (slope, db))| degrade::in_noise(&take.spectra, slope, db, &mut random));
        let copies: Vec<_> = copies.collect();
        let mixtures = std::array::from_fn(|view| {
            let anybody = &constants.mixtures[view];
            let noisy: Vec<Explained> = copies.iter().map(|copy| anybody.explain(&see(copy, view))).collect();
            let clean = probes.iter().map(|probe| (&probe.explained[view], 1.0));
            let all: Vec<_> = clean.chain(noisy.iter().map(|copy| (copy, COPY_WEIGHT))).collect();
            let owner = anybody.adapted(&all);
            let own_gain = mean(all.iter().map(|(take, _)| owner.gain(take)));
            (owner, own_gain.max(LEAST_OWN_GAIN))
        });
        Self { mixtures }
    }

    /// The three views, the course, the pulse, and the noise, which lowers the rest for everyone.
    pub fn scores(&self, probe: &Probe, distance: f32, pulse: f32) -> Vec<f64> {
        let views = self.mixtures.iter().zip(&probe.explained);
        let gains = views.map(|((owner, own_gain), explained)| owner.gain(explained) / own_gain);
        let rest = [-distance.ln(), pulse, probe.noisiness];
        gains.chain(rest).map(f64::from).collect()
    }
}

pub(super) fn noisiness(spectra: &Spectra) -> f32 {
    let total = |row: &[f32]| row.iter().sum::<f32>();
    let share = total(spectra.noise.row(0)) / spectra.over_core(&spectra.power, total);
    (share + NOISE_SHARES[0]).min(NOISE_SHARES[1]).ln()
}
