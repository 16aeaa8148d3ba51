//! The dongle, the radio, the board and the arm together: bytes and the time in, bytes out.

use std::{collections::VecDeque, f64::consts::TAU, time::Duration};

use fastrand::Rng;
use tacit_sensors::cyton::{CHANNELS, Packet};

use super::{
    Act, Conditions, Dongle, Registers,
    firmware::{Firmware, banner},
    forearm::{PERIOD, rest},
};
use crate::Pacing;

/// How far an unpaced board runs on past an act's lift, and into a lead-off tone: more than the driver reads.
const TAIL: Duration = Duration::from_millis(250);
const TONE: Duration = Duration::from_millis(1500);
/// Half a minute of packets. Beyond it, those that nobody reads are lost.
const MAX_OUTPUT_BYTES: usize = 256 << 10;
/// Real recordings have offsets of tens of millivolts.
const MAX_OFFSET_UV: f32 = 20_000.0;
/// The first firmware ignores bytes that come together. Fewer than a whole setting may only have been read together.
const SETTING_BYTES: usize = 9;

pub(super) struct Rig {
    /// For the computer.
    pub(super) output: Vec<u8>,
    conditions: Conditions,
    firmware: Firmware,
    /// Commands that wait for the board, and the reply that it is busy with until a time.
    input: VecDeque<u8>,
    busy: Option<(Duration, String)>,
    /// When the stream began, and how many samples it has had.
    began: Duration,
    samples: u64,
    /// With the time of its touch-down.
    act: Option<(Act, Duration)>,
    /// Whether this connection asked for the stream. An act is not spent on one that was left running.
    wanted: bool,
    pulled: bool,
    offsets_uv: [f32; CHANNELS],
    random: Rng,
}

impl Rig {
    pub(super) fn new(seed: u64) -> Self {
        let (conditions, mut random) = (Conditions::default(), Rng::with_seed(seed));
        Self {
            output: Vec::new(),
            firmware: Firmware::new(&conditions),
            conditions,
            input: VecDeque::new(),
            busy: None,
            began: Duration::ZERO,
            samples: 0,
            act: None,
            wanted: false,
            pulled: false,
            offsets_uv: std::array::from_fn(|_| MAX_OFFSET_UV * (2.0 * random.f32() - 1.0)),
            random,
        }
    }

    pub(super) fn registers(&self) -> &Registers {
        &self.firmware.registers
    }

    pub(super) fn alter(&mut self, change: impl FnOnce(&mut Conditions)) {
        let board = |board: &Conditions| (board.switched_on, board.first_firmware, board.daisy);
        let before = board(&self.conditions);
        change(&mut self.conditions);
        if board(&self.conditions) != before {
            (self.firmware, self.busy) = (Firmware::new(&self.conditions), None);
            self.input.clear();
            if self.conditions.switched_on && self.conditions.dongle == Dongle::Working {
                self.output.extend(banner(&self.conditions).bytes());
            }
        }
    }

    pub(super) fn tamper(&mut self, commands: &[u8], now: Duration) {
        commands.iter().for_each(|&byte| drop(self.obey(byte, now)));
        self.wanted = false;
    }

    pub(super) fn hang_up(&mut self) {
        self.output.clear();
        self.wanted = false;
    }

    pub(super) fn perform(&mut self, act: Act, touch_down: Duration) {
        self.act = Some((act, touch_down));
    }

    /// The time that the stream has reached, or zero without one.
    pub(super) fn sent_until(&self) -> Duration {
        if self.registers().streaming { self.began + PERIOD * self.samples as u32 } else { Duration::ZERO }
    }

    /// When there is next something to send.
    pub(super) fn next_due(&self) -> Option<Duration> {
        let packet = self.registers().streaming.then(|| self.sent_until() + PERIOD);
        self.busy.as_ref().map(|&(until, _)| until).or(packet)
    }

    /// Whether the dongle is to be pulled out now.
    pub(super) fn take_pull(&mut self) -> bool {
        std::mem::take(&mut self.pulled)
    }

    pub(super) fn step(&mut self, heard: &[u8], now: Duration) {
        let Conditions { dongle, switched_on, first_firmware, .. } = self.conditions;
        match dongle {
            _ if heard.is_empty() => {}
            Dongle::Silent => {}
            Dongle::Foreign => self.output.extend(b"\r\nERROR\r\n"),
            _ if first_firmware && (!switched_on || heard.len() >= SETTING_BYTES) => {}
            _ if !switched_on => {
                self.output.extend(b"Failure: Communications timeout - Device failed to poll Host$$$")
            }
            _ => self.input.extend(heard),
        }
        if let Some((_, reply)) = self.busy.take_if(|(until, _)| *until <= now) {
            self.output.extend(reply.bytes());
        }
        let mut replied = false;
        while self.busy.is_none()
            && let Some(byte) = self.input.pop_front()
        {
            match self.obey(byte, now) {
                (reply, Some(until)) => self.busy = Some((until, reply)),
                _ if replied && dongle == Dongle::Forgetful => {}
                (reply, None) => {
                    replied |= !reply.is_empty();
                    self.output.extend(reply.bytes());
                }
            }
        }
        let horizon = self.horizon(now);
        while self.registers().streaming && !self.pulled && self.sent_until() + PERIOD <= horizon {
            self.send_packet();
        }
    }

    /// The reply, and its time if it is not at once.
    fn obey(&mut self, byte: u8, now: Duration) -> (String, Option<Duration>) {
        let reached = self.sent_until();
        let response = self.firmware.obey(byte, &self.conditions, now);
        if !reached.is_zero() && (response.restarts || !self.registers().streaming) {
            // What was sent ahead of the clock has happened, and is not for the next stream.
            self.act.take_if(|(_, touch_down)| *touch_down < reached);
            self.output.clear();
        }
        if response.restarts {
            (self.began, self.samples, self.wanted) = (now, 0, true);
        }
        let waits = self.conditions.pacing == Pacing::RealTime && !response.delay.is_zero();
        (response.text, waits.then(|| now + response.delay))
    }

    fn horizon(&self, now: Duration) -> Duration {
        let act = self.act.as_ref().map(|(act, touch_down)| *touch_down + act.duration() + TAIL);
        let has_tone = self.registers().channels.iter().any(|channel| channel.lead_off.contains(&true));
        let ahead = act.max(has_tone.then_some(self.began + TONE));
        ahead
            .filter(|_| self.wanted && self.conditions.pacing == Pacing::Unpaced)
            .map_or(now, |ahead| ahead.max(now))
    }

    fn send_packet(&mut self) {
        let (sample, skin_uv) = (self.samples, self.skin_uv());
        self.samples += 1;
        let Firmware { registers, test, .. } = &self.firmware;
        let first = if registers.daisy && sample.is_multiple_of(2) { CHANNELS } else { 0 };
        let mut packet = [0; Packet::BYTES];
        (packet[0], packet[1], packet[Packet::BYTES - 1]) =
            (Packet::START, sample as u8, self.conditions.stop_byte);
        for (index, bytes) in packet[2..].chunks_exact_mut(3).take(CHANNELS).enumerate() {
            let electrodes = &self.conditions.electrodes[index];
            let count = registers.channels[first + index].count(sample, skin_uv[index], electrodes, *test);
            bytes.copy_from_slice(&count.to_be_bytes()[1..]);
        }

        let Conditions { dongle, cut_every, lose_every, lost, unplug_at, .. } = &mut self.conditions;
        let hits = |every: &Option<u64>| every.is_some_and(|every| (sample + 1).is_multiple_of(every));
        self.pulled = unplug_at.take_if(|at| *at <= sample).is_some();
        let is_deaf =
            matches!(dongle, Dongle::Silent | Dongle::Foreign) || self.output.len() > MAX_OUTPUT_BYTES;
        if !(self.pulled || is_deaf || hits(lose_every) || lost.contains(&sample)) {
            let length = if hits(cut_every) { self.random.usize(1..Packet::BYTES) } else { Packet::BYTES };
            self.output.extend_from_slice(&packet[..length]);
        }
    }

    fn skin_uv(&mut self) -> [f32; CHANNELS] {
        let time = self.sent_until();
        let acted = self.act.as_ref().and_then(|(act, touch_down)| act.at(time, *touch_down));
        let muscles = acted.unwrap_or_else(|| rest(&mut self.random));
        let Conditions { hum_uv, mains_hz, .. } = self.conditions;
        let hum = hum_uv * (TAU * (f64::from(mains_hz) * time.as_secs_f64()).fract()).sin() as f32;
        std::array::from_fn(|index| self.offsets_uv[index] + muscles[index] + hum)
    }
}
