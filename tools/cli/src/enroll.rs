use tacit_factors::Factor;
use tacit_protocol::EnrollMode;

use crate::{
    Global,
    agent::{self, PasswordPrompt},
    exit::Exit,
    output,
    sitting::{Prompter, Where},
};

#[derive(clap::Args)]
#[command(after_help = "\
Join at least four of nine dots in one stroke, about ten times. Tacit shows the dots on a screen of its own; without
a display, imagine them.

Examples:
  tacit enroll                                Enrol yourself; asks for your password
  tacit enroll --add                          The same pattern on another device
  tacit enroll --replace                      Choose a new pattern
  sudo tacit enroll --user bob --seat seat0   Enrol bob at this machine, from SSH
  sudo tacit enroll --from takes/*.evemu      Enrol from recordings")]
pub struct Arguments {
    /// What to enrol
    #[arg(default_value = "pattern")]
    factor: Factor,
    /// Add strokes of the enrolled pattern, on the same device or another
    #[arg(long, conflicts_with = "replace")]
    add: bool,
    /// Replace the pattern on every device. The old one stays until the new one is complete
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    place: Where,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let mode = match arguments {
        Arguments { add: true, .. } => EnrollMode::Add,
        Arguments { replace: true, .. } => EnrollMode::Replace,
        _ => EnrollMode::New,
    };
    let sitting = arguments.place.sitting()?;
    let _prompt = PasswordPrompt::offer(global);
    let stored = agent::ask(global, async |agent| {
        let mut prompter = Prompter::default();
        agent.enroll(arguments.factor.name(), mode, &sitting, |prompt| prompter.show(prompt)).await
    })?;
    output::done(&stored, global)
}
