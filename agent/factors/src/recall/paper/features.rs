//! Crete's blur, CENTRIST and PHOG, on a grey frame of the paper's size.

use std::{f32::consts::PI, ops::Range};

use super::{HEIGHT, WIDTH};

/// Cells a side at the finest level of both pyramids.
const CELLS: usize = 8;
const BINS: usize = 8;
/// Canny's thresholds, on the sum of Sobel's two responses.
const WEAK_EDGE: i32 = 50;
const STRONG_EDGE: i32 = 150;

/// From 0, sharp, to 1: how much of the change between neighbours outlives a further blur.
pub fn blur(grey: &[u8]) -> f32 {
    let along = |length: usize, step: usize, lines: usize, line_step: usize| {
        let (mut total, mut kept) = (0_u32, 0_u32);
        for line in 0..lines {
            let at = |index: isize| {
                let mirrored = index.unsigned_abs().min(2 * (length - 1) - index.unsigned_abs());
                grey[line * line_step + mirrored * step]
            };
            for index in 1..length as isize {
                // In ninths: neighbouring means of nine pixels differ by their two ends.
                let change = 9 * u32::from(at(index).abs_diff(at(index - 1)));
                total += change;
                kept += change.min(at(index + 4).abs_diff(at(index - 5)).into());
            }
        }
        if total == 0 { 1.0 } else { kept as f32 / total as f32 }
    };
    along(WIDTH, 1, HEIGHT, WIDTH).max(along(HEIGHT, WIDTH, WIDTH, 1))
}

/// Census histograms of 31 blocks, without the two codes that flat patches give.
pub fn centrist(grey: &[u8]) -> Vec<f32> {
    let cell = |at: usize, length: usize| (CELLS * at - 1) / (length - 2);
    let mut cells = vec![[0.0; 256]; CELLS * CELLS];
    for (x, y) in (1..HEIGHT - 1).flat_map(|y| (1..WIDTH - 1).map(move |x| (x, y))) {
        let at = y * WIDTH + x;
        let (above, below) = (at - WIDTH, at + WIDTH);
        let around = [above - 1, above, above + 1, at - 1, at + 1, below - 1, below, below + 1];
        let code = around.iter().fold(0, |code, &other| 2 * code + usize::from(grey[at] >= grey[other]));
        cells[cell(y, HEIGHT) * CELLS + cell(x, WIDTH)][code] += 1.0;
    }
    let blocks = [(0..8, 8), (2..6, 4), (0..8, 4), (0..8, 2), (1..7, 2)];
    let shares = |block: [f32; 256]| {
        let total = block[1..255].iter().sum::<f32>() + 1e-9;
        block.into_iter().take(255).skip(1).map(move |count| count / total)
    };
    blocks.into_iter().flat_map(|(span, side)| pooled(&cells, span, side)).flat_map(shares).collect()
}

/// The directions of Canny's edges, weighted by their strength, at four levels.
pub fn phog(grey: &[u8]) -> Vec<f32> {
    let gradients = sobel(grey);
    let mut cells = vec![[0.0; BINS]; CELLS * CELLS];
    for at in canny(&gradients) {
        let (dx, dy) = (gradients[at].0 as f32, gradients[at].1 as f32);
        let bin = ((dy.atan2(dx) * (BINS as f32 / PI)).floor() as i32).rem_euclid(BINS as i32);
        cells[at / WIDTH * CELLS / HEIGHT * CELLS + at % WIDTH * CELLS / WIDTH][bin as usize] += dx.hypot(dy);
    }
    [8, 4, 2, 1].into_iter().flat_map(|side| pooled(&cells, 0..CELLS, side)).flatten().collect()
}

/// The sums of square blocks of cells, `side` across, that tile `span` both ways.
fn pooled<const N: usize>(cells: &[[f32; N]], span: Range<usize>, side: usize) -> Vec<[f32; N]> {
    let block = |top: usize, left: usize| {
        let members = (top..top + side).flat_map(|row| &cells[row * CELLS + left..][..side]);
        members.fold([0.0; N], |sum, cell| std::array::from_fn(|bin| sum[bin] + cell[bin]))
    };
    let corners = || span.clone().step_by(side);
    corners().flat_map(|top| corners().map(move |left| block(top, left))).collect()
}

fn sobel(grey: &[u8]) -> Vec<(i32, i32)> {
    let around = |at: usize, length: usize| [at.abs_diff(1), at, (at + 1).min(2 * length - 3 - at)];
    let gradient = |at: usize| {
        let rows = around(at / WIDTH, HEIGHT);
        let [a, b, c] = rows.map(|y| around(at % WIDTH, WIDTH).map(|x| i32::from(grey[y * WIDTH + x])));
        (a[2] - a[0] + 2 * (b[2] - b[0]) + c[2] - c[0], c[0] - a[0] + 2 * (c[1] - a[1]) + c[2] - a[2])
    };
    (0..grey.len()).map(gradient).collect()
}

/// The pixels on edges.
fn canny(gradients: &[(i32, i32)]) -> Vec<usize> {
    let neighbour = |at: usize, right: isize, down: isize| {
        let x = (at % WIDTH).checked_add_signed(right).filter(|&x| x < WIDTH)?;
        Some((at / WIDTH).checked_add_signed(down).filter(|&y| y < HEIGHT)? * WIDTH + x)
    };
    let strength = |at: usize| gradients[at].0.abs() + gradients[at].1.abs();
    let is_ridge = |at: usize| {
        let (dx, dy) = gradients[at];
        // Tangents of 22.5 and 67.5 degrees.
        let (right, down) = match dy.abs() as f32 / dx.abs() as f32 {
            ..0.414_213_6 => (1, 0),
            2.414_213_6.. => (0, 1),
            _ => ((dx * dy).signum() as isize, 1),
        };
        let [before, after] = [-1, 1].map(|way| neighbour(at, way * right, way * down).map_or(0, strength));
        strength(at) > before && (strength(at) > after || strength(at) == after && right * down == 0)
    };
    let mut open: Vec<_> = (0..gradients.len()).map(|at| strength(at) > WEAK_EDGE && is_ridge(at)).collect();
    let mut reached: Vec<_> = (0..open.len()).filter(|&at| open[at] && strength(at) > STRONG_EDGE).collect();
    let mut edges = Vec::new();
    while let Some(at) = reached.pop() {
        if std::mem::take(&mut open[at]) {
            edges.push(at);
            let around =
                (-1..=1).flat_map(|down| (-1..=1).filter_map(move |right| neighbour(at, right, down)));
            reached.extend(around.filter(|&other| open[other]));
        }
    }
    edges
}
