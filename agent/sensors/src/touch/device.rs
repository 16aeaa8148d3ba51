use std::path::{Path, PathBuf};

use super::Transform;

/// A device that can draw, found but not opened.
#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    /// The same after a reboot or a replug, unlike the event number. Takes are bound to it.
    pub id: String,
    pub name: String,
    pub kind: Kind,
    pub seat: String,
    /// A shut lid covers it.
    pub built_in: bool,
    pub transform: Transform,
    /// The part of `transform` that says how the device is held, where that has been said.
    pub quarter_turns: Option<u8>,
    /// The connector of the display that it lies on.
    pub output: Option<String>,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Touchscreen,
    Touchpad,
    Pen,
    Mouse,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// An event node with a kernel driver behind it.
    Hardware(PathBuf),
    /// An event node that a program made through uinput or uhid, with any name that it liked.
    Virtual(PathBuf),
    /// A Unix socket that speaks evemu's text.
    Socket(PathBuf),
}

impl Device {
    /// The device behind a socket, if the socket is there.
    pub fn at_socket(name: &str, path: &Path) -> Option<Self> {
        path.exists().then(|| Self {
            id: format!("socket:{name}"),
            name: name.to_owned(),
            kind: Kind::Touchpad,
            seat: super::discover::DEFAULT_SEAT.to_owned(),
            built_in: false,
            transform: Transform::IDENTITY,
            quarter_turns: None,
            output: None,
            source: Source::Socket(path.to_owned()),
        })
    }
}

impl Kind {
    /// Whether its surface stands for the whole display.
    pub fn is_direct(self) -> bool {
        matches!(self, Self::Touchscreen | Self::Pen)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Touchscreen => "touchscreen",
            Self::Touchpad => "touchpad",
            Self::Pen => "pen",
            Self::Mouse => "mouse",
        }
    }
}
