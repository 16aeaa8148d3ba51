//! Tacit's lines in PAM.

use std::collections::BTreeMap;

use tacit_policy::Config;
use tacit_protocol::report::Finding;
use tacit_stacks::{Fault, Mode, Service, Tree};

use crate::{machine::Machine, services::needs_password_for};

/// What package managers and editors leave beside a file. No program asks for these.
const LEFTOVERS: [&str; 9] =
    ["~", ".bak", ".orig", ".dpkg-old", ".dpkg-dist", ".rpmsave", ".rpmnew", ".pacsave", ".pacnew"];

/// Returns the services that meet a line of Tacit's.
pub fn examine(
    tree: &Tree,
    config: Option<&Config>,
    machine: &Machine,
    findings: &mut Vec<Finding>,
) -> BTreeMap<String, Mode> {
    let (mut services, touched) = (BTreeMap::new(), tree.touched());
    for name in tree.names().into_iter().filter(|name| !LEFTOVERS.iter().any(|ending| name.ends_with(ending)))
    {
        let (found, service) = (tree.use_by(name).ok().flatten(), Service::named(name));
        let mode = found.as_ref().map(|found| found.mode);
        let enable = format!(
            "sudo tacit enable {name}{}",
            if mode == Some(Mode::SecondFactor) { " --second-factor" } else { "" }
        );
        // An include passes its line on to every service, so it is named once, where it is written.
        if let (Err(why), true) = (&service, touched.contains(&name)) {
            let is_meant =
                mode == Some(Mode::SecondFactor) && config.is_some_and(|config| config.second_factor.remote);
            let problem = format!("Tacit's line does not belong in {name}: {why}.");
            findings.extend(
                (!is_meant).then(|| Finding::new("pam", problem, format!("sudo tacit disable {name}"))),
            );
        }
        let Ok(service) = service else { continue };
        for fault in tree.faults_of(name) {
            let fix = match &fault {
                Fault::Unreadable(_) => format!("Mend that line, or run: sudo tacit disable {name}"),
                _ => format!(
                    "{enable}, which writes the line afresh. If it refuses: sudo tacit disable {name}"
                ),
            };
            findings.push(Finding::new("pam", format!("In {name}, {fault}."), fix));
        }
        let (Some(mode), Some(config)) = (mode, config) else { continue };
        if !config.names_service(name) {
            // A program that merely includes another's file never offers Tacit, but a second factor shuts it.
            let problem = format!("{name} has Tacit's line, and no rule names it.");
            findings.extend(
                (touched.contains(&name) || mode == Mode::SecondFactor)
                    .then(|| Finding::new("pam", problem, &enable)),
            );
            continue;
        }
        if let Some((module, purpose)) = needs_password_for(&service, tree, machine)
            && mode == Mode::InsteadOfPassword
            && !config.lockout.password_at_first_login
        {
            let problem = format!(
                "In {name}, {module} needs the password to {purpose}, and a first login may skip it."
            );
            findings.push(Finding::new("pam", problem, &enable));
        }
        services.insert(name.to_owned(), mode);
    }
    services
}
