use std::{collections::BTreeMap, io};

use tacit_protocol::report::{self, Standing};

use crate::{
    Global,
    agent::{self, PasswordPrompt, User},
    exit::Exit,
    output::{self, line, row},
};

#[derive(clap::Args)]
#[command(after_help = "\
The exit status is 3 if the configuration has an error.

Examples:
  tacit status
  sudo tacit status --all --json")]
pub struct Arguments {
    /// Everyone who is enrolled
    #[arg(long, conflicts_with = "user")]
    all: bool,
    #[command(flatten)]
    user: User,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let user = if arguments.all { String::new() } else { arguments.user.name()? };
    let _prompt = (arguments.all || arguments.user.is_named()).then(|| PasswordPrompt::offer(global));
    let status = agent::status(&user, global)?;
    if global.json {
        output::json(&status)?;
    } else {
        if let Some(error) = &status.configuration_error {
            line(format!("Tacit is unavailable until its configuration is mended and reloaded:\n  {error}"))?;
        }
        if let Some(error) = &status.reload_error {
            line(format!("The last reload was refused, so an earlier policy is in force:\n  {error}"))?;
        }
        if status.users.is_empty() {
            line("Nobody is enrolled.")?;
        }
        status.users.iter().try_for_each(describe)?;
    }
    Ok(if status.configuration_error.is_some() { Exit::Unavailable } else { Exit::Done })
}

fn describe(user: &report::User) -> io::Result<()> {
    line(user.name.escape_debug())?;
    if user.enrolments.is_empty() && user.recall.is_none() && user.problems.is_empty() {
        line("  Nothing is enrolled. Run: tacit enroll")?;
    }
    user.problems.iter().try_for_each(|problem| row("problem", problem))?;
    for report::Enrolment { factor, device, takes, learnt, present, syllables, .. } in &user.enrolments {
        let of = syllables.filter(|&count| count > 1).map(|count| format!(" of {count} syllables"));
        let absent = if *present { "" } else { ", which is absent" };
        let learnt = if *learnt > 0 { format!(" and {learnt} learnt") } else { String::new() };
        row(factor, &format!("{takes} takes{}{learnt} on \"{device}\"{absent}", of.unwrap_or_default()))?;
    }
    user.recall.iter().try_for_each(|recall| row("recall", &recall.to_string()))?;
    if let Some(lockout) = &user.lockout {
        if lockout.root_callers == lockout.own_callers {
            row("tries", &standing(&lockout.root_callers))?;
        } else {
            row("tries", &format!("sudo and login: {}", standing(&lockout.root_callers)))?;
            row("", &format!("lockers: {}", standing(&lockout.own_callers)))?;
        }
        lockout
            .second_factor
            .off
            .iter()
            .try_for_each(|why| row("", &format!("as a second factor: {why}")))?;
    }
    let mut by_profile = BTreeMap::<_, Vec<&str>>::new();
    for service in &user.services {
        by_profile.entry((&service.shortfall, &service.profile)).or_default().push(&service.name);
    }
    for ((shortfall, profile), services) in by_profile {
        match shortfall {
            None => row("on", &format!("{} (profile {profile})", services.join(", ")))?,
            Some(why) => {
                row("off", &services.join(", ")).and_then(|()| row("", &format!("because {why}.")))?
            }
        }
    }
    Ok(())
}

fn standing(standing: &Standing) -> String {
    standing.off.clone().unwrap_or_else(|| format!("{} left", standing.tries_left))
}
