//! Waits for a stroke, with or without the screen, and meanwhile keeps checking that it still should.

mod view;

use std::{collections::BTreeSet, time::Duration};

use futures_util::{FutureExt, future::OptionFuture};
use tacit_factors::pattern::Drawn;
use tacit_policy::Rule;
use tacit_protocol::Error;
use tacit_screen::Scene;
use tacit_sensors::touch::{Device, Input, Kind, Panel, Spoiled};
use tokio::time::{Instant, sleep_until};
pub use view::{Opening, View};

use crate::{agent::unavailable, call::Call, watchdog::Lease};

/// How soon a shut lid, a plugged device or a switch of user is noticed.
const LOOK_AGAIN: Duration = Duration::from_millis(250);

/// The devices, and the screen if there is one, are the agent's until this is dropped.
pub struct Capture<'a> {
    call: &'a Call,
    panel: Panel,
    view: Option<View>,
    _watched: Lease,
}

impl<'a> Capture<'a> {
    /// The screen is up before the devices are opened, so nothing that was drawn before it could be read counts.
    pub async fn open(
        call: &'a Call,
        devices: &[Device],
        view: Option<View>,
        rule: &Rule,
    ) -> Result<Self, Error> {
        let mut capture =
            Self { call, panel: Panel::new(rule.lift_tolerance), view, _watched: Lease::for_devices() };
        capture.hold(devices).await.map(|()| capture)
    }

    /// Listens to `devices` and gives back any others.
    pub async fn hold(&mut self, devices: &[Device]) -> Result<(), Error> {
        self.panel.hold(devices).await.map_err(unavailable)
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

    /// `look` gives the devices to listen to now, or the reason to stop.
    pub async fn stroke<Look>(
        &mut self,
        time_limit: Duration,
        look: impl Fn() -> Look,
    ) -> Result<(Device, Drawn), Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let deadline = Instant::now() + time_limit;
        let count_down = |scene: &mut Scene| {
            scene.seconds_left = Some((deadline - Instant::now()).as_secs_f32().ceil() as u32)
        };
        self.restage(count_down);
        let mut next_look = Instant::now() + LOOK_AGAIN;
        loop {
            // The devices go last, so that one that never falls silent cannot keep the rest waiting.
            let (device, input) = tokio::select! {
                biased;
                error = View::ended(&mut self.view) => return Err(error),
                () = sleep_until(deadline) => return Err(unavailable("No pattern was drawn in time.")),
                () = sleep_until(next_look) => {
                    let devices = look().await;
                    // A switch of terminal also changes what `look` finds, and is the truer reason.
                    if let Some(error) = View::ended(&mut self.view).now_or_never() {
                        return Err(error);
                    }
                    self.hold(&devices?).await?;
                    self.restage(count_down);
                    next_look = Instant::now() + LOOK_AGAIN;
                    continue;
                }
                input = self.panel.next() => input.map_err(unavailable)?,
            };
            if let Some(drawn) = self.follow(&device, input).await? {
                return Ok((device, drawn));
            }
        }
    }

    async fn follow(&mut self, device: &Device, input: Input) -> Result<Option<Drawn>, Error> {
        let cancelled = || Err(Error::Cancelled("Cancelled.".to_owned()));
        if let Some(view) = &mut self.view {
            view.track(device, &self.panel.glimpse(device));
        }
        match (input, &mut self.view) {
            (Input::Moved, _) => {}
            (Input::Key, _) => return cancelled(),
            (Input::Slight(tap) | Input::Stroke(tap), Some(view)) if view.is_on_cancel(device, &tap) => {
                return cancelled();
            }
            (Input::Stroke(stroke), None) => return Ok(Some(Drawn::from(stroke))),
            (Input::Stroke(stroke), Some(view)) => match view.read(device, stroke) {
                None => self.remark("Join at least four dots, in one stroke.").await,
                drawn => return Ok(drawn),
            },
            (Input::Slight(_), _) => self.remark(Spoiled::TooSlight).await,
            (Input::Spoiled(why), _) => self.remark(why).await,
        }
        Ok(None)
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
