use anyhow::{anyhow, ensure};
use tacit_protocol::ClientError;
use tacit_stacks::{Mode, Refusal, Service, StackError, Tree};

use super::{
    change::Change,
    drop_ins::{self, Wish},
    notes::{needs_password_for, notes, ways_round},
    report,
    second_factor::shut_out,
};
use crate::{Global, agent, exit::Exit, machine::Machine, systemd, terminal};

#[derive(clap::Args)]
#[command(after_help = "\
Only each service's own file in /etc/pam.d is changed, and only if every path through the result is safe. If any service
is refused, nothing changes. sudo brings sudo-i with it. The agent is started, now and at every boot.

Examples:
  tacit enable --dry-run sudo
  sudo tacit enable sudo swaylock gdm
  sudo tacit enable sudo --profile quick      A pattern alone, in silence
  sudo tacit enable login --second-factor     The password and Tacit must both pass")]
pub struct Arguments {
    /// The name of its file in /etc/pam.d
    #[arg(value_name = "SERVICE", required = true)]
    services: Vec<String>,
    #[command(flatten)]
    how: How,
    #[command(flatten)]
    machine: Machine,
}

#[derive(Default, clap::Args)]
pub struct How {
    /// quick, standard, strict or one of your own [default: as the rules say, or else standard]
    #[arg(long, value_name = "NAME")]
    pub profile: Option<String>,
    /// Ask for Tacit as well as the password. This shuts out whoever cannot meet it
    #[arg(long)]
    pub second_factor: bool,
    /// Show the change, and make none
    #[arg(long, short = 'n')]
    pub dry_run: bool,
    /// Do not ask before a second factor shuts anyone out
    #[arg(long, short)]
    pub yes: bool,
}

pub fn run(Arguments { services, how, machine }: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    enable(services, how, machine, global)
}

pub fn enable(names: &[String], how: &How, machine: &Machine, global: &Global) -> anyhow::Result<Exit> {
    let mode = if how.second_factor { Mode::SecondFactor } else { Mode::InsteadOfPassword };
    let _one_editor = machine.lock();
    let before = machine.stacks()?;
    let (services, mut after, mut said) = (services(names, &before)?, before.clone(), Vec::new());
    for service in &services {
        let enabled = after.enable(service, mode).map_err(|why| refusal(&service.name, &why, &before))?;
        said.extend(notes(service, mode, &enabled, &after, machine));
    }
    if how.second_factor {
        said.extend(services.iter().filter_map(|service| ways_round(service, &after)));
    }
    said.push("After you change how PAM authenticates, as with pam-auth-update or authselect, run: sudo tacit doctor".to_owned());
    let wishes = services.iter().map(|service| Wish {
        password_at_first_login: !how.second_factor && needs_password_for(service, &after, machine).is_some(),
        service: &service.name,
        profile: how.profile.as_deref(),
    });
    let policy = drop_ins::grant(&machine.config(), &Vec::from_iter(wishes))?;
    let stacks = Change::between(&before, &after, machine);
    // Once it is in force, running the command again must not fail because a sensor is unplugged.
    let is_risky = how.second_factor && !(policy.is_empty() && stacks.is_empty());
    if !how.dry_run && machine.is_this_one() && global.bus.is_none() {
        agent::require_root("enable a service")?;
        systemd::start_agent()?;
    }
    if is_risky {
        said.extend(weigh_second_factor(&services, how, machine, global)?);
    }
    if !how.dry_run {
        Change::apply_all(&policy)?;
        let finish = || {
            if !policy.is_empty() {
                reload(machine, global)?;
            }
            // Only now are the rules for single users and groups in play.
            services
                .iter()
                .filter(|_| is_risky && !policy.is_empty())
                .try_for_each(|service| shut_out(&service.name, None, global).map(drop))?;
            Change::apply_all(&stacks)
        };
        finish().inspect_err(|_| {
            Change::undo_all(&policy);
            _ = reload(machine, global);
        })?;
    }
    report(&Vec::from_iter(stacks.into_iter().chain(policy)), &said, how.dry_run, global)
}

/// An agent that is not running reads the files when it starts.
pub(super) fn reload(machine: &Machine, global: &Global) -> anyhow::Result<()> {
    if !machine.is_this_one() && global.bus.is_none() {
        return Ok(());
    }
    match agent::ask(global, async |agent| agent.reload().await) {
        Err(error) if !matches!(error.downcast_ref(), Some(ClientError::NoAgent | ClientError::NoBus(_))) => {
            Err(error)
        }
        _ => Ok(()),
    }
}

fn services(names: &[String], tree: &Tree) -> anyhow::Result<Vec<Service>> {
    let mut services = Vec::new();
    for name in names {
        let companion = Service::companion(&Service::file_of(name)).filter(|companion| tree.has(companion));
        for name in [Some(&name[..]), companion].into_iter().flatten() {
            let service = Service::named(name)
                .map_err(|why| anyhow!("Tacit cannot be enabled for {name:?}: {why}."))?;
            services.extend((!services.contains(&service)).then_some(service));
        }
    }
    Ok(services)
}

fn refusal(name: &str, why: &Refusal, tree: &Tree) -> anyhow::Error {
    let mut here = Service::usual().filter(|usual| tree.has(usual)).peekable();
    let advice = match why {
        Refusal::Unreadable(StackError::NoFile) if here.peek().is_some() => {
            format!("This machine has: {}.", Vec::from_iter(here).join(", "))
        }
        _ => "Nothing has changed.".to_owned(),
    };
    anyhow!("Tacit cannot be enabled for {name}: {why}. {advice}")
}

fn weigh_second_factor(
    services: &[Service],
    how: &How,
    machine: &Machine,
    global: &Global,
) -> anyhow::Result<Vec<String>> {
    ensure!(
        global.bus.is_some() || (machine.is_this_one() && machine.module().is_some()),
        "A second factor can be enabled only on a running machine with Tacit installed, since someone must pass first."
    );
    let (config, mut lines) = (drop_ins::load(&machine.config())?, Vec::new());
    for Service { name, .. } in services {
        let profile = how.profile.as_deref().or((!config.names_service(name)).then_some("standard"));
        lines.extend(shut_out(name, profile, global)?);
    }
    if !config.second_factor.remote {
        lines.push("  Anyone who is remote, as over SSH, would be shut out there.".to_owned());
    }
    if !config.second_factor.unenrolled {
        lines.push(
            "  Users who come later, or whom a directory does not list, would be shut out until they enrol."
                .to_owned(),
        );
    }
    if !how.yes && !how.dry_run && terminal::is_attended() {
        ensure!(
            terminal::agrees(&format!("{}\nMake Tacit a second factor?", lines.join("\n")))?,
            "Nothing has changed."
        );
    }
    Ok(lines)
}
