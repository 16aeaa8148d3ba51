//! `tacit verify`: an attempt that lets nobody in.

mod recordings;

use std::time::Duration;

use tacit_factors::Factor;
use tacit_policy::{Door, Judgement, Person, Profile, Rule, Usable};
use tacit_protocol::{Answer, Error, Outcome, Sitting};
use tacit_screen::{Purpose, Stage};
use tacit_sensors::{audio::Cue, touch::Device};

use crate::{
    agent::{Agent, unavailable},
    attempt::{Attempt, Manner, Stop, Tried, Tries, door_of},
    call::Call,
    capture::whereabouts,
    holders::Tenure,
    logind::Session,
    sitting::{Sent, action_for, is_named},
};

/// One password is good for this many practice strokes.
const PRACTICE_STROKES: usize = 5;

const SHOW_RESULT: Duration = Duration::from_millis(900);

struct Verification<'a> {
    attempt: &'a Attempt<'a>,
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
        let sent = Sent::from(sitting, call)?;
        if practice || sitting.seat.is_some() || !call.may_ask_about(&account) {
            self.polkit.require(call, action_for(sitting, &account, call)).await?;
        }
        if !self.store.is_enrolled(&account) {
            return Err(Stop::NotEnrolled.into());
        }
        let patterns = self.store.patterns(&account)?.unwrap_or_default();
        // The password and the pattern together end a doubt. So that a namesake cannot search for the pattern, that is
        // a second factor's try, under a rule that they do not choose.
        let (practice, door, service) = match self.tenure(&account)? {
            Tenure::InDoubt if practice => (false, Door::SecondFactor, ""),
            tenure => tenure.require().map(|()| (practice, door_of(call), service))?,
        };
        let seat = match sent.factors()[..] {
            [] => Some(self.seat_for(sitting, &account, call).await?),
            _ => None,
        };
        let wanted = |factor| seat.is_some() || factor == Factor::Pattern || sent.factors().contains(&factor);
        let kit = self.kit(&account, &patterns, seat.as_deref(), wanted);
        let at = seat.as_deref().or(sitting.seat.as_deref()).unwrap_or("seat0");
        let rule = self.rule_to_verify(service, &self.person(&account, None).await, at, &kit.usable)?;
        let attempt = Attempt { agent: self, account, patterns, kit, rule, door };
        let rule = &attempt.rule;
        let mut verification = Verification { attempt: &attempt, call, practice, passed: 0, drawn: 0 };
        let Some(seat) = seat else { return verification.of_recordings(sitting, sent).await };
        attempt.plan(&attempt.kit.usable)?;
        let by_default =
            if service.is_empty() { attempt.patterns.dots.is_some() } else { rule.wants_screen(service) };
        let screen = rule.profile.needs_screen() || (by_default && sitting.gridless != Some(true));
        let work = verification.at_seat(sitting, &seat, screen);
        if practice {
            self.alone_at(&seat, call, work).await
        } else {
            self.answer_at(&seat, call, work).await
        }
    }

    /// Without a service, the hardest rule that the user's factors can meet.
    fn rule_to_verify(
        &self,
        service: &str,
        person: &Person,
        seat: &str,
        usable: &Usable,
    ) -> Result<Rule, Error> {
        let config = self.config()?;
        if !service.is_empty() {
            return config
                .rule_for(service, person, seat)
                .cloned()
                .ok_or_else(|| unavailable(format!("No rule turns Tacit on for {service:?}.")));
        }
        let within_reach = config
            .rules_for(person, seat)
            .map(|(_, rule)| rule)
            .filter(|rule| config.plan(&rule.profile, usable).is_ok());
        let hardest = within_reach
            .max_by(|one, other| one.profile.threshold().get().total_cmp(&other.profile.threshold().get()));
        Ok(hardest.cloned().unwrap_or_else(|| Rule::with(Profile::quick())))
    }
}

impl Verification<'_> {
    async fn at_seat(&mut self, sitting: &Sitting, seat: &str, screen: bool) -> Result<Answer, Error> {
        self.check_armed()?;
        let devices = self.devices(sitting, seat).await?;
        let purpose = |_: Option<&Session>| Purpose::Verify;
        let manner = Manner {
            practice: self.practice,
            shows_text: true,
            figures: self.call.is_root(),
            deadline: None,
        };
        let mut tries = Tries::begin(self.attempt, seat, &purpose, manner);
        let mut capture = self.attempt.capture(self.call, seat, &devices, screen.then_some(&purpose)).await?;
        let look = || self.devices(sitting, seat);
        tries.check_sound(&mut capture, look).await?;
        capture.restage(|scene| scene.tries_left = scene.tries_left.filter(|_| !self.practice));
        self.call.say(format!("Draw your pattern {}.", whereabouts(&devices))).await;
        for to_come in (0..if self.practice { PRACTICE_STROKES } else { 1 }).rev() {
            let look = || self.devices(sitting, seat);
            let (passed, remark) = match tries.next(&mut capture, self.attempt.rule.time_limit, look).await {
                Ok(tried) => self.settle(tried)?,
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
            tries.cue(if passed { Cue::Granted } else { Cue::Refused }).await;
        }
        _ = capture.close(SHOW_RESULT, false).await;
        Ok(self.summary())
    }

    async fn devices(&self, sitting: &Sitting, seat: &str) -> Result<Vec<Device>, Error> {
        self.attempt.agent.check_still_at(seat, sitting, &self.attempt.account, self.call).await?;
        let mut devices = self.attempt.patterns.devices_among(self.attempt.agent.devices().await?, seat)?;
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
    fn settle(&mut self, Tried { tally, advice, findings, .. }: Tried) -> Result<(bool, String), Error> {
        let judgement = tally.judge();
        let passed = judgement == Judgement::Passed;
        let answer = (!self.practice).then(|| self.attempt.answer(tally.verdict(), &advice)).transpose()?;
        let remark = match (judgement, answer) {
            (Judgement::Passed, _) => "Recognised.".to_owned(),
            (_, Some(answer)) => answer.message,
            (Judgement::WrongDots, None) => "That is not the enrolled shape.".to_owned(),
            (Judgement::WeakEvidence, None) if advice.is_empty() && findings.is_empty() => {
                "The right shape, but not enough like your usual way.".to_owned()
            }
            (Judgement::WeakEvidence, None) => {
                format!("The right shape. {}", [advice, findings].concat().join(" "))
            }
        };
        if passed {
            let Attempt { agent, account, .. } = self.attempt;
            agent.store.confirm_holder(account);
            agent.store.set_passed(account, true);
        }
        self.drawn += 1;
        self.passed += usize::from(passed);
        Ok((passed, remark))
    }

    fn summary(&self) -> Answer {
        let Self { passed, drawn, .. } = *self;
        self.call.trail().profile = Some(self.attempt.rule.profile.name().to_owned());
        Answer {
            outcome: if passed == drawn { Outcome::Verified } else { Outcome::Refused },
            message: format!(
                "{passed} of {drawn} passed under the profile {}.",
                self.attempt.rule.profile.name()
            ),
        }
    }
}
