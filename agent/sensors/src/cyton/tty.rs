//! Opens and closes the terminal. Both block, and serialport lends its descriptor only as a number.
#![allow(unsafe_code)]

use std::{
    io,
    os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd},
    path::Path,
};

use nix::{
    fcntl::{FcntlArg, OFlag, fcntl},
    sys::stat::{fstat, major},
};
use serialport::{ClearBuffer, SerialPort, TTYPort};
use tokio::{
    io::{Interest, unix::AsyncFd},
    runtime::Handle,
};

const BAUD: u32 = 115_200;
const SERIAL_FLAGS: usize = 4;
const ASYNC_LOW_LATENCY: libc::c_int = 1 << 13;

/// Larger than the kernel's `struct serial_struct` on any architecture. Its flags are the fifth int.
#[repr(C, align(8))]
pub struct SerialStruct([libc::c_int; 32]);

nix::ioctl_read_bad!(tiocgserial, libc::TIOCGSERIAL, SerialStruct);
nix::ioctl_write_ptr_bad!(tiocsserial, libc::TIOCSSERIAL, SerialStruct);

/// What kind of device the port is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    Usb,
    /// Any program can be at its far end.
    Pty,
    Other,
}

/// Closing waits until the adapter has sent the last byte, so it is left to another thread.
pub(super) struct Closing(Option<Tty>);

impl Closing {
    pub(super) fn get(&self) -> &Tty {
        self.0.as_ref().expect("only dropping takes it")
    }

    pub(super) fn watch(tty: Tty) -> io::Result<AsyncFd<Self>> {
        // SAFETY: this owns the descriptor, which stays the same and open until it is dropped.
        Ok(unsafe { AsyncFd::register_with_interest(Self(Some(tty)), Interest::READABLE) }?)
    }
}

impl AsRawFd for Closing {
    fn as_raw_fd(&self) -> RawFd {
        self.get().0.as_raw_fd()
    }
}

impl Drop for Closing {
    fn drop(&mut self) {
        let tty = self.0.take();
        if let Ok(runtime) = Handle::try_current() {
            runtime.spawn_blocking(move || drop(tty));
        }
    }
}

pub(super) struct Tty(TTYPort);

impl Tty {
    pub(super) fn open(path: &Path) -> io::Result<(Self, Node)> {
        let name = path.to_str().ok_or(io::ErrorKind::InvalidFilename)?;
        let tty = Self(serialport::new(name, BAUD).open_native().map_err(|error| match error.kind {
            // The crate's word for a port that is locked or exclusive.
            serialport::ErrorKind::NoDevice => io::ErrorKind::ResourceBusy.into(),
            _ => io::Error::from(error),
        })?);
        fcntl(&tty, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        tty.0.clear(ClearBuffer::Input)?;
        let device = fstat(&tty)?.st_rdev;
        // The numbers of ttyACM, ttyUSB and /dev/pts in the kernel's devices.txt.
        let node = match major(device) {
            166 | 188 => Node::Usb,
            136..=143 => Node::Pty,
            _ => Node::Other,
        };
        if node == Node::Usb {
            // An FTDI holds bytes back for 16 ms by default. That only delays the tail, so failing is no fault.
            _ = tty.ask_low_latency();
        }
        Ok((tty, node))
    }

    /// Sets an FTDI's latency timer to 1 ms. Unlike its file in /sys, this is within the agent's sandbox.
    fn ask_low_latency(&self) -> io::Result<()> {
        let mut serial = SerialStruct([0; 32]);
        // SAFETY: the descriptor is open, and the kernel writes one serial_struct, which fits.
        unsafe { tiocgserial(self.0.as_raw_fd(), &mut serial) }?;
        serial.0[SERIAL_FLAGS] |= ASYNC_LOW_LATENCY;
        // SAFETY: as above, and the kernel only reads.
        unsafe { tiocsserial(self.0.as_raw_fd(), &serial) }?;
        Ok(())
    }
}

impl AsFd for Tty {
    fn as_fd(&self) -> BorrowedFd<'_> {
        // SAFETY: the port owns the descriptor and closes it only when dropped, which this borrow prevents.
        unsafe { BorrowedFd::borrow_raw(self.0.as_raw_fd()) }
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        // The flag outlives this descriptor wherever another is open, as on a pty.
        _ = self.0.set_exclusive(false);
    }
}
