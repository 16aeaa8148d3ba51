//! A fixed carrier in any recording, measured as an attempt's would be.

use serde::Serialize;

use super::{
    baseband::{Demodulator, Held, KERNEL_S, offset_hz, steps},
    decibels,
    motion::{FRAME_S, LIPS_HZ, Wobble, frames, power},
    quantile,
    spectrum::Analyser,
    tone::MIN_RATE_HZ,
};
use crate::voice::Sound;

/// Where acoustic sensing puts its tones, in steps of a quarter of the lips' band.
const LOWEST_HZ: u16 = 17_000;
const HIGHEST_HZ: u16 = 21_500;
const STEP_HZ: u16 = 10;
/// Noise is read this far to each side, beyond any hand's echo.
const NOISE_OFFSET_HZ: f32 = 500.0;
/// Below this, noise makes the phase slip.
const MIN_CARRIER_DB: f32 = 25.0;
/// The frames that count as moving. The few that hold the tone's own start or end lie above it.
const MOVING_SHARE: f32 = 0.75;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Carrier {
    pub hz: f32,
    pub level_dbfs: f32,
    /// The wobble of its phase up to 40 Hz, against the carrier.
    pub motion_db: f32,
    /// About 0 where nothing moves.
    pub motion_over_noise_db: f32,
}

impl Carrier {
    /// The strongest tone from 17 to 21.5 kHz, if one lasts for most of the recording.
    pub fn find(sound: &Sound) -> Option<Self> {
        if sound.rate_hz() < MIN_RATE_HZ {
            return None;
        }
        let spectra = Analyser::new(FRAME_S, sound.rate_hz() as f32).all(sound, FRAME_S / 2.0);
        let level =
            |hz, reach_hz, share| quantile(spectra.iter().map(|frame| frame.around(hz, reach_hz)), share);
        let candidates = (LOWEST_HZ..HIGHEST_HZ).step_by(STEP_HZ.into()).map(f32::from);
        let (hz, peak) = (candidates.map(|hz| (hz, level(hz, STEP_HZ.into(), 0.5))))
            .max_by(|one, other| one.1.total_cmp(&other.1))?;
        let noise =
            [-NOISE_OFFSET_HZ, NOISE_OFFSET_HZ].map(|offset| level(hz + offset, LIPS_HZ, MOVING_SHARE));
        let noise_db = decibels(noise[0].max(noise[1]));
        if decibels(peak) - noise_db < MIN_CARRIER_DB {
            return None;
        }

        let length_s = sound.samples().len() as f32 / sound.rate_hz() as f32 - 2.0 * KERNEL_S;
        let held = Held::new(&Demodulator::new(sound).at(hz, steps(KERNEL_S)..steps(KERNEL_S + length_s)));
        let (mut wobble, whole_s) = (Wobble::new(), 0.0..length_s);
        let lips = frames(&whole_s)
            .filter_map(|start_s| wobble.at(&held, steps(start_s)))
            .map(|swing| swing.phase[0]);
        let lips_db = decibels(quantile(lips, MOVING_SHARE));
        let rates = held.phase.chunks_exact(steps(FRAME_S)).map(offset_hz);
        Some(Self {
            hz: hz + quantile(rates, 0.5),
            level_dbfs: decibels(2.0 * power(&held)),
            motion_db: lips_db - decibels(power(&held)),
            motion_over_noise_db: lips_db - noise_db,
        })
    }
}
