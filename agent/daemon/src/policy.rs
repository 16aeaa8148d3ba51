//! The policy in force, and reloading it.

use std::{path::PathBuf, sync::Arc};

use tacit_policy::{Config, Lockout, Person};
use tacit_protocol::Error;
use tacit_settings::{Files, LoadError};
use tokio::sync::watch;

use crate::{
    accounts::Account,
    agent::{Agent, unavailable},
    call::Call,
    polkit::Action,
};

pub struct Policy {
    folder: PathBuf,
    in_force: watch::Sender<Option<(Files, Arc<Config>)>>,
    /// Of the last reading.
    error: watch::Sender<Option<String>>,
}

impl Policy {
    pub fn load(folder: PathBuf) -> Self {
        let policy = Self { folder, in_force: watch::Sender::new(None), error: watch::Sender::new(None) };
        if let Err(error) = policy.read() {
            tracing::error!("Tacit is unavailable until its configuration is mended. {error}");
        }
        policy
    }

    pub fn error(&self) -> Option<String> {
        self.error.borrow().clone()
    }

    /// Whether the files had changed. After an error, what was in force stays.
    fn read(&self) -> Result<bool, LoadError> {
        let read = Files::trusted(&self.folder).and_then(|files| Ok((files.parse()?, files)));
        self.error.send_replace(read.as_ref().err().map(ToString::to_string));
        let (config, files) = read?;
        // Names are left to `tacit policy check`, since looking them up can take seconds.
        config.warnings(|_| true).iter().for_each(|warning| tracing::warn!("{warning}"));
        let changed = self.in_force.borrow().as_ref().is_none_or(|(before, _)| *before != files);
        self.in_force.send_replace(Some((files, Arc::new(config))));
        Ok(changed)
    }
}

impl Agent {
    pub fn config(&self) -> Result<Arc<Config>, Error> {
        let config = self.policy.in_force.borrow().as_ref().map(|(_, config)| config.clone());
        config.ok_or_else(|| {
            unavailable(format!(
                "Tacit's configuration has an error. {}",
                self.policy.error().unwrap_or_default()
            ))
        })
    }

    /// Without a policy there are no tries, so the default serves only to report on old ones.
    pub fn lockout(&self) -> Lockout {
        self.config().map(|config| config.lockout).unwrap_or_default()
    }

    /// What the rules of `service` match on, or those of every service.
    pub async fn person(&self, account: &Account, service: Option<&str>) -> Person {
        let named =
            self.config().map(|config| config.groups(service).into_iter().map(str::to_owned).collect());
        let person = self.accounts.person(account, named.unwrap_or_default()).await;
        if !person.unknown_groups.is_empty() {
            tracing::warn!(groups = ?person.unknown_groups, "Rules name groups that cannot be found");
        }
        person
    }

    pub async fn reload(&self, call: &Call) -> Result<String, Error> {
        self.polkit.require(call, Action::ManageAny).await?;
        let changed = self.policy.read().map_err(|error| {
            let kept = if self.config().is_ok() {
                "The last good policy stays in force."
            } else {
                "Tacit stays unavailable."
            };
            tracing::error!("A reload was refused. {error} {kept}");
            Error::Invalid(format!("{error} {kept}"))
        })?;
        if !changed {
            return Ok("The policy is as it was.".to_owned());
        }
        self.seats.announce_reload();
        self.last_forearm.forget();
        self.cyton.send_replace(None);
        call.note("The policy has changed.");
        Ok("The new policy is in force.".to_owned())
    }
}
