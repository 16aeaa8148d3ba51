//! What someone who enables a service should know.

use tacit_stacks::{Enabled, Kind, Mode, Service, Tree};

use crate::{machine::Machine, output::harmless};

/// A module that needs the password at a login, and what for.
pub fn needs_password_for(
    service: &Service,
    tree: &Tree,
    machine: &Machine,
) -> Option<(String, &'static str)> {
    let is_in_use = |(module, _): &(String, _)| module != "pam_systemd_home" || machine.has_homed_users();
    tree.needs_of(&service.name)
        .password
        .into_iter()
        .find(is_in_use)
        .filter(|_| service.may_start_a_session())
}

pub fn notes(
    service: &Service,
    mode: Mode,
    enabled: &Enabled,
    tree: &Tree,
    machine: &Machine,
) -> Vec<String> {
    let (name, needs) = (&service.name, tree.needs_of(&service.name));
    let answer = service.trigger.map_or("press Enter".to_owned(), |trigger| format!("answer \"{trigger}\""));
    let mut notes = vec![match (enabled, mode) {
        (Enabled::Already(place), _) => format!("{name}: Tacit is on already, by the line at {place}."),
        (_, Mode::SecondFactor) => format!(
            "{name}: both the password and Tacit must pass. Keep a root shell open until you have tried it."
        ),
        (_, Mode::InsteadOfPassword) => {
            format!("{name}: type your password as ever, or {answer} in its place and draw.")
        }
    }];
    if service.kind == Kind::Unknown {
        notes.push("  Tacit has not been tried with this program.".to_owned());
    }
    if let Some(module) = needs.directory {
        notes.push(format!(
            "  Accounts that only {module} knows cannot use Tacit, which could not tell if they were locked."
        ));
    }
    if mode == Mode::SecondFactor {
        return notes;
    }
    if let Some((module, purpose)) = needs_password_for(service, tree, machine) {
        notes.push(format!(
            "  {module} needs the password to {purpose}, so whoever is not yet logged in must type it."
        ));
    } else if service.may_start_a_session() {
        notes.push(
            "  After a login by Tacit the keyring asks for your password, which Tacit never stores."
                .to_owned(),
        );
    }
    if let Some(module) = needs.token {
        notes.push(format!(
            "  Enrolled users meet Tacit's prompt first: type anything to go on to {module}. A pass there counts as a typed password."
        ));
    }
    if let Some(module) = needs.second_prompt {
        notes.push(format!(
            "  {module} will ask enrolled users for the password again, unless you give it try_first_pass."
        ));
    }
    notes
}

/// Services that are akin to this one, and have no second factor.
pub fn ways_round(service: &Service, tree: &Tree) -> Option<String> {
    let (name, includers) = (&service.name, tree.includers(&service.name));
    let program = |name: &'_ str| name.split('-').next().map(str::to_owned);
    let is_akin = |other: &&str| includers.contains(other) || program(other) == program(name);
    let is_open =
        |other: &&str| !matches!(tree.use_by(other), Ok(Some(found)) if found.mode == Mode::SecondFactor);
    let open = Vec::from_iter(tree.names().into_iter().filter(is_akin).filter(is_open)).join(", ");
    (!open.is_empty())
        .then(|| format!("  Unlike {name}, these ask for no second factor: {}.", harmless(&open)))
}
