//! The configuration files that `enable` keeps. They come first, so the administrator's own drop-ins win.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{anyhow, bail};
use tacit_policy::{Config, Person};
use tacit_settings::{DROP_INS, Files};

use super::change::Change;

const PREFIX: &str = "00-enable-";
/// No service has a comma in its name.
const FIRST_LOGIN: &str = ",first-login";
const HEADER: &str = "# Written by tacit enable, and deleted by tacit disable.\n";

/// What a service needs of the policy.
pub struct Wish<'a> {
    pub service: &'a str,
    pub profile: Option<&'a str>,
    pub password_at_first_login: bool,
}

pub fn load(folder: &Path) -> anyhow::Result<Config> {
    Files::trusted(folder).and_then(|files| files.parse()).map_err(|error| anyhow!("{error}"))
}

/// An error if the wishes would not come true.
pub fn grant(folder: &Path, wishes: &[Wish]) -> anyhow::Result<Vec<Change>> {
    let (config, mut changes) = (load(folder)?, Vec::new());
    for &Wish { service, profile, password_at_first_login } in wishes {
        if let Some(profile) = profile.or((!config.names_service(service)).then_some("standard")) {
            if !config.profiles.contains_key(profile) {
                let names = Vec::from_iter(config.profiles.keys().map(String::as_str)).join(", ");
                bail!("There is no profile called {profile:?}. There is: {names}.");
            }
            let rule = format!("{HEADER}[[rule]]\nservices = [\"{service}\"]\nprofile = \"{profile}\"\n");
            changes.extend(change(path(folder, service, ""), Some(rule)));
        }
        let lockout = format!("{HEADER}[lockout]\npassword_at_first_login = true\n");
        changes
            .extend(change(path(folder, service, FIRST_LOGIN), password_at_first_login.then_some(lockout)));
    }
    let config = supposing(folder, &changes)?;
    for &Wish { service, profile, password_at_first_login } in wishes {
        let clause = config.clause_for(service, &Person::default(), "seat0");
        if let Some((clause, profile)) = clause.zip(profile)
            && clause.rule.as_ref().is_none_or(|rule| rule.profile.name() != profile)
        {
            bail!(
                "The rule at {} would win over the profile {profile} for {service}. Change that rule.",
                clause.place
            );
        }
        if password_at_first_login && !config.lockout.password_at_first_login {
            bail!(
                "{service} needs the password at the first login, and a file in {} sets password_at_first_login = false. Delete that line.",
                folder.join(DROP_INS).display()
            );
        }
    }
    Ok(changes)
}

/// Those of `services`, or of all.
pub fn withdraw(folder: &Path, services: Option<&[String]>) -> Vec<Change> {
    let paths = match services {
        Some(services) => services
            .iter()
            .flat_map(|service| ["", FIRST_LOGIN].map(|suffix| path(folder, service, suffix)))
            .collect(),
        None => {
            let entries = fs::read_dir(folder.join(DROP_INS)).into_iter().flatten().flatten();
            let ours = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX));
            Vec::from_iter(ours.map(|entry| entry.path()))
        }
    };
    let is_ours =
        |change: &Change| change.before.as_ref().is_some_and(|text| text.starts_with(HEADER.as_bytes()));
    paths.into_iter().filter_map(|path| change(path, None)).filter(is_ours).collect()
}

fn supposing(folder: &Path, changes: &[Change]) -> anyhow::Result<Config> {
    let (scratch, mut drafts) = (tempfile::tempdir()?, Vec::new());
    for Change { path, after, .. } in changes {
        drafts.push(scratch.path().join(path.file_name().unwrap_or_default()));
        fs::write(&drafts[drafts.len() - 1], after.as_deref().unwrap_or_default())?;
    }
    Files::with_drafts(folder, &drafts).and_then(|files| files.parse()).map_err(|error| anyhow!("{error}"))
}

fn path(folder: &Path, service: &str, suffix: &str) -> PathBuf {
    folder.join(DROP_INS).join(format!("{PREFIX}{service}{suffix}.toml"))
}

fn change(path: PathBuf, text: Option<String>) -> Option<Change> {
    let (before, after) = (fs::read(&path).ok(), text.map(String::into_bytes));
    (before != after).then_some(Change { path, before, after })
}
