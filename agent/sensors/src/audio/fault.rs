use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::Side;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    pub side: Side,
    pub(super) name: String,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// The microphone works, and nobody spoke.
    Silence,
    Muted,
    /// Every channel stands still, as behind a hardware switch.
    NoSignal,
    Busy,
    /// An underrun or a suspend too. The gap would look like motion.
    Overrun,
    Vanished,
    Stalled,
    Unsupported,
    Headphones,
    /// Sound would leave by USB, HDMI or a socket that may hold headphones.
    NoSpeaker,
    /// Software keeps these speakers from overheating, and a raw device goes round it.
    Unprotected,
    Cancelled,
    Other(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let thing = match self.side {
            Side::Microphone => "microphone",
            Side::Speaker => "speaker",
        };
        write!(out, "The {thing} of \"{}\" ", self.name)?;
        out.write_str(match &self.cause {
            Cause::Silence => "heard no voice. Speak when you are asked, a little louder.",
            Cause::Muted => "is muted. Unmute it.",
            Cause::NoSignal => "gives no signal. Check its switch and its input level.",
            Cause::Busy => "is held by another program. Stop that program's sound, and wait five seconds.",
            Cause::Overrun => "lost some sound because the machine was busy or asleep. Try again.",
            Cause::Vanished => "is gone. Plug it in again.",
            Cause::Stalled => "has stopped answering. Check that it works in other programs.",
            Cause::Unsupported => "cannot run at 48 or 44.1 kHz with 16 or 32 bits. Use another sound card.",
            Cause::Headphones => "may lead to headphones, which must not get the tone. Unplug them.",
            Cause::NoSpeaker => {
                "is not a built-in one, and only those may play the tone. Use another factor."
            }
            Cause::Unprotected => {
                "relies on software to protect it, so Tacit leaves it silent. Use another factor."
            }
            Cause::Cancelled => "was stopped before it had finished.",
            Cause::Other(error) => return write!(out, "cannot be used: {error}."),
        })
    }
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        use io::ErrorKind::*;
        match error.kind() {
            NotFound | UnexpectedEof | BrokenPipe | ConnectionRefused | ConnectionReset => Self::Vanished,
            WouldBlock | TimedOut => Self::Stalled,
            _ => Self::Other(error.to_string()),
        }
    }
}

impl From<alsa::Error> for Cause {
    fn from(error: alsa::Error) -> Self {
        match error.errno() {
            // A device with no free substream answers a non-blocking open with either.
            libc::EBUSY | libc::EAGAIN => Self::Busy,
            libc::EPIPE | libc::ESTRPIPE => Self::Overrun,
            // A stream that is unplugged while open is first put in a state that no call accepts.
            libc::ENODEV | libc::ENOENT | libc::ENXIO | libc::EBADFD => Self::Vanished,
            _ => Self::Other(error.to_string()),
        }
    }
}
