//! The default matcher: how much better the owner's mixtures explain each view of the syllable than
//! anybody's do, how closely it follows the owner's course, and the shape of the vocal folds' pulse.

pub(super) mod mixture;

use std::{ops::Range, sync::Arc};

use fastrand::Rng;
use mixture::{Explained, Mixture};

use super::{
    Constants, Utterance, degrade, mean,
    spectra::Spectra,
    template::Probe,
    track::Track,
    views::{VIEWS, see},
};

/// The slope of the noise in each copy of a take, and its decibels below the voice: hiss, rumble, and between.
const NOISES: [(f32, f32); 3] = [(0.5, 19.5), (1.5, 11.5), (1.0, 15.5)];
/// The copies together count about as much as the take.
const COPY_WEIGHT: f32 = 0.3;
/// In nats a frame. Real takes gain several; dividing by less would magnify an impostor's luck.
const LEAST_OWN_GAIN: f32 = 2.0;
/// The most that a frame gains in each view. Anybody who hits the owner's pitch matches some frames' first
/// harmonics far too well.
const MOST_GAINS: [f32; VIEWS.len()] = [f32::INFINITY, f32::INFINITY, 5.0];
/// The takes' distance from their mean course, beyond which they earn no more slack: nine real enrolments in
/// ten are tighter.
const LOOSEST_TAKES: f32 = 3.2;
/// Copies of one take have none.
const TIGHTEST_TAKES: f32 = 1.0;
/// 300 to 1,000 Hz, and from there to 3,100 Hz.
const FORMANT_BINS: [Range<usize>; 2] = [10..32, 32..100];
/// The noise's share of the power counts within these. Less does no harm, and more must earn no more allowance.
const NOISE_SHARES: [f32; 2] = [0.01, 0.1];

pub(super) struct Model {
    /// For each view, with what it gains on the takes themselves.
    mixtures: [(Mixture, f32); VIEWS.len()],
    /// The takes' own.
    noisiness: f32,
    slack: f32,
}

impl Model {
    /// `probes` go one to a take, and `track` is their mean.
    pub fn derive(takes: &[&Utterance], probes: &[Arc<Probe>], track: &Track, constants: &Constants) -> Self {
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
            let own_gain = mean(all.iter().map(|(take, _)| owner.gain(take, f32::INFINITY)));
            (owner, own_gain.max(LEAST_OWN_GAIN))
        });
        let spread = mean(probes.iter().map(|probe| track.distance(&probe.track)));
        let slack = spread.clamp(TIGHTEST_TAKES, LOOSEST_TAKES).ln();
        Self { mixtures, noisiness: mean(probes.iter().map(|probe| probe.noisiness)), slack }
    }

    /// The three views, the course and the pulse; then the noise beyond the takes' and their own spread, which
    /// lower the rest for everyone.
    pub fn scores(&self, probe: &Probe, distance: f32, pulse: f32) -> Vec<f64> {
        let views = self.mixtures.iter().zip(&probe.explained).zip(MOST_GAINS);
        let gains =
            views.map(|(((owner, own_gain), explained), most)| owner.gain(explained, most) / own_gain);
        let rest = [-distance.ln(), pulse, (probe.noisiness - self.noisiness).max(0.0), self.slack];
        gains.chain(rest).map(f64::from).collect()
    }
}

/// The mean logarithm of the noise's share of the power, around the first formant and around the next two.
pub(super) fn noisiness(spectra: &Spectra) -> f32 {
    mean(FORMANT_BINS.into_iter().map(|bins| {
        let total = |row: &[f32]| row[bins.clone()].iter().sum::<f32>();
        let share = total(spectra.noise.row(0)) / spectra.over_core(&spectra.power, total);
        (share + NOISE_SHARES[0]).min(NOISE_SHARES[1]).ln()
    }))
}
