//! Dynamic time warping, for every factor.

/// The least total `cost(row, column)` of pairing two sequences in order, end to end, straying no more than
/// `band` steps from the diagonal. Infinite where no pairing fits the band.
pub fn dtw(rows: usize, columns: usize, band: usize, cost: impl Fn(usize, usize) -> f32) -> f32 {
    cheapest(rows, columns, band, |so_far, row, column| so_far + cost(row, column))
}

/// Like [`dtw`], but a pairing costs as much as its worst pair: the discrete Fréchet distance.
pub fn frechet(rows: usize, columns: usize, band: usize, cost: impl Fn(usize, usize) -> f32) -> f32 {
    cheapest(rows, columns, band, |so_far, row, column| so_far.max(cost(row, column)))
}

fn cheapest(rows: usize, columns: usize, band: usize, extend: impl Fn(f32, usize, usize) -> f32) -> f32 {
    if rows.abs_diff(columns) > band {
        return f32::INFINITY;
    }
    // One row of the table, overwritten in place. Cell 0 stands before the first column.
    let mut cells = vec![f32::INFINITY; columns + 1];
    cells[0] = 0.0;
    for row in 0..rows {
        let first = row.saturating_sub(band);
        let end = columns.min(row.saturating_add(band).saturating_add(1));
        let mut diagonal = std::mem::replace(&mut cells[first], f32::INFINITY);
        let mut left = f32::INFINITY;
        for (column, cell) in (first..).zip(&mut cells[first + 1..=end]) {
            left = extend(lesser(lesser(diagonal, *cell), left), row, column);
            diagonal = std::mem::replace(cell, left);
        }
    }
    cells[columns]
}

/// One instruction, where `f32::min` takes several to mind NaN.
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
