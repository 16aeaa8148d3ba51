//! Enrolment. Nothing is written until every take is in, so one that fails leaves the old one whole.

mod on_screen;
mod sitter;

use tacit_factors::pattern::{Enrolment, EnrolmentError, Offer, Stroke};
use tacit_policy::{Door, Ledger};
use tacit_protocol::{EnrollMode, Error, Sitting};
use tacit_screen::{Purpose, Stage};
use tacit_sensors::touch::{Device, Kind};

use self::sitter::Sitter;
use crate::{
    accounts::Account,
    agent::{Agent, now},
    call::Call,
    capture::{Capture, Opening, whereabouts},
    devices,
    sitting::{action_for, is_named, sent_strokes},
    store::{Patterns, Taken},
};

const ABSENT: &str =
    "There is no such touchscreen, touchpad, pen or mouse at this seat. To list them, run: tacit devices";

impl Agent {
    pub async fn enrol_pattern(
        &self,
        call: &Call,
        mode: EnrollMode,
        sitting: &Sitting,
    ) -> Result<String, Error> {
        let account = self.account(&sitting.user).await?;
        let sent = sent_strokes(sitting, call)?;
        // A user learns of their own mistake before being asked for a password.
        if call.may_ask_about(&account) {
            self.starting_point(&account, mode)?;
        }
        let seat = match sitting.seat {
            None if sent.is_some() => "seat0".to_owned(),
            _ => self.seat_for(sitting, &account, call).await?,
        };
        let named = || async {
            devices::usable(self.devices().await?, &seat, |device| is_named(sitting, device), ABSENT)
        };
        named().await?;
        self.polkit.require(call, action_for(sitting, &account, call)).await?;

        let before = self.starting_point(&account, mode)?;
        let taken = match sent {
            Some(strokes) => {
                let enrolment = Enrolment::new(&before.all_takes(), self.config()?.pattern.allow_guessable);
                Taken {
                    device: only_one(named().await?)?,
                    dots: None,
                    on_grid: Vec::new(),
                    gridless: takes_among(enrolment, strokes).map_err(refused)?,
                }
            }
            None => {
                let look =
                    || async { self.check_still_at(&seat, sitting, &account, call).await.and(named().await) };
                let screen_at = (sitting.gridless != Some(true)).then_some(seat.as_str());
                self.alone_at(&seat, call, self.takes_drawn(call, &account, &before, screen_at, look)).await?
            }
        };

        let _one_writer = self.store.writer().await;
        let mut patterns = self.starting_point(&account, mode)?;
        if patterns != before {
            return Err(Error::Refused("The enrolment was changed meanwhile. Enrol again.".to_owned()));
        }
        let (count, device) = (taken.on_grid.len() + taken.gridless.len(), taken.device.clone());
        patterns.add(taken)?;
        let mut ledger = self.store.ledger(&account)?;
        self.store.save_patterns(&account, &patterns).await?;
        match mode {
            EnrollMode::Add => ledger.note_password(Door::Root, now()),
            EnrollMode::New | EnrollMode::Replace => ledger = Ledger::armed(now()),
        }
        self.store.write_ledger_durably(&account, ledger).await?;
        self.store.mark_enrolled(&account);
        tracing::info!(user = ?account.name, by = call.uid, device = ?device.id, "Enrolled a pattern: {mode:?}");
        Ok(format!(
            "Stored {count} strokes of {}'s pattern for the {} \"{}\".",
            account.name,
            device.kind.name(),
            device.name
        ))
    }

    /// What the new takes join. A file that does not open is an error in every mode, so it is never written over.
    fn starting_point(&self, account: &Account, mode: EnrollMode) -> Result<Patterns, Error> {
        self.store.ledger(account)?;
        match (mode, self.store.patterns(account)?) {
            (EnrollMode::Add, Some(patterns)) => Ok(patterns),
            (EnrollMode::Add, None) => Err(Error::Invalid(format!(
                "{} has no pattern to add to. Enrol without --add.",
                account.name
            ))),
            (EnrollMode::New, Some(_)) => Err(Error::Invalid(format!(
                "{} already has a pattern. Use --add for more strokes or another device, or --replace for a new pattern.",
                account.name
            ))),
            (EnrollMode::New | EnrollMode::Replace, _) => Ok(Patterns::default()),
        }
    }

    /// On the screen at the seat `screen_at`, if that is given and one can be had.
    async fn takes_drawn<Look>(
        &self,
        call: &Call,
        account: &Account,
        before: &Patterns,
        screen_at: Option<&str>,
        look: impl Fn() -> Look,
    ) -> Result<Taken, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let (config, devices, known) = (self.config()?, look().await?, before.all_takes());
        let rule = config.most_patient_rule_for(&account.name);
        let mut view = None;
        if let Some(seat) = screen_at.filter(|seat| self.could_take_screen(seat)) {
            let opening = Opening {
                account,
                purpose: &|_| Purpose::Enrol,
                stage: Stage::Choose,
                grid: true,
                trail: true,
                tries_left: None,
            };
            view = self.view(seat, &devices, opening).await.ok();
        }
        let mut sitter =
            Sitter { call, capture: Capture::open(call, &devices, view, &rule).await?, look, chosen: None };
        if sitter.capture.has_screen() {
            return on_screen::takes(sitter, &known, before.dots.clone(), config.pattern.allow_guessable)
                .await;
        }
        let mut enrolment = Enrolment::new(&known, config.pattern.allow_guessable);
        let mut text =
            format!("Draw your pattern {}, in one stroke, at your usual pace.", whereabouts(&devices));
        while !enrolment.is_complete() {
            let drawn = sitter.ask(text, enrolment.progress()).await?;
            text = match enrolment.offer(drawn.stroke).map_err(refused)? {
                Offer::Kept => "Again.".to_owned(),
                Offer::Again(hint) => hint.to_string(),
            };
        }
        Ok(Taken {
            device: sitter.device()?,
            dots: None,
            on_grid: Vec::new(),
            gridless: enrolment.finish().map_err(refused)?,
        })
    }
}

fn takes_among(mut enrolment: Enrolment, strokes: Vec<Stroke>) -> Result<Vec<Stroke>, EnrolmentError> {
    strokes.into_iter().try_for_each(|stroke| enrolment.offer(stroke).map(drop))?;
    enrolment.finish()
}

/// The device that recordings stand in for. A mouse counts only where there is nothing else.
fn only_one(mut devices: Vec<Device>) -> Result<Device, Error> {
    if devices.iter().any(|device| device.kind != Kind::Mouse) {
        devices.retain(|device| device.kind != Kind::Mouse);
    }
    devices.dedup_by(|one, other| one.id == other.id);
    let [device] = <[Device; 1]>::try_from(devices).map_err(|several| {
        let ids: Vec<_> = several.iter().map(|device| format!("{:?}", device.id)).collect();
        Error::Invalid(format!(
            "Say which device the recordings are for, with --device and one of: {}.",
            ids.join(", ")
        ))
    })?;
    Ok(device)
}

fn refused(error: EnrolmentError) -> Error {
    Error::Refused(error.to_string())
}
