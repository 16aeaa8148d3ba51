//! Commands and their replies, as OpenBCI's firmware and radios have them.

use std::time::Duration;

use tokio::time::{Instant, sleep};
use zeroize::Zeroizing;

use super::{Fault, Gain, port::Port};

/// Three times the longest that the board takes, which is to reset with a Daisy.
pub(super) const PATIENCE: Duration = Duration::from_secs(3);
/// The first firmware takes one byte at a time. OpenBCI's Node.js driver leaves it this long for each.
const BYTE_GAP: Duration = Duration::from_millis(50);
/// The radio carries a reply of at most 496 bytes. Whatever came before it is junk.
const MAX_REPLY_BYTES: usize = 512;
const READ_BYTES: usize = 1024;
const BOARD_OFF: &str = "Device failed to poll Host";
/// The bytes that the first firmware awaits after an `x`.
const SETTING_BYTES: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Firmware {
    V1,
    V2,
    /// Its sample rate can be changed.
    V3,
}

pub(super) struct Command {
    text: String,
    /// A part of the reply, if there is one.
    reply: String,
}

impl Command {
    pub(super) fn new(text: impl Into<String>, reply: impl Into<String>) -> Self {
        Self { text: text.into(), reply: reply.into() }
    }

    /// Between the channel's own two pins, and in the bias drive; or, without a gain, off.
    pub(super) fn channel(firmware: Firmware, channel: u8, gain: Option<Gain>) -> Self {
        // Power down, gain, input, bias, SRB2, SRB1. The ADS1299's data sheet has an unused input shorted.
        let text = match gain {
            Some(gain) => format!("x{channel}0{}0100X", gain.code()),
            None => format!("x{channel}161000X"),
        };
        match (firmware, gain) {
            (Firmware::V1, None) => Self::new(channel.to_string(), ""),
            (Firmware::V1, Some(_)) => Self::new(text, "updating channel settings"),
            _ => Self::new(text, format!("Channel set for {channel}")),
        }
    }

    /// The test current on the P and the N pin.
    pub(super) fn lead_off(firmware: Firmware, channel: u8, pins: [bool; 2]) -> Self {
        let text = format!("z{channel}{}{}Z", u8::from(pins[0]), u8::from(pins[1]));
        match firmware {
            Firmware::V1 => Self::new(text, "updating impedance"),
            _ => Self::new(text, format!("Lead off set for {channel}")),
        }
    }
}

pub(super) struct Dialogue<'a> {
    port: &'a Port,
    /// What no reply has accounted for. It can hold samples, and never outgrows its first allocation.
    heard: Zeroizing<Vec<u8>>,
}

impl<'a> Dialogue<'a> {
    pub(super) fn new(port: &'a Port) -> Self {
        Self { port, heard: Zeroizing::new(Vec::with_capacity(MAX_REPLY_BYTES + READ_BYTES)) }
    }

    /// Ends any stream. The radio drops a reply that follows a packet closely, so this leaves a pause.
    pub(super) async fn stop(&mut self) -> Result<(), Fault> {
        self.port.write(b"s")?;
        sleep(BYTE_GAP).await;
        Ok(())
    }

    /// Restores the board's defaults, and reads its banner.
    pub(super) async fn reset(&mut self) -> Result<Firmware, Fault> {
        // Left in the middle of a setting, the first firmware takes commands for the rest of it, and echoes them.
        for _ in 0..SETTING_BYTES {
            self.stop().await?;
            self.port.write(b"v")?;
            match self.expect(&["OpenBCI V3", " with v"]).await? {
                Some((0, _)) => return self.read_banner().await,
                Some(_) => sleep(BYTE_GAP).await,
                None => break,
            }
        }
        Err(if self.heard.is_empty() { Fault::Silent } else { Fault::NotACyton(self.port.path.clone()) })
    }

    async fn read_banner(&mut self) -> Result<Firmware, Fault> {
        let (_, banner) = self.expect(&["$$$"]).await?.ok_or(Fault::Silent)?;
        let says = |text| find(&banner, text).is_some();
        if !says("ADS1299 Device ID: 0x3E") {
            return Err(Fault::Amplifier);
        }
        Ok(match (says("Firmware: v"), says("Firmware: v2")) {
            (false, _) => Firmware::V1,
            (true, true) => Firmware::V2,
            (true, false) => Firmware::V3,
        })
    }

    /// A reset keeps the rate, and at any other than 250 Hz `b` would silently undo the channels' settings.
    pub(super) async fn restore_rate(&mut self) -> Result<(), Fault> {
        self.port.write(b"~~")?;
        match self.expect(&["is 250Hz", "Hz"]).await?.ok_or(Fault::Refused)? {
            (0, _) => Ok(()),
            _ => self.together(&[Command::new("~6", "is 250Hz")]).await,
        }
    }

    /// Each command waits for the reply to the one before: a poll of the radio, up to 80 ms.
    pub(super) async fn in_turn(&mut self, firmware: Firmware, commands: &[Command]) -> Result<(), Fault> {
        for command in commands {
            if firmware == Firmware::V1 {
                for byte in command.text.bytes() {
                    self.port.write(&[byte])?;
                    sleep(BYTE_GAP).await;
                }
            } else {
                self.port.write(command.text.as_bytes())?;
            }
            self.confirm(command).await?;
        }
        Ok(())
    }

    /// In one message of the radio's, which the commands and their replies must each fit.
    pub(super) async fn together(&mut self, commands: &[Command]) -> Result<(), Fault> {
        self.port.write(commands.iter().map(|command| &*command.text).collect::<String>().as_bytes())?;
        for command in commands {
            self.confirm(command).await?;
        }
        Ok(())
    }

    async fn confirm(&mut self, command: &Command) -> Result<(), Fault> {
        if command.reply.is_empty() {
            return Ok(());
        }
        self.expect(&[&command.reply]).await?.map(drop).ok_or(Fault::Refused)
    }

    /// The first of `replies` that has come, and what came before it. `None` if none comes in time.
    async fn expect(&mut self, replies: &[&str]) -> Result<Option<(usize, Zeroizing<Vec<u8>>)>, Fault> {
        let (deadline, mut overdue) = (Instant::now() + PATIENCE, false);
        loop {
            for (which, reply) in replies.iter().enumerate() {
                if let Some(at) = find(&self.heard, reply) {
                    return Ok(Some((which, Zeroizing::new(self.heard.drain(..at + reply.len()).collect()))));
                }
            }
            if find(&self.heard, BOARD_OFF).is_some() {
                return Err(Fault::BoardOff);
            }
            if overdue {
                return Ok(None);
            }
            let junk = self.heard.len().saturating_sub(MAX_REPLY_BYTES);
            self.heard.drain(..junk);
            let mut buffer = Zeroizing::new([0; READ_BYTES]);
            let read = self.port.read_by(deadline, &mut *buffer).await?;
            self.heard.extend_from_slice(&buffer[..read]);
            overdue = Instant::now() >= deadline;
        }
    }
}

fn find(bytes: &[u8], text: &str) -> Option<usize> {
    bytes.windows(text.len()).position(|window| window == text.as_bytes())
}
