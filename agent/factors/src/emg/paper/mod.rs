//! The published method: time-domain features, scaled to the takes' range, under a one-class classifier.
//! Where the paper is silent, the settings are scikit-learn's.

mod features;
mod outlier_factor;
mod support_vectors;

use zeroize::Zeroizing;

pub(super) use self::features::features;
use self::{outlier_factor::OutlierFactor, support_vectors::SupportVectors};

type Vector = Zeroizing<Vec<f64>>;

pub(super) struct Model {
    takes: Takes,
    classifier: Classifier,
}

enum Classifier {
    SupportVectors(SupportVectors),
    OutlierFactor(OutlierFactor),
}

impl Model {
    /// `takes` are at least two.
    pub fn support_vectors(takes: &[&[f32]]) -> Self {
        let takes = Takes::of(takes);
        let values = || takes.scaled.iter().flat_map(|take| take.iter());
        let count = values().count() as f64;
        let mean = values().sum::<f64>() / count;
        let variance = values().map(|value| (value - mean).powi(2)).sum::<f64>() / count;
        let width = if variance > 0.0 { variance * takes.least.len() as f64 } else { 1.0 };
        Self { classifier: Classifier::SupportVectors(SupportVectors::fit(&takes.among(), width)), takes }
    }

    /// `takes` are at least two.
    pub fn outlier_factor(takes: &[&[f32]]) -> Self {
        let takes = Takes::of(takes);
        Self { classifier: Classifier::OutlierFactor(OutlierFactor::fit(&takes.among())), takes }
    }

    /// Higher is more like the takes.
    pub fn score(&self, probe: &[f32]) -> f64 {
        let squares = self.takes.squares_to(&self.takes.scale(probe));
        match &self.classifier {
            Classifier::SupportVectors(machine) => machine.decision(&squares),
            Classifier::OutlierFactor(neighbours) => -neighbours.factor(&squares).ln(),
        }
    }
}

/// The takes, with each feature scaled to run from 0 to 1 over them.
struct Takes {
    least: Vector,
    range: Vector,
    scaled: Vec<Vector>,
}

impl Takes {
    fn of(takes: &[&[f32]]) -> Self {
        let extreme = |pick: fn(f32, f32) -> f32| {
            (0..takes[0].len())
                .map(move |at| f64::from(takes.iter().map(|take| take[at]).fold(takes[0][at], pick)))
        };
        let range = extreme(f32::min)
            .zip(extreme(f32::max))
            .map(|(least, most)| if most > least { most - least } else { 1.0 });
        let (least, range) = (Zeroizing::new(extreme(f32::min).collect()), Zeroizing::new(range.collect()));
        let unscaled = Self { least, range, scaled: Vec::new() };
        Self { scaled: takes.iter().map(|take| unscaled.scale(take)).collect(), ..unscaled }
    }

    fn scale(&self, features: &[f32]) -> Vector {
        let terms = features.iter().zip(self.least.iter().zip(self.range.iter()));
        Zeroizing::new(terms.map(|(&value, (least, range))| (f64::from(value) - least) / range).collect())
    }

    /// The squared distance to each take.
    fn squares_to(&self, point: &[f64]) -> Vec<f64> {
        let square = |take: &Vector| take.iter().zip(point).map(|(one, other)| (one - other).powi(2)).sum();
        self.scaled.iter().map(square).collect()
    }

    fn among(&self) -> Vec<Vec<f64>> {
        self.scaled.iter().map(|take| self.squares_to(take)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_classifiers_agree_with_scikit_learn() {
        let point =
            |i: f64| (0..6).map(f64::from).map(|j| ((1.7 * i * j + i).sin() * (j + 1.0)) as f32).collect();
        let points: Vec<Vec<_>> = (0..10).map(f64::from).map(point).collect();
        let takes: Vec<_> = points[..8].iter().map(Vec::as_slice).collect();
        let probes = [&points[8], &points[9], &points[2].iter().map(|value| 0.9 * value).collect()];
        for (model, expected) in [
            (Model::outlier_factor(&takes), [-0.008055, -0.026486, 0.018097]),
            (Model::support_vectors(&takes), [-0.130162, -0.148797, 0.012669]),
        ] {
            let ours = probes.map(|probe| model.score(probe));
            // libsvm stops at a tolerance of a thousandth.
            assert!(ours.iter().zip(expected).all(|(ours, theirs)| (ours - theirs).abs() < 3e-4), "{ours:?}");
        }
    }
}
