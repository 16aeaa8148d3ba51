//! Learning a population from labelled takes: discriminant analysis, with the ring's symmetry imposed.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use super::{
    features::{length, turned},
    population::{Axis, Population, axes},
};
use crate::emg::{Analysis, Matcher, Signal, Take};

// Chosen by measuring on real people.
/// How much of the change from moving the electrodes one place round counts as the owner's own variation.
const REFITTING: f64 = 0.125;
/// The share of that variation that is spread evenly over the features.
const SHRINKAGE: f64 = 0.005;
/// The independent sittings that an enrolment is worth.
const SITTINGS: f64 = 2.0;
/// A stroke of a second, with the quiet round it.
const BRIEF_S: f32 = 1.5;

/// `count` of `ring`'s channels, as evenly spaced as can be, from the one at `first`.
pub fn spaced_channels(ring: &[u8], count: usize, first: usize) -> Vec<u8> {
    let count = count.min(ring.len());
    (0..count).map(|step| ring[(first + step * ring.len() / count) % ring.len()]).collect()
}

/// A take from a ring of electrodes, as some of them would have recorded it from each place round the ring.
pub struct Views {
    channels: usize,
    whole: Vec<DVector<f32>>,
    /// The same of its start alone, which shows how much a brief stroke varies.
    brief: Vec<DVector<f32>>,
}

impl Views {
    /// `None` if the take has a fault from some place.
    pub fn of(signal: &Signal, channels: usize) -> Option<Self> {
        let (layout, ring) = (signal.layout(), &signal.layout().channels);
        let views = |signal: &Signal| {
            let view = |first| {
                let signal = signal.select(&spaced_channels(ring, channels, first)).ok()?;
                let analysis = Analysis::of(&Take { signal, stroke: None }, Matcher::Synergy).ok()?;
                Some(DVector::from_column_slice(&analysis.features))
            };
            (0..ring.len()).map(view).collect::<Option<Vec<_>>>()
        };
        let values = signal.samples().min((BRIEF_S * layout.rate_hz as f32) as usize) * ring.len();
        let start =
            Signal::new(layout.clone(), signal.full_scale_uv(), signal.microvolts()[..values].to_vec());
        Some(Self { channels: channels.min(ring.len()), whole: views(signal)?, brief: views(&start.ok()?)? })
    }
}

pub struct Example<'a> {
    pub person: &'a str,
    /// What the person did.
    pub secret: &'a str,
    pub views: &'a Views,
}

impl Population {
    /// `None` unless the examples have one layout, and both people and their takes differ.
    pub fn learn(examples: &[Example]) -> Option<Self> {
        let shape = |example: &Example| (example.views.channels, example.views.whole.len());
        let (channels, places) = shape(examples.first()?);
        if examples.iter().any(|example| shape(example) != (channels, places))
            || examples.iter().all(|example| example.person == examples[0].person)
        {
            return None;
        }
        let Scatter { mean, within, between } = Scatter::of(examples, channels, places);
        let size = length(channels);
        let even = DMatrix::identity(size, size) * (within.trace() / size as f64);
        let root = (within * (1.0 - SHRINKAGE) + even * SHRINKAGE).cholesky()?.unpack();
        let whiten = root.solve_lower_triangular(&DMatrix::identity(size, size))?;
        let parts = (&whiten * between * whiten.transpose()).symmetric_eigen();
        let directions = whiten.transpose() * parts.eigenvectors;
        let mut ratios: Vec<_> = parts.eigenvalues.iter().map(|ratio| ratio.max(0.0)).zip(0..).collect();
        ratios.sort_by(|one, other| other.0.total_cmp(&one.0));
        ratios.truncate(axes(channels));
        let total = Some(ratios.iter().map(|&(ratio, _)| relevance(ratio)).sum::<f64>())
            .filter(|&total| total > 0.0)?;
        let turn = turned(channels, 1);
        let axis = |&(ratio, column): &(f64, usize)| {
            let share = relevance(ratio) / total;
            let weights = directions.column(column) * share.sqrt();
            Axis {
                centre: weights.dot(&mean),
                variance: share * (1.0 + ratio),
                // By symmetry an axis either survives a turn whole, or changes by a good part of itself.
                is_uniform: weights.select_rows(&turn).dot(&weights) >= 0.99 * weights.norm_squared(),
                weights: weights.as_slice().to_vec(),
            }
        };
        Some(Self::pack(channels, ratios.iter().map(axis)))
    }
}

/// The weight of a squared difference in the likelihood ratio of two Gaussians, along an axis where people
/// vary `ratio` times as much as one person does.
fn relevance(ratio: f64) -> f64 {
    let trust = SITTINGS * ratio / (SITTINGS * ratio + 1.0);
    trust / (1.0 + trust / SITTINGS)
}

struct Scatter {
    mean: DVector<f64>,
    /// Of one person doing one thing, in any sitting.
    within: DMatrix<f64>,
    between: DMatrix<f64>,
}

impl Scatter {
    fn of(examples: &[Example], channels: usize, places: usize) -> Self {
        let mut classes = BTreeMap::<_, Vec<_>>::new();
        for Example { person, secret, views } in examples {
            classes.entry((person, secret)).or_default().push(*views);
        }
        let (mut centres, mut strays, mut refits) = (Vec::new(), Vec::new(), Vec::new());
        for takes in classes.values() {
            let mut own = Vec::new();
            for place in 0..places {
                own.push(centre(takes.iter().map(|views| &views.whole[place]), &mut strays));
                centre(takes.iter().map(|views| &views.brief[place]), &mut strays);
            }
            refits.extend((0..places).map(|place| &own[place] - &own[(place + 1) % places]));
            centres.extend(own);
        }
        let turns: Vec<_> = (0..channels).map(|places| turned(channels, places)).collect();
        let mean = centres.iter().sum::<DVector<_>>() / (centres.len() * channels) as f64;
        let mean: DVector<_> = turns.iter().map(|turn| mean.select_rows(turn)).sum();
        centres.iter_mut().for_each(|centre| *centre -= &mean);
        let scatter = |vectors: &[DVector<f64>]| {
            let columns = DMatrix::from_columns(vectors);
            let scatter = &columns * columns.transpose() / (vectors.len() * channels) as f64;
            turns.iter().map(|turn| scatter.select_rows(turn).select_columns(turn)).sum::<DMatrix<_>>()
        };
        Self { mean, within: scatter(&strays) + scatter(&refits) * REFITTING, between: scatter(&centres) }
    }
}

/// The mean of `takes`. Each one's difference from it is added to `strays`.
fn centre<'a>(takes: impl Iterator<Item = &'a DVector<f32>>, strays: &mut Vec<DVector<f64>>) -> DVector<f64> {
    let takes: Vec<_> = takes.map(|take| take.map(f64::from)).collect();
    let centre = takes.iter().sum::<DVector<_>>() / takes.len() as f64;
    strays.extend(takes.into_iter().map(|take| take - &centre));
    centre
}
