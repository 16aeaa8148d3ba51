//! `tacit doctor`.

mod agent;
mod denials;
mod installation;
mod redact;
mod stacks;

use std::collections::BTreeMap;

use serde::Serialize;
use tacit_protocol::report::{Finding, KeyPlace};
use tacit_stacks::Mode;

use crate::{
    Global,
    exit::Exit,
    machine::Machine,
    output::{self, harmless},
};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
#[command(after_help = "\
Prints each problem with its fix, and nothing if there is none. The exit status is 1 if there is any. Without root, only
your own enrolment is examined. --json leaves out the names of users and devices, so it can go into a bug report.

Examples:
  sudo tacit doctor
  sudo tacit doctor --json")]
pub struct Arguments {
    #[command(flatten)]
    machine: Machine,
}

#[derive(Default, Serialize)]
struct Report {
    version: &'static str,
    key: Option<KeyPlace>,
    /// Those that meet Tacit's line, and whether as a second factor.
    #[serde(serialize_with = "modes")]
    services: BTreeMap<String, Mode>,
    users: Vec<User>,
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct User {
    name: String,
    factors: Vec<String>,
    /// Whether they can meet each.
    profiles: BTreeMap<String, bool>,
}

pub fn run(Arguments { machine }: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let mut report = Report { version: VERSION, ..Report::default() };
    let config = installation::configuration(machine, &mut report.findings);
    // A private agent is no part of this machine's installation.
    if !machine.is_this_one() || global.bus.is_none() {
        let tree = machine.stacks()?;
        report.services = stacks::examine(&tree, config.as_ref(), machine, &mut report.findings);
        report.findings.extend(installation::examine(machine, &tree, &report.services));
        report.findings.extend(denials::recent(machine));
    }
    if machine.is_this_one() || global.bus.is_some() {
        agent::examine(&mut report, config.as_ref(), global);
    }
    // The agent and this program may find the same.
    let mut findings = Vec::new();
    report
        .findings
        .drain(..)
        .for_each(|finding| findings.extend((!findings.contains(&finding)).then_some(finding)));
    report.findings = findings;
    let exit = if report.findings.is_empty() { Exit::Done } else { Exit::Refused };
    if global.json {
        redact::redact(&mut report);
        output::json(&report)?;
        return Ok(exit);
    }
    for Finding { check, problem, fix } in &report.findings {
        output::line(format!("{check}: {}\n  fix: {}", harmless(problem), harmless(fix)))?;
    }
    Ok(exit)
}

fn modes<S: serde::Serializer>(services: &BTreeMap<String, Mode>, out: S) -> Result<S::Ok, S::Error> {
    let word = |mode| if mode == Mode::SecondFactor { "second-factor" } else { "instead-of-password" };
    out.collect_map(services.iter().map(|(name, &mode)| (name, word(mode))))
}
