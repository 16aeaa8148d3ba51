//! Logistic regression in which each corpus and each side count alike.

use std::f64::consts::LN_2;

use nalgebra::{DMatrix, DVector};

use super::Scored;
use crate::Trials;

/// Keeps the weights finite where scores separate owners from impostors perfectly, or repeat one another.
const RIDGE: f64 = 1e-6;
/// Newton's method settles in about ten.
const MOST_STEPS: usize = 25;
const SETTLED: f64 = 1e-6;

struct Example<'a> {
    scores: &'a [f64],
    genuine: bool,
    weight: f64,
}

/// In bits: a weight for each of a trial's `scores`, and then the offset. `None` without both sides.
pub(super) fn weights(corpora: &[Trials<Scored>], scores: usize) -> Option<Vec<f64>> {
    let mut examples = side(corpora, true)?;
    examples.extend(side(corpora, false)?);
    let size = scores + 1;
    let (mut nats, mut inputs) = (DVector::zeros(size), DVector::repeat(size, 1.0));
    for _ in 0..MOST_STEPS {
        let (mut gradient, mut hessian) = (&nats * RIDGE, DMatrix::identity(size, size) * RIDGE);
        for Example { scores: values, genuine, weight } in &examples {
            inputs.as_mut_slice()[..scores].copy_from_slice(values);
            let chance = 1.0 / (1.0 + (-inputs.dot(&nats)).exp());
            gradient.axpy(weight * (chance - f64::from(*genuine)), &inputs, 1.0);
            hessian.syger(weight * chance * (1.0 - chance), &inputs, &inputs, 1.0);
        }
        let step = hessian.cholesky()?.solve(&gradient);
        nats -= &step;
        if step.amax() < SETTLED {
            break;
        }
    }
    Some(nats.iter().map(|nats| nats / LN_2).collect())
}

/// One side's trials, with weights that sum to 1.
fn side<'a>(corpora: &[Trials<Scored<'a>>], genuine: bool) -> Option<Vec<Example<'a>>> {
    let sides = corpora.iter().map(|corpus| if genuine { &corpus.genuine } else { &corpus.impostor });
    let sides: Vec<_> = sides.filter(|side| !side.is_empty()).collect();
    let examples = sides.iter().flat_map(|side| {
        let weight = 1.0 / (sides.len() * side.len()) as f64;
        side.iter().map(move |trial| Example { scores: trial.scores, genuine, weight })
    });
    (!sides.is_empty()).then(|| examples.collect())
}
