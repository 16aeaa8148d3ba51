//! `tacit recall`: footage in, and what is left of it.

mod send;

use std::path::PathBuf;

use clap::Subcommand;
use tacit_factors::Factor;
use tacit_protocol::{Sitting, report};

use crate::{
    Global,
    agent::{self, PasswordPrompt, User},
    exit::Exit,
    footage,
    output::{self, line},
};

#[derive(clap::Args)]
#[command(after_help = "\
When a stroke leaves Tacit in doubt, it can ask about pictures from your last two days. Each is shown once.

Examples:
  tacit recall import /media/card          Find scenes in a camera's photos and videos; asks for your password
  tacit recall record --device /dev/video2 Sample a camera that you wear, until Ctrl-C
  tacit recall review                      Strike out private pictures
  tacit recall status")]
pub struct Arguments {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// Find scenes in photos and videos. The files are never changed
    Import {
        /// Files, or folders as a camera leaves them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        options: footage::Options,
        #[command(flatten)]
        user: User,
    },
    /// Find scenes in what a V4L2 camera sees
    Record {
        #[command(flatten)]
        camera: footage::Camera,
        #[command(flatten)]
        user: User,
    },
    /// See the pictures on Tacit's screen, and strike out private ones
    Review {
        /// Use the screen at this seat, as an administrator who is elsewhere
        #[arg(long, value_name = "SEAT")]
        seat: Option<String>,
        #[command(flatten)]
        user: User,
    },
    /// Show how many challenges are left
    Status(User),
    /// Delete every scene and picture
    Forget(User),
}

pub fn run(Arguments { verb }: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    match verb {
        Verb::Import { paths, options, user } => send::import(paths, options, &user.name()?, global),
        Verb::Record { camera, user } => send::record(camera, &user.name()?, global),
        Verb::Review { seat, user } => {
            let sitting = Sitting { user: user.name()?, seat: seat.clone(), ..Sitting::default() };
            let _prompt = PasswordPrompt::offer(global);
            output::done(&agent::ask(global, async |agent| agent.review_scenes(&sitting).await)?, global)
        }
        Verb::Status(user) => status(user, global),
        Verb::Forget(user) => {
            let (user, _prompt) = (user.name()?, PasswordPrompt::offer(global));
            let forgot =
                agent::ask(global, async |agent| agent.remove(&user, Factor::Recall.name(), "").await)?;
            output::done(&forgot, global)
        }
    }
}

fn status(user: &User, global: &Global) -> anyhow::Result<Exit> {
    let (name, _prompt) = (user.name()?, user.is_named().then(|| PasswordPrompt::offer(global)));
    let status = agent::ask(global, async |agent| agent.status(&name).await)?;
    let recall = serde_json::from_str::<report::Status>(&status)?.users.pop().and_then(|user| user.recall);
    match recall {
        _ if global.json => output::json(&recall.unwrap_or_default())?,
        None => line("There are no scenes. Run: tacit recall import PATH")?,
        Some(recall) => {
            line(&recall)?;
            recall.footage.iter().try_for_each(|day| line(format!("  {day}")))?;
            recall.problem.iter().try_for_each(line)?;
        }
    }
    Ok(Exit::Done)
}
