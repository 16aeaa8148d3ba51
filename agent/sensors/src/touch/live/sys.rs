//! The calls on an event node that have no safe wrapper.
#![allow(unsafe_code)]

use std::{io, os::fd::AsRawFd};

use evdev::{AbsoluteAxisCode, raw_stream::RawDevice};
use tokio::io::unix::AsyncFd;

nix::ioctl_write_ptr!(eviocsclockid, b'E', 0xa0, libc::c_int);
nix::ioctl_read_buf!(eviocgmtslots, b'E', 0x0a, i32);

/// Stamps events with the monotonic clock. The default is wall time, which can step in mid-stroke.
pub(super) fn use_monotonic_clock(device: &RawDevice) -> io::Result<()> {
    // SAFETY: the descriptor is open, and the kernel reads one int, which lives through the call.
    unsafe { eviocsclockid(device.as_raw_fd(), &libc::CLOCK_MONOTONIC) }?;
    Ok(())
}

/// The value of one multi-touch axis in each of the first `slots` slots.
pub(super) fn slot_values(device: &RawDevice, axis: AbsoluteAxisCode, slots: usize) -> io::Result<Vec<i32>> {
    let mut request = vec![0; slots + 1];
    request[0] = axis.0.into();
    // SAFETY: the descriptor is open, and the request number carries the buffer's size, which the kernel keeps to.
    unsafe { eviocgmtslots(device.as_raw_fd(), &mut request) }?;
    Ok(request.split_off(1))
}

pub(crate) fn watch(device: RawDevice) -> io::Result<AsyncFd<RawDevice>> {
    // SAFETY: the device owns its descriptor, and nothing replaces the device while it is registered.
    Ok(unsafe { AsyncFd::register(device) }?)
}
