//! The bus and the agent, as children that never outlive the simulation.
#![allow(unsafe_code)]

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

use nix::sys::{prctl::set_pdeathsig, signal::Signal};

pub(crate) struct Daemon(pub(crate) Child);

impl Daemon {
    /// In a process group of its own, so that Ctrl-C reaches only the command under test.
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        // SAFETY: prctl is a bare system call, which is safe between fork and exec.
        unsafe { command.pre_exec(|| Ok(set_pdeathsig(Signal::SIGKILL)?)) };
        command.stdin(Stdio::null()).process_group(0).spawn().map(Self)
    }
}

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
