//! The course of a syllable through the vocal tract's shapes. It says which syllable, and partly whose.

use ndarray::{Array2, ArrayView2};
use wide::f32x8;

use super::{
    frames::{Frames, add_scaled, dot, map_lanes},
    mean,
};
use crate::dtw::Alignment;

/// Rounds of aligning the takes to their mean. It hardly moves after these.
const ROUNDS: usize = 2;

/// Frames, in a space where distance is Euclidean.
#[derive(Clone)]
pub(super) struct Track(pub Frames);

impl Track {
    /// The mean of `takes`, on the timing of the most central one. There is at least one.
    pub fn average(takes: &[&Self]) -> Self {
        let remoteness = |take: &Self| mean(takes.iter().map(|other| take.distance(other)));
        let central = takes.iter().map(|&take| (remoteness(take), take)).min_by(|a, b| a.0.total_cmp(&b.0));
        let mut average = central.expect("there is a take").1.clone();
        for _ in 0..ROUNDS {
            let mut next = average.0.clone();
            next.values.fill(0.0);
            for take in takes {
                let path: Vec<_> = average.align(take).path().collect();
                for pairs in path.chunk_by(|one, other| one.0 == other.0) {
                    let weight = 1.0 / (pairs.len() * takes.len()) as f32;
                    pairs
                        .iter()
                        .for_each(|&(at, from)| add_scaled(next.row_mut(at), weight, take.0.row(from)));
                }
            }
            average = Self(next);
        }
        average
    }

    /// The mean between frames, once aligned.
    pub fn distance(&self, other: &Self) -> f32 {
        self.align(other).mean_cost()
    }

    /// The mean outer product of the aligned frames' differences.
    pub fn scatter(&self, other: &Self) -> Array2<f32> {
        let path: Vec<_> = self.align(other).path().collect();
        let difference =
            |(step, at): (usize, usize)| self.0.row(path[step].0)[at] - other.0.row(path[step].1)[at];
        let differences = Array2::from_shape_fn((path.len(), self.0.row(0).len()), difference);
        differences.t().dot(&differences) / path.len() as f32
    }

    fn align(&self, other: &Self) -> Alignment {
        let squares = zeroize::Zeroizing::new(other.0.rows().map(|row| dot(row, row)).collect::<Vec<_>>());
        let mut costs = self.0.times(other.0.view().t());
        for (costs, row) in costs.rows_mut().zip(self.0.rows()) {
            let own = dot(row, row);
            costs
                .iter_mut()
                .zip(squares.iter())
                .for_each(|(cost, square)| *cost = own + square - 2.0 * *cost);
        }
        map_lanes(&mut costs.values, |square| square.fast_max(f32x8::ZERO).sqrt());
        Alignment::new(costs.values, squares.len())
    }
}

/// The map into the tracks' space. It makes one person's variation the same in every direction, and shrinks
/// the directions in which people differ no more than that. `None` if the scatter is degenerate.
pub(super) fn metric(same: ArrayView2<f32>, different: ArrayView2<f32>) -> Option<Frames> {
    let width = same.nrows();
    let [same, different] = [same, different].map(|scatter| {
        nalgebra::DMatrix::from_fn(width, width, |row, column| f64::from(scatter[[row, column]]))
    });
    let whitening = same.cholesky()?.l().try_inverse()?;
    let eigen = (&whitening * different * whitening.transpose()).symmetric_eigen();
    let axes = whitening.transpose() * eigen.eigenvectors;
    let mut metric = Frames::zeros(width, width);
    for (row, cells) in metric.rows_mut().enumerate() {
        for (column, (cell, ratio)) in cells.iter_mut().zip(&eigen.eigenvalues).enumerate() {
            *cell = (axes[(row, column)] * (1.0 - 1.0 / ratio).max(0.0).powf(0.25)) as f32;
        }
    }
    Some(metric)
}
