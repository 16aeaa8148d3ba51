//! The times that cameras write, and whether to believe them.

use std::fmt;

use anyhow::{Context, Result, ensure};
use jiff::{
    Timestamp,
    civil::DateTime,
    fmt::temporal::{Pieces, PiecesOffset},
    tz::{Offset, TimeZone},
};
use serde::{Deserialize, Serialize};
use tacit_factors::recall::{Day, Moment};

const HOUR_S: i64 = 3600;
/// Room for a camera's clock to run fast, or to have missed the end of summer time.
const AHEAD_S: i64 = 2 * HOUR_S;
/// Wearable cameras are younger than this.
const FIRST_YEAR: i16 = 2005;
/// For this long, a photo of 1 January is taken at its word.
const NEW_YEAR_S: i64 = 30 * 24 * HOUR_S;

/// What a clock showed, in seconds from the start of 1970 on that clock.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stamp {
    Local(i64),
    /// With its offset from UTC.
    Offset(i64, i32),
    Utc(i64),
    /// In a field that is meant for UTC, from a camera that is known to write its local time there.
    LocalAsUtc(i64),
}

impl Stamp {
    pub fn local(time: DateTime, offset_s: Option<i32>) -> Self {
        let clock = time.duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0)).as_secs();
        offset_s.map_or(Self::Local(clock), |offset_s| Self::Offset(clock, offset_s))
    }

    /// ISO 8601, with a time of day.
    pub fn parse(text: &str) -> Option<Self> {
        let pieces = Pieces::parse(text.trim()).ok()?;
        let stamp = Self::local(
            pieces.date().to_datetime(pieces.time()?),
            pieces.to_numeric_offset().map(Offset::seconds),
        );
        Some(if pieces.offset() == Some(PiecesOffset::Zulu) { Self::Utc(stamp.clock()) } else { stamp })
    }

    fn clock(self) -> i64 {
        let (Self::Local(clock) | Self::Offset(clock, _) | Self::Utc(clock) | Self::LocalAsUtc(clock)) = self;
        clock
    }

    fn shown(self) -> DateTime {
        Offset::UTC.to_datetime(Timestamp::from_second(self.clock()).unwrap_or(Timestamp::MAX))
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let offset_s = match *self {
            Self::Local(_) | Self::LocalAsUtc(_) => return self.shown().fmt(f),
            Self::Offset(_, offset_s) => offset_s,
            Self::Utc(_) => 0,
        };
        let (sign, minutes) = (if offset_s < 0 { '-' } else { '+' }, offset_s.unsigned_abs() / 60);
        write!(f, "{}{sign}{:02}:{:02}", self.shown(), minutes / 60, minutes % 60)
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum VideoClock {
    Local,
    Utc,
}

pub fn parse_zone(name: &str) -> Result<TimeZone> {
    let zone = jiff::fmt::temporal::DateTimeParser::new().parse_time_zone(name);
    zone.ok().context("no such time zone. Give a name such as Europe/Oslo, or an offset such as +02:00")
}

pub struct Clock {
    pub zone: TimeZone,
    pub video: Option<VideoClock>,
    pub now: Timestamp,
    pub oldest: Option<Day>,
}

impl Clock {
    /// A file's own time of change is never a stand-in: copying resets it.
    pub fn place(&self, stamp: Option<Stamp>) -> Result<Moment> {
        let stamp =
            stamp.context("the file does not say when it was taken. Import the camera's own files")?;
        let shown = stamp.shown();
        // A clock that has lost power starts again on 1 January.
        let restarted = shown.day_of_year() == 1 && self.now.as_second() - stamp.clock() > NEW_YEAR_S;
        ensure!(
            shown.year() >= FIRST_YEAR && !restarted,
            "it is dated {stamp}, which looks like a clock that was never set. Set the camera's clock"
        );
        let moment = match (stamp, self.video) {
            (Stamp::Offset(clock, offset_s), _) => Moment::new(clock - i64::from(offset_s), offset_s).ok(),
            (Stamp::Utc(clock), None | Some(VideoClock::Utc))
            | (Stamp::LocalAsUtc(clock), Some(VideoClock::Utc)) => {
                Timestamp::from_second(clock).ok().and_then(|instant| moment(instant, &self.zone).ok())
            }
            _ => self.zone.to_timestamp(shown).ok().and_then(|instant| moment(instant, &self.zone).ok()),
        };
        moment.filter(|moment| moment.unix_s() <= self.now.as_second() + AHEAD_S).with_context(|| {
            format!("it is dated {stamp}, which is in the future. Set the camera's clock, or give --zone")
        })
    }

    pub fn is_stale(&self, moment: Moment) -> bool {
        self.oldest.is_some_and(|oldest| moment.day() < oldest)
    }
}

pub fn moment(instant: Timestamp, zone: &TimeZone) -> Result<Moment> {
    Ok(Moment::new(instant.as_second(), zone.to_offset(instant).seconds())?)
}

pub fn later(moment: Moment, seconds: f64) -> Result<Moment> {
    Ok(Moment::new(moment.unix_s() + seconds.round() as i64, moment.offset_s())?)
}

/// By its own local clock.
pub fn shown(moment: Moment) -> Stamp {
    Stamp::Local(moment.unix_s() + i64::from(moment.offset_s()))
}
