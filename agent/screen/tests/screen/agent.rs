//! The agent's end of the wire, for the tests and the benchmark.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use rustix::fs::{MemfdFlags, memfd_create};
use tacit_screen::wire::{Damage, Message};
use tacit_screen::{Action, Colour, Greeting, Purpose, Scene, Stage, Surface};

pub struct Screen {
    pub child: Child,
    pub socket: UnixStream,
}

pub fn frame(bytes: usize) -> Result<File> {
    let frame = File::from(memfd_create("frame", MemfdFlags::CLOEXEC)?);
    frame.set_len(bytes as u64)?;
    Ok(frame)
}

pub fn approving(command: &[&str]) -> Scene {
    let action = Action::Command(command.iter().map(|&word| word.to_owned()).collect());
    Scene {
        user: "ada".to_owned(),
        purpose: Purpose::Approve { service: "sudo".to_owned(), action },
        greeting: Some(Greeting { phrase: "Mind the heron".to_owned(), colour: Colour::Green }),
        stage: Stage::Draw,
        remark: None,
        syllable: None,
        quiz: None,
        surface: Surface::Screen,
        grid: true,
        seconds_left: Some(30),
        tries_left: Some(3),
    }
}

impl Screen {
    pub fn start(program: impl AsRef<Path>, frame: &File) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let child = Command::new(program.as_ref())
            .arg("--serve")
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(frame.try_clone()?)
            .stderr(Stdio::piped())
            .spawn()
            .with_context(|| format!("cannot run {}", program.as_ref().display()))?;
        Ok(Self { child, socket })
    }

    pub fn show(&mut self, message: &Message) -> Result<Damage> {
        self.socket.write_all(&message.encode()?)?;
        let mut reply = [0; Damage::BYTES];
        self.socket.read_exact(&mut reply)?;
        Damage::decode(reply, message.panel).context("the damage lies outside the panel")
    }

    /// Ends the input, and returns the exit code and standard error.
    pub fn finish(self) -> Result<(Option<i32>, String)> {
        drop(self.socket);
        let output = self.child.wait_with_output()?;
        Ok((output.status.code(), String::from_utf8(output.stderr)?))
    }
}
