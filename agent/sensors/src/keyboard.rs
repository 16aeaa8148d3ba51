//! The few keys that answer a question. Keyboards are only listened to, so Esc and Ctrl-Alt-F1 work as ever.

use std::{
    collections::VecDeque,
    ffi::OsStr,
    fs::OpenOptions,
    io,
    os::unix::fs::{MetadataExt, OpenOptionsExt},
};

use evdev::{EventType, KeyCode, raw_stream::RawDevice};
use futures_util::future::select_all;
use tokio::{io::unix::AsyncFd, task::spawn_blocking};

use crate::touch::{DEFAULT_SEAT, Event, is_virtual, plain, read_events, watch};

/// By their place on the keyboard, so whatever the layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// From 1 to 9.
    Digit(u8),
    Enter,
    Backspace,
    Other,
}

/// Found, but not opened.
pub struct Keyboard {
    pub name: String,
    pub seat: String,
    pub is_virtual: bool,
}

#[derive(Default)]
pub struct Keyboards {
    open: Vec<AsyncFd<RawDevice>>,
    pressed: VecDeque<Key>,
}

impl Key {
    /// `None` unless the event is the press of a keyboard's key.
    pub(crate) fn pressed_in(event: &Event) -> Option<Self> {
        use KeyCode as K;
        const PAD: [KeyCode; 9] = [
            K::KEY_KP1,
            K::KEY_KP2,
            K::KEY_KP3,
            K::KEY_KP4,
            K::KEY_KP5,
            K::KEY_KP6,
            K::KEY_KP7,
            K::KEY_KP8,
            K::KEY_KP9,
        ];
        let is_press = event.kind == EventType::KEY && event.code < K::BTN_0.0 && event.value == 1;
        is_press.then(|| match KeyCode(event.code) {
            K::KEY_ENTER | K::KEY_KPENTER => Self::Enter,
            K::KEY_BACKSPACE => Self::Backspace,
            key if (K::KEY_1..=K::KEY_9).contains(&key) => Self::Digit((key.0 - K::KEY_1.0) as u8 + 1),
            key => (1..)
                .zip(PAD)
                .find(|&(_, pad)| pad == key)
                .map_or(Self::Other, |(digit, _)| Self::Digit(digit)),
        })
    }
}

impl Keyboards {
    /// One that cannot be opened is done without, since a touch can do all that a key can.
    pub async fn open(is_wanted: impl Fn(&Keyboard) -> bool + Send + 'static) -> Self {
        let opened = spawn_blocking(move || open_all(is_wanted)).await.ok().and_then(Result::ok);
        let open = opened.into_iter().flatten().filter_map(|device| watch(device).ok()).collect();
        Self { open, pressed: VecDeque::new() }
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Key {
        loop {
            if let Some(key) = self.pressed.pop_front() {
                return key;
            }
            if self.open.is_empty() {
                return std::future::pending().await;
            }
            let (events, index, _) =
                select_all(self.open.iter_mut().map(|device| Box::pin(read_events(device)))).await;
            match events {
                Ok(events) => self.pressed.extend(events.iter().filter_map(Key::pressed_in)),
                Err(_) => drop(self.open.remove(index)),
            }
        }
    }
}

impl Drop for Keyboards {
    fn drop(&mut self) {
        // Closing waits out a kernel grace period that nobody else should wait for.
        let open = std::mem::take(&mut self.open);
        if !open.is_empty() {
            spawn_blocking(move || drop(open));
        }
    }
}

fn open_all(is_wanted: impl Fn(&Keyboard) -> bool) -> io::Result<Vec<RawDevice>> {
    let mut enumerator = udev::Enumerator::new()?;
    enumerator.match_subsystem("input")?;
    enumerator.match_sysname("event*")?;
    enumerator.match_property("ID_INPUT_KEYBOARD", "1")?;
    let wanted = |node: &udev::Device| describe(node).is_some_and(|keyboard| is_wanted(&keyboard));
    let open = |node: udev::Device| {
        let file = OpenOptions::new().read(true).custom_flags(libc::O_NONBLOCK).open(node.devnode()?).ok()?;
        // Event numbers are reused as soon as a device goes.
        let now =
            udev::Device::from_devnum(udev::DeviceType::Character, file.metadata().ok()?.rdev()).ok()?;
        wanted(&now).then(|| RawDevice::from_fd(file.into()).ok())?
    };
    Ok(enumerator.scan_devices()?.filter(wanted).filter_map(open).collect())
}

fn describe(node: &udev::Device) -> Option<Keyboard> {
    Some(Keyboard {
        name: plain(node.parent()?.attribute_value("name")?),
        seat: node.property_value("ID_SEAT").and_then(OsStr::to_str).unwrap_or(DEFAULT_SEAT).to_owned(),
        is_virtual: is_virtual(node),
    })
}
