//! Enrolment's test of the machine: steps across the range, two at a time as in a challenge.

use std::array;

use super::{
    Band, Tone, decibels,
    motion::LIPS_HZ,
    quantile,
    spectrum::{Analyser, Spectrum},
    strongest,
    tone::{MIN_RATE_HZ, Note, START_S},
};
use crate::voice::Sound;

/// In each lane. Together they reach 20,475 Hz.
const STEPS: usize = 6;
const STEP_HZ: u16 = 225;
const STEP_S: f32 = 0.2;
/// Fits between a step's ramps wherever the step falls.
const FRAME_S: f32 = 0.12;
const HOP_S: f32 = 0.04;
/// Half the greatest amplitude. Other levels follow by proportion.
const PROBE_DBFS: f32 = -26.0;
/// A carrier over the noise in the lips' band. An echo 40 dB down needs the first, and the second leaves a margin.
/// Recordings from a tablet have about 53 dB.
const NEEDED_DB: f32 = 50.0;
const WANTED_DB: f32 = 66.0;
/// Weaker frequencies than this, against the best, would set the level for all the rest.
const MAX_SPREAD_DB: f32 = 15.0;
/// A carrier at the microphone leaves the voice nine tenths of the scale.
const MAX_ARRIVAL_DBFS: f32 = -26.0;
/// The carriers' difference falls among the formants. This is 40 dB under an ordinary voice.
const MAX_DIFFERENCE_DBFS: f32 = -66.0;

/// Why a machine cannot carry the tone.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Unfit {
    #[error("The microphone records at {0} Hz, which is too low for the inaudible tone.")]
    Rate(u32),
    #[error(
        "The inaudible tone reaches the microphone {short_db:.0} dB too faintly. Raise the speaker's volume and \
         enrol again; some speakers and microphones stop below 19 kHz."
    )]
    Faint { short_db: f32 },
    #[error("The speaker or the microphone distorts the inaudible tone. Lower the volume and enrol again.")]
    Distorts,
}

impl Tone {
    /// None if the rate is too low to carry it. Record until [`super::MAX_DELAY_S`] after its end.
    pub fn probe(rate_hz: u32) -> Option<Self> {
        let lanes: [[Note; STEPS]; 2] = array::from_fn(|lane| {
            array::from_fn(|step| Note {
                hz: step_hz(lane * STEPS + step).into(),
                start_s: START_S + step as f32 * STEP_S,
                end_s: START_S + (step + 1) as f32 * STEP_S,
            })
        });
        Self::new([&lanes[0], &lanes[1]], PROBE_DBFS, rate_hz)
    }
}

impl Band {
    /// The widest band that works, at the lowest level that does, from a recording of [`Tone::probe`].
    pub fn from_probe(sound: &Sound) -> Result<Self, Unfit> {
        if sound.rate_hz() < MIN_RATE_HZ {
            return Err(Unfit::Rate(sound.rate_hz()));
        }
        let frames = Analyser::new(FRAME_S, sound.rate_hz() as f32).all(sound, HOP_S);
        // A step sounds in few frames, so the loudest is the step and the median is the noise.
        let level_db = |step, share| {
            decibels(quantile(frames.iter().map(|frame| frame.around(step_hz(step).into(), LIPS_HZ)), share))
        };
        let heard_db: [f32; 2 * STEPS] = array::from_fn(|step| level_db(step, 1.0));
        let raw_db: [f32; 2 * STEPS] = array::from_fn(|step| heard_db[step] - level_db(step, 0.5));
        // Reflections cancel the direct path at single frequencies, which move when the lid does.
        let clear_db: [f32; 2 * STEPS] =
            array::from_fn(|step| match raw_db.get(step.wrapping_sub(1)..step + 2) {
                Some(neighbours) => quantile(neighbours.iter().copied(), 0.5),
                None => raw_db[step],
            });

        let weakest_db = |steps: &[f32]| quantile(steps.iter().copied(), 0.0);
        let narrowest = usize::from(Self::MIN_WIDTH_HZ / STEP_HZ) + 1;
        let best_db = strongest(clear_db.windows(narrowest).map(weakest_db));
        let needed_dbfs = PROBE_DBFS + NEEDED_DB - best_db;
        if needed_dbfs > Tone::MAX_DBFS {
            return Err(Unfit::Faint { short_db: (needed_dbfs - Tone::MAX_DBFS).ceil() });
        }
        // A sine's peak is 3 dB above its mean square, and a product of two grows twice as fast as they do.
        let headroom_db = (MAX_ARRIVAL_DBFS - 3.0 - quantile(heard_db, 1.0))
            .min((MAX_DIFFERENCE_DBFS - 3.0 - decibels(difference_tone(&frames))) / 2.0);
        let loudest_dbfs = Tone::MAX_DBFS.min(PROBE_DBFS + headroom_db);
        let least_db = (best_db - MAX_SPREAD_DB).max(PROBE_DBFS + NEEDED_DB - loudest_dbfs);

        // Of equally wide bands the highest, which fewest people hear.
        let mut runs =
            (narrowest..=2 * STEPS).rev().flat_map(|count| clear_db.windows(count).enumerate().rev());
        let (first, run) = runs.find(|(_, run)| weakest_db(run) >= least_db).ok_or(Unfit::Distorts)?;
        let peak_dbfs = (PROBE_DBFS + WANTED_DB - weakest_db(run)).max(Self::MIN_DBFS).min(loudest_dbfs);
        Self::new(step_hz(first), step_hz(first + run.len() - 1), peak_dbfs.round() as i8)
            .ok_or(Unfit::Distorts)
    }
}

fn step_hz(step: usize) -> u16 {
    Band::LOWEST_HZ + STEP_HZ * step as u16
}

/// The power at the distance between the lanes, beyond what the room's noise puts beside it.
fn difference_tone(frames: &[Spectrum]) -> f32 {
    let hz = f32::from(STEP_HZ) * STEPS as f32;
    let excess = |frame: &Spectrum| {
        let [below, at, above] =
            [-1.0, 0.0, 1.0].map(|side| frame.around(hz + side * LIPS_HZ, LIPS_HZ / 2.0));
        at - 2.0 * (below + above)
    };
    // The probe fills half of the recording.
    quantile(frames.iter().map(excess), 0.8)
}
