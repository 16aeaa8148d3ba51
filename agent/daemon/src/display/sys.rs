//! The virtual terminal's ioctls, from the kernel's `vt.h` and `kd.h`.
#![allow(unsafe_code)]

use std::{fs::File, io, os::fd::AsRawFd};

use nix::sys::signal::Signal;

/// The requests whose argument is a plain number.
#[derive(Clone, Copy)]
pub(super) enum Request {
    /// `KDSETMODE`: 0 is text and 1 is graphics.
    Mode = 0x4b3a,
    /// `KDSKBMODE`: 3 is Unicode.
    Keyboard = 0x4b45,
    /// `VT_RELDISP`: 1 allows a switch away.
    Release = 0x5605,
    /// `VT_ACTIVATE`.
    Activate = 0x5606,
}

const VT_SETMODE: libc::Ioctl = 0x5602;
const VT_GETSTATE: libc::Ioctl = 0x5603;

#[repr(C)]
struct VtMode {
    process_controlled: libc::c_char,
    wait: libc::c_char,
    /// On release, on acquisition, and one that the kernel ignores.
    signals: [libc::c_short; 3],
}

pub(super) fn request(terminal: &File, request: Request, value: u16) -> io::Result<()> {
    // SAFETY: the descriptor is open, and these requests follow no pointer.
    check(unsafe { libc::ioctl(terminal.as_raw_fd(), request as libc::Ioctl, libc::c_ulong::from(value)) })
}

/// With a signal, a switch away waits for this process to allow it. Without, the kernel switches by itself.
pub(super) fn announce_switches(terminal: &File, signal: Option<Signal>) -> io::Result<()> {
    let mode = VtMode {
        process_controlled: signal.is_some().into(),
        wait: 0,
        signals: [signal.map_or(0, |signal| signal as libc::c_short), 0, 0],
    };
    // SAFETY: the descriptor is open, and the kernel reads one `struct vt_mode`.
    check(unsafe { libc::ioctl(terminal.as_raw_fd(), VT_SETMODE, &raw const mode) })
}

pub(super) fn active_terminal(terminal: &File) -> io::Result<u16> {
    let mut state = [0u16; 3];
    // SAFETY: the descriptor is open, and the kernel writes one `struct vt_stat`, which is three shorts.
    check(unsafe { libc::ioctl(terminal.as_raw_fd(), VT_GETSTATE, state.as_mut_ptr()) })?;
    Ok(state[0])
}

fn check(result: libc::c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
