//! A type B touchpad on a socket, and whoever is drawing on it.

use std::{fs, io, path::PathBuf, sync::Mutex, time::Duration};

use clap::ValueEnum;
use evdev::{AbsoluteAxisCode as Axis, EventType, KeyCode};
use tacit_factors::pattern::Stroke;
use tacit_sensors::touch::{Event, evemu::write_event};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::UnixStream,
    time::{Instant, sleep_until, timeout},
};

use crate::{People, Person};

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

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pacing {
    /// Each frame comes when a hand would make it.
    RealTime,
    /// The same frames with the same timestamps, all at once.
    Unpaced,
}

pub(crate) struct Pad {
    pub(crate) pacing: Mutex<Pacing>,
    /// A file that names the person, so that another process can change who it is.
    chair: PathBuf,
    artist: Mutex<Artist>,
}

/// Each frame's time since touch-down, and its text.
type Frames = Vec<(Duration, Vec<u8>)>;

struct Artist {
    people: People,
    drawn: u64,
    /// Made between attempts, so that a timed one holds as little of the simulator's own work as it can.
    ready: Option<(Person, Frames)>,
}

impl Pad {
    pub(crate) fn new(people: People, chair: PathBuf) -> Self {
        Self {
            pacing: Mutex::new(Pacing::Unpaced),
            chair,
            artist: Mutex::new(Artist { people, drawn: 0, ready: None }),
        }
    }

    /// Draws a stroke whenever the agent asks for one, until it hangs up.
    pub(crate) async fn serve(&self, mut agent: UnixStream) -> io::Result<()> {
        agent.write_all(DESCRIPTION.as_bytes()).await?;
        loop {
            agent.read_u8().await?;
            let frames = loop {
                self.get_ready();
                if let Some((_, frames)) = self.artist.lock().expect("no holder panics").ready.take() {
                    break frames;
                }
                timeout(WAIT_FOR_SOMEONE, agent.read_u8()).await.ok().transpose()?;
            };
            let (started, pacing) = (Instant::now(), *self.pacing.lock().expect("no holder panics"));
            if pacing == Pacing::Unpaced {
                agent
                    .write_all(&frames.into_iter().map(|(_, text)| text).collect::<Vec<_>>().concat())
                    .await?;
                continue;
            }
            for (after, text) in frames {
                sleep_until(started + after).await;
                agent.write_all(&text).await?;
            }
        }
    }

    pub(crate) fn aim_at_grid(&self, on_grid: bool) {
        let mut artist = self.artist.lock().expect("no holder panics");
        (artist.people.on_grid, artist.ready) = (on_grid, None);
    }

    /// Makes the next stroke of whoever is in the chair, unless it is made.
    pub(crate) fn get_ready(&self) {
        let named = fs::read_to_string(&self.chair).unwrap_or_default();
        let person = Person::from_str(&named, true).unwrap_or(Person::Nobody);
        let artist = &mut *self.artist.lock().expect("no holder panics");
        if artist.ready.as_ref().is_none_or(|(ready_for, _)| *ready_for != person) {
            let stroke = artist.people.stroke_by(person);
            artist.drawn += u64::from(stroke.is_some());
            artist.ready = stroke.map(|stroke| (person, frames(&stroke, artist.drawn).collect()));
        }
    }
}

/// What `evemu-record` would write while the strokes were drawn on the pad, a minute apart.
pub fn recording(strokes: &[Stroke]) -> Vec<u8> {
    let events = (0..).zip(strokes).flat_map(|(minute, stroke)| frames(stroke, minute));
    DESCRIPTION.bytes().chain(events.flat_map(|(_, text)| text)).collect()
}

/// The stroke is stamped as starting at `minute`. As from the kernel, only what has changed is sent.
fn frames(stroke: &Stroke, minute: u64) -> impl Iterator<Item = (Duration, Vec<u8>)> {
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
    moves.chain([(stroke.duration_ms() + 10.0, finger(-1))]).filter(|(_, events)| !events.is_empty()).map(
        move |(t_ms, events)| {
            let (after, mut text) = (Duration::from_secs_f32(t_ms / 1e3), Vec::new());
            let time_us = (Duration::from_secs(60 * minute) + after).as_micros() as i64;
            for (kind, code, value) in events.into_iter().chain([(EventType::SYNCHRONIZATION, 0, 0)]) {
                write_event(&mut text, Event { time_us, kind, code, value })
                    .expect("a vector takes any write");
            }
            (after, text)
        },
    )
}
