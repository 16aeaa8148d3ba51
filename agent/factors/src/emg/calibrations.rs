//! From `tacit fit emg`: a row of weights and an offset for each number of channels, from 1 to 8.

use std::borrow::Cow;

use super::MOST_CHANNELS;
use crate::Calibration;

type Table<const SCORES: usize> = [([f64; SCORES], f64); MOST_CHANNELS];

pub(super) static SYNERGY: Table<4> = [
    ([-2.01, -1.82, 1.23, 1.67], 0.38),
    ([-1.17, -6.28, 2.74, 2.88], 2.95),
    ([-0.09, -12.09, 4.65, 5.84], 6.0),
    ([-0.83, -13.89, 5.78, 6.96], 7.93),
    ([-4.91, -10.43, 4.19, 9.36], 5.88),
    ([-1.12, -17.1, 7.09, 9.31], 10.51),
    ([-0.7, -18.59, 6.96, 10.43], 11.45),
    ([-10.79, -7.91, 5.77, 11.63], 6.56),
];
pub(super) static PAPER_OCSVM: Table<1> = [
    ([12.05], 1.53),
    ([17.49], 2.97),
    ([20.44], 3.59),
    ([23.05], 4.36),
    ([22.71], 4.36),
    ([24.14], 4.69),
    ([23.74], 4.69),
    ([25.39], 5.16),
];
pub(super) static PAPER_LOF: Table<1> = [
    ([0.75], -0.01),
    ([0.7], 0.25),
    ([0.65], 0.36),
    ([0.67], 0.57),
    ([0.67], 0.64),
    ([0.63], 0.64),
    ([0.64], 0.74),
    ([0.64], 0.79),
];

pub(super) fn row<const SCORES: usize>((weights, offset): &'static ([f64; SCORES], f64)) -> Calibration {
    Calibration { weights: Cow::Borrowed(weights), offset: *offset, knee: 3.0 }
}
