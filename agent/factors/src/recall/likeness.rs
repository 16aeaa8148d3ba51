//! How likely two scenes are to show one place, whatever the light and however the camera was turned.

use std::ops::Range;

use ndarray::{Array2, Array4, ArrayView2, Axis, Slice, concatenate};

use super::{
    Look,
    contrast::{contrasts, stretch},
    frame::{COLUMNS, DIRECTIONS, ROWS},
    look::VIEWS,
};

/// Frames are laid over each other up to this many cells apart, across and down.
const SHIFTS: (isize, isize) = (3, 1);
/// The work grows with the square of the frames, so many scenes get fewer each.
const MOST_FRAMES: usize = 540;
/// One good match may be chance, so each scene's best few are averaged.
const MATCHES: usize = 3;
/// Beside the likeness of layout: for each deviation by which it stands out from the frames' other matches, and for
/// the likeness of colour and texture, both as they are and apart from each day's own light.
const STANDING_OUT: f32 = 0.15;
const APPEARANCE: f32 = 0.15;
/// Keeps a handful of like matches from making a slight difference stand out.
const LEAST_DEVIATION: f32 = 0.08;

/// For each pair of scenes. About 0.9 for unrelated places, and 1.2 to 1.8 for one place.
/// `days` holds each day's looks, none empty; the rows and columns are theirs, one day after the other.
pub(super) fn likeness(days: &[Vec<&Look>]) -> Array2<f32> {
    let looks = days.concat();
    let views = (MOST_FRAMES / looks.len()).clamp(1, VIEWS);
    let scenes = spans(looks.iter().map(|look| look.layouts(views).count()));
    let layouts: Vec<_> = days.iter().map(|day| centred_layouts(day, views)).collect();
    let frames_by_day = spans(layouts.iter().map(|day| day.len_of(Axis(0))));
    let layouts = concatenate(Axis(0), &layouts.iter().map(|day| day.view()).collect::<Vec<_>>());
    let matches = overlay(&layouts.expect("layouts have one shape"));

    // Where everything matches everything, as in a building of like corridors, the mean raises every pair.
    let mut standing = Array2::<f32>::zeros(matches.raw_dim());
    for (own, frame) in scenes.iter().flat_map(|own| own.clone().map(move |frame| (own, frame))) {
        for day in &frames_by_day {
            let others =
                day.clone().filter(|other| !own.contains(other)).map(|other| matches[(frame, other)]);
            let (mean, deviation) = mean_and_deviation(others);
            let stands = |value| mean + STANDING_OUT * (value - mean) / deviation.max(LEAST_DEVIATION);
            day.clone().for_each(|other| standing[(frame, other)] = stands(matches[(frame, other)]));
        }
    }
    let standing = (&standing + &standing.t()) / 2.0;

    let contrasts = |looks: &[&Look]| contrasts(looks.iter().flat_map(|look| look.appearance()), 0.5);
    let apart: Vec<_> = days.iter().map(|day| contrasts(day)).collect();
    let apart = concatenate(Axis(0), &apart.iter().map(|day| day.view()).collect::<Vec<_>>())
        .expect("rows are alike");
    let together = contrasts(&looks);
    let appearance = together.dot(&together.t()).mapv(|value| value.max(0.0)) + apart.dot(&apart.t());

    Array2::from_shape_fn((looks.len(), looks.len()), |(a, b)| {
        let best = |of: &Array2<f32>| {
            best_matches(of.slice_each_axis(|at| scenes[[a, b][at.axis.0]].clone().into()))
        };
        best(&matches) + best(&standing) + APPEARANCE * appearance[(a, b)]
    })
}

fn spans(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end)).collect()
}

/// By frame, row, column and direction, less what the day's frames have in common at each height.
fn centred_layouts(day: &[&Look], views: usize) -> Array4<f32> {
    let levels = day.iter().flat_map(|look| look.layouts(views)).flatten();
    let levels: Vec<_> = levels.map(|&level| f32::from(level) / 255.0).collect();
    let shape = (levels.len() / (ROWS * COLUMNS * DIRECTIONS), ROWS, COLUMNS, DIRECTIONS);
    let mut layouts = Array4::from_shape_vec(shape, levels).expect("layouts are whole");
    let mean =
        |of: &Array4<f32>, axis| of.mean_axis(Axis(axis)).expect("no axis is empty").insert_axis(Axis(axis));
    layouts -= &mean(&layouts, 3);
    layouts -= &mean(&mean(&layouts, 0), 2);
    layouts
}

/// The cosine of each two frames, at the shift that suits them best.
fn overlay(layouts: &Array4<f32>) -> Array2<f32> {
    let count = layouts.len_of(Axis(0));
    // Cells are blended with their neighbours, so every other one will do.
    let window = |right: isize, down: isize| {
        let (rows, columns) = (1 + down..ROWS as isize - 1 + down, 2 + right..COLUMNS as isize - 2 + right);
        let all = Slice::from(..);
        let parts = [all, Slice::from(rows).step_by(2), Slice::from(columns).step_by(2), all];
        let cells: Vec<_> = layouts.slice_each_axis(|at| parts[at.axis.0]).iter().copied().collect();
        let mut window = Array2::from_shape_vec((count, cells.len() / count), cells).expect("rows are whole");
        window.rows_mut().into_iter().for_each(|row| stretch(row, 1.0));
        window
    };
    let mut best = Array2::from_elem((count, count), -1.0_f32);
    let shifts = (0..=SHIFTS.0).flat_map(|right| (-SHIFTS.1..=SHIFTS.1).map(move |down| (right, down)));
    // The transpose gives the opposite shift.
    for (right, down) in shifts.filter(|&shift| shift >= (0, 0)) {
        let cosines = window(-(right / 2), 0).dot(&window(right - right / 2, down).t());
        best.zip_mut_with(&cosines, |best, &cosine| *best = best.max(cosine));
    }
    Array2::from_shape_fn((count, count), |(a, b)| best[(a, b)].max(best[(b, a)]))
}

fn mean_and_deviation(values: impl Iterator<Item = f32> + Clone) -> (f32, f32) {
    let count = values.clone().count().max(1) as f32;
    let mean = values.clone().sum::<f32>() / count;
    (mean, (values.map(|value| (value - mean).powi(2)).sum::<f32>() / count).sqrt())
}

/// The mean over the frames of either scene that find the best match in the other.
fn best_matches(pairs: ArrayView2<f32>) -> f32 {
    let side = |pairs: ArrayView2<f32>| {
        let mut best: Vec<_> =
            pairs.rows().into_iter().map(|row| row.fold(f32::MIN, |a, &b| a.max(b))).collect();
        best.sort_by(|a, b| b.total_cmp(a));
        best.truncate(MATCHES);
        best.iter().sum::<f32>() / best.len() as f32
    };
    side(pairs).midpoint(side(pairs.t()))
}
