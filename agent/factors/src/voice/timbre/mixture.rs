//! Mixtures of Gaussians: one for anybody's frames, and the same drawn towards the owner's.

use fastrand::Rng;
use ndarray::{ArrayView2, Axis};
use wide::f32x8;
use zeroize::{DefaultIsZeroes, Zeroizing};

use crate::voice::{
    frames::{Frames, add_scaled, dot, map_lanes},
    mean,
};

// Chosen by measuring on real voices.
pub const COMPONENTS: usize = 128;
const PASSES: usize = 10;
/// As a share of the variance of all frames.
const LEAST_VARIANCE: f32 = 0.05;
/// Anybody's mean and variance count as this many of the owner's frames.
const MEAN_PRIOR: f32 = 2.0;
const VARIANCE_PRIOR: f32 = 8.0;
/// The components that are consulted for a frame. The rest hold next to none of its likelihood.
const SHORTLIST: usize = 8;

/// In nats. Without a limit, a few frames of creak or noise would outweigh the rest of the owner's syllable.
const MOST_LOSS: f32 = 2.0;

/// Diagonal Gaussians. A row's dot product with a frame's [`terms`] is that component's log likelihood.
pub struct Mixture(pub Frames);

/// A syllable's frames in one view, and how anybody's mixture explains each.
pub struct Explained {
    terms: Frames,
    frames: Zeroizing<Vec<Explanation>>,
}

#[derive(Clone, Copy, Default)]
struct Explanation {
    components: [u8; SHORTLIST],
    shares: [f32; SHORTLIST],
    log_likelihood: f32,
}

impl DefaultIsZeroes for Explanation {}

/// Of [`terms`], for frames of this width.
pub const fn term_count(width: usize) -> usize {
    2 * width + 1
}

/// Each frame's values, their squares, and 1.
fn terms(frames: ArrayView2<f32>) -> Frames {
    let mut terms = Frames::zeros(frames.nrows(), term_count(frames.ncols()));
    for (terms, frame) in terms.rows_mut().zip(frames.rows()) {
        let (values, rest) = terms.split_at_mut(frame.len());
        for ((plain, square), &value) in values.iter_mut().zip(rest.iter_mut()).zip(frame) {
            (*plain, *square) = (value, value * value);
        }
        rest[frame.len()] = 1.0;
    }
    terms
}

impl Mixture {
    /// Expectation and maximisation, from frames chosen at random.
    pub fn learn(frames: ArrayView2<f32>, random: &mut Rng) -> Self {
        let (terms, width, overall) = (terms(frames), frames.ncols(), frames.var_axis(Axis(0), 0.0));
        let mut mixture = Self(Frames::zeros(COMPONENTS, term_count(width)));
        for row in mixture.0.rows_mut() {
            let start = frames.row(random.u32(..frames.nrows() as u32) as usize);
            set(row, 0.0, |at| (start[at], overall[at]));
        }
        for _ in 0..PASSES {
            let mut shares = terms.times(mixture.0.view().t());
            shares.rows_mut().for_each(|row| _ = normalise(row));
            let sums = shares.view().t().dot(&terms.view());
            for (row, sums) in mixture.0.rows_mut().zip(sums.rows()) {
                let count = sums[2 * width] + 1e-3;
                set(row, (count / frames.nrows() as f32).ln(), |at| {
                    let mean = sums[at] / count;
                    (mean, (sums[width + at] / count - mean * mean).max(LEAST_VARIANCE * overall[at]))
                });
            }
        }
        mixture
    }

    pub fn explain(&self, frames: &Frames) -> Explained {
        let terms = terms(frames.view());
        let explanation = |logs: &[f32]| {
            let (mut components, mut shares) = ([0; SHORTLIST], [f32::MIN; SHORTLIST]);
            // The best of every eighth component, which takes no sorting, sets a bar that few others pass.
            let bests = logs
                .as_chunks()
                .0
                .iter()
                .fold(f32x8::splat(f32::MIN), |best, &next| best.fast_max(next.into()));
            let bar = bests.to_array().into_iter().fold(f32::MAX, f32::min);
            for (component, &log) in logs.iter().enumerate().filter(|&(_, &log)| log >= bar) {
                let mut rank = SHORTLIST - 1;
                if log > shares[rank] {
                    while rank > 0 && log > shares[rank - 1] {
                        (components[rank], shares[rank]) = (components[rank - 1], shares[rank - 1]);
                        rank -= 1;
                    }
                    (components[rank], shares[rank]) = (component as u8, log);
                }
            }
            let log_likelihood = normalise(&mut shares);
            Explanation { components, shares, log_likelihood }
        };
        let frames = Zeroizing::new(terms.times(self.0.view().t()).rows().map(explanation).collect());
        Explained { terms, frames }
    }

    /// Drawn towards `takes`, each with the weight of its frames.
    pub fn adapted(&self, takes: &[(&Explained, f32)]) -> Self {
        let width = self.0.row(0).len() / 2;
        let mut sums = Frames::zeros(COMPONENTS, term_count(width));
        for (take, weight) in takes {
            for (terms, frame) in take.terms.rows().zip(take.frames.iter()) {
                for (&component, share) in
                    frame.components.iter().zip(frame.shares).filter(|(_, share)| *share > 1e-3)
                {
                    add_scaled(sums.row_mut(component.into()), weight * share, terms);
                }
            }
        }
        let mut adapted = Self(self.0.clone());
        let rows = adapted.0.rows_mut().zip(self.0.rows()).zip(sums.rows());
        for ((row, prior), sums) in rows.filter(|(_, sums)| sums[2 * width] > 0.0) {
            let (count, prior_at) = (sums[2 * width], |at| gaussian(prior, at));
            set(row, prior[2 * width] - log_scale(width, prior_at), |at| {
                let (prior_mean, prior_variance) = prior_at(at);
                let mean = (sums[at] + MEAN_PRIOR * prior_mean) / (count + MEAN_PRIOR);
                let scatter = (sums[width + at] - 2.0 * mean * sums[at] + count * mean * mean).max(0.0);
                (mean, (scatter + VARIANCE_PRIOR * prior_variance) / (count + VARIANCE_PRIOR))
            });
        }
        adapted
    }

    /// How much better this mixture explains the frames than anybody's did, in nats a frame, of which no
    /// frame gives more than `most`.
    pub fn gain(&self, explained: &Explained, most: f32) -> f32 {
        mean(explained.terms.rows().zip(explained.frames.iter()).map(|(terms, frame)| {
            let mut logs = frame.components.map(|component| dot(terms, self.0.row(component.into())));
            (normalise(&mut logs) - frame.log_likelihood).clamp(-MOST_LOSS, most)
        }))
    }
}

/// Writes a component's row, given the mean and variance in each dimension.
fn set(row: &mut [f32], log_weight: f32, gaussian: impl Fn(usize) -> (f32, f32)) {
    let width = row.len() / 2;
    for at in 0..width {
        let (mean, variance) = gaussian(at);
        (row[at], row[width + at]) = (mean / variance, -0.5 / variance);
    }
    row[2 * width] = log_weight + log_scale(width, |at| self::gaussian(row, at));
}

/// The mean and variance that a row has in one dimension.
fn gaussian(row: &[f32], at: usize) -> (f32, f32) {
    let variance = -0.5 / row[row.len() / 2 + at];
    (row[at] * variance, variance)
}

/// The log density at the origin, but for a constant that every component shares.
fn log_scale(width: usize, gaussian: impl Fn(usize) -> (f32, f32)) -> f32 {
    let (squares, volume) =
        (0..width).map(gaussian).fold((0.0, 1.0), |(squares, volume), (mean, variance)| {
            (squares + mean * mean / variance, volume * f64::from(variance))
        });
    -0.5 * (squares + volume.ln() as f32)
}

/// Turns log likelihoods into shares of their sum, and returns the logarithm of that.
#[inline]
fn normalise(logs: &mut [f32]) -> f32 {
    let best = logs.iter().copied().fold(f32::MIN, f32::max);
    // Smaller shares would be subnormal in later products, and slow.
    map_lanes(logs, |log| (log - best).fast_max(f32x8::splat(-30.0)).exp());
    let sum: f32 = logs.iter().sum();
    logs.iter_mut().for_each(|share| *share /= sum);
    best + sum.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn column(values: &[f32]) -> Frames {
        let mut frames = Frames::zeros(values.len(), 1);
        frames.values.copy_from_slice(values);
        frames
    }

    #[test]
    fn adaptation_and_gain_agree_with_the_formulas_worked_by_hand() {
        // Unit normals, a hundred apart, so that only the one at 0 matters.
        let mut anybody = Mixture(Frames::zeros(COMPONENTS, term_count(1)));
        anybody
            .0
            .rows_mut()
            .zip(0_u8..)
            .for_each(|(row, at)| set(row, -2.0, |_| (100.0 * f32::from(at), 1.0)));
        let owner = anybody.adapted(&[(&anybody.explain(&column(&[1.0, 3.0])), 1.0)]);
        // The mean is 4 / (2 + 2), and the variance (4 + 8) / (2 + 8).
        let expected = -0.5 * (1.2_f32.ln() + (2.0 - 1.0) / 1.2) + 0.5 * 4.0;
        assert!((owner.gain(&anybody.explain(&column(&[2.0])), f32::INFINITY) - expected).abs() < 1e-4);
    }
}
