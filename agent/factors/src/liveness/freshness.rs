//! Whether a recording holds this challenge's tone: every note in its place, at one delay and on one clock.

use std::ops::Range;

use realfft::num_complex::Complex32;
use serde::Serialize;

use super::{
    Challenge,
    baseband::{Demodulator, Held, STEPS_PER_S, mean, offset_hz, steps},
    challenge::SHORT_NOTE_S,
    decibels, quantile,
    spectrum::hann,
    tone::{END_S, Note},
};

/// From the speaker's buffer to the microphone's. Hardware takes tens of milliseconds, and a loopback card more.
pub const MAX_DELAY_S: f32 = 0.8;
/// A microphone may start after the speaker. The silence before the tone allows this much.
const MIN_DELAY_S: f32 = -0.02;
/// A short note's echoes have fallen by 40 dB after this.
const RINGING_S: f32 = 0.2;
/// Noise alone reaches this in one note of seventeen, and there are six.
const MIN_CONTRAST_DB: f32 = 12.0;
/// Crystals are within 100 ppm each, and USB allows 500.
const MAX_CLOCK_PPM: f32 = 500.0;
/// A cycle a second.
const MAX_DISAGREEMENT_PPM: f32 = 50.0;
/// The phase of a carrier that has dropped out is noise, which would pass for motion.
const MAX_DIP_DB: f32 = 12.0;
const DIP_S: f32 = 0.05;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Freshness {
    pub delay_ms: f32,
    /// The weakest note, over its own frequency just before and a while after.
    pub contrast_db: f32,
    /// As each held carrier arrived.
    pub level_dbfs: [f32; 2],
    /// The speaker's clock against the microphone's, by each held carrier.
    pub clock_ppm: [f32; 2],
    /// The deepest fall of a held carrier below its usual level.
    pub dip_db: f32,
}

impl Freshness {
    pub(super) fn new(arrival: &Arrival, held: &[Held; 2], held_hz: [f32; 2]) -> Self {
        let level = |held: &Held, share| {
            decibels(quantile(held.amplitude.chunks_exact(steps(DIP_S)).map(mean), share).powi(2))
        };
        let dips = held.each_ref().map(|held| level(held, 0.5) - level(held, 0.0));
        Self {
            delay_ms: 1e3 * arrival.delay_s,
            contrast_db: arrival.contrast_db,
            level_dbfs: held.each_ref().map(|held| level(held, 0.5)),
            clock_ppm: [0, 1].map(|lane| 1e6 * offset_hz(&held[lane].phase) / held_hz[lane]),
            dip_db: dips[0].max(dips[1]),
        }
    }

    pub(super) fn has_every_note(&self) -> bool {
        self.contrast_db >= MIN_CONTRAST_DB
    }

    pub(super) fn is_steady(&self) -> bool {
        let [lower, upper] = self.clock_ppm;
        lower.abs() <= MAX_CLOCK_PPM
            && (lower - upper).abs() <= MAX_DISAGREEMENT_PPM
            && self.dip_db <= MAX_DIP_DB
    }
}

/// Where the notes fit best.
pub(super) struct Arrival {
    pub(super) delay_s: f32,
    contrast_db: f32,
}

impl Arrival {
    pub(super) fn find(challenge: &Challenge, demodulator: &Demodulator) -> Self {
        let lags = 0..steps(MAX_DELAY_S - MIN_DELAY_S) + 1;
        let short = challenge.lanes.iter().flat_map(|[short @ .., _]| short);
        let mut searches: Vec<_> = short.map(|note| Search::new(note, lags.clone(), demodulator)).collect();
        // In decibels, so that one loud note cannot stand in for the rest.
        let fit = |lag| searches.iter().map(|search| decibels(search.fit(lag))).sum::<f32>();
        let fits = lags.map(|lag| (lag, fit(lag)));
        let (lag, _) = fits.max_by(|one, other| one.1.total_cmp(&other.1)).unwrap_or_default();
        searches
            .extend(challenge.lanes.iter().map(|[.., held]| Search::new(held, lag..lag + 1, demodulator)));
        Self {
            delay_s: MIN_DELAY_S + lag as f32 / STEPS_PER_S,
            contrast_db: searches.iter().map(|search| search.contrast_db(lag)).fold(f32::INFINITY, f32::min),
        }
    }
}

/// One note's frequency, around each time at which the note might arrive. Of a held note only the start counts.
struct Search {
    /// At the first lag, the note starts `length` steps in.
    baseband: Vec<Complex32>,
    /// Of the steps before each index.
    sums: Vec<Complex32>,
    first_lag: usize,
    length: usize,
    is_held: bool,
}

impl Search {
    fn new(note: &Note, lags: Range<usize>, demodulator: &Demodulator) -> Self {
        let (length, is_held) = (steps(SHORT_NOTE_S.end.min(note.end_s - note.start_s)), note.end_s == END_S);
        let first = steps(note.start_s + MIN_DELAY_S) + lags.start - length;
        let after = if is_held { 0 } else { steps(RINGING_S) + length };
        let baseband = demodulator.at(note.hz, first..first + lags.len() + 2 * length + after);
        let mut sums = vec![Complex32::ZERO];
        for value in &baseband {
            sums.push(sums[sums.len() - 1] + value);
        }
        Self { baseband, sums, first_lag: lags.start, length, is_held }
    }

    fn fit(&self, lag: usize) -> f32 {
        let start = lag - self.first_lag + self.length;
        (self.sums[start + self.length] - self.sums[start]).norm_sqr()
    }

    fn contrast_db(&self, lag: usize) -> f32 {
        let power_from = |start: usize| {
            let weighted = self.baseband[lag - self.first_lag + start..].iter().zip(hann(self.length));
            weighted.map(|(value, weight)| value * weight).sum::<Complex32>().norm_sqr()
        };
        let after = if self.is_held { 0.0 } else { power_from(2 * self.length + steps(RINGING_S)) };
        decibels(power_from(self.length)) - decibels(power_from(0).max(after))
    }
}
