//! Hears a syllable start and end while it is being recorded.
//!
//! It listens for a voice's pitch below 1 kHz, so the tone, a cue, a breath and a key's click all pass unheard.

use zeroize::Zeroizing;

use super::{decibels, quantile};
use crate::filter::{Filter, Stream};

const BAND_HZ: [f64; 2] = [80.0, 1_000.0];
/// Four times the band's top.
const KEPT_HZ: u32 = 4_000;
/// In kept samples: 10 ms, 30 ms, and the periods of 500 to 70 Hz.
const HOP: usize = 40;
const WINDOW: usize = 120;
const LAGS: std::ops::Range<usize> = 8..58;
/// As the speech matcher calls a frame voiced.
const MIN_PERIODICITY: f32 = 0.6;
/// The quietest tenth of the frames is the room, hum included.
const FLOOR_SHARE: f32 = 0.1;
const OVER_FLOOR_DB: f32 = 7.0;
/// The knocks of a boiler and a washing machine reach 16 dB.
const CLEAR_DB: f32 = 18.0;
/// Quieter than any voice at a laptop.
const MIN_DBFS: f32 = -62.0;
/// The room's ringing after a syllable lies below this, against its peak.
const UNDER_PEAK_DB: f32 = 25.0;
/// In hops. Within a span, a vowel has more clear ones than a tap has, or mostly voiced ones. The shortest, as
/// in "sifr", cannot be told from a tap.
const SPAN: usize = 20;
const MIN_SHORT: usize = 4;
const MIN_CLEAR: usize = 6;
const MIN_VOICED: usize = 14;
/// In hops: a gap longer than any stop consonant's, and the most that the matcher uses.
const PAUSE: usize = 20;
const MAX_SYLLABLE: usize = 150;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Waiting,
    /// Something short and faint has passed: a knock, or a syllable in a loud room.
    Unsure,
    Speaking,
    Ended,
}

pub struct Endpointer {
    filter: Stream<f32>,
    /// One sample of this many is kept.
    stride: usize,
    pushed: usize,
    /// Ends with the latest. It never outgrows its first allocation, which would leave a copy behind.
    kept: Zeroizing<Vec<f32>>,
    frames: Vec<Frame>,
}

struct Frame {
    dbfs: f32,
    is_periodic: bool,
}

impl Endpointer {
    /// `offset` is the level at which the microphone rests. The rate is one that a [`crate::voice::Sound`] can have.
    pub fn new(rate_hz: u32, offset: f32) -> Self {
        let [low, high] = BAND_HZ;
        let filter =
            Filter::high_pass(2, low, rate_hz.into()).then(Filter::low_pass(6, high, rate_hz.into()));
        Self {
            filter: filter.stream_after(offset),
            stride: (rate_hz / KEPT_HZ) as usize,
            pushed: 0,
            kept: Zeroizing::new(Vec::with_capacity(WINDOW + LAGS.end)),
            frames: Vec::new(),
        }
    }

    pub fn push(&mut self, samples: impl IntoIterator<Item = f32>) {
        for sample in samples {
            let filtered = self.filter.step(sample);
            self.pushed += 1;
            if self.pushed.is_multiple_of(self.stride) {
                self.kept.push(filtered);
            }
            if self.kept.len() == WINDOW + LAGS.end {
                self.frames.push(Frame::new(&self.kept));
                self.kept.drain(..HOP);
            }
        }
    }

    /// The loudest moment of the last tenth of a second.
    pub fn level_dbfs(&self) -> f32 {
        self.frames.iter().rev().take(10).map(|frame| frame.dbfs).fold(decibels(0.0), f32::max)
    }

    pub fn progress(&self) -> Progress {
        let floor_dbfs = quantile(self.frames.iter().map(|frame| frame.dbfs), FLOOR_SHARE);
        let [least_dbfs, clear_dbfs] =
            [OVER_FLOOR_DB, CLEAR_DB].map(|over_db| MIN_DBFS.max(floor_dbfs + over_db));
        let has =
            |span: &[Frame], count, dbfs| span.iter().filter(|frame| frame.is_voiced(dbfs)).count() >= count;
        let is_vowel = |span| has(span, MIN_CLEAR, clear_dbfs) || has(span, MIN_VOICED, least_dbfs);
        let has_paused = |dbfs| self.frames.iter().rev().take(PAUSE).all(|frame| !frame.is_voiced(dbfs));
        let Some(start) = self.frames.windows(SPAN).position(is_vowel) else {
            let is_unsure = self.frames.windows(SPAN).any(|span| has(span, MIN_SHORT, least_dbfs));
            return if is_unsure && has_paused(least_dbfs) { Progress::Unsure } else { Progress::Waiting };
        };
        let quiet = self.frames[start..].iter().take_while(|frame| !frame.is_voiced(least_dbfs)).count();
        let since = &self.frames[start + quiet..];
        let least_dbfs = since.iter().map(|frame| frame.dbfs - UNDER_PEAK_DB).fold(least_dbfs, f32::max);
        if has_paused(least_dbfs) || since.len() >= MAX_SYLLABLE {
            Progress::Ended
        } else {
            Progress::Speaking
        }
    }
}

impl Frame {
    fn new(kept: &[f32]) -> Self {
        let product = |one: usize, other: usize| -> f32 {
            kept[one..one + WINDOW].iter().zip(&kept[other..]).map(|(one, other)| one * other).sum()
        };
        let energy = product(0, 0);
        let dbfs = decibels(energy / WINDOW as f32);
        let repeats = |lag| 2.0 * product(0, lag) > MIN_PERIODICITY * (energy + product(lag, lag));
        Self { dbfs, is_periodic: dbfs >= MIN_DBFS && LAGS.into_iter().any(repeats) }
    }

    fn is_voiced(&self, least_dbfs: f32) -> bool {
        self.is_periodic && self.dbfs >= least_dbfs
    }
}
