//! What the running agent says of itself, its devices and its users.

use std::collections::BTreeMap;

use nix::unistd::geteuid;
use tacit_factors::Factor;
use tacit_policy::Config;
use tacit_protocol::{
    ClientError,
    report::{self, Finding, Health, KeyPlace},
};
use tacit_stacks::Mode;

use super::{Report, User, VERSION};
use crate::{Global, agent, devices};

const RESTART: &str = "sudo systemctl restart tacitd";

pub fn examine(report: &mut Report, config: Option<&Config>, global: &Global) {
    let Err(error) = ask(report, config, global) else { return };
    report.findings.push(match error.downcast_ref() {
        Some(ClientError::NoBus(_)) => Finding::new("bus", error.to_string(), "sudo systemctl restart dbus"),
        Some(ClientError::NoAgent | ClientError::Silent) => {
            Finding::from_sentences("agent", &error.to_string())
        }
        _ => Finding::new("agent", error.to_string(), RESTART),
    });
}

fn ask(report: &mut Report, config: Option<&Config>, global: &Global) -> anyhow::Result<()> {
    let is_root = geteuid().is_root();
    let whom = if is_root { String::new() } else { agent::User::default().name()? };
    let (status, findings) = (agent::status(&whom, global)?, &mut report.findings);
    if status.version != VERSION {
        findings.push(Finding::new(
            "versions",
            format!("The running agent is not that of Tacit {VERSION}."),
            RESTART,
        ));
        return Ok(());
    }
    if config.is_some() && (status.configuration_error.is_some() || status.reload_error.is_some()) {
        findings.push(Finding::new(
            "configuration",
            "The files are mended, but not in force.",
            "sudo tacit policy reload",
        ));
    }
    let mut key_is_sound = true;
    if is_root {
        let health: Health = serde_json::from_str(&agent::ask(global, async |agent| agent.health().await)?)?;
        findings.extend(health.findings);
        findings.extend(health.is_replaced.then(|| {
            Finding::new("versions", "The running agent is older than the installed one.", RESTART)
        }));
        if let KeyPlace::FileBesideTpm(why) = &health.key {
            let fix =
                format!("Install systemd 250 or later and the TPM2 libraries (tpm2-tss), and run: {RESTART}");
            findings.push(Finding::new(
                "key",
                format!("The store's key is in a file, though there is a TPM: {why}."),
                fix,
            ));
        }
        (report.key, key_is_sound) = (Some(health.key), health.key_is_sound);
    }
    report.users = status.users.iter().map(summary).collect();
    if status.configuration_error.is_some() {
        return Ok(());
    }
    if !devices::list(global)?.iter().any(|device| devices::factor_of(device) == Some(Factor::Pattern)) {
        let fix = "Connect one. For why any is not used, run: tacit devices";
        findings.push(Finding::new(
            "devices",
            "There is no touchscreen, touchpad, pen or mouse to draw on.",
            fix,
        ));
    }
    for user in status.users.iter().filter(|user| key_is_sound || user.orphan) {
        findings.extend(of_user(user, &report.services));
    }
    for (service, _) in report.services.iter().filter(|(_, mode)| is_root && **mode == Mode::SecondFactor) {
        let prospects = agent::prospects("", service, "", global)?;
        if !prospects.iter().any(|one| one.is_administrator && (one.is_waived || one.odds.is_ok())) {
            let problem = format!("No administrator can pass the second factor of {service}.");
            findings.push(Finding::new(
                "second-factor",
                problem,
                format!("Before you log out: sudo tacit disable {service}"),
            ));
        }
    }
    Ok(())
}

fn summary(user: &report::User) -> User {
    let mut factors = Vec::from_iter(user.enrolments.iter().map(|enrolment| enrolment.factor.clone()));
    factors.dedup();
    factors.extend(user.recall.as_ref().map(|_| "recall".to_owned()));
    User { name: user.name.clone(), factors, profiles: user.profiles.clone() }
}

fn of_user(user: &report::User, enabled: &BTreeMap<String, Mode>) -> Vec<Finding> {
    let check = if user.orphan { "orphan" } else { "enrolment" };
    let mut findings =
        Vec::from_iter(user.problems.iter().map(|problem| Finding::from_sentences(check, problem)));
    let patterns = Vec::from_iter(user.enrolments.iter().filter(|enrolment| enrolment.factor == "pattern"));
    if !patterns.is_empty() && patterns.iter().all(|pattern| !pattern.present) {
        let fix = "Connect it, or enrol another: tacit enroll --add";
        findings.push(Finding::new("devices", "The device that the pattern is enrolled on is absent.", fix));
    }
    for report::Service { name, profile, shortfall } in
        user.services.iter().filter(|service| enabled.contains_key(&service.name))
    {
        let mode = if enabled[name] == Mode::SecondFactor { " --second-factor" } else { "" };
        let fix = format!(
            "Enrol what it lacks, or choose the pattern alone: sudo tacit enable {name}{mode} --profile quick"
        );
        let problem = |why| {
            Finding::new("profile", format!("The profile {profile} of {name} is out of reach: {why}."), fix)
        };
        findings.extend(shortfall.as_ref().map(problem));
    }
    findings.iter_mut().for_each(|finding| finding.problem.insert_str(0, &format!("{}: ", user.name)));
    findings
}
