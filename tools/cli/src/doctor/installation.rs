//! The files that installing puts in place.

use std::{collections::BTreeMap, fs, os::unix::fs::MetadataExt, path::Path};

use tacit_policy::{Config, Name};
use tacit_protocol::{MODULE_BANNER, report::Finding};
use tacit_settings::{Files, LoadError};
use tacit_stacks::{LOCAL, Mode, Tree};

use super::VERSION;
use crate::{machine::Machine, policy, systemd};

const REINSTALL: &str = "Reinstall Tacit.";

pub fn configuration(machine: &Machine, findings: &mut Vec<Finding>) -> Option<Config> {
    let config = Files::trusted(&machine.config()).and_then(|files| files.parse());
    let check = if matches!(config, Err(LoadError::Writable(_))) { "permissions" } else { "configuration" };
    let config =
        config.inspect_err(|error| findings.push(Finding::from_sentences(check, &error.to_string()))).ok()?;
    // A rule may well name a service that is not installed.
    let exists =
        |name: Name| matches!(name, Name::Service(_)) || !machine.is_this_one() || policy::exists(name);
    findings.extend(
        config.warnings(exists).iter().map(|warning| Finding::from_sentences(check, &warning.to_string())),
    );
    Some(config)
}

pub fn examine(machine: &Machine, tree: &Tree, services: &BTreeMap<String, Mode>) -> Vec<Finding> {
    let mut findings = Vec::new();
    match machine.module() {
        None if tree.touched().is_empty() => {
            findings.push(Finding::new("module", "pam_tacit.so is not installed.", REINSTALL))
        }
        None => findings.push(Finding::new(
            "pam",
            format!(
                "Stale lines in {} name pam_tacit.so, which is not installed.",
                tree.touched().join(", ")
            ),
            "Reinstall Tacit, or run: sudo tacit disable --all",
        )),
        Some(module) => {
            let is_ours = |bytes: Vec<u8>| {
                bytes.windows(MODULE_BANNER.len()).any(|window| window == MODULE_BANNER.as_bytes())
            };
            if fs::read(&module).is_ok_and(|bytes| !is_ours(bytes)) {
                findings.push(Finding::new(
                    "versions",
                    format!("{} is not the module of Tacit {VERSION}.", module.display()),
                    REINSTALL,
                ));
            }
            findings.extend(permissions(&module));
        }
    }
    let stacks = tree.touched().into_iter().map(|name| machine.path(Path::new(LOCAL).join(name)));
    findings.extend(stacks.filter_map(|path| permissions(&path)));
    for (check, places, problem) in [
        (
            "bus",
            &["usr/share/dbus-1/system.d", "etc/dbus-1/system.d"]
                .map(|folder| format!("{folder}/org.tacit.Agent1.conf")),
            "The bus has no policy for Tacit, so the agent cannot take its name.",
        ),
        (
            "polkit",
            &["usr/share", "usr/local/share"]
                .map(|folder| format!("{folder}/polkit-1/actions/org.tacit.policy")),
            "polkit lacks Tacit's actions, so only root can enrol.",
        ),
    ] {
        findings.extend(
            places
                .iter()
                .all(|place| !machine.path(place).exists())
                .then(|| Finding::new(check, problem, REINSTALL)),
        );
    }
    if machine.is_this_one() && !services.is_empty() && systemd::is_running() && !systemd::starts_at_boot() {
        findings.push(Finding::new(
            "agent",
            "The agent does not start at boot.",
            "sudo systemctl enable tacitd",
        ));
    }
    findings
}

/// Root runs it, and lockers read it as the user.
fn permissions(path: &Path) -> Option<Finding> {
    let (found, path) = (path.metadata().ok()?, path.display());
    let problem = match found.mode() {
        mode if mode & 0o022 != 0 || ![0, nix::unistd::geteuid().as_raw()].contains(&found.uid()) => {
            "can be changed by someone other than root"
        }
        mode if mode & 0o004 == 0 => "cannot be read by lockers",
        _ => return None,
    };
    Some(Finding::new(
        "permissions",
        format!("{path} {problem}."),
        format!("sudo chown root {path}; sudo chmod 644 {path}"),
    ))
}
