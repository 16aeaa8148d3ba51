//! The text that `evemu-record` writes: a description of the device, then its events.

use std::io::{self, Write};

use evdev::{EventType, PropType, RelativeAxisCode};

use super::{Description, Event, Range};

/// `KEY_CNT` bits, the longest bitmap that the kernel has.
const MAX_BITMAP_BYTES: usize = 96;

#[derive(Debug, thiserror::Error)]
pub enum EvemuError {
    #[error("line {0} is not from evemu-record, whose lines start with N:, I:, P:, B:, A: or E:")]
    Foreign(u64),
    #[error("line {0} is cut short or damaged")]
    Damaged(u64),
    #[error("line {0} starts a second recording. Keep one to a file")]
    SecondDevice(u64),
}

/// Reads one line at a time, so that it serves a socket as well as a file.
#[derive(Default)]
pub struct Parser {
    description: Description,
    key_bitmap: Vec<u8>,
    started: bool,
    line: u64,
}

impl Parser {
    /// Complete once the first event has been returned.
    pub fn description(&self) -> &Description {
        &self.description
    }

    pub fn line(&mut self, line: &str) -> Result<Option<Event>, EvemuError> {
        self.line += 1;
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            return Ok(None);
        }
        let (tag, rest) = line.split_once(':').ok_or(EvemuError::Foreign(self.line))?;
        let mut words = rest.split_ascii_whitespace().take_while(|word| !word.starts_with('#'));
        let read = match tag {
            "E" => {
                self.started = true;
                return event(&mut words).map(Some).ok_or(EvemuError::Damaged(self.line));
            }
            "N" | "I" | "P" | "B" | "A" if self.started => return Err(EvemuError::SecondDevice(self.line)),
            "N" => {
                rest.trim().clone_into(&mut self.description.name);
                Some(())
            }
            "P" => self.properties(&mut words),
            "B" => self.bitmap(&mut words),
            "A" => self.axis(&mut words),
            // The identity, and the state of lamps and switches.
            "I" | "L" | "S" => Some(()),
            _ => return Err(EvemuError::Foreign(self.line)),
        };
        read.map(|()| None).ok_or(EvemuError::Damaged(self.line))
    }

    fn properties<'a>(&mut self, words: &mut impl Iterator<Item = &'a str>) -> Option<()> {
        self.description.semi_mt |= hex(words.next()?)? & (1 << PropType::SEMI_MT.0) != 0;
        Some(())
    }

    /// A bitmap runs on over as many lines as it needs.
    fn bitmap<'a>(&mut self, words: &mut impl Iterator<Item = &'a str>) -> Option<()> {
        let kind = EventType(hex(words.next()?)?);
        let bytes: Vec<u8> = words.map(|word| u8::from_str_radix(word, 16).ok()).collect::<Option<_>>()?;
        if kind == EventType::RELATIVE {
            self.description.relative |= bytes.first()? & (1 << RelativeAxisCode::REL_X.0) != 0;
        } else if kind == EventType::KEY {
            for byte in bytes.into_iter().take(MAX_BITMAP_BYTES - self.key_bitmap.len()) {
                let first = 8 * self.key_bitmap.len() as u16;
                self.description
                    .keys
                    .extend((0..8).filter(|bit| byte >> bit & 1 == 1).map(|bit| first + bit));
                self.key_bitmap.push(byte);
            }
        }
        Some(())
    }

    fn axis<'a>(&mut self, words: &mut impl Iterator<Item = &'a str>) -> Option<()> {
        let code = hex(words.next()?)?;
        let range = Range { min: words.next()?.parse().ok()?, max: words.next()?.parse().ok()? };
        self.description.axes.insert(code, range);
        Some(())
    }
}

/// Type and code are hexadecimal; the value is decimal, though padded with zeros.
fn event<'a>(words: &mut impl Iterator<Item = &'a str>) -> Option<Event> {
    let (seconds, micros) = words.next()?.split_once('.').filter(|(_, micros)| micros.len() == 6)?;
    let time_us =
        i64::from(seconds.parse::<u32>().ok()?) * 1_000_000 + i64::from(micros.parse::<u32>().ok()?);
    let (kind, code) = (EventType(hex(words.next()?)?), hex(words.next()?)?);
    let value = words.next()?.parse().ok()?;
    words.next().is_none().then_some(Event { time_us, kind, code, value })
}

fn hex(word: &str) -> Option<u16> {
    u16::from_str_radix(word, 16).ok()
}

pub fn write_event(out: &mut impl Write, event: Event) -> io::Result<()> {
    let Event { time_us, kind, code, value } = event;
    writeln!(
        out,
        "E: {}.{:06} {:04x} {code:04x} {value:04}",
        time_us / 1_000_000,
        time_us % 1_000_000,
        kind.0
    )
}
