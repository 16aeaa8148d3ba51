//! When a picture was taken, and the day that its wearer would say it belongs to.

use serde::{Deserialize, Serialize};

use super::Invalid;

const HOUR_S: i64 = 3600;
const DAY_S: i64 = 24 * HOUR_S;
/// A late evening belongs to the day before, and few people are up at four.
const DAWN_S: i64 = 4 * HOUR_S;
/// The start of the year 2200.
const LAST_UNIX_S: i64 = 7_258_118_400;
const MAX_OFFSET_S: u32 = 18 * 3600;

/// An instant, with the offset of the local clock. Moments sort by their instants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "(i64, i32)", into = "(i64, i32)")]
pub struct Moment {
    unix_s: i64,
    offset_s: i32,
}

impl Moment {
    /// The offset is east of UTC.
    pub fn new(unix_s: i64, offset_s: i32) -> Result<Self, Invalid> {
        let valid = (0..LAST_UNIX_S).contains(&unix_s) && offset_s.unsigned_abs() <= MAX_OFFSET_S;
        valid.then_some(Self { unix_s, offset_s }).ok_or(Invalid::Time)
    }

    pub fn unix_s(self) -> i64 {
        self.unix_s
    }

    pub fn offset_s(self) -> i32 {
        self.offset_s
    }

    pub fn day(self) -> Day {
        Day(self.since_first_dawn_s().div_euclid(DAY_S) as i32)
    }

    /// Seconds since its day began, at 04:00.
    pub fn into_day_s(self) -> u32 {
        self.since_first_dawn_s().rem_euclid(DAY_S) as u32
    }

    fn since_first_dawn_s(self) -> i64 {
        self.unix_s + i64::from(self.offset_s) - DAWN_S
    }
}

impl TryFrom<(i64, i32)> for Moment {
    type Error = Invalid;

    fn try_from((unix_s, offset_s): (i64, i32)) -> Result<Self, Invalid> {
        Self::new(unix_s, offset_s)
    }
}

impl From<Moment> for (i64, i32) {
    fn from(moment: Moment) -> Self {
        (moment.unix_s, moment.offset_s)
    }
}

/// From 04:00 to 04:00 by the local clock, numbered from 1 January 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Day(pub i32);

impl Day {
    pub fn previous(self) -> Self {
        Self(self.0.saturating_sub(1))
    }
}
