//! A type B touchpad on a socket, and whoever is drawing on it.

use std::{
    io,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use evdev::{AbsoluteAxisCode as Axis, EventType, KeyCode};
use tacit_factors::pattern::{Sample, Stroke};
use tacit_screen::{Board, Layout, Target};
use tacit_sensors::{
    cyton::now,
    touch::{Event, evemu::write_event},
};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::UnixStream,
    time::{sleep, timeout},
};

use crate::{People, Person, chair::Chair, cyton::Act, recall::Sitter};

const UNITS: f32 = 4095.0;
/// BTN_TOOL_FINGER and BTN_TOUCH, and the axes of a pad with five slots.
const DESCRIPTION: &str = "\
# EVEMU 1.3
N: Simulated touchpad
I: 0006 0000 0000 0000
P: 01 00 00 00 00 00 00 00
B: 00 0b 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 00 00 00 00 00 00 00 00
B: 01 20 04 00 00 00 00 00 00
B: 03 03 00 00 00 00 80 60 02
A: 00 0 4095 0 0 40
A: 01 0 4095 0 0 40
A: 2f 0 4 0 0 0
A: 35 0 4095 0 0 40
A: 36 0 4095 0 0 40
A: 39 0 65535 0 0 0
";
/// How often an empty chair is looked at.
const WAIT_FOR_SOMEONE: Duration = Duration::from_millis(10);
const BETWEEN_TAPS: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pacing {
    /// Each frame comes when a hand would make it.
    RealTime,
    /// The same frames with the same timestamps, all at once.
    Unpaced,
}

pub(crate) struct Pad {
    pub(crate) pacing: Mutex<Pacing>,
    pub(crate) chair: Arc<Chair>,
    /// Once there are days to remember.
    pub(crate) sitter: Mutex<Option<Sitter>>,
    /// Made between attempts, so that a timed one holds as little of the simulator's own work as it can.
    ready: Mutex<Option<(Person, Frames, Act)>>,
}

/// Its time since touch-down, and its [`lines`].
type Frame = (Duration, Vec<Vec<u8>>);
type Frames = Vec<Frame>;

impl Pad {
    pub(crate) fn new(chair: Arc<Chair>) -> Self {
        Self { pacing: Mutex::new(Pacing::Unpaced), chair, sitter: Mutex::default(), ready: Mutex::default() }
    }

    /// Draws a stroke whenever the agent asks for one, until it hangs up. The forearm keeps time with it.
    pub(crate) async fn serve(&self, mut agent: UnixStream) -> io::Result<()> {
        agent.write_all(DESCRIPTION.as_bytes()).await?;
        let has_eyes = self.sitter().as_mut().map(Sitter::begin).transpose()?.is_some();
        loop {
            if !has_eyes {
                agent.read_u8().await?;
            } else if timeout(WAIT_FOR_SOMEONE, agent.read_u8()).await.ok().transpose()?.is_none() {
                self.answer(&mut agent).await?;
                continue;
            }
            let (_, frames, act) = loop {
                self.get_ready();
                if let Some(ready) = self.ready().take() {
                    break ready;
                }
                timeout(WAIT_FOR_SOMEONE, agent.read_u8()).await.ok().transpose()?;
            };
            let (down, pacing) =
                (self.chair.cyton.perform(act), *self.pacing.lock().expect("no holder panics"));
            if pacing == Pacing::Unpaced {
                if has_eyes {
                    self.chair.note_time("drawn");
                }
                agent.write_all(&text(&frames, down)).await?;
                continue;
            }
            for frame in frames.chunks(1) {
                sleep((down + frame[0].0).saturating_sub(now())).await;
                agent.write_all(&text(frame, down)).await?;
            }
        }
    }

    /// Answers the pictures on the display, if there are any.
    async fn answer(&self, agent: &mut UnixStream) -> io::Result<()> {
        let look = |sitter: &mut Sitter| Some((sitter.look(self.chair.person())?, sitter.habit.by_keyboard));
        let Some(((board, targets), by_keyboard)) = self.sitter().as_mut().and_then(look) else {
            return Ok(());
        };
        for target in targets {
            if *self.pacing.lock().expect("no holder panics") == Pacing::RealTime {
                sleep(BETWEEN_TAPS).await;
            }
            agent
                .write_all(&text(&if by_keyboard { press(target) } else { tap(&board, target) }, now()))
                .await?;
        }
        Ok(())
    }

    pub(crate) fn sitter(&self) -> MutexGuard<'_, Option<Sitter>> {
        self.sitter.lock().expect("no holder panics")
    }

    /// The stroke that was ready is made again.
    pub(crate) fn change_people(&self, change: impl FnOnce(&mut People)) {
        let mut ready = self.ready();
        change(&mut self.chair.people());
        *ready = None;
    }

    /// Makes the next stroke of whoever is in the chair, unless it is made.
    pub(crate) fn get_ready(&self) {
        let (person, mut ready) = (self.chair.person(), self.ready());
        if ready.as_ref().is_none_or(|(ready_for, ..)| *ready_for != person) {
            let mut people = self.chair.people();
            let stroke = people.stroke_by(person);
            *ready = stroke.map(|stroke| (person, frames(&stroke), people.forearm_of(person, &stroke)));
        }
    }

    fn ready(&self) -> MutexGuard<'_, Option<(Person, Frames, Act)>> {
        self.ready.lock().expect("no holder panics")
    }
}

/// What `evemu-record` would write while the strokes were drawn on the pad, a minute apart.
pub fn recording(strokes: &[Stroke]) -> Vec<u8> {
    let events = (0..)
        .zip(strokes)
        .flat_map(|(minute, stroke)| text(&frames(stroke), Duration::from_secs(60 * minute)));
    DESCRIPTION.bytes().chain(events).collect()
}

/// The whole pad stands for the pictures and their button.
fn tap(board: &Board, target: Target) -> Frames {
    let [x, y] = Layout::of(board.regions).grid.share(board.middle_of(target));
    let samples = [0.0, 1.0].map(|t_ms| Sample { t_ms, x, y, pressure: 0.0 });
    frames(&Stroke::new(samples.to_vec()).expect("the samples are finite and in order"))
}

fn press(target: Target) -> Frames {
    let key = match target {
        Target::Choice(choice) => KeyCode::KEY_1.0 + u16::from(choice),
        Target::Submit => KeyCode::KEY_ENTER.0,
        Target::Cancel => KeyCode::KEY_ESC.0,
    };
    [1, 0].map(|down| (Duration::ZERO, lines(vec![(EventType::KEY, key, down)]))).to_vec()
}

/// As from the kernel, only what has changed is sent.
fn frames(stroke: &Stroke) -> Frames {
    let axis = |axis: Axis, value| (EventType::ABSOLUTE, axis.0, value);
    let finger = move |id: i32| {
        let key = |key: KeyCode| (EventType::KEY, key.0, i32::from(id >= 0));
        vec![axis(Axis::ABS_MT_TRACKING_ID, id), key(KeyCode::BTN_TOUCH), key(KeyCode::BTN_TOOL_FINGER)]
    };
    let mut last = [None; 2];
    let moves = stroke.samples().iter().map(move |sample| {
        let mut events = if last[0].is_none() { finger(1) } else { Vec::new() };
        let axes = [(Axis::ABS_MT_POSITION_X, sample.x), (Axis::ABS_MT_POSITION_Y, sample.y)];
        for ((code, share), last) in axes.into_iter().zip(&mut last) {
            let value = (share.clamp(0.0, 1.0) * UNITS).round() as i32;
            events.extend((last.replace(value) != Some(value)).then(|| axis(code, value)));
        }
        (sample.t_ms, events)
    });
    let frames =
        moves.chain([(stroke.duration_ms() + 10.0, finger(-1))]).filter(|(_, events)| !events.is_empty());
    frames.map(|(t_ms, events)| (Duration::from_secs_f32(t_ms / 1e3), lines(events))).collect()
}

/// Each line without its start, which holds the time.
fn lines(events: Vec<(EventType, u16, i32)>) -> Vec<Vec<u8>> {
    let line = |(kind, code, value)| {
        let mut line = Vec::new();
        write_event(&mut line, Event { time_us: 0, kind, code, value }).expect("a vector takes any write");
        line.split_off(stamp(Duration::ZERO).len())
    };
    events.into_iter().chain([(EventType::SYNCHRONIZATION, 0, 0)]).map(line).collect()
}

fn stamp(time: Duration) -> String {
    format!("E: {}.{:06}", time.as_secs(), time.subsec_micros())
}

fn text(frames: &[Frame], touch_down: Duration) -> Vec<u8> {
    let mut text = Vec::new();
    for (after, lines) in frames {
        let stamp = stamp(touch_down + *after);
        for part in lines.iter().flat_map(|line| [stamp.as_bytes(), line]) {
            text.extend_from_slice(part);
        }
    }
    text
}
