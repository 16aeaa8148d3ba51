//! The agent's unit.

use std::{path::Path, process::Command};

use anyhow::{Context, ensure};

pub const UNIT: &str = "tacitd.service";

pub fn is_running() -> bool {
    Path::new("/run/systemd/system").exists()
}

pub fn starts_at_boot() -> bool {
    says("is-enabled")
}

/// Now and at every boot.
pub fn start_agent() -> anyhow::Result<()> {
    if !is_running() || (starts_at_boot() && says("is-active")) {
        return Ok(());
    }
    let ran =
        Command::new("systemctl").args(["enable", "--now", UNIT]).output().context("cannot run systemctl")?;
    ensure!(ran.status.success(), "The agent did not start. {}", String::from_utf8_lossy(&ran.stderr).trim());
    Ok(())
}

fn says(question: &str) -> bool {
    Command::new("systemctl").args([question, UNIT]).output().is_ok_and(|ran| ran.status.success())
}
