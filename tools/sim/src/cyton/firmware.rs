//! The board's commands and replies, as firmware 3.1.2 and version 1 have them. It knows no transport.

use std::time::Duration;

use tacit_sensors::cyton::CHANNELS;

use super::{Channel, Conditions, Input, amplifier::TestSignal};

/// The least that the firmware's own delays add up to.
const RESET: Duration = Duration::from_millis(650);
/// Version 3 gives up on a command of several bytes after this.
const COMMAND_TIMEOUT: Duration = Duration::from_secs(1);
/// The letters of the channels, with the Daisy's: to switch one off, to switch it on, and within a setting.
const OFF: &[u8] = b"12345678qwertyui";
const ON: &[u8] = b"!@#$%^&*QWERTYUI";
const NAMES: &[u8] = b"12345678QWERTYUI";
/// By the digit after `~`.
const RATES_HZ: [u32; 7] = [16_000, 8000, 4000, 2000, 1000, 500, 250];
/// Of the test signal, in samples.
const SLOW: Option<u64> = Some(256);
const FAST: Option<u64> = Some(128);

/// The state that commands leave behind.
#[derive(Clone, Debug, PartialEq)]
pub struct Registers {
    pub streaming: bool,
    /// Whether the Daisy takes every other packet.
    pub daisy: bool,
    pub rate_hz: u32,
    pub channels: [Channel; 2 * CHANNELS],
    /// How often `v` has come.
    pub resets: u32,
}

pub(super) struct Firmware {
    pub(super) registers: Registers,
    pub(super) test: TestSignal,
    /// The bytes so far of a longer command, and when it began.
    partial: Vec<u8>,
    began: Duration,
}

#[derive(Default)]
pub(super) struct Response {
    pub(super) text: String,
    /// How long the board is busy before it says so.
    pub(super) delay: Duration,
    /// Whether a stream begins, or begins again from packet 0.
    pub(super) restarts: bool,
}

impl Firmware {
    pub(super) fn new(board: &Conditions) -> Self {
        let channels = [Channel::default(); 2 * CHANNELS];
        let registers = Registers { streaming: false, daisy: board.daisy, rate_hz: 250, channels, resets: 0 };
        Self {
            registers,
            test: TestSignal { size: 1.0, period: SLOW },
            partial: Vec::new(),
            began: Duration::ZERO,
        }
    }

    pub(super) fn obey(&mut self, byte: u8, board: &Conditions, now: Duration) -> Response {
        let mut text = String::new();
        if !board.first_firmware && !self.partial.is_empty() && now > self.began + COMMAND_TIMEOUT {
            self.partial.clear();
            text += "Timeout processing multi byte message - please send all commands at once as of v2$$$";
        }
        let before = self.registers.clone();
        let begins = b"xz".contains(&byte) || (byte == b'~' && !board.first_firmware);
        if self.partial.is_empty() && !begins {
            text += &self.obey_letter(byte, board);
        } else {
            if self.partial.is_empty() {
                self.began = now;
            }
            self.partial.push(byte);
            text += &if board.first_firmware { self.echo_setting() } else { self.follow_setting(board) };
        }
        let after = &self.registers;
        Response {
            text: if after.streaming { String::new() } else { text },
            delay: if after.resets > before.resets { RESET } else { Duration::ZERO },
            restarts: after.streaming && (!before.streaming || after.channels != before.channels),
        }
    }

    fn obey_letter(&mut self, letter: u8, board: &Conditions) -> String {
        let end = if board.first_firmware { "\r\n" } else { "$$$" };
        let place = |letters: &[u8]| letters.iter().position(|&other| other == letter);
        match letter {
            b'b' => {
                // The radio carries no other rate, and changing it sets the amplifier up afresh.
                if std::mem::replace(&mut self.registers.rate_hz, 250) != 250 {
                    self.initialise(board);
                }
                self.registers.streaming = true;
            }
            b's' => self.registers.streaming = false,
            b'v' => {
                self.initialise(board);
                self.registers.resets += 1;
                return banner(board);
            }
            b'V' if !board.first_firmware => return "v3.1.2$$$".to_owned(),
            b'd' => {
                self.registers.channels.fill(Channel::default());
                return format!("updating channel settings to default{end}");
            }
            b'D' => return "060110$$$".to_owned(),
            b'c' if std::mem::take(&mut self.registers.daisy) => return "daisy removed$$$".to_owned(),
            b'C' if !board.daisy => return "no daisy to attach!8$$$".to_owned(),
            b'C' if std::mem::replace(&mut self.registers.daisy, true) => return "16$$$".to_owned(),
            b'C' => return "daisy attached16$$$".to_owned(),
            b'0' | b'-' | b'=' | b'p' | b'[' | b']' => {
                self.connect_test_signal(letter);
                if !board.first_firmware {
                    return "Success: Configured internal test signal.$$$".to_owned();
                }
            }
            _ => {
                if let Some(index) = place(OFF).or(place(ON)) {
                    self.registers.channels[index].on = ON.contains(&letter);
                }
            }
        }
        String::new()
    }

    fn initialise(&mut self, board: &Conditions) {
        let Registers { rate_hz, resets, .. } = self.registers;
        self.registers = Registers { rate_hz, resets, ..Self::new(board).registers };
    }

    fn connect_test_signal(&mut self, letter: u8) {
        let (input, size, period) = match letter {
            b'-' => (Input::Test, 1.0, SLOW),
            b'=' => (Input::Test, 1.0, FAST),
            b'[' => (Input::Test, 2.0, SLOW),
            b']' => (Input::Test, 2.0, FAST),
            b'p' => (Input::Test, 2.0, None),
            _ => (Input::Shorted, self.test.size, self.test.period),
        };
        self.test = TestSignal { size, period };
        self.registers.channels.iter_mut().for_each(|channel| channel.input = input);
    }

    /// Version 3 answers once, at the end.
    fn follow_setting(&mut self, board: &Conditions) -> String {
        let reply = match self.partial[..] {
            [b'~', b'~'] => format!("Success: Sample rate is {}Hz", self.registers.rate_hz),
            [b'~', digit @ b'0'..=b'6'] => {
                self.registers.rate_hz = RATES_HZ[usize::from(digit - b'0')];
                self.initialise(board);
                format!("Success: Sample rate is {}Hz", self.registers.rate_hz)
            }
            [b'~', _] => "Failure: invalid sample value".to_owned(),
            [b'x', _, _, _, _, _, _, _, b'X'] => format!("Success: Channel set for {}", self.apply_setting()),
            [b'z', _, _, _, b'Z'] => format!("Success: Lead off set for {}", self.apply_setting()),
            [b'x', .., b'X'] | [b'z', .., b'Z'] => "Failure: too few chars".to_owned(),
            [b'x', _, _, _, _, _, _, _, _] => "Failure: Err: 9th char not X".to_owned(),
            [b'z', _, _, _, _] => "Failure: Err: 5th char not Z".to_owned(),
            _ => return String::new(),
        };
        self.partial.clear();
        reply + "$$$"
    }

    /// Version 1 answers every byte, and waits for the next without limit.
    fn echo_setting(&mut self) -> String {
        let (what, length) = if self.partial[0] == b'x' { ("channel", 9) } else { ("impedance detect", 5) };
        match self.partial[..] {
            [_] => format!("ready to accept new {what} settings\r\n"),
            [_, name] => format!("load setting for channel {}\r\n", index_of(name) + 1),
            [.., digit] if self.partial.len() < length => {
                format!("{} with {}\r\n", self.partial.len() - 3, char::from(digit))
            }
            _ => {
                let latched = self.partial.last() == Some(&self.partial[0].to_ascii_uppercase());
                let reply =
                    latched.then(|| self.apply_setting()).map(|_| format!("updating {what} settings\r\n"));
                self.partial.clear();
                reply.unwrap_or_default()
            }
        }
    }

    /// Returns the channel's number.
    fn apply_setting(&mut self) -> usize {
        let index = index_of(self.partial[1]);
        let channel = &mut self.registers.channels[index];
        match self.partial[..] {
            [b'z', _, positive, negative, _] => channel.lead_off = [positive == b'1', negative == b'1'],
            _ => channel.set(&self.partial[2..]),
        }
        index + 1
    }
}

/// The firmware takes a letter that it does not know for channel 1.
fn index_of(name: u8) -> usize {
    NAMES.iter().position(|&other| other == name).unwrap_or(0)
}

pub(super) fn banner(board: &Conditions) -> String {
    let id = if board.dead_amplifier { "0x00" } else { "0x3E" };
    let daisy = if board.daisy { "On Daisy ADS1299 Device ID: 0x3E\n" } else { "" };
    let (title, version) = if board.first_firmware { ("16", "") } else { ("8-16", "Firmware: v3.1.2\n") };
    format!(
        "OpenBCI V3 {title} channel\nOn Board ADS1299 Device ID: {id}\n{daisy}LIS3DH Device ID: 0x33\n{version}$$$"
    )
}
