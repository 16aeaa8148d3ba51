//! Dynamic time warping, for every factor.

use std::mem::replace;

use zeroize::Zeroizing;

/// The least total `cost(row, column)` of pairing two sequences in order, end to end, straying no more than
/// `band` steps from the diagonal. Infinite where no pairing fits the band.
pub fn dtw(rows: usize, columns: usize, band: usize, cost: impl Fn(usize, usize) -> f32) -> f32 {
    dtw_side_by_side(rows, columns, band, |row, column| [cost(row, column)])[0]
}

/// [`dtw`] for several pairs of sequences at once, which vector instructions do in the time of one.
pub fn dtw_side_by_side<const LANES: usize>(
    rows: usize,
    columns: usize,
    band: usize,
    cost: impl Fn(usize, usize) -> [f32; LANES],
) -> [f32; LANES] {
    cheapest(rows, columns, band, cost, |so_far, cost| so_far + cost)
}

/// Like [`dtw`], but a pairing costs as much as its worst pair: the discrete Fréchet distance.
pub fn frechet(rows: usize, columns: usize, band: usize, cost: impl Fn(usize, usize) -> f32) -> f32 {
    cheapest(rows, columns, band, |row, column| [cost(row, column)], f32::max)[0]
}

fn cheapest<const LANES: usize>(
    rows: usize,
    columns: usize,
    band: usize,
    cost: impl Fn(usize, usize) -> [f32; LANES],
    extend: impl Fn(f32, f32) -> f32,
) -> [f32; LANES] {
    let unreachable = [f32::INFINITY; LANES];
    if rows.abs_diff(columns) > band {
        return unreachable;
    }
    // One row of the table, overwritten in place. Cell 0 stands before the first column.
    let mut cells = vec![unreachable; columns + 1];
    cells[0] = [0.0; LANES];
    for row in 0..rows {
        let first = row.saturating_sub(band);
        let end = columns.min(row.saturating_add(band).saturating_add(1));
        let (mut diagonal, mut left) = (replace(&mut cells[first], unreachable), unreachable);
        for (column, above) in (first..end).zip(&mut cells[first + 1..]) {
            let cost = cost(row, column);
            for lane in 0..LANES {
                left[lane] = extend(lesser(lesser(diagonal[lane], above[lane]), left[lane]), cost[lane]);
            }
            diagonal = replace(above, left);
        }
    }
    cells[columns]
}

/// A pairing with no band, in which a diagonal step costs twice. Every path then weighs the same, so
/// sequences of any lengths compare, and the path can be read back.
pub struct Alignment {
    costs: Zeroizing<Vec<f32>>,
    /// The least cost of reaching each pair, below a row and after a column that stand before the first.
    totals: Zeroizing<Vec<f32>>,
    rows: usize,
    columns: usize,
}

impl Alignment {
    /// `costs` come row after row, and there is at least one.
    pub fn new(costs: Zeroizing<Vec<f32>>, columns: usize) -> Self {
        let (rows, stride) = (costs.len() / columns, columns + 1);
        let mut totals = Zeroizing::new(vec![f32::INFINITY; (rows + 1) * stride]);
        totals[0] = 0.0;
        for (row, costs) in costs.chunks_exact(columns).enumerate() {
            let (above, cells) = totals[row * stride..].split_at_mut(stride);
            let mut left = f32::INFINITY;
            for ((cell, above), &cost) in cells[1..].iter_mut().zip(above.windows(2)).zip(costs) {
                left = lesser(lesser(above[0] + cost, above[1]), left) + cost;
                *cell = left;
            }
        }
        Self { costs, totals, rows, columns }
    }

    pub fn mean_cost(&self) -> f32 {
        self.total(self.rows, self.columns) / (self.rows + self.columns) as f32
    }

    /// Each pair's row and column, from the last back to the first.
    pub fn path(&self) -> impl Iterator<Item = (usize, usize)> {
        std::iter::successors(Some((self.rows - 1, self.columns - 1)), |&(row, column)| {
            let diagonal = self.total(row, column) + self.costs[row * self.columns + column];
            let (above, left) = (self.total(row, column + 1), self.total(row + 1, column));
            let (up, back) = if diagonal <= lesser(above, left) {
                (1, 1)
            } else if above <= left {
                (1, 0)
            } else {
                (0, 1)
            };
            row.checked_sub(up).zip(column.checked_sub(back))
        })
    }

    fn total(&self, rows: usize, columns: usize) -> f32 {
        self.totals[rows * (self.columns + 1) + columns]
    }
}

/// One instruction, where `f32::min` takes several to mind NaN.
#[inline]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_worked_example_costs_what_it_does_on_paper() {
        let (a, b) = ([1.0_f32, 3.0, 4.0, 9.0], [1.0_f32, 2.0, 3.0, 7.0, 8.0]);
        let cost = |row: usize, column: usize| (a[row] - b[column]).abs();
        // 1-1, 1-2, 3-3, 4-3, 9-7, 9-8
        assert_eq!(dtw(4, 5, usize::MAX, cost), 5.0);
        assert_eq!(frechet(4, 5, usize::MAX, cost), 2.0);
        assert_eq!(dtw(4, 5, 0, cost), f32::INFINITY);
        assert_eq!(dtw(0, 5, usize::MAX, cost), f32::INFINITY);
    }

    #[test]
    fn an_alignment_gives_the_worked_example_s_path_and_mean() {
        let (a, b) = ([1.0_f32, 3.0, 4.0, 9.0], [1.0_f32, 1.5, 3.0, 7.5, 8.0]);
        let costs = a.iter().flat_map(|a| b.map(|b| (a - b).abs()));
        let alignment = Alignment::new(Zeroizing::new(costs.collect()), b.len());
        assert_eq!(alignment.path().collect::<Vec<_>>(), [(3, 4), (3, 3), (2, 2), (1, 2), (0, 1), (0, 0)]);
        // Only 9-7.5 is both dear and reached by a diagonal step.
        assert_eq!(alignment.mean_cost(), (0.5 + 1.0 + 2.0 * 1.5 + 1.0) / 9.0);
    }

    #[test]
    fn any_band_agrees_with_trying_every_pairing() {
        fn search(row: usize, column: usize, band: usize, costs: &[[f32; 6]; 6]) -> f32 {
            let earlier = [(1, 1), (1, 0), (0, 1)].into_iter().filter_map(|(up, left)| {
                let (row, column) = (row.checked_sub(up)?, column.checked_sub(left)?);
                Some(search(row, column, band, costs))
            });
            let allowed = row.abs_diff(column) <= band;
            if allowed { earlier.reduce(f32::min).unwrap_or(0.0) + costs[row][column] } else { f32::INFINITY }
        }
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let costs = [[(); 6]; 6].map(|row| row.map(|()| random.f32()));
            let (rows, columns, band) = (random.usize(1..=6), random.usize(1..=6), random.usize(0..7));
            let found = dtw(rows, columns, band, |row, column| costs[row][column]);
            assert_eq!(found, search(rows - 1, columns - 1, band, &costs));
        }
    }
}
