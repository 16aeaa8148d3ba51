//! What a touch recording holds: its contacts as the file has them, and its strokes as the agent would see them.

use std::time::Duration;

use evdev::{EventType, KeyCode};
use tacit_factors::pattern::{Sample, Stroke, StrokeError};

use super::{
    Decoder, Frame, Protocol, Report, Spoiled, Traced, Tracer, Transform,
    evemu::{EvemuError, Parser},
};
use crate::table::{self, Row, TableError};

const COLUMNS: [&str; 3] = ["t_ms", "x", "y"];

#[derive(Default)]
pub struct Recording {
    /// In the order in which they began.
    pub contacts: Vec<Contact>,
    /// Absent for a stroke `.csv`, which has no device behind it.
    pub tally: Option<Tally>,
    strokes: Vec<Stroke>,
    spoiled: Option<Spoiled>,
}

/// In the file's units. It lasts from its first frame to the frame that lacks it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub start: [f64; 2],
    pub end: [f64; 2],
    pub duration_ms: f64,
    pub lifted: bool,
    pub palm: bool,
}

/// Counts over a device's events.
pub struct Tally {
    pub device: String,
    pub protocol: Protocol,
    pub frames: u64,
    pub max_simultaneous: usize,
    pub btn_touch_presses: u64,
    pub syn_dropped: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error(transparent)]
    Evemu(#[from] EvemuError),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error(transparent)]
    Stroke(#[from] StrokeError),
    #[error("the recording has no events. Record again with evemu-record")]
    NoEvents,
    #[error("the recording does not describe a touchscreen, touchpad, pen or mouse before its events")]
    NotTouch,
    #[error("the recording is cut short: it ends in the middle of a frame")]
    CutFrame,
    #[error("the recording is cut short: the finger never lifts")]
    NeverLifts,
    #[error("line {line}: {column} is {cell:?}, which is not a number. Write numbers like 1234.5")]
    NotANumber { line: u64, column: &'static str, cell: String },
    #[error("line {0}: the time runs backwards. A file holds one stroke, in time order")]
    Backwards(u64),
    #[error("the recording holds no stroke. {}", .0.map_or("Nothing touches.".to_owned(), |why| why.to_string()))]
    NoStroke(Option<Spoiled>),
    #[error("the recording holds {0} strokes where one is needed")]
    SeveralStrokes(usize),
}

impl Recording {
    pub fn from_evemu(text: &str) -> Result<Self, RecordingError> {
        let mut parser = Parser::default();
        let mut lines = text.lines();
        let first =
            lines.find_map(|line| parser.line(line).transpose()).ok_or(RecordingError::NoEvents)??;
        let description = parser.description();
        let (Some(protocol), Some(mut decoder), Some(mut tracer)) = (
            description.protocol(),
            Decoder::new(description),
            Tracer::new(description, Transform::IDENTITY, Duration::ZERO),
        ) else {
            return Err(RecordingError::NotTouch);
        };
        let device = description.name.clone();
        let mut tally =
            Tally { device, protocol, frames: 0, max_simultaneous: 0, btn_touch_presses: 0, syn_dropped: 0 };
        let mut recording = Self::default();
        let mut open = Vec::new();
        let mut last = first;

        for event in [Ok(first)].into_iter().chain(lines.filter_map(|line| parser.line(line).transpose())) {
            last = event?;
            tally.btn_touch_presses +=
                u64::from((last.kind, last.code, last.value) == (EventType::KEY, KeyCode::BTN_TOUCH.0, 1));
            let Some(report) = decoder.push(last) else { continue };
            tracer.push(&report);
            match report {
                Report::Dropped => tally.syn_dropped += 1,
                Report::Frame(frame) => {
                    tally.frames += 1;
                    tally.max_simultaneous = tally.max_simultaneous.max(frame.touches.len());
                    recording.follow(frame, &mut open);
                }
            }
        }
        if (last.kind, last.code) != (EventType::SYNCHRONIZATION, 0) {
            return Err(RecordingError::CutFrame);
        }
        while let Some(traced) = tracer.pop() {
            match traced {
                Traced::Stroke(stroke, _) => recording.strokes.push(stroke),
                Traced::Slight(_) => recording.spoiled = Some(Spoiled::TooSlight),
                Traced::Spoiled(why) => recording.spoiled = Some(why),
            }
        }
        Ok(Self { tally: Some(tally), ..recording })
    }

    pub fn from_csv(text: &str) -> Result<Self, RecordingError> {
        let mut points: Vec<[f64; 3]> = Vec::new();
        for row in table::rows(text, COLUMNS)? {
            let point = [number(&row, 0)?, number(&row, 1)?, number(&row, 2)?];
            if points.last().is_some_and(|last| point[0] < last[0]) {
                return Err(RecordingError::Backwards(row.line));
            }
            points.push(point);
        }
        let (&[start_ms, start @ ..], &[end_ms, end @ ..]) =
            points.first().zip(points.last()).ok_or(StrokeError::Empty)?;
        // Times may count from 1970, which only f64 holds to the millisecond.
        let sample = |&[t_ms, x, y]: &[f64; 3]| Sample {
            t_ms: (t_ms - start_ms) as f32,
            x: x as f32,
            y: y as f32,
            pressure: 0.0,
        };
        Ok(Self {
            contacts: vec![Contact { start, end, duration_ms: end_ms - start_ms, lifted: true, palm: false }],
            strokes: vec![Stroke::new(points.iter().map(sample).collect())?],
            ..Self::default()
        })
    }

    /// At least one.
    pub fn into_strokes(self) -> Result<Vec<Stroke>, RecordingError> {
        if !self.strokes.is_empty() {
            Ok(self.strokes)
        } else if self.contacts.iter().any(|contact| !contact.lifted) {
            Err(RecordingError::NeverLifts)
        } else {
            Err(RecordingError::NoStroke(self.spoiled))
        }
    }

    pub fn into_stroke(self) -> Result<Stroke, RecordingError> {
        let [stroke] = <[Stroke; 1]>::try_from(self.into_strokes()?)
            .map_err(|all| RecordingError::SeveralStrokes(all.len()))?;
        Ok(stroke)
    }

    fn follow(&mut self, frame: &Frame, open: &mut Vec<Open>) {
        for touch in &frame.touches {
            if open.iter().all(|contact| contact.id != touch.id) {
                let start = [touch.x, touch.y].map(f64::from);
                open.push(Open { id: touch.id, index: self.contacts.len(), start_us: frame.time_us });
                self.contacts.push(Contact {
                    start,
                    end: start,
                    duration_ms: 0.0,
                    lifted: false,
                    palm: false,
                });
            }
        }
        open.retain(|&Open { id, index, start_us }| {
            let contact = &mut self.contacts[index];
            contact.duration_ms = (frame.time_us - start_us) as f64 / 1e3;
            match frame.touches.iter().find(|touch| touch.id == id) {
                Some(touch) => {
                    contact.end = [touch.x, touch.y].map(f64::from);
                    contact.palm |= touch.palm;
                }
                None => contact.lifted = true,
            }
            !contact.lifted
        });
    }
}

/// A contact that has not lifted yet.
struct Open {
    id: u64,
    index: usize,
    start_us: i64,
}

fn number(row: &Row<3>, column: usize) -> Result<f64, RecordingError> {
    let cell = &row.cells[column];
    cell.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| RecordingError::NotANumber {
        line: row.line,
        column: COLUMNS[column],
        cell: cell.chars().take(40).collect(),
    })
}
