//! From a matcher's scores to bits, for every factor.

use crate::Bits;

/// Turns the `N` scores that a matcher gives a recording into evidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration<const N: usize> {
    pub weights: [f64; N],
    pub offset: f64,
}

impl<const N: usize> Calibration<N> {
    /// `None` unless every score is finite.
    pub fn bits(&self, scores: &[f64; N]) -> Option<Bits> {
        Bits::new(self.offset + self.weights.iter().zip(scores).map(|(w, s)| w * s).sum::<f64>())
    }
}
