//! Nguyen and Sigg's pipeline: the sharper half of the frames, PCA, a cut at the median step, and DBSCAN.
//!
//! The paper keeps the frames that score above the median, but the score rises with blur, so this keeps the others.

mod features;

use std::ops::Range;

use nalgebra::{DMatrix, DVector};
use ndarray::{Array2, Axis};

use super::{Frame, Look, Shot, Stay, look::Ruling, luma};

pub const WIDTH: usize = 320;
pub const HEIGHT: usize = 180;
/// PCA's time grows with the cube of this.
pub const MAX_FRAMES: usize = 3000;
const COMPONENTS: usize = 100;
/// The neighbours, itself among them, that make a frame a cluster's core. The paper gives no number.
const CORE: usize = 3;

pub struct Features {
    blur: f32,
    descriptor: Vec<f32>,
    /// For the scene's look, which scenes from other imports are compared with.
    frame: Frame,
}

impl Features {
    /// From `WIDTH` by `HEIGHT` pixels of RGB.
    pub fn of(rgb: &[u8], frame: Frame) -> Self {
        let grey: Vec<_> = rgb.as_chunks().0.iter().map(luma).collect();
        let unit = |part: Vec<f32>| {
            let length = part.iter().map(|value| value * value).sum::<f32>().sqrt() + 1e-12;
            part.into_iter().map(move |value| value / length)
        };
        let descriptor = unit(features::centrist(&grey)).chain(unit(features::phog(&grey))).collect();
        Self { blur: features::blur(&grey), descriptor, frame }
    }
}

/// The scenes of frames that are in the order of time, each with the paper's ruling on where it may be shown.
pub fn divide(shots: &[Shot<Features>]) -> Vec<Stay> {
    let sharp = median(shots.iter().map(|shot| shot.frame.blur).collect());
    let is_key = |&at: &usize| shots[at].fixated.unwrap_or(shots[at].frame.blur <= sharp);
    let keys: Vec<_> = (0..shots.len()).filter(is_key).collect();
    let points = reduce(&keys.iter().map(|&at| &shots[at].frame.descriptor[..]).collect::<Vec<_>>());
    let steps: Vec<_> = points.windows(2).map(|pair| pair[0].metric_distance(&pair[1])).collect();
    let reach = median(steps.clone());
    let clusters = dbscan(&points, reach);

    let day = |key: usize| shots[keys[key]].moment.day();
    let numbers: Vec<_> = (0..keys.len()).collect();
    let stay = |segment: &[usize], frames: Range<usize>| {
        let members: Vec<_> = segment.iter().copied().filter(|&key| clusters[key].is_some()).collect();
        let best = central(&members, &points);
        let mates =
            || numbers.iter().filter(|&&key| best.is_some_and(|best| clusters[key] == clusters[best]));
        let ruling = Ruling {
            select: mates().all(|&key| day(key) == day(segment[0])),
            order: mates().all(|key| day(*key) != day(segment[0]) || segment.contains(key)),
        };
        let look = Look::of_frames(shots[frames.clone()].iter().map(|shot| &shot.frame.frame)).ruled(ruling);
        Stay { frames, shown: best.map(|key| keys[key]), look }
    };
    let mut segments = numbers.chunk_by(|&a, &b| steps[a] <= reach && day(a) == day(b)).peekable();
    let (mut stays, mut start) = (Vec::new(), 0);
    for shots_of_day in shots.chunk_by(|a, b| a.moment.day() == b.moment.day()) {
        let end_of_day = start + shots_of_day.len();
        while start < end_of_day {
            let is_of_day = |segment: &&[usize]| keys[segment[0]] < end_of_day;
            let segment = segments.next_if(is_of_day).unwrap_or_default();
            // A segment's frames reach halfway to the next one's first key frame.
            let next = segments.peek().copied().filter(is_of_day);
            let end = next.map_or(end_of_day, |next| (keys[next[0] - 1] + keys[next[0]]).div_ceil(2));
            stays.push(stay(segment, start..end));
            start = end;
        }
    }
    stays
}

fn median(mut values: Vec<f32>) -> f32 {
    values.sort_by(f32::total_cmp);
    let last = values.len().saturating_sub(1);
    values.get(last / 2).map_or(0.0, |low| low.midpoint(values[last.div_ceil(2)]))
}

/// PCA through the frames' products with each other, since there are fewer frames than features.
fn reduce(descriptors: &[&[f32]]) -> Vec<DVector<f32>> {
    let count = descriptors.len();
    if count == 0 {
        return Vec::new();
    }
    let mut rows =
        Array2::from_shape_fn((count, descriptors[0].len()), |(row, column)| descriptors[row][column]);
    rows -= &rows.mean_axis(Axis(0)).expect("there are frames");
    let products = rows.dot(&rows.t());
    let eigen = DMatrix::from_fn(count, count, |a, b| f64::from(products[(a, b)])).symmetric_eigen();
    let mut axes: Vec<_> = (0..count).collect();
    axes.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    axes.truncate(COMPONENTS.min(count - 1));
    let along =
        |row, axis: usize| (eigen.eigenvectors[(row, axis)] * eigen.eigenvalues[axis].max(0.0).sqrt()) as f32;
    (0..count)
        .map(|row| DVector::from_iterator(axes.len(), axes.iter().map(|&axis| along(row, axis))))
        .collect()
}

/// Each point's cluster, or none for noise.
fn dbscan(points: &[DVector<f32>], reach: f32) -> Vec<Option<usize>> {
    let near = |point: &DVector<f32>| {
        (0..points.len()).filter(|&at| point.metric_distance(&points[at]) <= reach).collect()
    };
    let neighbours: Vec<Vec<_>> = points.iter().map(near).collect();
    let mut clusters = vec![None; points.len()];
    for seed in (0..points.len()).filter(|&seed| neighbours[seed].len() >= CORE) {
        let mut reached = vec![seed];
        while let Some(at) = reached.pop() {
            if clusters[at].is_none() {
                clusters[at] = Some(seed);
                if neighbours[at].len() >= CORE {
                    reached.extend(&neighbours[at]);
                }
            }
        }
    }
    clusters
}

fn central(members: &[usize], points: &[DVector<f32>]) -> Option<usize> {
    let sum = members.iter().map(|&at| points[at].clone()).reduce(|sum, point| sum + point)?;
    let mean = sum / members.len() as f32;
    members
        .iter()
        .copied()
        .min_by(|&a, &b| points[a].metric_distance(&mean).total_cmp(&points[b].metric_distance(&mean)))
}
