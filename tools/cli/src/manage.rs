use tacit_factors::Factor;

use crate::{
    Global,
    agent::{self, PasswordPrompt, User},
    exit::Exit,
    output,
};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  tacit remove                               Everything that you have enrolled
  tacit remove voice                         Only your voice
  tacit remove pattern --device 'Wacom Pen'  Only that device's strokes
  sudo tacit remove --user bob")]
pub struct RemoveArguments {
    /// What to remove: pattern, which takes emg with it, emg, voice or recall [default: everything]
    factor: Option<Factor>,
    /// Remove this device's takes alone, by the name or id that `tacit status` shows
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    device: Option<String>,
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
    output::done(&agent::ask(global, async |agent| agent.remove(&user, factor, device).await)?, global)
}

pub fn reset(arguments: &ResetArguments, global: &Global) -> anyhow::Result<Exit> {
    let user = arguments.user.name()?;
    let _prompt = PasswordPrompt::offer(global);
    output::done(&agent::ask(global, async |agent| agent.reset(&user).await)?, global)
}
