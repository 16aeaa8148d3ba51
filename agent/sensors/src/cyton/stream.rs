//! A board that is streaming, and the takes that are cut from it.

use std::{ops::Range, time::Duration};

use tacit_factors::emg::{Signal, Take};
use tokio::time::Instant;
use zeroize::Zeroizing;

use super::{
    Board, Fault, Framer, Known, RATE_HZ,
    clock::{Clock, now},
    dialogue::PATIENCE,
    history::{CAPACITY, History},
};

/// The quiet before touch-down that a take has if it can, the least that will do, and its tail after the lift.
const BEFORE: usize = samples_in(400);
const LEAST_BEFORE: usize = samples_in(200);
const AFTER: usize = samples_in(150);
/// An eighth of a matcher's frame. A straight line across a longer gap would pass for a pause.
const MAX_GAP: usize = samples_in(20);
const MAX_LOST_SHARE: f32 = 0.05;
/// A terminal gives no more at once.
const READ_BYTES: usize = 4096;
/// More than the kernel holds, so that only a port that floods is left unemptied.
const MAX_READS: usize = 256;

const fn samples_in(milliseconds: usize) -> usize {
    (milliseconds * RATE_HZ as usize).div_ceil(1000)
}

pub enum Capture {
    Take(Take),
    /// The stream began too late to hold the quiet before this stroke. It will hold the next.
    TooLate,
}

/// Dropping it stops the board.
pub struct Stream {
    pub(super) board: Board,
    known: Known,
    framer: Framer,
    clock: Clock,
    history: History,
    buffer: Zeroizing<Box<[u8]>>,
    /// The bytes at the head of the buffer that the framer has yet to use.
    unused: usize,
}

impl Stream {
    /// `b` goes apart from the settings: the radio drops a reply that a packet follows closely.
    pub(super) fn begin(board: Board, known: Known) -> Result<Self, Fault> {
        let clock = Clock::new(now());
        board.port.write(b"b")?;
        let buffer = Zeroizing::new(vec![0; Framer::LOOKAHEAD + READ_BYTES].into());
        Ok(Self {
            board,
            known,
            framer: Framer::default(),
            clock,
            history: History::new(),
            buffer,
            unused: 0,
        })
    }

    /// For the next [`Board::start`] on this port.
    pub fn known(&self) -> Known {
        self.known
    }

    /// Samples, since the stream began.
    pub fn lost(&self) -> u64 {
        self.history.lost
    }

    /// Waits for more of the stream, and keeps it. Safe to cancel.
    pub async fn pump(&mut self) -> Result<(), Fault> {
        let deadline = Instant::now() + (self.clock.next_due() + PATIENCE).saturating_sub(now());
        let read = self.board.port.read_by(deadline, &mut self.buffer[self.unused..]).await?;
        self.absorb(read)?;
        if now() >= self.clock.next_due() + PATIENCE { Err(Fault::Stopped) } else { Ok(()) }
    }

    /// Frames `read` new bytes and all that wait behind them. Only then does the time say how old they are.
    fn absorb(&mut self, mut read: usize) -> Result<(), Fault> {
        let before = self.history.held().end;
        for left in (0..MAX_READS).rev() {
            let filled = self.unused + read;
            let mut rest = &self.buffer[..filled];
            while let Some(packet) = self.framer.next(&mut rest, false) {
                self.history.add(&packet);
            }
            self.unused = rest.len();
            self.buffer.copy_within(filled - self.unused..filled, 0);
            read = if left > 0 { self.board.port.read_now(&mut self.buffer[self.unused..])? } else { 0 };
            if read == 0 {
                break;
            }
        }
        let samples = self.history.held().end;
        if samples > before
            && let Some(outage) = self.clock.observe(samples, now())
        {
            self.history.insert(outage);
        }
        Ok(())
    }

    /// The forearm from touch-down to lift, which are times on [`now`]'s clock. It waits for the tail, and is
    /// safe to cancel.
    pub async fn take(&mut self, stroke: Range<Duration>) -> Result<Capture, Fault> {
        let (down, lift) = loop {
            let (down, lift) = (self.clock.sample_at(stroke.start), self.clock.sample_at(stroke.end));
            let end = self.history.held().end;
            if lift < down || lift > end + CAPACITY {
                return Err(Fault::OutOfStep);
            }
            if self.clock.is_sure() && lift + AFTER <= end {
                break (down, lift);
            }
            self.pump().await?;
        };
        let held = self.history.held();
        if down < held.start + LEAST_BEFORE {
            return if held.len() < CAPACITY { Ok(Capture::TooLate) } else { Err(Fault::OutOfStep) };
        }
        let earliest = down.saturating_sub(BEFORE).max(held.start);
        let spare = self.history.gaps(earliest..down - LEAST_BEFORE);
        let start = spare.last().map_or(earliest, |gap| gap.end);
        let signal = self.checked(start..lift + AFTER)?;
        Ok(Capture::Take(Take { signal, stroke: Some(down - start..lift - start) }))
    }

    /// The last `samples`, or as many as there are, with every gap filled.
    pub fn latest(&self, samples: usize) -> Option<Signal> {
        let held = self.history.held();
        self.signal(held.end.saturating_sub(samples).max(held.start)..held.end)
    }

    /// Waits for the samples of `range`, by their numbers.
    pub(super) async fn record(&mut self, range: Range<usize>) -> Result<Signal, Fault> {
        while !self.clock.is_sure() || self.history.held().end < range.end {
            self.pump().await?;
        }
        if range.start < self.history.held().start { Err(Fault::OutOfStep) } else { self.checked(range) }
    }

    fn checked(&self, range: Range<usize>) -> Result<Signal, Fault> {
        let (gaps, samples) = (self.history.gaps(range.clone()), range.len());
        let lost = gaps.iter().map(Range::len).sum();
        if gaps.iter().any(|gap| gap.len() > MAX_GAP) || lost as f32 > MAX_LOST_SHARE * samples as f32 {
            return Err(Fault::Lossy { lost, samples });
        }
        self.signal(range).ok_or(Fault::OutOfStep)
    }

    fn signal(&self, range: Range<usize>) -> Option<Signal> {
        let Board { layout, gain, .. } = &self.board;
        let mut microvolts = Vec::with_capacity(range.len() * layout.channels.len());
        for counts in self.history.filled(range) {
            microvolts.extend(
                layout.channels.iter().map(|&channel| gain.microvolts(counts[usize::from(channel) - 1])),
            );
        }
        Signal::new(layout.clone(), gain.full_scale_uv(), microvolts).ok()
    }
}
