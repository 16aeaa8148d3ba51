//! From `tacit fit emg`: a row of weights and an offset for each number of channels, from 1 to 8.

use std::borrow::Cow;

use super::MOST_CHANNELS;
use crate::Calibration;

type Table<const SCORES: usize> = [([f64; SCORES], f64); MOST_CHANNELS];

pub(super) static SYNERGY: Table<4> = [
    ([-1.78, -1.6, 0.77, 1.26], -0.35),
    ([-1.03, -5.31, 1.93, 1.98], 1.88),
    ([0.2, -10.51, 4.01, 4.59], 4.61),
    ([-0.74, -11.65, 4.59, 5.6], 6.08),
    ([-3.24, -9.36, 3.48, 7.02], 4.8),
    ([0.95, -16.48, 6.53, 7.14], 9.52),
    ([2.25, -19.25, 6.68, 8.48], 11.01),
    ([-12.65, -4.19, 5.3, 11.09], 4.46),
];
pub(super) static PAPER_OCSVM: Table<1> = [
    ([12.06], 1.54),
    ([17.5], 2.97),
    ([20.49], 3.6),
    ([23.11], 4.37),
    ([22.6], 4.34),
    ([24.13], 4.69),
    ([23.69], 4.68),
    ([25.31], 5.14),
];
pub(super) static PAPER_LOF: Table<1> = [
    ([0.75], -0.01),
    ([0.7], 0.25),
    ([0.65], 0.37),
    ([0.67], 0.57),
    ([0.67], 0.64),
    ([0.64], 0.66),
    ([0.64], 0.74),
    ([0.64], 0.79),
];

pub(super) fn row<const SCORES: usize>((weights, offset): &'static ([f64; SCORES], f64)) -> Calibration {
    Calibration { weights: Cow::Borrowed(weights), offset: *offset, knee: 3.0 }
}
