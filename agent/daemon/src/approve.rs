//! The part of an attempt that the person sees: the screen or a prompt, a stroke, and perhaps another go.

use std::time::Duration;

use tacit_policy::{Rule, ServiceKind};
use tacit_protocol::{Answer, Error, Request};
use tacit_screen::{Action, Purpose, Stage};
use tacit_sensors::{audio::Cue, touch::Device};
use tokio::time::Instant;

use crate::{
    admission::command_line,
    attempt::{Attempt, Manner, Tried, Tries},
    call::Call,
    capture::{Capture, Opening, whereabouts},
    logind::Session,
};

/// Long enough to be seen, and too short to be waited for.
const SHOW_GRANT: Duration = Duration::from_millis(200);
const SHOW_REFUSAL: Duration = Duration::from_millis(1200);
/// Kept back from the caller's deadline, for the result and for giving the display back.
const CLOSING: Duration = Duration::from_secs(2);
/// With less time than this, another go is not offered.
const SHORTEST_GO: Duration = Duration::from_secs(3);

pub struct Approval<'a> {
    pub attempt: &'a Attempt<'a>,
    pub call: &'a Call,
    pub request: &'a Request,
}

impl Approval<'_> {
    pub async fn run<Look>(
        &self,
        seat: &str,
        devices: &[Device],
        look: impl Fn() -> Look,
    ) -> Result<Answer, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let Self { attempt, call, request } = *self;
        let rule = &attempt.rule;
        let caller_leaves =
            request.timeout.map(|seconds| Instant::now() + Duration::from_secs(seconds.into()));
        let time_left = |tries: &Tries| {
            let needed = CLOSING + tries.time_after_stroke();
            caller_leaves.map_or(Duration::MAX, |end| (end - Instant::now()).saturating_sub(needed))
        };
        let purpose = |covered: Option<&Session>| Purpose::Approve {
            service: request.service.clone(),
            action: self.action(covered),
        };
        let wanted = rule.wants_screen(&request.service);
        let shows_text = ServiceKind::of(&request.service) != ServiceKind::Entry;
        let mut tries = Tries::begin(
            attempt,
            seat,
            &purpose,
            Manner { shows_text, deadline: caller_leaves, ..Manner::default() },
        );
        let mut capture = attempt.capture(call, seat, devices, wanted.then_some(&purpose)).await?;
        // A screen that is taken only for pictures gives no second go, as a gridless attempt gives none.
        let gives_goes = capture.has_screen();
        loop {
            tries.check_sound(&mut capture, &look).await?;
            capture
                .tell(format!("Draw your pattern {} for {}.", whereabouts(devices), request.service))
                .await;
            let time_limit = rule.time_limit.min(time_left(&tries).max(SHORTEST_GO));
            let Tried { tally, advice, candidates, .. } = tries.next(&mut capture, time_limit, &look).await?;
            let grant = tally.verdict();
            let tries_left =
                attempt.tries_left().filter(|_| grant.is_none() && time_left(&tries) >= SHORTEST_GO);
            let stage = match (&grant, tries_left) {
                (Some(_), _) => Stage::Recognised,
                (None, Some(_)) if gives_goes && capture.has_screen() && tries.could_pass_again() => {
                    Stage::Missed
                }
                (None, _) => Stage::Refused,
            };
            let remark = advice.first().filter(|_| grant.is_none()).cloned();
            capture
                .restage(|scene| (scene.stage, scene.remark, scene.tries_left) = (stage, remark, tries_left));
            tries.cue(if grant.is_some() { Cue::Granted } else { Cue::Refused }).await;
            match stage {
                Stage::Missed => continue,
                // A cancel counts until the screen has gone.
                Stage::Recognised => capture.close(SHOW_GRANT, request.service.starts_with("gdm")).await?,
                _ => _ = capture.close(SHOW_REFUSAL, false).await,
            }
            attempt.agent.polkit.check_not_asking_through(&request.service)?;
            let lessons = grant.as_ref().map(|grant| attempt.lessons(grant, candidates)).unwrap_or_default();
            return attempt.answer(grant, &advice).inspect(|_| attempt.agent.lessons.send(lessons));
        }
    }

    fn action(&self, covered: Option<&Session>) -> Action {
        match ServiceKind::of(&self.request.service) {
            ServiceKind::Polkit => Action::Unknown,
            ServiceKind::Command => {
                command_line(self.call, &self.request.service).map_or(Action::Unknown, Action::Command)
            }
            ServiceKind::Entry if covered.is_some_and(|session| !session.login_screen) => Action::Unlock,
            ServiceKind::Entry => Action::LogIn,
        }
    }
}

impl<'a> Attempt<'a> {
    /// With a `purpose`, on the screen if one can be had. Otherwise gridless, where the profile allows that.
    pub async fn capture<'c>(
        &self,
        call: &'c Call,
        seat: &str,
        devices: &[Device],
        purpose: Option<&(impl Fn(Option<&Session>) -> Purpose + Sync)>,
    ) -> Result<Capture<'c>, Error> {
        let (rule, mut view) = (&self.rule, None);
        if let Some(purpose) = purpose.filter(|_| self.agent.could_take_screen(seat)) {
            let grid = self.patterns.dots.is_some();
            let opening = Opening {
                account: &self.account,
                purpose,
                stage: Stage::Draw,
                grid,
                trail: rule.trail,
                tries_left: self.tries_left(),
            };
            view = self.agent.view(seat, devices, opening).await.ok();
        }
        if view.is_none() && rule.profile.needs_screen() {
            return Err(no_screen(rule));
        }
        Capture::open(call, devices, view, rule).await
    }
}

pub fn no_screen(rule: &Rule) -> Error {
    Error::Unavailable(format!(
        "The profile {} needs Tacit's screen, which cannot be shown.",
        rule.profile.name()
    ))
}
