//! What carries the dongle's bytes: a pty or a socket.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    os::{
        fd::{AsFd, BorrowedFd, OwnedFd},
        unix::{
            fs::{OpenOptionsExt, symlink},
            net::UnixStream,
        },
    },
    path::{Path, PathBuf},
};

use nix::{
    fcntl::OFlag,
    pty::{posix_openpt, ptsname_r, unlockpt},
    sys::termios::{SetArg, cfmakeraw, tcgetattr, tcsetattr},
};

/// The dongle's buffer for commands: 16 radio packets of 31 bytes.
const MAX_COMMAND_BYTES: usize = 496;

pub(super) struct Line {
    file: File,
    /// A pty's link, and its other end, without which this one reports a hang-up between users.
    pty: Option<(PathBuf, File)>,
}

impl Line {
    pub(super) fn pty(link: &Path) -> io::Result<Self> {
        let master = posix_openpt(OFlag::O_RDWR | OFlag::O_NOCTTY | OFlag::O_NONBLOCK | OFlag::O_CLOEXEC)?;
        unlockpt(&master)?;
        let node = ptsname_r(&master)?;
        let port = File::options().read(true).custom_flags(OFlag::O_NOCTTY.bits()).open(&node)?;
        // A terminal begins by echoing, which would hand the board its own packets as commands.
        let mut modes = tcgetattr(&port)?;
        cfmakeraw(&mut modes);
        tcsetattr(&port, SetArg::TCSANOW, &modes)?;
        symlink(node, link)?;
        Ok(Self { file: OwnedFd::from(master).into(), pty: Some((link.to_owned(), port)) })
    }

    pub(super) fn socket(socket: UnixStream) -> io::Result<Self> {
        socket.set_nonblocking(true)?;
        Ok(Self { file: OwnedFd::from(socket).into(), pty: None })
    }

    pub(super) fn remove_link(&self) {
        if let Some((link, _)) = &self.pty {
            _ = fs::remove_file(link);
        }
    }

    /// What has arrived, which may be nothing.
    pub(super) fn receive(&self) -> io::Result<Vec<u8>> {
        let mut buffer = [0; MAX_COMMAND_BYTES];
        match (&self.file).read(&mut buffer) {
            Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(Vec::new()),
            read => Ok(buffer[..read?].to_vec()),
        }
    }

    /// Takes from `bytes` as many as there is room for.
    pub(super) fn send(&self, bytes: &mut Vec<u8>) -> io::Result<()> {
        if !bytes.is_empty() {
            match (&self.file).write(bytes) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                written => drop(bytes.drain(..written?)),
            }
        }
        Ok(())
    }
}

impl AsFd for Line {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}
