//! Asks the person who is enrolling for one stroke after another.

use std::time::Duration;

use tacit_factors::pattern::Drawn;
use tacit_protocol::{Error, Prompt};
use tacit_screen::Stage;
use tacit_sensors::touch::Device;

use crate::{
    agent::unavailable,
    call::Call,
    capture::{Capture, Touched},
};

/// For each stroke. Someone who is choosing a pattern needs time to think.
pub(super) const TIME_LIMIT: Duration = Duration::from_secs(60);
/// How long the screen says that an enrolment is complete.
pub(super) const FAREWELL: Duration = Duration::from_millis(1200);

/// The first stroke chooses among the devices that `look` gives, and the others are then given back.
pub(super) struct Sitter<'a, L> {
    pub(super) call: &'a Call,
    pub(super) capture: Capture<'a>,
    pub(super) look: L,
    pub(super) chosen: Option<Device>,
}

impl<Look, L> Sitter<'_, L>
where
    L: Fn() -> Look,
    Look: Future<Output = Result<Vec<Device>, Error>>,
{
    pub(super) async fn ask(&mut self, text: String, (done, wanted): (usize, usize)) -> Result<Drawn, Error> {
        self.call.show(Prompt { text, done: done as u32, wanted: wanted as u32 }).await;
        let (look, chosen) = (&self.look, &self.chosen);
        let look_at_chosen = || async {
            let mut devices = look().await?;
            devices.retain(|device| chosen.as_ref().is_none_or(|chosen| chosen.id == device.id));
            if devices.is_empty() { Err(gone()) } else { Ok(devices) }
        };
        let Touched { device, drawn, .. } = self.capture.stroke(TIME_LIMIT, look_at_chosen).await?;
        self.capture.hold(std::slice::from_ref(self.chosen.insert(device))).await?;
        Ok(drawn)
    }

    pub(super) async fn ask_on_screen(
        &mut self,
        stage: Stage,
        grid: bool,
        remark: Option<String>,
        progress: (usize, usize),
    ) -> Result<Drawn, Error> {
        let text = remark.clone().unwrap_or_else(|| "Follow Tacit's screen.".to_owned());
        self.capture.restage(|scene| (scene.stage, scene.grid, scene.remark) = (stage, grid, remark));
        self.ask(text, progress).await
    }

    pub(super) fn device(&mut self) -> Result<Device, Error> {
        self.chosen.take().ok_or_else(gone)
    }
}

fn gone() -> Error {
    unavailable("The device has gone.")
}
