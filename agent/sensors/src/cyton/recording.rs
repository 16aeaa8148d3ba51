//! What an EMG file holds.

use std::ops::Range;

use tacit_factors::emg::{Layout, Signal, SignalError};

use super::{CHANNELS, Framer, Gain, Packet, RATE_HZ, gui};

pub struct Recording {
    /// The samples that the file has. Lost ones are not made up.
    pub signal: Signal,
    /// The samples from touch-down to lift, where the file says.
    pub stroke: Option<Range<usize>>,
    /// Packets that the counters show to be missing from raw bytes. A gap of 256 leaves no trace.
    pub lost: Option<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum RecordingError {
    #[error(transparent)]
    Signal(#[from] SignalError),
    #[error("the file holds no Cyton packets. A .cyton file is the bytes of the serial port, unchanged")]
    NoPackets,
    #[error("no line gives the sample rate. An OpenBCI GUI file begins with one like %Sample Rate = 250 Hz")]
    NoRate,
    #[error("line {line}: {value:?} is not a {what}")]
    BadSetting { line: usize, what: &'static str, value: String },
    #[error("{0} columns do not show how many are channels. Add a line like %Number of channels = 8")]
    NoChannelCount(usize),
    #[error("the file says that it has {stated} channels, but its header names {named}. Correct one of them")]
    ChannelsDiffer { stated: usize, named: usize },
    #[error("the header has two columns called EXG Channel {0}. Rename one")]
    Doubled(u8),
    #[error(
        "line {line} has {found} cells where {expected} are expected. It is damaged, or has commas in its numbers"
    )]
    Width { line: usize, found: usize, expected: usize },
    #[error("line {line}: channel {channel} is {cell:?}, which is not a number. Write numbers like 1234.5")]
    NotANumber { line: usize, channel: u8, cell: String },
    #[error("line {0}: the numbers have both decimal points and commas. Write them all like 1234.5")]
    MixedMarks(usize),
    #[error("line {0} begins a second recording. Keep each in a file of its own")]
    SecondRecording(usize),
    #[error("the %Stroke line names samples past the last row. The file may be cut short")]
    StrokeOutside,
}

impl Recording {
    /// Whether text begins as the OpenBCI GUI's does.
    pub fn is_gui_text(text: &str) -> bool {
        gui::is_recognised(text)
    }

    pub fn from_gui_text(text: &str) -> Result<Self, RecordingError> {
        gui::parse(text)
    }

    /// The bytes of the serial port, at the default gain.
    pub fn from_serial(bytes: &[u8]) -> Result<Self, RecordingError> {
        let (mut framer, mut rest) = (Framer::default(), bytes);
        let first = framer.next(&mut rest, true).ok_or(RecordingError::NoPackets)?;
        let replies = String::from_utf8_lossy(&bytes[..bytes.len() - rest.len()]);
        let packets: Vec<_> = std::iter::successors(Some(first), |_| framer.next(&mut rest, true)).collect();
        let pairs = || packets.iter().zip(&packets[1..]);
        let missed = pairs().map(|(earlier, later)| later.missed_since(earlier.counter));
        // A repeated counter is likelier than exactly 255 losses.
        let lost = missed.filter(|&missed| missed != u8::MAX).map(u64::from).sum();

        let microvolts = |packet: &Packet| packet.counts.map(|count| Gain::default().microvolts(count));
        let (boards, values) = if replies.rfind("On Daisy") > replies.rfind("daisy removed") {
            // An odd counter carries channels 1 to 8, and the even one after it 9 to 16.
            let whole =
                pairs().filter(|(odd, even)| odd.counter % 2 == 1 && even.missed_since(odd.counter) == 0);
            (2, whole.flat_map(|(odd, even)| [odd, even]).flat_map(microvolts).collect())
        } else {
            (1, packets.iter().flat_map(microvolts).collect())
        };
        let layout =
            Layout { rate_hz: RATE_HZ / boards, channels: (1..=boards as u8 * CHANNELS as u8).collect() };
        Ok(Self {
            signal: Signal::new(layout, Gain::default().full_scale_uv(), values)?,
            stroke: None,
            lost: Some(lost),
        })
    }
}
