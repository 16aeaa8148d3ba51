use serde_json::json;
use tacit_protocol::Outcome;

use crate::{
    Global,
    agent::{self, PasswordPrompt},
    exit::Exit,
    output,
    prompter::Prompter,
    sitting::Where,
};

#[derive(clap::Args)]
#[command(after_help = "\
A miss counts as a failed try, except with --practice. The exit status is 0 only if every stroke passed.

Examples:
  tacit verify                       One try
  tacit verify --practice            Five strokes at no cost; asks for your password
  tacit verify --service sudo        As sudo would judge it
  sudo tacit verify                  Also shows what the echo of the voice's tone measured
  sudo tacit verify --from try.csv   Judge a recording of a stroke, a forearm or a voice")]
pub struct Arguments {
    /// Cost no tries, and say what was wrong with a miss
    #[arg(long)]
    practice: bool,
    /// Judge by this service's rule [default: the hardest rule that the enrolment can meet]
    #[arg(long, value_name = "NAME")]
    service: Option<String>,
    #[command(flatten)]
    place: Where,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let sitting = arguments.place.sitting()?;
    let service = arguments.service.as_deref().unwrap_or_default();
    let _prompt = PasswordPrompt::offer(global);
    let prompter = Prompter::default();
    let answer = agent::ask(global, async |agent| {
        agent.verify(service, arguments.practice, &sitting, |prompt| prompter.show(prompt)).await
    })?;
    let passed = answer.outcome == Outcome::Verified;
    if global.json {
        output::json(&json!({ "passed": passed, "message": answer.message }))
    } else {
        output::line(answer.message)
    }?;
    Ok(if passed { Exit::Done } else { Exit::Refused })
}
