//! What `tacit doctor` learns from inside the agent's sandbox.

use std::collections::BTreeSet;

use tacit_protocol::{
    Error,
    report::{Finding, Health},
};
use tacit_sensors::audio::Audio;

use crate::{
    accounts::Account,
    agent::{Agent, sentence},
    call::Call,
};

impl Agent {
    /// For root alone, since it opens the microphones for a moment.
    pub async fn health(&self, call: &Call) -> Result<Health, Error> {
        call.require_root("examine the agent")?;
        let mut findings = Vec::new();
        if let Err(error) = self.logind.seats().await {
            let problem = format!("logind does not answer, so nobody is known to be at the seat: {error}");
            findings.push(Finding::new("logind", problem, "sudo systemctl restart systemd-logind"));
        }
        if let Err(error) = self.polkit.probe(call).await {
            let problem = format!("Only root can enrol. {}", sentence(&error));
            findings.push(Finding::new("polkit", problem, "Install and start polkit, and reinstall Tacit."));
        }
        if let Err(error) = self.store.check_permissions() {
            findings.push(Finding::from_sentences("permissions", &error.to_string()));
        }
        let users = self.store.users()?;
        let key_is_sound = match self.store.check_key() {
            Err(error) if !users.is_empty() => {
                findings.push(Finding::from_sentences("key", &error.to_string()));
                false
            }
            _ => true,
        };
        findings.extend(self.examine_display().await);
        let mut enrolled = BTreeSet::new();
        for (name, uid) in users {
            enrolled.extend(
                self.store.voice(&Account::former(name, uid)).ok().flatten().map(|voice| voice.card_id),
            );
            // There may be thousands, and an attempt must not wait for them all.
            tokio::task::yield_now().await;
        }
        for (card, _) in
            self.cards().unwrap_or_default().iter().filter(|(card, _)| enrolled.contains(&card.id))
        {
            if let Err(fault) = Audio::open(card).await {
                findings.push(Finding::from_sentences("microphone", &fault.to_string()));
            }
        }
        // The kernel marks the path of a program that is no longer the file there.
        let is_replaced = std::env::current_exe().is_ok_and(|program| !program.exists());
        Ok(Health { key: self.store.keeper.place(), key_is_sound, is_replaced, findings })
    }
}
