use anyhow::ensure;
use tacit_stacks::Service;

use super::{change::Change, drop_ins, enable::reload, report};
use crate::{Global, exit::Exit, machine::Machine};

#[derive(clap::Args)]
#[command(after_help = "\
Takes out Tacit's lines, whoever wrote them, and needs no agent. Enrolments stay.

Examples:
  sudo tacit disable sudo
  sudo tacit disable --all
  tacit disable --all --root /mnt     From a rescue system")]
pub struct Arguments {
    /// The name of its file in /etc/pam.d
    #[arg(value_name = "SERVICE", required_unless_present = "all")]
    services: Vec<String>,
    /// Every file
    #[arg(long, conflicts_with = "services")]
    all: bool,
    /// Show the change, and make none
    #[arg(long, short = 'n')]
    dry_run: bool,
    #[command(flatten)]
    machine: Machine,
}

pub fn run(
    Arguments { services, all, dry_run, machine }: &Arguments,
    global: &Global,
) -> anyhow::Result<Exit> {
    let _one_editor = machine.lock();
    let before = machine.stacks()?;
    let (mut after, mut names) = (before.clone(), Vec::new());
    for given in services {
        let name = if before.has(given) { given.clone() } else { Service::file_of(given) };
        ensure!(
            before.has(&name) || Service::usual().any(|usual| usual == name),
            "There is no service called {given:?}. To disable every one, give --all."
        );
        names.extend(Service::companion(&name).map(str::to_owned).into_iter().chain([name]));
    }
    names.sort();
    names.dedup();
    match all {
        true => after.disable_all(),
        false => names.iter().for_each(|name| after.disable(name)),
    }
    // The policy of a service that is still on stays, since it may be what guards its first login.
    let still_on = |name: &str| after.use_by(name).ok().flatten();
    let watched =
        if *all { Vec::from_iter(after.names().into_iter().map(str::to_owned)) } else { names.clone() };
    let mut notes = Vec::from_iter(watched.iter().filter_map(|name| {
        Some(format!("{}: Tacit is still on, by the line at {}.", name.escape_debug(), still_on(name)?.place))
    }));
    let is_complete = notes.is_empty();
    for name in
        after.names().into_iter().filter(|name| before.use_by(name).is_ok_and(|found| found.is_some()))
    {
        let warning = |whom| {
            format!("{}: without Tacit, {whom} can pass. Give it a password module.", name.escape_debug())
        };
        notes.extend(after.extreme(name).map(warning));
    }
    names.retain(|name| still_on(name).is_none());
    let stacks = Change::between(&before, &after, machine);
    let policy = drop_ins::withdraw(&machine.config(), (!all || !is_complete).then_some(&names));
    if machine.path("etc/authselect").exists()
        && after.links.iter().any(|link| before.local.get(link) != after.local.get(link))
    {
        notes.push(
            "authselect may write that line again. Take it out of your authselect profile too.".to_owned(),
        );
    }
    if !dry_run {
        // Each file that can be mended is, even if another cannot.
        Vec::from_iter(stacks.iter().map(Change::apply)).into_iter().collect::<anyhow::Result<()>>()?;
        Change::apply_all(&policy)?;
        if let Some(Err(error)) = (!policy.is_empty()).then(|| reload(machine, global)) {
            notes.push(format!("The agent keeps its old policy. {error}"));
        }
    }
    report(&Vec::from_iter(stacks.into_iter().chain(policy)), &notes, *dry_run, global)?;
    Ok(if is_complete { Exit::Done } else { Exit::Refused })
}
