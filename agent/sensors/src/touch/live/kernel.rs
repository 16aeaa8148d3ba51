//! An event node. It is grabbed, so that the desktop sees none of the stroke, and the grab begins and ends only
//! while nothing touches it, since a compositor that sees half a touch stays confused.

use std::{
    fs::OpenOptions,
    io,
    os::unix::fs::{MetadataExt, OpenOptionsExt},
    path::Path,
    time::{Duration, UNIX_EPOCH},
};

use evdev::{
    AbsoluteAxisCode as Axis, EventType, KeyCode, PropType, RelativeAxisCode, raw_stream::RawDevice,
};
use tokio::{
    io::unix::AsyncFd,
    task::spawn_blocking,
    time::{Instant, sleep, sleep_until},
};

use super::{Input, Reader, Reading, sys};
use crate::{
    keyboard::Key,
    touch::{Description, Device, Event, Protocol, Range, Spoiled, discover},
};

/// Without the grab we may be sent no events, so idleness is polled.
const IDLE_POLL: Duration = Duration::from_millis(10);
/// How long an attempt that has ended waits for the finger to lift before it lets go regardless.
const RELEASE_PATIENCE: Duration = Duration::from_secs(3);
/// How long an idle device may stay grabbed by someone else. The last attempt may still be letting go.
const BUSY_PATIENCE: Duration = Duration::from_millis(500);
const SLOT_AXES: [Axis; 5] = [
    Axis::ABS_MT_POSITION_X,
    Axis::ABS_MT_POSITION_Y,
    Axis::ABS_MT_PRESSURE,
    Axis::ABS_MT_TOOL_TYPE,
    Axis::ABS_MT_DISTANCE,
];

pub(super) struct Kernel {
    /// `None` only while it is being dropped.
    node: Option<Node>,
    reading: Reading,
    state: State,
}

enum State {
    Reading(Box<Reader>),
    /// Waiting for the device to be idle. `missed` is what to say of the touch that was in the way.
    Settling {
        missed: Option<Spoiled>,
        idle_since: Instant,
        next_look: Instant,
    },
}

struct Node {
    device: AsyncFd<RawDevice>,
    description: Description,
}

impl Kernel {
    pub(super) async fn open(device: &Device, path: &Path, reading: Reading) -> io::Result<Self> {
        let (id, path) = (device.id.clone(), path.to_owned());
        // Opening may have to power the device up.
        let (raw, description) = spawn_blocking(move || open_checked(&id, &path)).await??;
        let node = Node { device: sys::watch(raw)?, description };
        let mut kernel = Self { node: Some(node), reading, state: State::settling(None) };
        kernel.settle()?;
        Ok(kernel)
    }

    pub(super) fn reader(&mut self) -> Option<&mut Reader> {
        if let State::Reading(reader) = &mut self.state { Some(reader) } else { None }
    }

    pub(super) async fn next(&mut self) -> io::Result<Input> {
        loop {
            let node = self.node.as_mut().ok_or(io::ErrorKind::NotFound)?;
            match &mut self.state {
                State::Settling { next_look, .. } => {
                    sleep_until(*next_look).await;
                    if let Some(missed) = self.settle()? {
                        return Ok(Input::Spoiled(missed));
                    }
                }
                State::Reading(reader) => {
                    if let Some(input) = reader.pop(true) {
                        return Ok(input);
                    }
                    let events = read_events(&mut node.device).await?;
                    if let Some(key) = events.iter().find_map(Key::pressed_in) {
                        return Ok(Input::Key(key));
                    }
                    if events.into_iter().any(|event| reader.push(event)) {
                        self.state = State::settling(Some(Spoiled::TimingLost));
                    }
                }
            }
        }
    }

    /// Starts reading if the device is idle, and then returns what was missed.
    fn settle(&mut self) -> io::Result<Option<Spoiled>> {
        let (Some(node), State::Settling { missed, idle_since, next_look }) =
            (&mut self.node, &mut self.state)
        else {
            return Ok(None);
        };
        *next_look = Instant::now() + IDLE_POLL;
        if !node.is_idle()? {
            *idle_since = Instant::now();
            *missed = missed.or(Some(Spoiled::TooEarly));
            return Ok(None);
        }
        let was_ours = node.device.get_ref().is_grabbed();
        match node.device.get_mut().grab() {
            Err(error)
                if error.kind() == io::ErrorKind::ResourceBusy && idle_since.elapsed() < BUSY_PATIENCE =>
            {
                return Ok(None);
            }
            grabbed => grabbed?,
        }
        node.discard_events()?;
        let mut reader = Reader::new(&node.description, self.reading)?;
        node.positions()?.into_iter().for_each(|event| _ = reader.push(event));
        // A finger may have landed since the first look, and the desktop must then see it lift.
        if !node.is_idle()? {
            return if was_ours { Ok(None) } else { node.device.get_mut().ungrab().map(|()| None) };
        }
        let missed = *missed;
        self.state = State::Reading(Box::new(reader));
        Ok(missed)
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        let Some(node) = self.node.take() else { return };
        tokio::spawn(async move {
            let deadline = Instant::now() + RELEASE_PATIENCE;
            while node.device.get_ref().is_grabbed()
                && matches!(node.is_idle(), Ok(false))
                && Instant::now() < deadline
            {
                sleep(IDLE_POLL).await;
            }
            // Closing releases the grab, and waits out a kernel grace period that nobody else should wait for.
            spawn_blocking(move || drop(node));
        });
    }
}

impl State {
    fn settling(missed: Option<Spoiled>) -> Self {
        Self::Settling { missed, idle_since: Instant::now(), next_look: Instant::now() }
    }
}

impl Node {
    fn discard_events(&mut self) -> io::Result<()> {
        loop {
            match fetch(self.device.get_mut()) {
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return Ok(()),
                Err(error) => return Err(error),
            }
        }
    }

    /// No finger, button or key is down. A pen may hover.
    fn is_idle(&self) -> io::Result<bool> {
        let hovers = |key| [KeyCode::BTN_TOOL_PEN, KeyCode::BTN_TOOL_RUBBER].contains(&key);
        let device = self.device.get_ref();
        Ok(device.get_key_state()?.iter().all(hovers)
            && self.slot_values(Axis::ABS_MT_TRACKING_ID)?.iter().all(|&id| id < 0))
    }

    fn slot_values(&self, axis: Axis) -> io::Result<Vec<i32>> {
        let slots = self.description.axes.get(&Axis::ABS_MT_SLOT.0);
        match slots.filter(|_| self.description.protocol() == Some(Protocol::TypeB)) {
            Some(slots) if self.description.axes.contains_key(&axis.0) => {
                sys::slot_values(self.device.get_ref(), axis, slots.max.clamp(0, 255) as usize + 1)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// The values that the kernel will not send again unless they change, as events.
    fn positions(&self) -> io::Result<Vec<Event>> {
        let event = |axis: Axis, value| Event { time_us: 0, kind: EventType::ABSOLUTE, code: axis.0, value };
        let mut events = Vec::new();
        for axis in SLOT_AXES {
            for (slot, value) in (0..).zip(self.slot_values(axis)?) {
                events.extend([event(Axis::ABS_MT_SLOT, slot), event(axis, value)]);
            }
        }
        let plain = self.device.get_ref().get_absinfo()?.filter(|(axis, _)| axis.0 <= Axis::ABS_MT_SLOT.0);
        events.extend(plain.map(|(axis, info)| event(axis, info.value())));
        Ok(events)
    }
}

fn open_checked(id: &str, path: &Path) -> io::Result<(RawDevice, Description)> {
    let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(path)?;
    discover::identify(file.metadata()?.rdev())?
        .filter(|found| found.id == id)
        .ok_or(io::ErrorKind::NotFound)?;
    let device = RawDevice::from_fd(file.into())?;
    sys::use_monotonic_clock(&device)?;
    let range = |info: evdev::AbsInfo| Range { min: info.minimum(), max: info.maximum() };
    let description = Description {
        name: device.name().unwrap_or_default().to_owned(),
        axes: device.get_absinfo()?.map(|(axis, info)| (axis.0, range(info))).collect(),
        keys: device.supported_keys().iter().flat_map(|keys| keys.iter()).map(|key| key.0).collect(),
        semi_mt: device.properties().contains(PropType::SEMI_MT),
        relative: device.supported_relative_axes().is_some_and(|axes| axes.contains(RelativeAxisCode::REL_X)),
    };
    Ok((device, description))
}

pub(crate) async fn read_events(device: &mut AsyncFd<RawDevice>) -> io::Result<Vec<Event>> {
    loop {
        if let Ok(events) = device.readable_mut().await?.try_io(|device| fetch(device.get_mut())) {
            return events;
        }
    }
}

fn fetch(device: &mut RawDevice) -> io::Result<Vec<Event>> {
    let convert = |event: evdev::InputEvent| Event {
        // The crate calls this a wall time, but it counts from the zero of the clock that we chose.
        time_us: event.timestamp().duration_since(UNIX_EPOCH).unwrap_or_default().as_micros() as i64,
        kind: event.event_type(),
        code: event.code(),
        value: event.value(),
    };
    Ok(device.fetch_events()?.map(convert).collect())
}
