//! What `tacit status` and `tacit devices` report.

use tacit_factors::{
    Factor,
    emg::{Layout, Take},
    pattern::Stroke,
};
use tacit_policy::{Door, Ledger, Lockout};
use tacit_protocol::{Error, report};
use tacit_sensors::audio::{Bus, Card};

use crate::{
    accounts::{Account, Password},
    agent::{Agent, now, sentence},
    attempt::Kit,
    call::Call,
    devices::{Found, Unusable},
    holders::Tenure,
    polkit::Action,
    store::{Learnt, Patterns, StrokeKind, Syllable},
};

impl Agent {
    /// Of one user, or of everyone who has a store.
    pub async fn status(&self, call: &Call, user: Option<&str>) -> Result<report::Status, Error> {
        let account = match user {
            Some(name) => Some(self.account(name).await?),
            None => None,
        };
        if account.as_ref().is_none_or(|account| !call.may_ask_about(account)) {
            self.polkit.require(call, Action::ManageAny).await?;
        }
        let devices = self.devices().await.unwrap_or_default();
        let users = match account {
            Some(account) => vec![self.status_of(&account, &devices).await],
            None => self.status_of_everyone(&devices).await?,
        };
        let (in_force, error) = (self.config().is_ok(), self.policy.error());
        Ok(report::Status {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            configuration_error: error.clone().filter(|_| !in_force),
            reload_error: error.filter(|_| in_force),
            users,
        })
    }

    pub async fn device_report(&self) -> Result<Vec<report::Device>, Error> {
        let describe = |Found { device, unusable }| report::Device {
            id: device.id,
            name: device.name,
            kind: device.kind.name().to_owned(),
            seat: device.seat,
            built_in: device.built_in,
            unusable: unusable.map(|why| why.to_string()),
        };
        let microphone = |(card, unusable): (Card, Option<Unusable>)| report::Device {
            built_in: card.bus == Bus::Internal,
            id: card.id,
            name: card.name,
            kind: "microphone".to_owned(),
            seat: card.seat,
            unusable: unusable.map(|why| why.to_string()),
        };
        let emg = &self.config()?.emg;
        let cyton = emg.port.iter().map(|port| report::Device {
            id: port.display().to_string(),
            name: "OpenBCI Cyton".to_owned(),
            kind: "EMG board".to_owned(),
            seat: emg.seat.clone(),
            built_in: false,
            unusable: self.cyton_at(&emg.seat).err().map(|_| "its dongle is unplugged".to_owned()),
        });
        let drawing = self.devices().await?.into_iter().map(describe);
        Ok(drawing.chain(cyton).chain(self.cards()?.into_iter().map(microphone)).collect())
    }

    async fn status_of_everyone(&self, devices: &[Found]) -> Result<Vec<report::User>, Error> {
        let mut users = Vec::new();
        for (name, uid) in self.store.users()? {
            let unused = |problem| report::User {
                name: name.clone(),
                uid,
                problems: vec![problem],
                ..Default::default()
            };
            users.push(match self.accounts.find(&name).await {
                Ok(Some(account)) if account.uid == uid => self.status_of(&account, devices).await,
                Ok(_) => report::User {
                    orphan: true,
                    ..unused(format!(
                        "No account has this name and uid now, so the enrolment is not used. \
                     If it is gone for good, run: sudo tacit remove --orphan {uid}-{name}"
                    ))
                },
                Err(error) => unused(error.to_string()),
            });
        }
        Ok(users)
    }

    async fn status_of(&self, account: &Account, devices: &[Found]) -> report::User {
        let mut user =
            report::User { name: account.name.clone(), uid: account.uid, ..report::User::default() };
        if account.password != Password::Set {
            user.problems
                .push("The account's password is locked or empty, so Tacit is off for it.".to_owned());
        }
        // A file that does not open is the likelier cause of a doubt, and is named below.
        if let (Ok(_), Err(error)) =
            (self.store.patterns(account), self.tenure(account).and_then(Tenure::require))
        {
            user.problems.push(sentence(&error));
            return user;
        }
        let patterns = self.store.patterns(account).unwrap_or_else(|error| {
            user.problems.push(error.to_string());
            None
        });
        let learnt = self.store.learnt::<StrokeKind, Stroke>(account, Factor::Pattern);
        for takes in patterns.iter().flat_map(|patterns| &patterns.devices) {
            user.enrolments.push(report::Enrolment {
                factor: Factor::Pattern.name().to_owned(),
                device: takes.device_name.clone(),
                device_id: takes.device_id.clone(),
                takes: takes.on_grid.len() + takes.gridless.len(),
                learnt: learnt.count(|(device_id, _)| *device_id == takes.device_id),
                present: devices
                    .iter()
                    .any(|found| found.device.id == takes.device_id && found.unusable.is_none()),
                syllables: None,
            });
        }
        if !self.store.is_enrolled(account) || self.store.check_key().is_err() {
            return user;
        }
        let patterns = patterns.unwrap_or_default();
        let seat = seat_of(&patterns, devices);
        let kit = self.kit(account, &patterns, Some(seat), |_| true);
        user.enrolments.extend(beside_pattern(&kit, &self.store.learnt(account, Factor::Emg)));
        let problem = kit.usable.absent.iter().find(|(factor, _)| *factor == Factor::Recall);
        user.recall = self.recall_report(account, problem.map(|(_, why)| why.clone()));
        user.problems.extend(kit.usable.absent.iter().map(|(_, why)| why.clone()));
        user.problems.extend(self.store.greeting(account).err().map(|error| error.to_string()));
        match self.store.ledger(account) {
            Ok(ledger) => user.lockout = Some(lockout(&ledger, &self.lockout())),
            Err(error) => user.problems.push(error.to_string()),
        }
        let (Ok(config), person) = (self.config(), self.person(account, None).await) else { return user };
        user.problems.extend(person.unknown_groups.iter().map(|group| unknown_group(group)));
        for (name, profile) in &config.profiles {
            let has_screen = !profile.needs_screen() || self.could_take_screen(seat);
            user.profiles.insert(name.clone(), has_screen && config.plan(profile, &kit.usable).is_ok());
        }
        for (service, rule) in config.rules_for(&person, seat) {
            user.services.push(report::Service {
                name: service.to_owned(),
                profile: rule.profile.name().to_owned(),
                shortfall: config
                    .plan(&rule.profile, &kit.usable)
                    .err()
                    .map(|shortfall| shortfall.to_string()),
            });
        }
        user
    }
}

pub fn unknown_group(group: &str) -> String {
    format!("The group {group:?} cannot be found, so Tacit is off wherever a rule would depend on it.")
}

/// Where the pattern is drawn.
pub fn seat_of<'a>(patterns: &Patterns, devices: &'a [Found]) -> &'a str {
    let enrolled = devices.iter().find(|found| patterns.on(&found.device.id).is_some());
    enrolled.map_or("seat0", |found| &found.device.seat)
}

fn beside_pattern(kit: &Kit, learnt: &Learnt<Layout, Take>) -> Vec<report::Enrolment> {
    let wired = kit.cyton.as_ref().and_then(|settings| settings.layout().ok());
    let forearms =
        kit.forearm.iter().flat_map(|forearm| forearm.groups()).map(|(layout, takes)| report::Enrolment {
            factor: Factor::Emg.name().to_owned(),
            device: format!("Cyton, {layout}"),
            device_id: String::new(),
            takes: takes.len(),
            learnt: learnt.count(|of| of == layout),
            present: wired.as_ref() == Some(layout),
            syllables: None,
        });
    // Not their text, which is part of the secret.
    let voice = kit.voice.iter().map(|voice| report::Enrolment {
        factor: Factor::Voice.name().to_owned(),
        device: voice.card_name.clone(),
        device_id: voice.card_id.clone(),
        takes: voice.syllables.iter().map(Syllable::count).sum(),
        learnt: 0,
        present: kit.card.is_some(),
        syllables: Some(voice.syllables.len()),
    });
    forearms.chain(voice).collect()
}

fn lockout(ledger: &Ledger, lockout: &Lockout) -> report::Lockout {
    let standing = |door| {
        let left = ledger.tries_left(door, lockout, now());
        report::Standing { tries_left: left.unwrap_or(0), off: left.err().map(|off| off.to_string()) }
    };
    report::Lockout {
        root_callers: standing(Door::Root),
        own_callers: standing(Door::Own),
        second_factor: standing(Door::SecondFactor),
    }
}
