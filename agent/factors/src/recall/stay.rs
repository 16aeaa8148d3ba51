//! Where one scene ends and the next begins, and which of its frames to show.

use std::ops::Range;

use ndarray::{Array2, ArrayView2, Axis};

use super::{Look, Shot, contrast::contrasts};
use crate::quantile::quantile;

/// Texture matters most where footage has no colour.
const COLOUR_SHARE: f32 = 0.8;
/// What a cut must save in squared distance from the scenes' means, with a frame every `USUAL_STEP_S` or slower.
const PENALTY: f32 = 3.0;
const USUAL_STEP_S: f32 = 20.0;
/// Frames in quick succession repeat each other, so the penalty rises, up to this many times.
const MOST_REPETITION: f32 = 3.0;
const LEAST_FRAMES: usize = 3;
/// After a pause this long, the wearer may be anywhere.
const PAUSE_S: i64 = 20 * 60;
/// The blurriest share of a scene's frames is never shown.
const BLURRED: f32 = 0.25;

/// The frames of one scene.
pub struct Stay {
    pub frames: Range<usize>,
    /// The one to show, if any is clear.
    pub shown: Option<usize>,
    pub look: Look,
}

impl Stay {
    /// Of frames that are in the order of time. The work grows with the square of a day's frames.
    pub fn divide(shots: &[Shot]) -> Vec<Self> {
        let (mut stays, mut done) = (Vec::new(), 0);
        for day in shots.chunk_by(|a, b| a.moment.day() == b.moment.day()) {
            let rows =
                contrasts(day.iter().flat_map(|shot| shot.frame.appearance.iter().copied()), COLOUR_SHARE);
            let mut rows = rows.view();
            for run in day.chunk_by(|a, b| step_s(a, b) < PAUSE_S) {
                let (own, later) = rows.split_at(Axis(0), run.len());
                for span in change_points(own, penalty(run)) {
                    stays.push(Self {
                        frames: done + span.start..done + span.end,
                        shown: clearest(&run[span.clone()], own.slice_axis(Axis(0), span.clone().into()))
                            .map(|at| done + span.start + at),
                        look: Look::of_frames(run[span].iter().map(|shot| &shot.frame)),
                    });
                }
                (rows, done) = (later, done + run.len());
            }
        }
        stays
    }
}

fn step_s(first: &Shot, second: &Shot) -> i64 {
    second.moment.unix_s() - first.moment.unix_s()
}

fn penalty(run: &[Shot]) -> f32 {
    let step_s = quantile(run.windows(2).map(|pair| step_s(&pair[0], &pair[1]) as f32), 0.5);
    PENALTY * (USUAL_STEP_S / step_s.unwrap_or_default().max(1.0)).sqrt().clamp(1.0, MOST_REPETITION)
}

/// The division with the least squared distance from its parts' means, plus the penalty for each part.
fn change_points(rows: ArrayView2<f32>, penalty: f32) -> Vec<Range<usize>> {
    let count = rows.nrows();
    let mut sums = Array2::zeros((count + 1, rows.ncols()));
    sums.slice_axis_mut(Axis(0), (1..).into()).assign(&rows);
    sums.accumulate_axis_inplace(Axis(0), |before, sum| *sum += before);
    let products = sums.dot(&sums.t());
    let squares = products.diag().to_vec();
    // For each end, the most that can be saved up to it, and where its last part then starts.
    let mut best = vec![(f32::NEG_INFINITY, 0); count + 1];
    best[0].0 = 0.0;
    for end in LEAST_FRAMES..=count {
        let saved = |start: usize| {
            let square = squares[end] + squares[start] - 2.0 * products[(end, start)];
            (best[start].0 + square / (end - start) as f32 - penalty, start)
        };
        best[end] =
            (0..=end - LEAST_FRAMES).map(saved).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    }
    let (mut parts, mut end) = (Vec::new(), count);
    while end > 0 {
        parts.push(best[end].1..end);
        end = best[end].1;
    }
    parts.reverse();
    parts
}

/// The most typical of the clear frames in the middle half: those at the ends may belong to the next place.
fn clearest(shots: &[Shot], rows: ArrayView2<f32>) -> Option<usize> {
    let margin = (shots.len() / 4).max(1);
    let fit = |&at: &usize| shots[at].frame.clear && shots[at].fixated != Some(false);
    let inner = (margin..shots.len() - margin).filter(fit);
    let blurred = quantile(inner.clone().map(|at| shots[at].frame.sharpness), BLURRED)?;
    let typical = rows.dot(&rows.mean_axis(Axis(0))?);
    inner
        .filter(|&at| shots[at].frame.sharpness >= blurred)
        .max_by(|&a, &b| typical[a].total_cmp(&typical[b]))
}
