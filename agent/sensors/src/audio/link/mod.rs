//! The thin layer that differs between a real card and a simulated one. It moves samples and decides nothing.

mod kernel;
pub(super) mod pcm;
mod socket;
pub mod wire;

use serde::{Deserialize, Serialize};

use self::{kernel::Kernel, socket::Socket};
use super::{Card, Cause, Fault, Side, card::Source};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    /// No program has the device open, this one included.
    pub is_free: bool,
    pub controls: Vec<Control>,
}

/// One of the card's mixer controls or jacks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Control {
    pub name: String,
    /// In any channel. What is neither a switch nor a jack is on.
    pub is_on: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Format {
    pub channels: usize,
    /// In frames.
    pub period: usize,
    pub buffer: usize,
}

/// Dropping it stops both sides at once and closes them. No call waits without a limit.
pub(super) trait Link {
    fn state(&mut self, side: Side) -> Result<State, Cause>;

    /// Opens the side afresh.
    fn open(&mut self, side: Side, rate_hz: u32) -> Result<Format, Cause>;

    fn start(&mut self, side: Side) -> Result<(), Cause>;

    /// Queues one channel, for the left and the right speaker.
    fn play(&mut self, samples: &[f32]) -> Result<(), Cause>;

    /// Fills the start of `frames`, interleaved, and returns how many samples that is. After a short wait it may
    /// be none.
    fn record(&mut self, frames: &mut [f32]) -> Result<usize, Cause>;

    /// Returns when all has been played but the last `silent` frames.
    fn drain(&mut self, silent: usize) -> Result<(), Cause>;

    /// The person is being asked to speak. A simulated room needs to know when that is on its own clock.
    fn prompt(&mut self) -> Result<(), Cause> {
        Ok(())
    }
}

pub(super) fn connect(card: &Card) -> Result<Box<dyn Link>, Fault> {
    Ok(match &card.source {
        Source::Kernel { microphone, speaker } => Box::new(Kernel::new(microphone.clone(), speaker.clone())),
        Source::Socket(path) => {
            Box::new(Socket::connect(path).map_err(|error| card.fault(Side::Microphone, error.into()))?)
        }
    })
}
