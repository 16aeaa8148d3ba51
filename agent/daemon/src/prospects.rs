//! How people would fare at a service, before it is enabled.

use std::sync::Arc;

use tacit_policy::{Config, Person, Profile, Rule, Standing};
use tacit_protocol::{Error, report::Prospect};

use crate::{
    accounts::{Account, Password},
    agent::{Agent, in_background, sentence, unavailable},
    approve::no_screen,
    call::Call,
    devices::Found,
    polkit::Action,
    status::seat_of,
};

/// The groups that sudo and polkit take for administrators, between the distributions.
const ADMINISTRATORS: [&str; 3] = ["sudo", "wheel", "admin"];

impl Agent {
    /// Of one user, or of everyone who can log in. A `profile` is supposed to replace the rules.
    pub async fn prospects(
        &self,
        call: &Call,
        user: Option<&str>,
        service: &str,
        profile: Option<&str>,
    ) -> Result<Vec<Prospect>, Error> {
        let named = match user {
            Some(name) => Some(self.account(name).await?),
            None => None,
        };
        if named.as_ref().is_none_or(|account| !call.may_ask_about(account)) {
            self.polkit.require(call, Action::ManageAny).await?;
        }
        let (config, devices) = (self.config()?, self.devices().await?);
        let unknown = |name| Error::Invalid(format!("There is no profile called {name:?} in force."));
        let profile =
            profile.map(|name| config.profiles.get(name).ok_or_else(|| unknown(name))).transpose()?;
        let accounts = match named {
            Some(account) => vec![account],
            None => self.accounts.people().await.map_err(unavailable)?,
        };
        let mut prospects = Vec::new();
        for account in &accounts {
            let person = self.person(account, Some(service)).await;
            let groups = self.accounts.person(account, ADMINISTRATORS.map(str::to_owned).into()).await.groups;
            let standing = Standing { unenrolled: self.is_surely_unenrolled(account), remote: false };
            let odds = self.odds_of(account, &person, (service, profile), &config, &devices).await;
            prospects.push(Prospect {
                user: account.name.clone(),
                is_administrator: account.uid == 0 || !groups.is_empty(),
                has_passed: self.store.has_passed(account),
                is_waived: config.waiver(service, &person, None, standing).is_some(),
                odds: odds.map_err(|error| sentence(&error)),
            });
        }
        Ok(prospects)
    }

    /// The owner's chance in a try, and that of someone who knows the dots.
    async fn odds_of(
        &self,
        account: &Account,
        person: &Person,
        (service, profile): (&str, Option<&Profile>),
        config: &Arc<Config>,
        devices: &[Found],
    ) -> Result<(f64, f64), Error> {
        self.tenure(account)?.require()?;
        let patterns = self.store.patterns(account)?.ok_or_else(|| unavailable("No pattern is enrolled."))?;
        if account.password != Password::Set {
            return Err(unavailable("The account's password is locked, empty or kept on a server."));
        }
        let seat = seat_of(&patterns, devices);
        let rule =
            profile.cloned().map(Rule::with).or_else(|| config.rule_for(service, person, seat).cloned());
        let rule = rule.ok_or_else(|| unavailable("No rule turns Tacit on for this user."))?;
        if rule.profile.needs_screen() && !self.could_take_screen(seat) {
            return Err(no_screen(&rule));
        }
        patterns.devices_among(devices.to_vec(), seat)?;
        let usable = self.kit(account, &patterns, Some(seat), |factor| rule.profile.uses(factor)).usable;
        let plan = config.plan(&rule.profile, &usable);
        let plan = plan.map_err(|shortfall| unavailable(format!("As things are, {shortfall}.")))?;
        let odds = in_background(config.clone(), move |config| config.odds(&plan, &usable)).await?;
        Ok((odds.owner_later.unwrap_or(odds.owner), odds.with_recording.unwrap_or(odds.impostor)))
    }
}
