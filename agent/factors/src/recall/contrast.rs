//! What sets frames or scenes apart from those around them.

use ndarray::{Array2, ArrayViewMut1, Axis};

use super::frame::{APPEARANCE, COLOURS};

/// A histogram that differs from the mean by less than this differs by noise, and is not stretched.
const NOISE: f32 = 0.1;

/// A row for each of one or more appearances: its direction from their mean. Colour has this share of a product of
/// two rows, and texture the rest.
pub(super) fn contrasts(appearances: impl Iterator<Item = f32>, colour_share: f32) -> Array2<f32> {
    let values: Vec<_> = appearances.collect();
    let mut rows =
        Array2::from_shape_vec((values.len() / APPEARANCE, APPEARANCE), values).expect("rows are whole");
    rows -= &rows.mean_axis(Axis(0)).expect("there is a row");
    for row in rows.rows_mut() {
        let (colours, texture) = row.split_at(Axis(0), COLOURS);
        stretch(colours, colour_share.sqrt());
        stretch(texture, (1.0 - colour_share).sqrt());
    }
    rows
}

pub(super) fn stretch(mut values: ArrayViewMut1<f32>, length: f32) {
    values *= length / values.dot(&values).sqrt().max(NOISE);
}
