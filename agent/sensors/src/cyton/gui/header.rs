//! What stands above the samples: `%` lines, and from version 5 a row that names the columns.

use std::{collections::BTreeSet, ops::Range, str::FromStr};

use super::cells::{self, Cells, Marks, Separator};
use crate::cyton::RecordingError;

/// The ADS1299's fastest rate, which a WiFi shield can carry.
const MAX_RATE_HZ: f32 = 16_000.0;
/// The Ganglion board's, which has four channels.
const GANGLION_RATE_HZ: u32 = 200;
/// After the channels of a file that does not count them: three of the accelerometer and two of time.
const MAX_TRAILING_COLUMNS: usize = 5;

#[derive(Default)]
pub(super) struct Header {
    pub(super) rate_hz: Option<u32>,
    /// Converted from the SD card, where only some rows have the accelerometer.
    pub(super) ragged: bool,
    /// Of the channels round the arm. This and the stroke are only in files from `tacit record`.
    pub(super) order: Option<Vec<u8>>,
    pub(super) stroke: Option<Range<usize>>,
    channel_count: Option<u8>,
    /// A time stands before the sample index.
    time_first: bool,
    /// Version 5 names the board, and has a row of names. In its sample file that row is all zeros.
    awaits_names: bool,
    /// Each channel's place and number, and the width of the row that names them.
    named: Option<(Vec<(usize, u8)>, usize)>,
}

pub(super) struct Column {
    /// Among the cells of a row, from 0.
    pub(super) place: usize,
    pub(super) channel: u8,
    /// Among the channels in the order of their numbers, from 0.
    pub(super) rank: usize,
}

impl Header {
    /// Whether `line` is the first sample. A damaged one counts, so that it is reported and not passed over.
    pub(super) fn is_ended_by(&self, line: &str) -> bool {
        if comment(line).is_some() || cells::is_blank(line) || names_channels(line) {
            return false;
        }
        let numbers = Cells::new(line, Separator::of(line)).map(|cell| Marks::default().number(cell));
        let stands_for_names = self.awaits_names && numbers.clone().all(|number| number == Some(0.0));
        !stands_for_names && numbers.flatten().count() > usize::from(self.rate_hz.is_none())
    }

    pub(super) fn read(&mut self, text: &str, line: usize) -> Result<(), RecordingError> {
        let Some(comment) = comment(text) else {
            self.awaits_names &= cells::is_blank(text);
            return self.read_names(text);
        };
        let (key, value) = comment.split_once('=').unwrap_or((comment, ""));
        let digits =
            value.trim_start().split(|letter: char| !letter.is_ascii_digit() && letter != '.').next();
        let number = digits.and_then(|digits| digits.parse::<f32>().ok());
        let bad = |what| RecordingError::BadSetting { line, what, value: cells::quote(value.as_bytes()) };
        let within = |most: f32, what| {
            number.filter(|number| (1.0..=most).contains(number)).map(f32::round).ok_or_else(|| bad(what))
        };
        match squeeze(key).as_str() {
            "samplerate" => self.rate_hz = Some(within(MAX_RATE_HZ, "sample rate")? as u32),
            "numberofchannels" => {
                self.channel_count = Some(within(u8::MAX.into(), "number of channels")? as u8)
            }
            "secondcolumn" => self.time_first = squeeze(value) == "sampleindex",
            "channelorder" => {
                let is_sound =
                    |order: &Vec<u8>| !order.is_empty() && BTreeSet::from_iter(order).len() == order.len();
                self.order =
                    Some(whole_numbers(value).filter(is_sound).ok_or_else(|| bad("list of channels"))?);
            }
            "stroke" => match whole_numbers(value).as_deref() {
                Some(&[down, up]) if down < up => self.stroke = Some(down..up),
                _ => return Err(bad("range of samples")),
            },
            "board" => self.awaits_names = true,
            title => self.ragged |= title.starts_with("obcisdconvert"),
        }
        Ok(())
    }

    fn read_names(&mut self, text: &str) -> Result<(), RecordingError> {
        let cells = Cells::new(text, Separator::of(text));
        let mut named: Vec<(usize, u8)> = Vec::new();
        for (place, cell) in cells.clone().enumerate() {
            let name = squeeze(&String::from_utf8_lossy(cell));
            // The GUI counts channels from 0, and the board from 1.
            let index = name.strip_prefix("exgchannel").and_then(|index| index.parse::<u8>().ok());
            let Some(channel) = index.and_then(|index| index.checked_add(1)) else { continue };
            if named.iter().any(|&(_, other)| other == channel) {
                return Err(RecordingError::Doubled(channel - 1));
            }
            named.push((place, channel));
        }
        if !named.is_empty() {
            self.named = Some((named, cells.count()));
        }
        Ok(())
    }

    /// Where the channels are, from left to right, given the first row of samples.
    pub(super) fn columns(&self, row: Cells, line: usize) -> Result<Vec<Column>, RecordingError> {
        let filled = row.zip(1..).filter(|(cell, _)| !cell.trim_ascii().is_empty()).last();
        let found = filled.map_or(0, |(_, count)| count);
        let places = match (&self.named, self.channel_count.map(usize::from)) {
            (Some((named, _)), Some(stated)) if named.len() != stated => {
                return Err(RecordingError::ChannelsDiffer { stated, named: named.len() });
            }
            (&Some((_, expected)), _) if found > expected => {
                return Err(RecordingError::Width { line, found, expected });
            }
            (Some((named, _)), _) => named.clone(),
            (None, _) => {
                let leading = 1 + usize::from(self.time_first);
                let count = self.channel_count.or_else(|| self.infer_count(found.saturating_sub(leading)));
                (leading..).zip(1..=count.ok_or(RecordingError::NoChannelCount(found))?).collect()
            }
        };
        let rank = |channel| places.iter().filter(|&&(_, other)| other < channel).count();
        Ok(places.iter().map(|&(place, channel)| Column { place, channel, rank: rank(channel) }).collect())
    }

    fn infer_count(&self, columns: usize) -> Option<u8> {
        let boards: &[u8] = if self.rate_hz == Some(GANGLION_RATE_HZ) { &[4] } else { &[8, 16] };
        let fits = |count: &u8| {
            columns.checked_sub((*count).into()).is_some_and(|rest| rest <= MAX_TRAILING_COLUMNS)
        };
        boards.iter().copied().find(fits)
    }
}

/// What follows the `%` of a line that has one.
pub(super) fn comment(line: &str) -> Option<&str> {
    line.trim_start_matches(['"', ' ', '\t', ',', ';', '\u{feff}']).strip_prefix('%')
}

pub(super) fn is_rate(line: &str) -> bool {
    comment(line).is_some_and(|comment| squeeze(comment).starts_with("samplerate"))
}

pub(super) fn is_the_guis(line: &str) -> bool {
    let is_title = |comment| ["openbci", "obci"].iter().any(|name| squeeze(comment).starts_with(name));
    comment(line).is_some_and(is_title) || names_channels(line)
}

fn names_channels(line: &str) -> bool {
    squeeze(line).contains("exgchannel")
}

fn whole_numbers<T: FromStr>(text: &str) -> Option<Vec<T>> {
    let runs = text.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
    runs.map(|digits| digits.parse().ok()).collect()
}

/// Only the letters and digits, in lower case.
fn squeeze(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}
