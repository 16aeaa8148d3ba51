//! `tacit policy`.

mod check;
mod explain;

pub use check::exists;
pub use explain::percent;

use crate::{
    Global,
    agent::{self, PasswordPrompt},
    exit::Exit,
    output,
};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Look for errors, and for rules that cannot match or be met, without applying anything
    Check(check::Arguments),
    /// Say which rule applies to a user and a service, what will be asked, and the odds
    Explain(explain::Arguments),
    /// Put the configuration files in force, all at once or not at all
    #[command(after_help = "\
Needs an administrator. After an error the last good policy stays in force. A change ends any attempt under way.

Examples:
  sudo tacit policy reload")]
    Reload,
}

pub fn run(command: &Command, global: &Global) -> anyhow::Result<Exit> {
    match command {
        Command::Check(arguments) => check::run(arguments, global),
        Command::Explain(arguments) => explain::run(arguments, global),
        Command::Reload => {
            let _prompt = PasswordPrompt::offer(global);
            output::done(&agent::ask(global, async |agent| agent.reload().await)?, global)
        }
    }
}
