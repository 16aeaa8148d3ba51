//! Scenes are found here, with no privilege, and the agent is given only their times and pixels.

use std::{
    io::{IsTerminal, stdin},
    os::fd::AsFd,
    path::PathBuf,
};

use anyhow::{Result, bail};
use jiff::ZonedDateTime;
use nix::sys::signal::SigSet;
use serde::Serialize;
use tacit_factors::recall::{
    Day, Moment,
    challenge::{Batch, Settings},
};
use tacit_protocol::{ClientError, Error, sealed};

use crate::{
    Global,
    agent::{self, PasswordPrompt},
    exit::Exit,
    footage::{self, Summary},
    output,
};

/// The rest are counted, and --json lists them all.
const MOST_NAMED: usize = 50;

#[derive(Serialize)]
struct Imported<'a> {
    message: &'a str,
    #[serde(flatten)]
    summary: &'a Summary,
}

pub fn import(paths: &[PathBuf], options: &footage::Options, user: &str, global: &Global) -> Result<Exit> {
    let (oldest, mut batch) = (oldest_kept(global)?, Batch::default());
    let summary = footage::import(paths, options, Some(oldest), |scene| Ok(batch.push(scene)?))?;
    name_skipped(&summary, &batch)?;
    report(&send(&batch, user, global)?, &summary, global)
}

pub fn record(camera: &footage::Camera, user: &str, global: &Global) -> Result<Exit> {
    // Nobody should learn at the end of a day that there is no agent.
    oldest_kept(global)?;
    let mut batch = Batch::default();
    let summary = footage::record(camera, |scene| Ok(batch.push(scene)?))?;
    // Ctrl-C has ended the recording. From here on it ends us, and SIGTERM ends polkit's prompt.
    SigSet::all().thread_unblock()?;
    name_skipped(&summary, &batch)?;
    loop {
        let error = match send(&batch, user, global) {
            Ok(stored) => return report(&stored, &summary, global),
            Err(error) => error,
        };
        // The recording is nowhere else, so a missed or mistyped password must not lose it.
        let is_hopeless = matches!(error.downcast_ref(), Some(ClientError::Agent(Error::Invalid(_))));
        if is_hopeless || !stdin().is_terminal() {
            return Err(error);
        }
        eprint!(
            "tacit: {error}\nThe recording is not stored yet. Press Enter to try again, or Ctrl-D to drop it. "
        );
        if stdin().lines().next().transpose()?.is_none() {
            return Err(error);
        }
    }
}

fn oldest_kept(global: &Global) -> Result<Day> {
    let (days, now) = (agent::ask(global, async |agent| agent.recall_days().await)?, ZonedDateTime::now());
    let today = Moment::new(now.timestamp().as_second(), now.offset().seconds())?.day();
    Ok(Settings { days, ..Settings::default() }.oldest_kept(today))
}

/// It is an error if nothing else is left.
fn name_skipped(summary: &Summary, batch: &Batch) -> Result<()> {
    summary.skipped.iter().take(MOST_NAMED).for_each(|skipped| eprintln!("Skipped {skipped}"));
    if let Some(more @ 1..) = summary.skipped.len().checked_sub(MOST_NAMED) {
        eprintln!("Skipped {more} more. To list them all, add --json.");
    }
    if batch.scenes().is_empty() {
        bail!("no scene was found. Give photos or video from the last few days, with their dates");
    }
    Ok(())
}

fn send(batch: &Batch, user: &str, global: &Global) -> Result<String> {
    let scenes =
        sealed(|file| postcard::to_io(batch.scenes(), file).map(drop).map_err(std::io::Error::other))?;
    let _prompt = PasswordPrompt::offer(global);
    agent::ask(global, async |agent| agent.import_scenes(user, scenes.as_fd()).await)
}

fn report(message: &str, summary: &Summary, global: &Global) -> Result<Exit> {
    if global.json { output::json(&Imported { message, summary }) } else { output::line(message) }?;
    Ok(Exit::Done)
}
