//! What is kept of one frame while its scene is being found: its colours, its texture, and where its edges run.

use std::array;

use super::Moment;

/// The grid of cells in which edges are counted, and the directions that each tells apart.
pub(super) const COLUMNS: usize = 16;
pub(super) const ROWS: usize = 12;
pub(super) const DIRECTIONS: usize = 8;
pub(super) const LAYOUT: usize = COLUMNS * ROWS * DIRECTIONS;
/// Steps of lightness, of green to red, and of blue to yellow.
const SHADES: [usize; 3] = [4, 5, 7];
/// Both histograms are taken of the upper and of the lower half.
pub(super) const COLOURS: usize = 2 * SHADES[0] * SHADES[1] * SHADES[2];
pub(super) const APPEARANCE: usize = COLOURS + 2 * 256;

const WIDTH: usize = Frame::WIDTH;
const HEIGHT: usize = Frame::HEIGHT;
/// Colour is taken of squares this many pixels across, which evens out noise.
const PATCH: usize = 4;
/// A frame is clear if it is lighter than this, of 255, and has edges on this share of its pixels.
const DARK: u32 = 25;
const BLANK: f32 = 0.08;
/// Sobel's response at an edge, on the square root of the grey level.
const EDGE: f32 = 2.4;
/// A frame whose colours lie nearer to grey than this, of 255, was taken without colour.
const GREY: f32 = 1.0;

pub struct Shot<F = Frame> {
    pub moment: Moment,
    /// Whether the wearer's eyes rested on it, where an eye tracker tells.
    pub fixated: Option<bool>,
    pub frame: F,
}

pub struct Frame {
    /// The colour histogram and then the census histogram, as square roots of shares.
    pub(super) appearance: Vec<f32>,
    /// For each cell, the square root of each direction's share of its edges. Light changes this little.
    pub(super) layout: Vec<u8>,
    pub(super) coloured: bool,
    /// Neither dark nor blank.
    pub(super) clear: bool,
    /// It falls with blur, and compares only within a scene.
    pub(super) sharpness: f32,
}

impl Frame {
    pub const WIDTH: usize = 128;
    pub const HEIGHT: usize = 96;

    /// From `WIDTH` by `HEIGHT` pixels of RGB.
    pub fn of(rgb: &[u8]) -> Self {
        let pixels = rgb.as_chunks().0;
        let grey: Vec<_> = pixels.iter().map(luma).collect();
        let (colours, coloured) = colours(pixels);
        let (cells, edge_share) = edges(&grey);
        let light = grey.iter().map(|&level| u32::from(level)).sum::<u32>() > DARK * grey.len() as u32;
        Self {
            appearance: roots(colours).chain(roots(census(&grey))).collect(),
            layout: layout(&cells),
            coloured,
            clear: light && edge_share > BLANK,
            sharpness: sharpness(&grey),
        }
    }
}

/// By JPEG's weights.
pub(super) fn luma(&[red, green, blue]: &[u8; 3]) -> u8 {
    ((77 * u16::from(red) + 150 * u16::from(green) + 29 * u16::from(blue) + 128) >> 8) as u8
}

fn roots(counts: Vec<f32>) -> impl Iterator<Item = f32> {
    let total: f32 = counts.iter().sum();
    counts.into_iter().map(move |count| (count / total).sqrt())
}

/// Each patch is shared among the nearest bins, so that a slight change of light moves little.
fn colours(pixels: &[[u8; 3]]) -> (Vec<f32>, bool) {
    let (mut counts, mut chroma) = (vec![0.0; COLOURS], 0.0);
    for (row, band) in pixels.chunks(WIDTH * PATCH).enumerate() {
        let mut sums = [0_u16; 3 * WIDTH];
        for line in band.chunks(WIDTH) {
            sums.iter_mut().zip(line.as_flattened()).for_each(|(sum, &value)| *sum += u16::from(value));
        }
        let half = &mut counts[2 * row * PATCH / HEIGHT * COLOURS / 2..];
        for patch in sums.as_chunks::<3>().0.chunks(PATCH) {
            let mean =
                |colour| f32::from(patch.iter().map(|sum| sum[colour]).sum::<u16>()) / (PATCH * PATCH) as f32;
            let [red, green, blue] = array::from_fn(mean);
            // The constant keeps the noise of dark patches from passing for colour.
            let (sum, scale) = (red + green + blue, red + green + blue + 30.0);
            chroma += (red - green).abs() + (blue - green).abs();
            let place = [
                3.0 * (sum / 765.0).sqrt(),
                2.0 + 14.0 * (red - green) / scale,
                3.0 + 7.0 * (red + green - 2.0 * blue) / scale,
            ];
            let [lights, reds, yellows] = array::from_fn(|axis| {
                let place = place[axis].clamp(0.0, SHADES[axis] as f32 - 1.001);
                let (bin, part) = (usize::from(place as u8), place - f32::from(place as u8));
                [(bin, 1.0 - part), (bin + 1, part)]
            });
            for (light, a) in lights {
                for (red, b) in reds {
                    for (yellow, c) in yellows {
                        half[(light * SHADES[1] + red) * SHADES[2] + yellow] += a * b * c;
                    }
                }
            }
        }
    }
    (counts, chroma > GREY * (pixels.len() / (PATCH * PATCH)) as f32)
}

/// How often each pattern of darker and lighter neighbours occurs.
fn census(grey: &[u8]) -> Vec<f32> {
    let mut counts = [0_u16; 2 * 256];
    for y in 1..HEIGHT - 1 {
        let line = |y: usize, x: usize| &grey[y * WIDTH + x..][..WIDTH - 2];
        let mut codes = [0_u8; WIDTH - 2];
        for (down, right) in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)] {
            for ((code, centre), other) in codes.iter_mut().zip(line(y, 1)).zip(line(y + down - 1, right)) {
                *code = *code << 1 | u8::from(centre >= other);
            }
        }
        codes.iter().for_each(|&code| counts[2 * y / HEIGHT * 256 + usize::from(code)] += 1);
    }
    counts.map(f32::from).to_vec()
}

/// The strength of edges by cell and direction, and the share of pixels that lie on one.
fn edges(grey: &[u8]) -> (Vec<[f32; DIRECTIONS]>, f32) {
    // The root lifts what lies in shadow.
    let levels: Vec<_> = grey.iter().map(|&level| (f32::from(level) + 4.0).sqrt()).collect();
    let lines = levels.as_chunks::<WIDTH>().0;
    let (mut cells, mut on_edges) = (vec![[0.0; DIRECTIONS]; COLUMNS * ROWS], 0);
    for y in 1..HEIGHT - 1 {
        let (above, line, below) = (&lines[y - 1], &lines[y], &lines[y + 1]);
        let (mut strengths, mut turns) = ([0.0; WIDTH], [0.0; WIDTH]);
        for x in 1..WIDTH - 1 {
            let dx =
                above[x + 1] - above[x - 1] + 2.0 * (line[x + 1] - line[x - 1]) + below[x + 1] - below[x - 1];
            let dy = below[x - 1] - above[x - 1] + 2.0 * (below[x] - above[x]) + below[x + 1] - above[x + 1];
            // In quarter turns, within 4 degrees of the true angle.
            let turn = dy.abs() / (dx.abs() + dy.abs() + 1e-6);
            turns[x] = (DIRECTIONS / 2) as f32 * if dx * dy < 0.0 { 2.0 - turn } else { turn };
            strengths[x] = (dx * dx + dy * dy).sqrt();
        }
        on_edges += strengths.iter().filter(|&&strength| strength > EDGE).count();
        let row = &mut cells[y * ROWS / HEIGHT * COLUMNS..][..COLUMNS];
        for x in 1..WIDTH - 1 {
            let (cell, bin) = (&mut row[x * COLUMNS / WIDTH], turns[x] as u8);
            let next = strengths[x] * (turns[x] - f32::from(bin));
            cell[usize::from(bin) % DIRECTIONS] += strengths[x] - next;
            cell[(usize::from(bin) + 1) % DIRECTIONS] += next;
        }
    }
    (cells, on_edges as f32 / grey.len() as f32)
}

/// Each cell is blended with its neighbours, so that a step to one side changes little.
fn layout(cells: &[[f32; DIRECTIONS]]) -> Vec<u8> {
    let around = |at: usize, length: usize| {
        [(at.saturating_sub(1), 0.25), (at, 0.5), ((at + 1).min(length - 1), 0.25)]
    };
    // A cell with next to no edges must not count as much as the others.
    let faint = 0.3 * cells.as_flattened().iter().sum::<f32>() / cells.len() as f32 + 1e-3;
    let shares = |at: usize| {
        let mut blend = [0.0; DIRECTIONS];
        for (row, a) in around(at / COLUMNS, ROWS) {
            for (column, b) in around(at % COLUMNS, COLUMNS) {
                blend = array::from_fn(|bin| blend[bin] + a * b * cells[row * COLUMNS + column][bin]);
            }
        }
        let total = blend.iter().sum::<f32>() + faint;
        blend.map(|strength| (255.0 * (strength / total).sqrt()) as u8)
    };
    (0..cells.len()).flat_map(shares).collect()
}

/// Change between neighbours, as a share of that over three pixels, in the direction where it is less.
fn sharpness(grey: &[u8]) -> f32 {
    let change =
        |step: usize| grey.iter().zip(&grey[step..]).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>();
    let along = |step| change(step) as f32 / (change(3 * step) + 1) as f32;
    along(1).min(along(WIDTH))
}
