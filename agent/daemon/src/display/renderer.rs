//! `tacit-screen`, as an unprivileged child that is given one socket and one piece of plain memory.

use std::{
    fs::File,
    io::{self, Read, Write},
    os::{
        fd::OwnedFd,
        unix::{fs::FileExt, net::UnixStream, process::CommandExt},
    },
    process::{Child, Command},
    time::Duration,
};

use nix::{
    fcntl::{FcntlArg, SealFlag, fcntl},
    sys::memfd::{MFdFlags, memfd_create},
};
use tacit_screen::wire::{BYTES_PER_PIXEL, Damage, Message, Panel};

/// The kernel's group for those who have none.
const NO_GROUP: u32 = 65534;

pub(super) struct Renderer {
    child: Child,
    socket: UnixStream,
    frame: File,
    panel: Panel,
}

pub(super) fn program() -> io::Result<std::path::PathBuf> {
    Ok(std::env::current_exe()?.with_file_name("tacit-screen"))
}

impl Renderer {
    pub(super) fn start(panel: Panel, uid: Option<u32>) -> io::Result<Self> {
        let frame = File::from(memfd_create(c"frame", MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING)?);
        frame.set_len(panel.frame_bytes() as u64)?;
        fcntl(
            &frame,
            FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_GROW | SealFlag::F_SEAL_SHRINK | SealFlag::F_SEAL_SEAL),
        )?;
        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(program()?);
        command
            .arg("--serve")
            .env_clear()
            .current_dir("/")
            .stdin(OwnedFd::from(theirs))
            .stdout(frame.try_clone()?);
        if let Some(uid) = uid {
            command.uid(uid).gid(NO_GROUP);
        }
        Ok(Self { child: command.spawn()?, socket, frame, panel })
    }

    pub(super) fn draw(&mut self, message: &Message, patience: Duration) -> io::Result<Damage> {
        self.socket.set_read_timeout(Some(patience))?;
        self.socket.set_write_timeout(Some(patience))?;
        let mut reply = [0; Damage::BYTES];
        let exchange = self
            .socket
            .write_all(&message.encode().map_err(io::Error::other)?)
            .and_then(|()| self.socket.read_exact(&mut reply));
        exchange
            .ok()
            .and_then(|()| Damage::decode(reply, self.panel))
            .ok_or_else(|| io::Error::other("tacit-screen has stopped"))
    }

    /// Fills `pixels` from the frame, starting at this one.
    pub(super) fn read(&self, x: u32, y: u32, pixels: &mut [u8]) -> io::Result<()> {
        let index = u64::from(y) * u64::from(self.panel.width) + u64::from(x);
        self.frame.read_exact_at(pixels, index * BYTES_PER_PIXEL as u64)
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        if self.child.kill().is_ok() {
            _ = self.child.wait();
        }
    }
}
