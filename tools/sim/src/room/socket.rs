//! The card on a Unix socket.

use std::{
    collections::VecDeque,
    io::{self, BufReader},
    os::unix::net::UnixStream,
    thread,
    time::{Duration, Instant},
};

use tacit_factors::liveness::ramp;
use tacit_sensors::audio::{
    Cause, Format, Side,
    wire::{Request, receive, send},
};

use super::{
    Flaw, SoundCard,
    acoustics::Room,
    flaw::{STRIKES_S, state},
};
use crate::Pacing;

const PERIOD: Duration = Duration::from_millis(20);
const BUFFER_PERIODS: usize = 25;
/// How long an unpaced room stands still for an answer. The agent gives up on a card after three seconds.
const PATIENCE: Duration = Duration::from_secs(2);
/// As Intel's digital microphones fade in and rest.
const FADE_IN_S: f32 = 0.35;
const LIVE_OFFSET: f32 = 0.01;
const DEAD_OFFSET: f32 = -0.48;
const DULL_HZ: f32 = 4_000.0;

impl SoundCard {
    /// Plays the card until the agent hangs up. It blocks, so give each connection a thread.
    pub fn serve(&self, agent: UnixStream) -> io::Result<()> {
        let (mut requests, replies) = (BufReader::new(&agent), &mut &agent);
        let mut opening = Opening::new(self);
        loop {
            let request = match receive(&mut requests) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
                request => request?,
            };
            let flaw = self.lock().flaw;
            match request {
                Request::Record { .. } if flaw == Some(Flaw::Vanishes) && opening.time_s() >= STRIKES_S => {
                    return Ok(());
                }
                Request::State(side) => send(replies, &Ok::<_, Cause>(state(flaw, side, opening.time_s())))?,
                Request::Open { side, rate_hz } => send(replies, &opening.open(side, rate_hz, flaw))?,
                Request::Start(side) => opening.start(side, flaw),
                Request::Play(samples) => opening.queued.extend(samples),
                Request::Record { max_samples } => send(replies, &opening.record(max_samples, flaw))?,
                Request::Drain => send(replies, &opening.play(opening.queued.len()).map(drop))?,
                Request::Prompt => {
                    self.lock().prompt();
                    opening.prompted = Some(Instant::now());
                }
            }
        }
    }
}

/// One connection.
struct Opening<'a> {
    card: &'a SoundCard,
    rate_hz: u32,
    channels: usize,
    /// While the microphone runs.
    room: Option<Room>,
    is_playing: bool,
    queued: VecDeque<f32>,
    /// When the sound so far would have ended on a real card.
    due: Instant,
    /// Until the answer comes.
    prompted: Option<Instant>,
}

impl<'a> Opening<'a> {
    fn new(card: &'a SoundCard) -> Self {
        let (queued, due) = (VecDeque::new(), Instant::now());
        Self {
            card,
            rate_hz: 48_000,
            channels: 2,
            room: None,
            is_playing: false,
            queued,
            due,
            prompted: None,
        }
    }

    fn time_s(&self) -> f32 {
        self.room.as_ref().map_or(0.0, Room::time_s)
    }

    fn period(&self) -> usize {
        (PERIOD * self.rate_hz).as_secs() as usize
    }

    fn open(&mut self, side: Side, rate_hz: u32, flaw: Option<Flaw>) -> Result<Format, Cause> {
        match flaw {
            Some(Flaw::Busy(busy)) if busy == side => return Err(Cause::Busy),
            Some(Flaw::Rate(only_hz)) if only_hz != rate_hz => return Err(Cause::Unsupported),
            Some(Flaw::DeadChannels) => self.channels = 4,
            _ => {}
        }
        self.rate_hz = rate_hz;
        Ok(Format { channels: self.channels, period: self.period(), buffer: BUFFER_PERIODS * self.period() })
    }

    fn start(&mut self, side: Side, flaw: Option<Flaw>) {
        let mut stage = self.card.lock();
        let mut laptop = stage.laptop;
        if flaw == Some(Flaw::Dull) {
            laptop.roll_off_hz = DULL_HZ;
        }
        match side {
            Side::Microphone => self.room = Some(stage.new_room(&laptop, self.rate_hz)),
            Side::Speaker => (self.is_playing, stage.played) = (true, (self.rate_hz, Vec::new())),
        }
        self.due = Instant::now();
    }

    /// Lets `count` frames pass, and returns what the speaker played in them.
    fn play(&mut self, count: usize) -> Result<Vec<f32>, Cause> {
        self.due += Duration::from_secs(count as u64) / self.rate_hz;
        if self.card.lock().pacing == Pacing::RealTime {
            thread::sleep(self.due.saturating_duration_since(Instant::now()));
        }
        if !self.is_playing {
            return Ok(vec![0.0; count]);
        }
        if self.queued.len() < count {
            return Err(Cause::Overrun);
        }
        let played: Vec<_> = self.queued.drain(..count).collect();
        self.card.lock().played.1.extend(&played);
        Ok(played)
    }

    fn record(&mut self, max_samples: usize, flaw: Option<Flaw>) -> Result<Vec<f32>, Cause> {
        let has_struck = |this| flaw == Some(this) && self.time_s() >= STRIKES_S;
        if has_struck(Flaw::Overrun) {
            return Err(Cause::Overrun);
        }
        if has_struck(Flaw::Stalls) {
            thread::sleep(PERIOD);
            return Ok(Vec::new());
        }
        if self.awaits_answer() {
            self.card.wait_for_answer(PERIOD);
            return Ok(Vec::new());
        }
        let (played, start_s) = (self.play(self.period().min(max_samples / self.channels))?, self.time_s());
        let heard = self.room.as_mut().ok_or(Cause::Stalled)?.hear(&played);
        self.card.lock().heard.1.extend(&heard);

        let gain = if flaw == Some(Flaw::NoSignal) { 0.0 } else { ramp(start_s / FADE_IN_S) };
        let mut frames = vec![DEAD_OFFSET; heard.len() * self.channels];
        for (frame, sample) in frames.chunks_mut(self.channels).zip(heard) {
            frame[self.channels - 2..].fill((LIVE_OFFSET + gain * sample).clamp(-1.0, 1.0));
        }
        Ok(frames)
    }

    /// Passes on any answer to the prompt, and returns whether the clock must stand still for one.
    fn awaits_answer(&mut self) -> bool {
        let mut stage = self.card.lock();
        if self.prompted.is_some() && self.room.as_mut().is_some_and(|room| stage.deliver(room)) {
            self.prompted = None;
        }
        stage.pacing == Pacing::Unpaced && self.prompted.is_some_and(|prompted| prompted.elapsed() < PATIENCE)
    }
}
