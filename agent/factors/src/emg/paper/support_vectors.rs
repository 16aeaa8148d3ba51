//! Schölkopf's one-class support vector machine, with a Gaussian kernel. Every distance comes in squared.

/// The share of the takes that may lie outside.
const NU: f64 = 0.5;
const TOLERANCE: f64 = 1e-9;
/// Thirty takes settle in a few hundred.
const MOST_STEPS: usize = 10_000;

pub(super) struct SupportVectors {
    width: f64,
    /// From 0 to 1 for each take, as libsvm scales them.
    weights: Vec<f64>,
    margin: f64,
}

impl SupportVectors {
    /// Sequential minimal optimisation: weight moves from the most central take to the most outlying.
    pub fn fit(among: &[Vec<f64>], width: f64) -> Self {
        let mut machine = Self { width, weights: vec![NU; among.len()], margin: 0.0 };
        for _ in 0..MOST_STEPS {
            let pulls: Vec<_> = among.iter().map(|squares| machine.pull(squares)).collect();
            let weights = &mut machine.weights;
            let by_pull = |one: &usize, other: &usize| pulls[*one].total_cmp(&pulls[*other]);
            let to = (0..among.len()).filter(|&take| weights[take] < 1.0).min_by(by_pull);
            let from = (0..among.len()).filter(|&take| weights[take] > 0.0).max_by(by_pull);
            let Some((to, from)) = to.zip(from) else { break };
            machine.margin = pulls[from].midpoint(pulls[to]);
            let gap = pulls[from] - pulls[to];
            if gap < TOLERANCE {
                break;
            }
            let curvature = 2.0 - 2.0 * (-among[to][from] / width).exp();
            let step = (gap / curvature).min(weights[from]).min(1.0 - weights[to]);
            weights[from] -= step;
            weights[to] += step;
        }
        machine
    }

    /// Positive inside the boundary. It is divided by the weights' sum, so that any number of takes gives
    /// the same scale.
    pub fn decision(&self, squares: &[f64]) -> f64 {
        (self.pull(squares) - self.margin) / (NU * self.weights.len() as f64)
    }

    fn pull(&self, squares: &[f64]) -> f64 {
        squares.iter().zip(&self.weights).map(|(square, weight)| weight * (-square / self.width).exp()).sum()
    }
}
