use std::io::{BufRead, IsTerminal, Read, stdin};

use crate::{
    Global,
    agent::{self, PasswordPrompt, User},
    exit::Exit,
    output,
};

/// Far above the agent's limit, so that it is the one to say what is wrong.
const MAX_BYTES: u64 = 4096;

#[derive(clap::Args)]
#[command(after_help = "\
Tacit's screen shows your phrase in your own session, so that you can tell it from an imitation. The phrase is read
from standard input, which keeps it out of your shell's history. An empty one removes it.

Examples:
  tacit phrase
  tacit phrase --colour orange")]
pub struct Arguments {
    /// blue, green, yellow, orange, pink or purple
    #[arg(long, visible_alias = "color", value_name = "NAME", default_value = "blue")]
    colour: String,
    #[command(flatten)]
    user: User,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    if stdin().is_terminal() {
        eprint!("Phrase: ");
    }
    let (user, mut phrase) = (arguments.user.name()?, String::new());
    stdin().lock().take(MAX_BYTES).read_line(&mut phrase)?;
    let _prompt = PasswordPrompt::offer(global);
    output::done(
        &agent::ask(global, async |agent| agent.set_phrase(&user, phrase.trim(), &arguments.colour).await)?,
        global,
    )
}
