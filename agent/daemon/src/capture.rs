//! Waits for a stroke, and meanwhile keeps checking that it still should.

use std::{collections::BTreeSet, time::Duration};

use tacit_factors::pattern::Stroke;
use tacit_protocol::Error;
use tacit_sensors::touch::{Device, Input, Kind, Panel};
use tokio::time::{Instant, sleep_until};

use crate::{agent::unavailable, call::Call};

/// How soon a shut lid, a plugged device or a switch of user is noticed.
const LOOK_AGAIN: Duration = Duration::from_millis(250);

/// The devices are the agent's until this is dropped.
pub struct Capture<'a> {
    call: &'a Call,
    panel: Panel,
}

impl<'a> Capture<'a> {
    pub async fn open(call: &'a Call, devices: &[Device]) -> Result<Self, Error> {
        let mut capture = Self { call, panel: Panel::default() };
        capture.hold(devices).await.map(|()| capture)
    }

    /// Listens to `devices` and gives back any others.
    pub async fn hold(&mut self, devices: &[Device]) -> Result<(), Error> {
        self.panel.hold(devices).await.map_err(unavailable)
    }

    /// `look` gives the devices to listen to now, or the reason to stop.
    pub async fn stroke<Look>(
        &mut self,
        time_limit: Duration,
        look: impl Fn() -> Look,
    ) -> Result<(Device, Stroke), Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let deadline = Instant::now() + time_limit;
        let mut next_look = Instant::now() + LOOK_AGAIN;
        loop {
            // The timers go first, so that a device that never falls silent cannot keep them waiting.
            tokio::select! {
                biased;
                () = sleep_until(deadline) => return Err(unavailable("No pattern was drawn in time.")),
                () = sleep_until(next_look) => {
                    self.hold(&look().await?).await?;
                    next_look = Instant::now() + LOOK_AGAIN;
                }
                input = self.panel.next() => match input.map_err(unavailable)? {
                    (device, Input::Stroke(stroke)) => return Ok((device, stroke)),
                    (_, Input::Spoiled(why)) => self.call.say(why).await,
                    (_, Input::Key) => return Err(unavailable("Cancelled.")),
                },
            }
        }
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
