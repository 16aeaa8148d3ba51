//! Waits for a stroke, with or without the screen, and meanwhile keeps checking that it still should.

mod marking;
mod view;

use std::{collections::BTreeSet, ops::Range, pin::pin, time::Duration};

use futures_util::{
    FutureExt,
    future::{Either, OptionFuture},
};
pub use marking::Gesture;
use tacit_factors::pattern::Drawn;
use tacit_policy::Rule;
use tacit_protocol::Error;
use tacit_screen::Scene;
use tacit_sensors::{
    keyboard::Key,
    touch::{Device, Input, Kind, Panel, Spoiled},
};
use tokio::time::{Instant, sleep_until, timeout};
pub use view::{Opening, Purposing, View};

use crate::{agent::unavailable, call::Call, watchdog::Lease};

/// How soon a shut lid, a plugged device or a switch of user is noticed.
const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// A finger that has just drawn may touch once more by accident.
const BOUNCE: Duration = Duration::from_millis(500);

/// The devices, and the screen if there is one, are the agent's until this is dropped.
pub struct Capture<'a> {
    call: &'a Call,
    panel: Panel,
    view: Option<View>,
    /// For the stroke that is wanted, if one is.
    deadline: Option<Instant>,
    next_look: Instant,
    /// From when a tap anywhere is a cancel.
    tap_cancels: Option<Instant>,
    _watched: Lease,
}

/// A stroke, and where and when it was drawn.
pub struct Touched {
    pub device: Device,
    pub drawn: Drawn,
    /// From touch-down to lift, since the zero of the monotonic clock.
    pub span: Range<Duration>,
}

impl<'a> Capture<'a> {
    /// The screen is up before the devices are opened, so nothing that was drawn before it could be read counts.
    pub async fn open(
        call: &'a Call,
        devices: &[Device],
        view: Option<View>,
        rule: &Rule,
    ) -> Result<Self, Error> {
        let mut capture = Self {
            call,
            panel: Panel::new(rule.lift_tolerance),
            view,
            deadline: None,
            tap_cancels: None,
            next_look: Instant::now() + LOOK_AGAIN,
            _watched: Lease::for_devices(),
        };
        capture.hold(devices).await.map(|()| capture)
    }

    /// Listens to `devices` and gives back any others.
    pub async fn hold(&mut self, devices: &[Device]) -> Result<(), Error> {
        self.panel.hold(devices).await.map_err(unavailable)
    }

    pub fn call(&self) -> &Call {
        self.call
    }

    pub fn has_screen(&self) -> bool {
        self.view.is_some()
    }

    /// Changes the scene, if there is one.
    pub fn restage(&mut self, change: impl FnOnce(&mut Scene)) {
        if let Some(view) = &mut self.view {
            view.restage(change);
        }
    }

    /// Through the caller, unless the screen has said it.
    pub async fn tell(&self, text: impl ToString) {
        if self.view.is_none() {
            self.call.say(text).await;
        }
    }

    /// On the screen, or else through the caller.
    pub async fn remark(&mut self, text: impl ToString) {
        match &mut self.view {
            Some(view) => view.restage(|scene| scene.remark = Some(text.to_string())),
            None => self.call.say(text).await,
        }
    }

    /// As [`crate::display::Screen::close`], if there is a screen.
    pub fn close(
        &mut self,
        pause: Duration,
        hand_over: bool,
    ) -> impl Future<Output = Result<(), Error>> + use<> {
        self.restage(|scene| scene.seconds_left = None);
        let closing = OptionFuture::from(self.view.take().map(|view| view.screen.close(pause, hand_over)));
        closing.map(|closed| closed.unwrap_or(Ok(())))
    }

    /// `look` gives the devices to listen to now, or the reason to stop. Safe to cancel.
    pub async fn stroke<Look>(
        &mut self,
        time_limit: Duration,
        look: impl Fn() -> Look,
    ) -> Result<Touched, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let deadline = Instant::now() + time_limit;
        (self.deadline, self.tap_cancels) = (Some(deadline), None);
        self.count_down();
        let mut expired = pin!(sleep_until(deadline));
        loop {
            let Either::Right((device, input)) = self.next(&mut expired, &look).await? else {
                return Err(unavailable("No pattern was drawn in time."));
            };
            if let Some(touched) = self.follow(device, input).await {
                return Ok(touched);
            }
        }
    }

    /// Until the next stroke is wanted, and only where there is no screen with its button.
    pub fn let_a_tap_cancel(&mut self) {
        self.tap_cancels = Some(Instant::now() + BOUNCE);
    }

    /// Awaits `work` with the same care, and the same ways to cancel. Strokes are ignored.
    pub async fn meanwhile<T, Look>(
        &mut self,
        work: impl Future<Output = T>,
        look: impl Fn() -> Look,
    ) -> Result<T, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        self.deadline = None;
        let mut work = pin!(work);
        loop {
            if let Either::Left(result) = self.next(&mut work, &look).await? {
                return Ok(result);
            }
        }
    }

    /// Awaits `work`, and only keeps the screen alive. Whatever is touched meanwhile waits its turn.
    pub async fn keeping_input<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            match timeout(LOOK_AGAIN, &mut work).await {
                Ok(result) => return result,
                Err(_) => self.count_down(),
            }
        }
    }

    /// The end of `work`, or else the next input that is no cancel.
    async fn next<T, Look>(
        &mut self,
        work: &mut (impl Future<Output = T> + Unpin),
        look: impl Fn() -> Look,
    ) -> Result<Either<T, (Device, Input)>, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        loop {
            let has_quiz = self.view.as_ref().is_some_and(View::has_quiz);
            self.panel.want_stroke(self.deadline.is_some() && !has_quiz);
            // The devices go last, so that one that never falls silent cannot keep the rest waiting.
            let (device, input) = tokio::select! {
                biased;
                error = View::ended(&mut self.view) => return Err(error),
                () = sleep_until(self.next_look) => {
                    let devices = look().await;
                    // A switch of terminal also changes what `look` finds, and is the truer reason.
                    if let Some(error) = View::ended(&mut self.view).now_or_never() {
                        return Err(error);
                    }
                    self.hold(&devices?).await?;
                    self.count_down();
                    self.next_look = Instant::now() + LOOK_AGAIN;
                    continue;
                }
                result = &mut *work => return Ok(Either::Left(result)),
                input = self.panel.next() => input.map_err(unavailable)?,
            };
            let is_cancel = match (&input, &self.view) {
                (Input::Slight(tap) | Input::Stroke(tap, _), Some(view)) => view.is_on_cancel(&device, tap),
                (Input::Slight(_), None) => self.tap_cancels.is_some_and(|from| Instant::now() >= from),
                (Input::Key(key), _) => !has_quiz || *key == Key::Other,
                _ => false,
            };
            return match is_cancel {
                true => Err(Error::Cancelled("Cancelled.".to_owned())),
                false => Ok(Either::Right((device, input))),
            };
        }
    }

    fn count_down(&mut self) {
        let left = self.deadline.map(|deadline| (deadline - Instant::now()).as_secs_f32().ceil() as u32);
        self.restage(|scene| scene.seconds_left = left);
    }

    async fn follow(&mut self, device: Device, input: Input) -> Option<Touched> {
        if let Some(view) = &mut self.view {
            view.track(&device, &self.panel.glimpse(&device));
        }
        match input {
            Input::Moved | Input::Key(_) => {}
            Input::Stroke(stroke, down) => {
                let span = down..down + Duration::from_secs_f32(stroke.duration_ms() / 1e3);
                let drawn = match &self.view {
                    Some(view) => view.read(&device, stroke),
                    None => Some(stroke.into()),
                };
                match drawn {
                    Some(drawn) => return Some(Touched { device, drawn, span }),
                    None => self.remark("Join at least four dots, in one stroke.").await,
                }
            }
            Input::Slight(_) => self.remark(Spoiled::TooSlight).await,
            Input::Spoiled(why) => self.remark(why).await,
        }
        None
    }
}

/// "on the touchpad", or "with the pen or on the touchscreen".
pub fn whereabouts(devices: &[Device]) -> String {
    let kinds: BTreeSet<_> = devices.iter().map(|device| device.kind).collect();
    let phrase = |kind| match kind {
        Kind::Touchscreen => "on the touchscreen",
        Kind::Touchpad => "on the touchpad",
        Kind::Pen => "with the pen",
        Kind::Mouse => "with the mouse button held",
    };
    kinds.into_iter().map(phrase).collect::<Vec<_>>().join(" or ")
}
