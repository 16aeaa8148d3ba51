//! Brings a board from whatever state it is in to streaming EMG.

use std::{os::unix::fs::FileTypeExt, path::PathBuf};

use tacit_factors::emg::Layout;

use super::{
    CHANNELS, Fault, Gain, Node, RATE_HZ, Stream,
    dialogue::{Command, Dialogue, Firmware},
    port::Port,
};

/// Once may be chance. After this many in a row, the radio is taken not to carry commands together.
const MAX_FAILED_STARTS: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub path: PathBuf,
    /// From 1, in their order round the forearm.
    pub channels: Vec<u8>,
    pub gain: Gain,
}

impl Settings {
    /// Of the recordings that these settings give.
    pub fn layout(&self) -> Result<Layout, Fault> {
        let distinct = (1..=CHANNELS as u8).filter(|channel| self.channels.contains(channel)).count();
        if distinct == 0 || distinct != self.channels.len() {
            return Err(Fault::Channels(self.channels.clone()));
        }
        Ok(Layout { rate_hz: RATE_HZ, channels: self.channels.clone() })
    }

    /// Whether the dongle is there. It opens nothing, so it cannot tell whether the board is on.
    pub fn is_plugged_in(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| metadata.file_type().is_char_device())
    }
}

/// What one start learnt of a port, which spares the next the reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known {
    pub(super) firmware: Firmware,
    failed_starts: u8,
}

/// An open port, to which nothing has been sent.
pub struct Board {
    pub(super) port: Port,
    pub(super) layout: Layout,
    pub(super) gain: Gain,
}

impl Board {
    pub async fn open(settings: &Settings) -> Result<Self, Fault> {
        let layout = settings.layout()?;
        Ok(Self { port: Port::open(&settings.path).await?, layout, gain: settings.gain })
    }

    pub fn node(&self) -> Node {
        self.port.node
    }

    /// Sets the channels to differential EMG, the rest off, and starts the stream. Without `known` this
    /// resets the board, which takes a second or two.
    pub async fn start(mut self, known: Option<Known>) -> Result<Stream, Fault> {
        self.port.farewell = b"s";
        let mut failed_starts = 0;
        if let Some(known) = known.filter(|known| known.firmware != Firmware::V1) {
            match self.set_up_again(known).await {
                Ok(known) => return Stream::begin(self, known),
                Err(Fault::Refused) => failed_starts = known.failed_starts.saturating_add(1),
                Err(fault) => return Err(fault),
            }
        }
        let firmware = self.reset_and_set_up().await?;
        Stream::begin(self, Known { firmware, failed_starts })
    }

    /// Another program may have used the board since, or it may have been switched off and on.
    async fn set_up_again(&self, known: Known) -> Result<Known, Fault> {
        // `d` ends any test signal and lead-off current.
        let mut commands = vec![Command::new("s", ""), Command::new("d", "settings to default")];
        commands.extend((known.firmware == Firmware::V3).then(|| Command::new("~~", "is 250Hz")));
        commands.extend(self.channel_commands(known.firmware));
        let mut dialogue = Dialogue::new(&self.port);
        if known.failed_starts < MAX_FAILED_STARTS {
            dialogue.together(&commands).await.map(|()| Known { failed_starts: 0, ..known })
        } else {
            dialogue.in_turn(known.firmware, &commands).await.map(|()| known)
        }
    }

    async fn reset_and_set_up(&self) -> Result<Firmware, Fault> {
        let mut dialogue = Dialogue::new(&self.port);
        let firmware = dialogue.reset().await?;
        if firmware == Firmware::V3 {
            dialogue.restore_rate().await?;
        }
        dialogue.in_turn(firmware, &self.channel_commands(firmware)).await?;
        Ok(firmware)
    }

    fn channel_commands(&self, firmware: Firmware) -> Vec<Command> {
        let set = |channel| {
            Command::channel(firmware, channel, self.layout.channels.contains(&channel).then_some(self.gain))
        };
        // A Daisy halves the rate, and `c` leaves it out. Without one there is no reply.
        [Command::new("c", "")].into_iter().chain((1..=CHANNELS as u8).map(set)).collect()
    }
}
