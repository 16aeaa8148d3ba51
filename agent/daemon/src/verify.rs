//! `tacit verify`: an attempt that lets nobody in.

use std::time::Duration;

use tacit_factors::{
    Factor,
    pattern::{Drawn, Stroke},
};
use tacit_policy::{Profile, Rehearsal, Rule};
use tacit_protocol::{Answer, Error, Outcome, Sitting};
use tacit_screen::{Purpose, Stage};
use tacit_sensors::touch::Device;

use crate::{
    agent::{Agent, unavailable},
    attempt::{Attempt, Stop, door_of},
    call::Call,
    capture::whereabouts,
    logind::Session,
    sitting::{action_for, is_named, sent_strokes},
};

/// One password is good for this many practice strokes.
const PRACTICE_STROKES: usize = 5;

const SHOW_RESULT: Duration = Duration::from_millis(900);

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
        if let Some(strokes) = sent {
            verification.of_recordings(sitting, strokes).await?;
            return Ok(verification.summary(&rule));
        }
        let seat = self.seat_for(sitting, &verification.attempt.account, call).await?;
        let by_default = if service.is_empty() {
            verification.attempt.patterns.dots.is_some()
        } else {
            rule.wants_screen(service)
        };
        let screen = rule.profile.needs_screen() || (by_default && sitting.gridless != Some(true));
        let work = verification.at_seat(sitting, &seat, &rule, screen);
        if practice {
            self.alone_at(&seat, call, work).await
        } else {
            self.answer_at(&seat, call, work).await
        }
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
    async fn of_recordings(&mut self, sitting: &Sitting, strokes: Vec<Stroke>) -> Result<(), Error> {
        let device_id = self.attempt.patterns.only(sitting.device.as_deref())?.device_id.clone();
        for stroke in strokes {
            self.check_armed()?;
            let (_, remark) = self.try_once(&device_id, &stroke.into()).await?;
            self.call.say(remark).await;
        }
        Ok(())
    }

    async fn at_seat(
        &mut self,
        sitting: &Sitting,
        seat: &str,
        rule: &Rule,
        screen: bool,
    ) -> Result<Answer, Error> {
        self.check_armed()?;
        let devices = self.devices(sitting, seat).await?;
        let purpose = |_: Option<&Session>| Purpose::Verify;
        let mut capture =
            self.attempt.capture(self.call, seat, &devices, rule, screen.then_some(&purpose)).await?;
        capture.restage(|scene| scene.tries_left = scene.tries_left.filter(|_| !self.practice));
        self.call.say(format!("Draw your pattern {}.", whereabouts(&devices))).await;
        for to_come in (0..if self.practice { PRACTICE_STROKES } else { 1 }).rev() {
            let (passed, remark) = match capture.stroke(rule.time_limit, || self.devices(sitting, seat)).await
            {
                Ok((device, drawn)) => self.try_once(&device.id, &drawn).await?,
                Err(_) if self.drawn > 0 => break,
                Err(error) => return Err(error),
            };
            let (stage, remark) = match (to_come, passed) {
                (0, true) => (Stage::Recognised, remark),
                (0, false) => (Stage::Refused, remark),
                _ => (Stage::Draw, format!("{remark} Again.")),
            };
            capture.restage(|scene| {
                (scene.stage, scene.remark, scene.tries_left) = (
                    stage,
                    Some(remark.clone()).filter(|_| self.practice && stage != Stage::Recognised),
                    None,
                )
            });
            self.call.say(remark).await;
        }
        _ = capture.close(SHOW_RESULT, false).await;
        Ok(self.summary(rule))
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

    /// Whether it passed, and what to say.
    async fn try_once(&mut self, device_id: &str, drawn: &Drawn) -> Result<(bool, String), Error> {
        let attempt = &self.attempt;
        let (passed, remark) = if self.practice {
            let template =
                attempt.patterns.template(device_id, drawn, attempt.agent.config()?.pattern.matcher)?;
            match attempt.plan.rehearse(&template, drawn) {
                Rehearsal::Passed => (true, "Recognised.".to_owned()),
                Rehearsal::WrongDots => (false, "That is not the enrolled shape.".to_owned()),
                Rehearsal::WeakEvidence => {
                    (false, "The right shape, but not drawn in your usual way.".to_owned())
                }
            }
        } else {
            match attempt.answer(attempt.judge(device_id, drawn).await?)? {
                Answer { outcome: Outcome::Granted, .. } => (true, "Recognised.".to_owned()),
                Answer { message, .. } => (false, message),
            }
        };
        self.drawn += 1;
        self.passed += usize::from(passed);
        Ok((passed, remark))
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
