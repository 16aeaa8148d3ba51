//! The dongle's serial port, without blocking.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use nix::{errno::Errno, unistd};
use tokio::{
    io::{Interest, unix::AsyncFd},
    task::spawn_blocking,
    time::{Instant, sleep, timeout_at},
};

use super::{
    Fault, Node,
    tty::{Closing, Tty},
};

/// The last attempt's port may still be closing: how long to allow for that, and how often to look.
const CLOSING: Duration = Duration::from_millis(500);
const LOOK_AGAIN: Duration = Duration::from_millis(2);

pub(super) struct Port {
    tty: AsyncFd<Closing>,
    pub(super) path: PathBuf,
    pub(super) node: Node,
    /// Sent when the port is dropped.
    pub(super) farewell: &'static [u8],
}

impl Port {
    pub(super) async fn open(path: &Path) -> Result<Self, Fault> {
        let deadline = Instant::now() + CLOSING;
        let (tty, node) = loop {
            let owned = path.to_owned();
            // A USB adapter is set up by several transfers, each of which blocks.
            match spawn_blocking(move || Tty::open(&owned)).await.unwrap_or_else(|error| Err(error.into())) {
                Err(error) if error.kind() == io::ErrorKind::ResourceBusy && Instant::now() < deadline => {}
                opened => break opened.map_err(|error| explain(path, error))?,
            }
            sleep(LOOK_AGAIN).await;
        };
        let tty = Closing::watch(tty).map_err(|error| explain(path, error))?;
        Ok(Self { tty, path: path.to_owned(), node, farewell: b"" })
    }

    /// Commands are far shorter than the kernel's buffer, so one that does not fit finds the dongle stuck.
    pub(super) fn write(&self, bytes: &[u8]) -> Result<(), Fault> {
        match unistd::write(self.tty.get_ref().get(), bytes) {
            Ok(written) if written == bytes.len() => Ok(()),
            Ok(_) | Err(Errno::EAGAIN) => Err(Fault::Silent),
            Err(errno) => Err(explain(&self.path, errno.into())),
        }
    }

    /// What has arrived, which may be nothing.
    pub(super) fn read_now(&self, buffer: &mut [u8]) -> Result<usize, Fault> {
        self.read(buffer).or_else(|error| match error.kind() {
            io::ErrorKind::WouldBlock => Ok(0),
            _ => Err(explain(&self.path, error)),
        })
    }

    /// Waits for bytes, and gives none if the deadline comes first. Safe to cancel.
    pub(super) async fn read_by(&self, deadline: Instant, buffer: &mut [u8]) -> Result<usize, Fault> {
        let reading = self.tty.async_io(Interest::READABLE, |_| self.read(buffer));
        match timeout_at(deadline, reading).await {
            Ok(read) => read.map_err(|error| explain(&self.path, error)),
            // It may be this process that stood still.
            Err(_) => self.read_now(buffer),
        }
    }

    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        match unistd::read(self.tty.get_ref().get(), buffer)? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            read => Ok(read),
        }
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        _ = self.write(self.farewell);
    }
}

fn explain(path: &Path, error: io::Error) -> Fault {
    match (error.kind(), error.raw_os_error()) {
        (io::ErrorKind::NotFound | io::ErrorKind::UnexpectedEof, _)
        | (_, Some(libc::EIO | libc::ENODEV | libc::ENXIO)) => Fault::Unplugged,
        (io::ErrorKind::ResourceBusy, _) => Fault::Busy,
        _ => Fault::Port { path: path.to_owned(), error },
    }
}
