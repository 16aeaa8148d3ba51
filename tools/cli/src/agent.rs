//! Reaching the agent, and naming a user to it.

use std::{
    io::{IsTerminal, Read, stdin},
    process::{Child, Command, Stdio},
    time::Duration,
};

use anyhow::Context;
use nix::{
    sys::signal::{Signal, kill},
    unistd::{Pid, geteuid},
};
use tacit_protocol::{
    Client, ClientError,
    report::{Prospect, Status},
};

use crate::{Global, exit::denied};

/// No password is waiting on us, so a busy machine is given time.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default, clap::Args)]
pub struct User {
    /// Whose enrolment [default: yours, or that of whoever ran sudo]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    user: Option<String>,
}

impl User {
    pub fn is_named(&self) -> bool {
        self.user.is_some()
    }

    pub fn name(&self) -> anyhow::Result<String> {
        let through_sudo =
            || std::env::var("SUDO_USER").ok().filter(|name| !name.is_empty() && geteuid().is_root());
        match self.user.clone().or_else(through_sudo) {
            Some(name) => Ok(name),
            None => Ok(nix::unistd::User::from_uid(geteuid())?
                .context("Your uid has no name. Give one with --user.")?
                .name),
        }
    }
}

pub fn ask<T>(
    global: &Global,
    call: impl AsyncFnOnce(&mut Client) -> Result<T, ClientError>,
) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime
        .block_on(async { call(&mut Client::connect(global.bus.as_deref(), PATIENCE).await?).await })?)
}

/// Of everyone, if `user` is empty.
pub fn status(user: &str, global: &Global) -> anyhow::Result<Status> {
    Ok(serde_json::from_str(&ask(global, async |agent| agent.status(user).await)?)?)
}

pub fn prospects(user: &str, service: &str, profile: &str, global: &Global) -> anyhow::Result<Vec<Prospect>> {
    Ok(serde_json::from_str(&ask(global, async |agent| agent.prospects(user, service, profile).await)?)?)
}

pub fn require_root(verb: &str) -> anyhow::Result<()> {
    geteuid()
        .is_root()
        .then_some(())
        .ok_or_else(|| denied(format!("Only root may {verb}. Run the command with sudo.")))
}

/// Lets polkit ask for a password on this terminal, where no desktop dialog would.
pub struct PasswordPrompt(Child);

impl PasswordPrompt {
    pub fn offer(global: &Global) -> Option<Self> {
        if geteuid().is_root() || global.bus.is_some() || !stdin().is_terminal() {
            return None;
        }
        // It talks on /dev/tty, and closes the descriptor that we name once polkit knows of it.
        let mut child = Command::new("pkttyagent")
            .args(["--fallback", "--notify-fd", "1"])
            .stdout(Stdio::piped())
            .spawn()
            .ok()?;
        _ = child.stdout.take()?.read(&mut [0]);
        Some(Self(child))
    }
}

impl Drop for PasswordPrompt {
    fn drop(&mut self) {
        // SIGTERM lets it turn the terminal's echo back on.
        _ = kill(Pid::from_raw(self.0.id().cast_signed()), Signal::SIGTERM);
        _ = self.0.wait();
    }
}
