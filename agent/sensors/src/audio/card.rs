use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Cause, Fault};
use crate::touch::DEFAULT_SEAT;

/// A microphone, and the speaker that goes with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Card {
    /// The same after a reboot, and different for another device or another USB port.
    pub id: String,
    pub name: String,
    pub seat: String,
    pub bus: Bus,
    pub(super) source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bus {
    Internal,
    /// Anything can claim to be a USB microphone.
    Usb,
    /// A loopback or dummy card, whose sound comes from a program.
    Virtual,
    Socket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Side {
    Microphone,
    Speaker,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Source {
    Kernel { microphone: Port, speaker: Option<Port> },
    Socket(PathBuf),
}

/// One PCM device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Port {
    /// ALSA's, such as `PCH`.
    pub(super) card_id: String,
    pub(super) card_name: String,
    pub(super) card_number: u32,
    pub(super) syspath: PathBuf,
    pub(super) device: u32,
    /// The driver's name for the device, such as `DMIC`.
    pub(super) name: String,
}

impl Card {
    /// A simulated card, whose far end speaks [`super::wire`].
    pub fn socket(path: &Path) -> Self {
        Self {
            id: format!("socket:{}", path.display()),
            name: "Simulated sound card".to_owned(),
            seat: DEFAULT_SEAT.to_owned(),
            bus: Bus::Socket,
            source: Source::Socket(path.to_owned()),
        }
    }

    pub(super) fn port(&self, side: Side) -> Option<&Port> {
        match (&self.source, side) {
            (Source::Kernel { microphone, .. }, Side::Microphone) => Some(microphone),
            (Source::Kernel { speaker, .. }, Side::Speaker) => speaker.as_ref(),
            (Source::Socket(_), _) => None,
        }
    }

    pub(super) fn fault(&self, side: Side, cause: Cause) -> Fault {
        let name = self.port(side).map_or(&self.name, |port| &port.card_name);
        Fault { side, name: name.clone(), cause }
    }
}
