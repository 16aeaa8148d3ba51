//! Taps and keys while the screen shows pictures.

use std::pin::pin;

use futures_util::future::Either;
use tacit_policy::DisplaySetting;
use tacit_protocol::Error;
use tacit_screen::{Quiz, Target};
use tacit_sensors::{
    keyboard::{Key, Keyboards},
    touch::{Device, Input},
};
use tokio::time::{Instant, timeout_at};

use super::{Capture, View};
use crate::{agent::Agent, devices::Unusable};

pub enum Gesture {
    Toggle(u8),
    Undo,
    Submit,
}

impl Agent {
    /// Those at `seat` that the configuration allows. A file that stands in for the display has none.
    pub async fn keyboards(&self, seat: &str) -> Result<Keyboards, Error> {
        let (config, seat) = (self.config()?, seat.to_owned());
        if matches!(config.display, DisplaySetting::File(_)) {
            return Ok(Keyboards::default());
        }
        let open = Keyboards::open(move |keyboard| {
            keyboard.seat == seat
                && Unusable::of(config.devices.get(&keyboard.name), keyboard.is_virtual).is_none()
        });
        Ok(open.await)
    }
}

impl Capture<'_> {
    /// For an attempt that had no screen until its pictures were wanted.
    pub fn adopt(&mut self, view: View) {
        self.view = Some(view);
    }

    pub fn show_quiz(&mut self, quiz: Option<Quiz>) {
        self.restage(|scene| scene.quiz = quiz);
    }

    pub fn show_marks(&mut self, marked: &[u8], complete: bool) {
        self.restage(|scene| {
            scene.quiz.iter_mut().for_each(|quiz| (quiz.marked, quiz.complete) = (marked.to_vec(), complete));
        });
    }

    /// `None` once `deadline` has passed. A touch counts where it lifts, so a finger on a pad can find its mark first.
    pub async fn gesture<Look>(
        &mut self,
        keyboards: &mut Keyboards,
        deadline: Instant,
        look: impl Fn() -> Look,
    ) -> Result<Option<Gesture>, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        (self.deadline, self.tap_cancels) = (Some(deadline), None);
        self.count_down();
        // Checked apart from the wait, which a stream of keys could keep from ever timing out.
        while Instant::now() < deadline {
            let event = self.next(&mut pin!(timeout_at(deadline, keyboards.next())), &look).await?;
            let gesture = match event {
                Either::Left(Err(_)) => None,
                Either::Left(Ok(key)) | Either::Right((_, Input::Key(key))) => Gesture::of(key),
                Either::Right((device, input)) => self.tap(&device, &input),
            };
            if gesture.is_some() {
                return Ok(gesture);
            }
        }
        Ok(None)
    }

    fn tap(&mut self, device: &Device, input: &Input) -> Option<Gesture> {
        let view = self.view.as_mut()?;
        view.track(device, &self.panel.glimpse(device));
        let (Input::Slight(touch) | Input::Stroke(touch, _)) = input else { return None };
        match view.target_of(device, touch)? {
            Target::Choice(choice) => Some(Gesture::Toggle(choice)),
            Target::Submit => Some(Gesture::Submit),
            Target::Cancel => None,
        }
    }
}

impl Gesture {
    fn of(key: Key) -> Option<Self> {
        match key {
            Key::Digit(digit) => Some(Self::Toggle(digit - 1)),
            Key::Backspace => Some(Self::Undo),
            Key::Enter => Some(Self::Submit),
            Key::Other => None,
        }
    }
}
