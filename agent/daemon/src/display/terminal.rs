//! The private virtual terminal, and getting back from it after a crash or a hang.

use std::{
    fs::{self, File},
    io::{self, Read},
    os::unix::fs::OpenOptionsExt,
    thread::sleep,
    time::{Duration, Instant},
};

use nix::sys::{
    signal::{SigSet, Signal},
    signalfd::{SfdFlags, SignalFd},
    termios::{self, FlushArg, SetArg},
};

use super::sys::{self, Request};
use crate::watchdog::{Lease, display_beat};

/// The last there is, which no getty or display manager uses.
const NUMBER: u16 = 63;
/// Holds the number of the terminal to return to, for as long as ours may be in front.
const SAVED: &str = "/run/tacit/terminal";
const RELEASE: Signal = Signal::SIGUSR1;
const SWITCH_PATIENCE: Duration = Duration::from_secs(5);
/// A switch that a hung X server holds up cannot be withdrawn, and lands when it wakes.
const LATE_SWITCH: Duration = Duration::from_secs(3600);
const ESCAPE: u8 = 0x1b;
const CTRL_C: u8 = 0x03;

pub(super) struct Terminal {
    device: File,
    releases: SignalFd,
    previous: u16,
    arrived: bool,
    /// Someone has asked for another terminal, and waits for us to allow it.
    wanted: bool,
    _watched: Lease,
}

pub(super) enum Left {
    Back,
    /// Someone else chose where to.
    Elsewhere,
    NeverCame(LateSwitch),
}

/// The terminal to return to, should a switch that timed out still land.
pub(super) struct LateSwitch(u16);

impl LateSwitch {
    /// `when_free` gives a guard while no attempt has the terminal.
    pub(super) fn undo<Guard>(self, when_free: impl Fn() -> Option<Guard>) -> io::Result<()> {
        let (device, start) = (open_device()?, Instant::now());
        while start.elapsed() < LATE_SWITCH {
            if let Some(_free) = when_free()
                && sys::active_terminal(&device)? == NUMBER
            {
                return leave(&device, self.0);
            }
            sleep(Duration::from_millis(250));
        }
        Ok(())
    }
}

/// Must be called before any thread starts, since the signal would otherwise end the process.
pub fn block_release_signal() -> nix::Result<()> {
    SigSet::from(RELEASE).thread_block()
}

/// Returns to the terminal that an agent which is now dead had left.
pub fn recover() -> io::Result<()> {
    let previous = match fs::read_to_string(SAVED) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        saved => saved?.parse().unwrap_or(1),
    };
    leave(&open_device()?, previous)?;
    fs::remove_file(SAVED)
}

impl Terminal {
    pub(super) fn open() -> io::Result<Self> {
        let device = open_device()?;
        let mut modes = termios::tcgetattr(&device)?;
        termios::cfmakeraw(&mut modes);
        termios::tcsetattr(&device, SetArg::TCSAFLUSH, &modes)?;
        let releases = SignalFd::with_flags(&RELEASE.into(), SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC)?;
        while releases.read_signal()?.is_some() {}
        let previous = sys::active_terminal(&device)?;
        if previous == NUMBER {
            return Err(io::Error::other("its terminal is already in front"));
        }
        fs::write(SAVED, previous.to_string())?;
        Ok(Self { device, releases, previous, arrived: false, wanted: false, _watched: Lease::for_display() })
    }

    /// The keyboard is never turned off: after a crash that would leave Ctrl-Alt-F1 dead.
    pub(super) fn take(&mut self) -> io::Result<()> {
        // In this order, since a terminal in graphics mode that nobody controls cannot be left.
        sys::announce_switches(&self.device, Some(RELEASE))?;
        sys::request(&self.device, Request::Mode, 1)?;
        sys::request(&self.device, Request::Keyboard, 3)?;
        sys::request(&self.device, Request::Activate, NUMBER)?;
        patiently(SWITCH_PATIENCE, || Ok(self.is_in_front()?.then_some(())))?;
        self.arrived = true;
        Ok(())
    }

    /// Whether Esc, Ctrl-C or a switch of terminal has been asked for.
    pub(super) fn is_cancelled(&mut self) -> io::Result<bool> {
        display_beat();
        let mut keys = [0; 64];
        let typed = match self.device.read(&mut keys) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
            read => read?,
        };
        Ok(self.is_wanted()? || has_cancel(&keys[..typed]))
    }

    /// The display must have been let go. Someone else has `linger` to ask for a terminal before we choose the
    /// previous one.
    pub(super) fn give_back(mut self, linger: Duration) -> io::Result<Left> {
        _ = patiently(linger, || Ok(self.is_wanted()?.then_some(())));
        // Allowing fails if the signal came from someone other than the kernel.
        let left = if self.wanted && sys::request(&self.device, Request::Release, 1).is_ok() {
            reset(&self.device).map(|()| Left::Elsewhere)?
        } else {
            leave(&self.device, self.previous)?;
            if self.arrived { Left::Back } else { Left::NeverCame(LateSwitch(self.previous)) }
        };
        fs::remove_file(SAVED).map(|()| left)
    }

    fn is_wanted(&mut self) -> io::Result<bool> {
        self.wanted |= self.releases.read_signal()?.is_some();
        Ok(self.wanted)
    }

    fn is_in_front(&self) -> io::Result<bool> {
        Ok(sys::active_terminal(&self.device)? == NUMBER)
    }
}

/// Tries until there is a result, and keeps the watchdog fed. The kernel's own waits have no deadline.
pub(super) fn patiently<T>(
    limit: Duration,
    mut attempt: impl FnMut() -> io::Result<Option<T>>,
) -> io::Result<T> {
    let start = Instant::now();
    loop {
        display_beat();
        match attempt()? {
            Some(result) => return Ok(result),
            None if start.elapsed() >= limit => {
                return Err(io::Error::other("the desktop does not let go of the display"));
            }
            None => sleep((start.elapsed() / 8).clamp(Duration::from_millis(1), Duration::from_millis(200))),
        }
    }
}

/// An arrow, or the keypad without Num Lock, sends ESC and a bracket, and is no cancel.
fn has_cancel(typed: &[u8]) -> bool {
    let is_cancel =
        |at: usize| !matches!(typed[at..], [ESCAPE, b'[', ..]) && [ESCAPE, CTRL_C].contains(&typed[at]);
    (0..typed.len()).any(is_cancel)
}

fn open_device() -> io::Result<File> {
    File::options()
        .read(true)
        .write(true)
        .custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK)
        .open(format!("/dev/tty{NUMBER}"))
}

/// Whatever was typed at the screen may be a password.
fn reset(device: &File) -> io::Result<()> {
    sys::request(device, Request::Mode, 0)?;
    sys::announce_switches(device, None)?;
    Ok(termios::tcflush(device, FlushArg::TCIFLUSH)?)
}

/// Only if ours is in front: wherever else the person has gone, they stay.
fn leave(device: &File, previous: u16) -> io::Result<()> {
    reset(device)?;
    if sys::active_terminal(device)? == NUMBER {
        sys::request(device, Request::Activate, previous)?;
        patiently(SWITCH_PATIENCE, || Ok((sys::active_terminal(device)? != NUMBER).then_some(())))?;
    }
    Ok(())
}
