//! Pitch, by normalised autocorrelation and the cheapest path through its peaks.

use zeroize::{DefaultIsZeroes, Zeroizing};

use super::{
    HOP, RATE_HZ,
    frames::{copy_around, dot},
};
use crate::filter::Filter;

/// The first few harmonics, above most rumble.
const BAND_HZ: [f64; 2] = [70.0, 1000.0];
const DECIMATION: usize = 4;
const SLOW_RATE_HZ: f32 = RATE_HZ as f32 / DECIMATION as f32;
/// 40 ms, which holds two and a half of the longest period.
const WINDOW: usize = 160;
/// 570 Hz down to 65 Hz.
const SHORTEST_LAG: usize = 7;
const LONGEST_LAG: usize = 61;
/// A frame's peaks that the path may take, after the one that stands for no voice.
const CANDIDATES: usize = 6;
// The costs of Boersma's method (1993), as Praat sets them.
const VOICING_THRESHOLD: f32 = 0.45;
const OCTAVE_JUMP_COST: f32 = 0.35;
const VOICING_CHANGE_COST: f32 = 0.14;
/// Favours a period over its multiples. It is above Praat's, because these peaks are sampled more coarsely.
const OCTAVE_COST: f32 = 0.03;
/// A frame with less than this share of the loudest one's power has no voice.
const SILENCE: f32 = 3e-4;

#[derive(Clone, Copy, Default)]
pub(super) struct Pitch {
    pub hz: Option<f32>,
    /// 1 where a period repeats exactly.
    pub periodicity: f32,
    /// The mean square in the band.
    pub power: f32,
}

impl DefaultIsZeroes for Pitch {}

#[derive(Clone, Copy, Default)]
struct Candidate {
    /// Of the shortest lag's frequency, so never positive. `None` for no voice.
    octaves: Option<f32>,
    height: f32,
    /// Its own at first, and then that of the best path to it.
    merit: f32,
    previous: usize,
}

impl DefaultIsZeroes for Candidate {}

/// One for each frame of `samples`, which are at [`RATE_HZ`].
pub(super) fn contour(samples: &[f32]) -> Zeroizing<Vec<Pitch>> {
    let mut band = Filter::band_pass(4, BAND_HZ[0], BAND_HZ[1], RATE_HZ.into()).stream();
    let slow = samples.chunks(DECIMATION).map(|chunk| chunk.iter().fold(0.0, |_, &sample| band.step(sample)));
    let slow = Zeroizing::new(slow.collect::<Vec<f32>>());
    let mut window = Zeroizing::new([0.0; WINDOW]);
    let mut contour = Zeroizing::new(vec![Pitch::default(); samples.len().div_ceil(HOP)]);
    for (frame, pitch) in contour.iter_mut().enumerate() {
        copy_around(&slow, frame * HOP / DECIMATION, &mut *window);
        pitch.power = dot(&*window, &*window) / WINDOW as f32;
    }
    let silence = SILENCE * contour.iter().map(|pitch| pitch.power).fold(0.0, f32::max);
    let mut lattice = Zeroizing::new(vec![[Candidate::default(); CANDIDATES + 1]; contour.len()]);
    for (frame, (pitch, candidates)) in contour.iter().zip(lattice.iter_mut()).enumerate() {
        candidates[0].merit = VOICING_THRESHOLD;
        if pitch.power > silence {
            copy_around(&slow, frame * HOP / DECIMATION, &mut *window);
            find_peaks(&window, &mut candidates[1..]);
        }
    }
    let mut choice = link(&mut lattice);
    for (pitch, candidates) in contour.iter_mut().zip(lattice.iter()).rev() {
        let Candidate { octaves, height, previous, .. } = candidates[choice];
        pitch.hz = octaves.map(|octaves| SLOW_RATE_HZ / SHORTEST_LAG as f32 * octaves.exp2());
        pitch.periodicity = if octaves.is_some() { height } else { candidates[1].height }.clamp(0.0, 1.0);
        choice = previous;
    }
    contour
}

/// The best peaks of the normalised square difference (McLeod and Wyvill, 2005), best first.
fn find_peaks(window: &[f32; WINDOW], peaks: &mut [Candidate]) {
    let mut curve = [0.0; LONGEST_LAG + 2];
    let mut energy = 2.0 * dot(window, window);
    for (lag, value) in curve.iter_mut().enumerate().skip(1) {
        energy -= window[lag - 1].powi(2) + window[WINDOW - lag].powi(2);
        if lag + 1 >= SHORTEST_LAG && energy > 0.0 {
            *value = 2.0 * dot(window, &window[lag..]) / energy;
        }
    }
    for lag in SHORTEST_LAG..=LONGEST_LAG {
        let [left, middle, right] = [curve[lag - 1], curve[lag], curve[lag + 1]];
        if middle <= left.max(0.0) || middle < right {
            continue;
        }
        let shift = 0.5 * (left - right) / (left - 2.0 * middle + right).min(-f32::EPSILON);
        let height = middle - 0.25 * (left - right) * shift;
        let octaves = (SHORTEST_LAG as f32 / (lag as f32 + shift)).log2();
        let merit = height + OCTAVE_COST * octaves;
        if let Some(rank) = peaks.iter().position(|peak| merit > peak.merit) {
            peaks[rank..].rotate_right(1);
            peaks[rank] = Candidate { octaves: Some(octaves), height, merit, previous: 0 };
        }
    }
}

/// Viterbi's algorithm. Returns the last frame's choice.
fn link(lattice: &mut [[Candidate; CANDIDATES + 1]]) -> usize {
    let best = |candidates: &[Candidate], cost: &dyn Fn(&Candidate) -> f32| {
        let merits = candidates.iter().map(|candidate| candidate.merit - cost(candidate)).enumerate();
        merits.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
    };
    for frame in 1..lattice.len() {
        let before = lattice[frame - 1];
        for candidate in &mut lattice[frame] {
            let (previous, merit) = best(&before, &|earlier| match (earlier.octaves, candidate.octaves) {
                (Some(from), Some(to)) => OCTAVE_JUMP_COST * (from - to).abs(),
                (None, None) => 0.0,
                _ => VOICING_CHANGE_COST,
            });
            candidate.previous = previous;
            candidate.merit += merit;
        }
    }
    lattice.last().map_or(0, |last| best(last, &|_| 0.0).0)
}
