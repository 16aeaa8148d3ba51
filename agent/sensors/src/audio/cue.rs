//! Audible marks for the steps of an attempt, for lockers that show no messages and people who cannot see them.

use std::f32::consts::TAU;

use tacit_factors::liveness::ramp;

/// -26 dBFS.
const AMPLITUDE: f32 = 0.05;
const NOTE_S: f32 = 0.08;
const RAMP_S: f32 = 0.02;
/// E7. It lies above any voice's pitch, so that it is not taken for the syllable.
const SPEAK_HZ: f32 = 2_637.0;
/// The note, the card's delay and the room's ringing. Nobody answers sooner.
pub(super) const SPEAK_HEARD_S: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// One note.
    Draw,
    /// Two, rising.
    Granted,
    /// Two, falling.
    Refused,
}

impl Cue {
    pub(super) fn samples(self, rate_hz: u32) -> Vec<f32> {
        let notes_hz: &[f32] = match self {
            Self::Draw => &[880.0],
            Self::Granted => &[880.0, 1_319.0],
            Self::Refused => &[659.0, 440.0],
        };
        notes_hz.iter().flat_map(|&hz| note(hz, rate_hz)).collect()
    }
}

pub(super) fn speak(rate_hz: u32) -> Vec<f32> {
    note(SPEAK_HZ, rate_hz).collect()
}

fn note(hz: f32, rate_hz: u32) -> impl Iterator<Item = f32> {
    (0..(NOTE_S * rate_hz as f32) as u32).map(move |at| {
        let time_s = at as f32 / rate_hz as f32;
        AMPLITUDE * ramp(time_s.min(NOTE_S - time_s) / RAMP_S) * (TAU * hz * time_s).sin()
    })
}
