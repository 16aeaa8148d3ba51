//! Changes to a user's store that need no sensor.

use tacit_factors::Factor;
use tacit_policy::Ledger;
use tacit_protocol::Error;
use tacit_screen::{Colour, Greeting};

use crate::{
    accounts::Account,
    agent::{Agent, now, unavailable},
    attempt::door_of,
    call::Call,
    polkit::Action,
    store::Record,
};

impl Agent {
    /// Returns whether the user is enrolled.
    pub async fn password_accepted(&self, call: &Call, user: &str) -> Result<bool, Error> {
        let account = self.account(user).await?;
        if !call.may_ask_about(&account) {
            return Err(Error::Denied("Only root may report another user's password.".to_owned()));
        }
        let is_enrolled = self.store.is_enrolled(&account);
        if is_enrolled {
            let mut ledger = self.store.ledger(&account)?;
            ledger.note_password(door_of(call), now());
            self.store.write_ledger(&account, &ledger)?;
        }
        Ok(is_enrolled)
    }

    /// Needs an administrator, since it also ends the wait that no password ends.
    pub async fn reset(&self, call: &Call, user: &str) -> Result<String, Error> {
        let account = self.account(user).await?;
        self.polkit.require(call, Action::ManageAny).await?;
        if !self.store.is_enrolled(&account) {
            return Err(nothing_enrolled(&account.name));
        }
        self.store.check_key()?;
        let kept = self.store.set_aside_if_damaged(&account, Record::Ledger)?;
        self.store.write_ledger(&account, &Ledger::armed(now()))?;
        self.seats.end_pauses();
        Ok(format!("Cleared {}'s failed tries.{}", account.name, kept.unwrap_or_default()))
    }

    pub async fn set_phrase(
        &self,
        call: &Call,
        user: &str,
        phrase: &str,
        colour: &str,
    ) -> Result<String, Error> {
        /// What fits on the smallest screen.
        const MAX_CHARACTERS: usize = 40;
        let account = self.holder(user).await?;
        let Some(colour) = Colour::ALL.into_iter().find(|known| known.name().eq_ignore_ascii_case(colour))
        else {
            return Err(Error::Invalid(format!(
                "The colours are: {}.",
                Colour::ALL.map(Colour::name).join(", ")
            )));
        };
        if phrase.chars().count() > MAX_CHARACTERS {
            return Err(Error::Invalid(format!("A phrase has at most {MAX_CHARACTERS} characters.")));
        }
        self.polkit.require(call, Action::on(&account, call)).await?;
        let _one_writer = self.store.writer().await;
        if !self.store.is_enrolled(&account) {
            return Err(nothing_enrolled(&account.name));
        }
        self.store.check_key()?;
        let kept = self.store.set_aside_if_damaged(&account, Record::Greeting)?.unwrap_or_default();
        let greeting = (!phrase.is_empty()).then(|| Greeting { phrase: phrase.to_owned(), colour });
        self.store.save_greeting(&account, &greeting).await?;
        Ok(format!(
            "{} {}'s phrase.{kept}",
            if greeting.is_some() { "Stored" } else { "Removed" },
            account.name
        ))
    }

    /// Back to the enrolment as it was made.
    pub async fn restore(&self, call: &Call, user: &str, factor: Option<Factor>) -> Result<String, Error> {
        let account = self.account(user).await?;
        self.polkit.require(call, Action::on(&account, call)).await?;
        let _one_writer = self.store.writer().await;
        if !self.store.is_enrolled(&account) {
            return Err(nothing_enrolled(&account.name));
        }
        let mut restored = Vec::new();
        for &each in Factor::ALL.iter().filter(|&&each| factor.is_none_or(|named| named == each)) {
            if self.store.forget_learnt(&account, each)? {
                restored.push(format!("{}'s {each} is as it was enrolled.", account.name));
            }
        }
        restored.iter().for_each(|sentence| call.note(sentence));
        let what = factor.map_or("enrolment", Factor::name);
        Ok(if restored.is_empty() {
            format!("{}'s {what} has learnt nothing.", account.name)
        } else {
            restored.join(" ")
        })
    }

    pub async fn remove(
        &self,
        call: &Call,
        user: &str,
        factor: Option<Factor>,
        device: Option<&str>,
    ) -> Result<String, Error> {
        let account = self.account(user).await?;
        self.polkit.require(call, Action::on(&account, call)).await?;
        let _one_writer = self.store.writer().await;
        if !self.store.is_enrolled(&account) {
            return Err(nothing_enrolled(&account.name));
        }
        if let Some(factor) = factor.filter(|&factor| !self.store.has(&account, factor)) {
            return Err(Error::Unavailable(format!("{} has not enrolled {factor}.", account.name)));
        }
        if device.is_some() && factor.is_some_and(|factor| factor != Factor::Pattern) {
            return Err(Error::Invalid("Only a pattern can be removed from one device.".to_owned()));
        }
        if let Some(mut patterns) = device.map(|_| self.store.patterns(&account)).transpose()?.flatten() {
            let gone = patterns.only(device)?.device_id.clone();
            patterns.devices.retain(|takes| takes.device_id != gone);
            if !patterns.devices.is_empty() {
                self.store.save_patterns(&account, &patterns).await?;
                call.note(format!("The pattern on {gone}."));
                return Ok(format!("Removed {}'s pattern from {gone}.", account.name));
            }
        }
        let factors = match factor.or(device.and(Some(Factor::Pattern))) {
            None => Factor::ALL,
            // The forearm's takes are of that pattern.
            Some(Factor::Pattern) => &[Factor::Pattern, Factor::Emg],
            Some(other) => &[other],
        };
        let enrolled = factors.iter().filter(|&&factor| self.store.has(&account, factor));
        let names = enrolled.map(|factor| factor.name()).collect::<Vec<_>>().join(" and ");
        self.last_forearm.forget();
        let kept = self.store.remove(&account, factors)?;
        call.note(format!("The {names}."));
        Ok(format!("Removed {}'s {names}.{kept}", account.name))
    }

    /// Only ever by an administrator's word, since a directory that is down looks just like a deleted account.
    pub async fn remove_orphan(&self, call: &Call, user: &str, uid: u32) -> Result<String, Error> {
        self.polkit.require(call, Action::ManageAny).await?;
        let namesake = self.accounts.find(user).await.map_err(unavailable)?;
        let _one_writer = self.store.writer().await;
        let is_orphan = namesake.as_ref().is_none_or(|account| account.uid != uid);
        if !is_orphan || !self.store.users()?.contains(&(user.to_owned(), uid)) {
            return Err(Error::Invalid(format!(
                "{uid}-{user} is no orphan. To list them, run: sudo tacit doctor"
            )));
        }
        let kept = self.store.remove(&Account::former(user.to_owned(), uid), Factor::ALL)?;
        // The marker goes by name alone.
        namesake
            .filter(|account| self.store.is_enrolled(account))
            .inspect(|account| self.store.mark_enrolled(account));
        Ok(format!("Removed the enrolment of {user}, whose uid was {uid}.{kept}"))
    }
}

fn nothing_enrolled(user: &str) -> Error {
    Error::Unavailable(format!("{user} has nothing enrolled."))
}
