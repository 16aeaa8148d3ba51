//! What the board is, and what is wrong with it.

use std::ops::Range;

use tacit_sensors::cyton::{CHANNELS, Packet};

use crate::Pacing;

/// Packets are numbered from 0 in each stream.
#[derive(Clone)]
pub struct Conditions {
    /// Unpaced, a reset takes no time, and an act or a lead-off tone is sent ahead of the clock.
    pub pacing: Pacing,
    pub dongle: Dongle,
    /// Switching on, like changing the firmware or the Daisy, starts the board afresh.
    pub switched_on: bool,
    /// Version 1 in place of 3.1.2.
    pub first_firmware: bool,
    pub daisy: bool,
    /// The amplifier does not answer the processor.
    pub dead_amplifier: bool,
    pub stop_byte: u8,
    /// One packet in this many is cut short.
    pub cut_every: Option<u64>,
    /// One packet in this many is lost.
    pub lose_every: Option<u64>,
    /// These packets are lost.
    pub lost: Range<u64>,
    /// The dongle is pulled out in place of this packet, once.
    pub unplug_at: Option<u64>,
    pub electrodes: [Electrodes; CHANNELS],
    /// The amplitude of the mains on every channel.
    pub hum_uv: f32,
    pub mains_hz: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dongle {
    Working,
    /// Of several replies to one message, it passes on only the first.
    Forgetful,
    /// Its switch is at RESET.
    Silent,
    /// Another device, which answers everything as a modem would.
    Foreign,
}

/// The pair on one channel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Electrodes {
    /// On the P and the N pin.
    pub ohms: [f32; 2],
    pub contact: Contact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contact {
    Good,
    Railed,
    Flat,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            pacing: Pacing::Unpaced,
            dongle: Dongle::Working,
            switched_on: true,
            first_firmware: false,
            daisy: false,
            dead_amplifier: false,
            stop_byte: Packet::STOP,
            cut_every: None,
            lose_every: None,
            lost: 0..0,
            unplug_at: None,
            // Gel electrodes on clean skin.
            electrodes: [Electrodes { ohms: [10e3; 2], contact: Contact::Good }; CHANNELS],
            hum_uv: 0.0,
            mains_hz: 50.0,
        }
    }
}
