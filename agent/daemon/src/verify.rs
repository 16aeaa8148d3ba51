//! `tacit verify`: an attempt that lets nobody in.

use tacit_factors::{Factor, pattern::Stroke};
use tacit_policy::{Profile, Rehearsal, Rule};
use tacit_protocol::{Answer, Error, Outcome, Sitting};
use tacit_sensors::touch::Device;

use crate::{
    agent::{Agent, unavailable},
    attempt::{Attempt, Stop, door_of},
    call::Call,
    capture::{Capture, whereabouts},
    sitting::{action_for, is_named, sent_strokes},
};

/// One password is good for this many practice strokes.
const PRACTICE_STROKES: usize = 5;

struct Verification<'a> {
    attempt: Attempt<'a>,
    call: &'a Call,
    practice: bool,
    passed: usize,
    drawn: usize,
}

impl Agent {
    pub async fn verify(
        &self,
        call: &Call,
        service: &str,
        practice: bool,
        sitting: &Sitting,
    ) -> Result<Answer, Error> {
        let account = self.account(&sitting.user).await?;
        let sent = sent_strokes(sitting, call)?;
        if practice || sitting.seat.is_some() || !call.may_ask_about(&account) {
            self.polkit.require(call, action_for(sitting, &account, call)).await?;
        }
        if !self.store.is_enrolled(&account) {
            return Err(Stop::NotEnrolled.into());
        }
        let rule = self.rule_to_verify(service, &account.name)?;
        let patterns = self.store.patterns(&account)?;
        let attempt = Attempt::new(self, account, patterns, &rule, door_of(call))?;
        let mut verification = Verification { attempt, call, practice, passed: 0, drawn: 0 };
        match sent {
            Some(strokes) => verification.of_recordings(sitting, &strokes).await?,
            None => {
                let seat = self.seat_for(sitting, &verification.attempt.account, call).await?;
                self.seats.alone_at(&seat, call, verification.at_seat(sitting, &seat, &rule)).await?;
            }
        }
        Ok(verification.summary(&rule))
    }

    /// Without a service, the hardest rule that the user's factors can meet.
    fn rule_to_verify(&self, service: &str, user: &str) -> Result<Rule, Error> {
        let config = self.config()?;
        if !service.is_empty() {
            return config
                .rule_for(service, user)
                .cloned()
                .ok_or_else(|| unavailable(format!("No rule turns Tacit on for {service:?}.")));
        }
        let within_reach = config
            .rules_for(user)
            .map(|(_, rule)| rule)
            .filter(|rule| rule.profile.plan(&[Factor::Pattern]).is_ok());
        let hardest = within_reach
            .max_by(|one, other| one.profile.threshold().get().total_cmp(&other.profile.threshold().get()));
        Ok(hardest.cloned().unwrap_or_else(|| Rule::with(Profile::quick())))
    }
}

impl Verification<'_> {
    async fn of_recordings(&mut self, sitting: &Sitting, strokes: &[Stroke]) -> Result<(), Error> {
        let device_id = self.attempt.patterns.only(sitting.device.as_deref())?.device_id.clone();
        for stroke in strokes {
            self.check_armed()?;
            self.try_once(&device_id, stroke).await?;
        }
        Ok(())
    }

    async fn at_seat(&mut self, sitting: &Sitting, seat: &str, rule: &Rule) -> Result<(), Error> {
        self.check_armed()?;
        let devices = self.devices(sitting, seat).await?;
        let mut capture = Capture::open(self.call, &devices).await?;
        for _ in 0..if self.practice { PRACTICE_STROKES } else { 1 } {
            self.call.say(format!("Draw your pattern {}.", whereabouts(&devices))).await;
            match capture.stroke(rule.time_limit, || self.devices(sitting, seat)).await {
                Ok((device, stroke)) => self.try_once(&device.id, &stroke).await?,
                Err(_) if self.drawn > 0 => break,
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    async fn devices(&self, sitting: &Sitting, seat: &str) -> Result<Vec<Device>, Error> {
        self.attempt.agent.check_still_at(seat, sitting, &self.attempt.account, self.call).await?;
        let mut devices = self.attempt.devices_among(self.attempt.agent.devices().await?, seat)?;
        devices.retain(|device| is_named(sitting, device));
        if devices.is_empty() {
            return Err(Error::Invalid(
                "No pattern is enrolled on that device. To list them, run: tacit status".to_owned(),
            ));
        }
        Ok(devices)
    }

    fn check_armed(&self) -> Result<(), Error> {
        if self.practice { Ok(()) } else { Ok(self.attempt.check_armed()?) }
    }

    async fn try_once(&mut self, device_id: &str, stroke: &Stroke) -> Result<(), Error> {
        let attempt = &self.attempt;
        let (passed, remark) = if self.practice {
            let template = attempt.patterns.template(device_id, attempt.agent.config()?.pattern.matcher)?;
            match attempt.plan.rehearse(&template, stroke) {
                Rehearsal::Passed => (true, "Recognised.".to_owned()),
                Rehearsal::WrongDots => (false, "That is not the enrolled shape.".to_owned()),
                Rehearsal::WeakEvidence => {
                    (false, "The right shape, but not drawn in your usual way.".to_owned())
                }
            }
        } else {
            match attempt.answer(attempt.judge(device_id, stroke).await?)? {
                Answer { outcome: Outcome::Granted, .. } => (true, "Recognised.".to_owned()),
                Answer { message, .. } => (false, message),
            }
        };
        self.drawn += 1;
        self.passed += usize::from(passed);
        self.call.say(remark).await;
        Ok(())
    }

    fn summary(&self, rule: &Rule) -> Answer {
        let Self { passed, drawn, .. } = *self;
        tracing::info!(user = ?self.attempt.account.name, by = self.call.uid, self.practice, "Verified: {passed} of {drawn}");
        Answer {
            outcome: if passed == drawn { Outcome::Verified } else { Outcome::Refused },
            message: format!("{passed} of {drawn} passed under the profile {}.", rule.profile.name()),
        }
    }
}
