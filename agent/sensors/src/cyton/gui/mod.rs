//! The text that the OpenBCI GUI records, of every generation, and as spreadsheets save it again.

mod cells;
mod header;
mod write;

use tacit_factors::emg::{Layout, Signal, SignalError};

pub use self::write::gui_text;
use self::{
    cells::{Cells, Marks, Separator},
    header::{Column, Header},
};
use super::{Recording, RecordingError};

/// The GUI writes at most six lines above its samples; the rest is room for a title.
const MAX_HEADER_LINES: usize = 30;

pub(super) fn is_recognised(text: &str) -> bool {
    lines(text).take(MAX_HEADER_LINES).any(|(line, _)| header::is_the_guis(line))
}

pub(super) fn parse(text: &str) -> Result<Recording, RecordingError> {
    let mut lines = lines(text).peekable();
    let mut header = Header::default();
    while let Some((line, number)) = lines.next_if(|(line, _)| !header.is_ended_by(line)) {
        header.read(line, number)?;
    }
    let rate_hz = header.rate_hz.ok_or(RecordingError::NoRate)?;
    // The first row sets the width, so it must be known to be whole.
    let is_whole = |&&(_, number): &&(&str, usize)| text.split(line_end(text)).nth(number).is_some();
    let &(first, number) = lines.peek().filter(is_whole).ok_or(SignalError::Empty)?;
    let separator = Separator::of(first);
    let width = Cells::new(first, separator).count();
    let columns = header.columns(Cells::new(first, separator), number)?;

    let mut rows =
        Rows { separator, width: (!header.ragged).then_some(width), columns, marks: Marks::default() };
    let channels = rows.columns.len();
    let mut microvolts = Vec::with_capacity(text.len() / (first.len() + 1) * channels);
    let mut sample = vec![0.0; channels];
    while let Some((line, number)) = lines.next() {
        match rows.read(line, number, &mut sample) {
            Ok(()) => microvolts.extend_from_slice(&sample),
            Err(_) if header::is_rate(line) => return Err(RecordingError::SecondRecording(number)),
            Err(_) if header::comment(line).is_some() || cells::is_blank(line) => {}
            // The GUI was stopped in the middle of a row.
            Err(_) if lines.peek().is_none() && !microvolts.is_empty() && rows.is_cut(line) => {}
            Err(error) => return Err(error),
        }
    }
    let mut channels: Vec<_> = rows.columns.iter().map(|column| column.channel).collect();
    channels.sort_unstable();
    let mut signal = Signal::new(Layout { rate_hz, channels }, Signal::DEFAULT_FULL_SCALE_UV, microvolts)?;
    if let Some(order) = header.order {
        signal = signal.select(&order)?;
    }
    match header.stroke {
        Some(stroke) if stroke.end > signal.samples() => Err(RecordingError::StrokeOutside),
        stroke => Ok(Recording { signal, stroke, lost: None }),
    }
}

/// Those that are not empty, each with its number.
fn lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    text.split(line_end(text))
        .map(|line| line.trim_end_matches('\r'))
        .zip(1..)
        .filter(|(line, _)| !line.is_empty())
}

fn line_end(text: &str) -> char {
    if text.contains('\n') { '\n' } else { '\r' }
}

struct Rows {
    separator: Separator,
    /// In cells, if every row must have the same.
    width: Option<usize>,
    /// From left to right.
    columns: Vec<Column>,
    marks: Marks,
}

impl Rows {
    fn read(&mut self, text: &str, line: usize, sample: &mut [f32]) -> Result<(), RecordingError> {
        let (mut cells, mut passed) = (Cells::new(text, self.separator), 0);
        let misfit = |expected| RecordingError::Width {
            line,
            found: Cells::new(text, self.separator).count(),
            expected,
        };
        for &Column { place, channel, rank } in &self.columns {
            (passed..place).for_each(|_| _ = cells.next());
            passed = place + 1;
            sample[rank] = match cells.next_short_number(&mut self.marks) {
                Some(number) => number,
                None => {
                    let cell = cells.next().ok_or_else(|| misfit(self.width.unwrap_or(0).max(passed)))?;
                    let bad = || RecordingError::NotANumber { line, channel, cell: cells::quote(cell) };
                    self.marks.number(cell).ok_or_else(bad)?
                }
            };
        }
        if let Some(width) = self.width.filter(|&width| passed + cells.count() != width) {
            return Err(misfit(width));
        }
        if self.marks.are_mixed() { Err(RecordingError::MixedMarks(line)) } else { Ok(()) }
    }

    fn is_cut(&self, text: &str) -> bool {
        let cells = Cells::new(text, self.separator);
        let whole = cells.filter(|cell| !matches!(cell.trim_ascii(), b"" | b"-")).count();
        let needed = self.columns.last().map_or(0, |column| column.place + 1);
        let at_its_end = Cells::new(text, self.separator).count() <= whole + 1;
        whole < self.width.unwrap_or(needed) && at_its_end
    }
}
