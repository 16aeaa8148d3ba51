use tacit_factors::Factor;

use crate::{
    Global,
    agent::{self, PasswordPrompt, User},
    exit::Exit,
    output, terminal,
};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tacit remove                               Everything that you have enrolled
  tacit remove voice                         Only your voice
  tacit remove pattern --device 'Wacom Pen'  Only that device's strokes
  sudo tacit remove --user bob
  sudo tacit remove --orphan 1001-carol      That of an account which is gone
  sudo tacit remove --all                    Everyone's, as after a lost key")]
pub struct RemoveArguments {
    /// What to remove: pattern, which takes emg with it, emg, voice or recall [default: everything]
    factor: Option<Factor>,
    /// Remove this device's takes alone, by the name or id that `tacit status` shows
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    device: Option<String>,
    /// Remove the enrolment of an account that is gone, as `tacit doctor` names it
    #[arg(long, value_name = "UID-NAME", value_parser = orphan, conflicts_with_all = ["factor", "device", "user", "all"])]
    orphan: Option<(u32, String)>,
    /// Remove everyone's enrolments
    #[arg(long, conflicts_with_all = ["factor", "device", "user"])]
    all: bool,
    #[command(flatten)]
    user: User,
}

#[derive(clap::Args)]
#[command(after_help = "\
Needs an administrator. Typing your password at any prompt that offers Tacit does the same for you.

Examples:
  sudo tacit reset
  sudo tacit reset --user bob")]
pub struct ResetArguments {
    #[command(flatten)]
    user: User,
}

#[derive(clap::Args)]
#[command(after_help = "\
The pattern and the forearm learn from your granted attempts. Do this if someone else may have been let in.

Examples:
  tacit restore
  sudo tacit restore emg --user bob")]
pub struct RestoreArguments {
    /// pattern or emg [default: both]
    factor: Option<Factor>,
    #[command(flatten)]
    user: User,
}

pub fn restore(arguments: &RestoreArguments, global: &Global) -> anyhow::Result<Exit> {
    let (user, factor) = (arguments.user.name()?, arguments.factor.map_or("", Factor::name));
    let _prompt = PasswordPrompt::offer(global);
    output::done(&agent::ask(global, async |agent| agent.restore(&user, factor).await)?, global)
}

pub fn remove(arguments: &RemoveArguments, global: &Global) -> anyhow::Result<Exit> {
    let (user, factor) = (arguments.user.name()?, arguments.factor.map_or("", Factor::name));
    let device = arguments.device.as_deref().unwrap_or_default();
    let _prompt = PasswordPrompt::offer(global);
    let removed = match &arguments.orphan {
        Some((uid, name)) => agent::ask(global, async |agent| agent.remove_orphan(name, *uid).await)?,
        None if arguments.all => remove_everyone(global)?,
        None => agent::ask(global, async |agent| agent.remove(&user, factor, device).await)?,
    };
    output::done(&removed, global)
}

fn remove_everyone(global: &Global) -> anyhow::Result<String> {
    agent::require_root("remove everyone's enrolments")?;
    let users = agent::status("", global)?.users;
    if users.is_empty() {
        return Ok("Nobody is enrolled.".to_owned());
    }
    let question = || {
        format!(
            "Remove the enrolments of {}?",
            Vec::from_iter(users.iter().map(|user| &user.name[..])).join(", ")
        )
    };
    anyhow::ensure!(!terminal::is_attended() || terminal::agrees(&question())?, "Nothing has changed.");
    agent::ask(global, async |agent| {
        let mut removed = Vec::new();
        for user in &users {
            removed.push(match user.orphan {
                true => agent.remove_orphan(&user.name, user.uid).await?,
                false => agent.remove(&user.name, "", "").await?,
            });
        }
        Ok(removed.join("\n"))
    })
}

fn orphan(text: &str) -> Result<(u32, String), &'static str> {
    let parts = text.split_once('-').and_then(|(uid, name)| Some((uid.parse().ok()?, name.to_owned())));
    parts.ok_or("give the uid, a hyphen and the name, as in 1001-carol")
}

pub fn reset(arguments: &ResetArguments, global: &Global) -> anyhow::Result<Exit> {
    let user = arguments.user.name()?;
    let _prompt = PasswordPrompt::offer(global);
    output::done(&agent::ask(global, async |agent| agent.reset(&user).await)?, global)
}
