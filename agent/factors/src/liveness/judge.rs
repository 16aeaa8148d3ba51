use std::ops::Range;

use super::{
    Challenge, Failure, Figures, Freshness, Motion,
    baseband::{Demodulator, Held, KERNEL_S, steps},
    freshness::Arrival,
    motion::Periods,
    tone::{END_S, RAMP_S},
};
use crate::voice::Sound;

/// Nobody answers sooner, so the voice was already on its way.
const MIN_REACTION_S: f32 = 0.1;
/// Lips part just before the voice in "pa", and up to 200 ms after it in "ma". Half a frame is added each side.
const AROUND_ONSET_S: Range<f32> = -0.25..0.4;
/// A breath and the closing of the lips come before that, and count as neither stillness nor speech.
const PREPARATION_S: f32 = 0.45;
/// Motion before this much stillness is forgiven: the hand has only just left the touchpad.
const STILLNESS_S: f32 = 0.7;

/// `sound` starts with the tone's first sample, and `voiced_s` is where the speech matcher found the syllable.
/// Only its start is held against the echo, since people close their mouths when they please.
pub fn judge(challenge: &Challenge, sound: &Sound, voiced_s: Range<f32>) -> Figures {
    let demodulator = Demodulator::new(sound);
    let arrival = Arrival::find(challenge, &demodulator);
    let [settled_s, prompt_s, fading_s] =
        [challenge.settled_s(), challenge.prompt_s(), END_S - RAMP_S].map(|time| time + arrival.delay_s);
    let last_s = (sound.samples().len() as f32 / sound.rate_hz() as f32).min(fading_s) - KERNEL_S;

    let earliest_s = prompt_s + MIN_REACTION_S;
    let latest_s = fading_s - KERNEL_S - AROUND_ONSET_S.end;
    let onset_s = voiced_s.start.max(earliest_s).min(latest_s);
    let still_until_s = prompt_s.max(onset_s - PREPARATION_S);
    let periods = Periods {
        still_s: settled_s.max(still_until_s - STILLNESS_S)..still_until_s,
        onset_s: onset_s + AROUND_ONSET_S.start..last_s.min(onset_s + AROUND_ONSET_S.end),
    };
    let span = steps(periods.still_s.start)..steps(periods.onset_s.end);
    let held = challenge.held_hz().map(|hz| Held::new(&demodulator.at(hz, span.clone())));
    let freshness = Freshness::new(&arrival, &held, challenge.held_hz());

    let motion = match voiced_s.start {
        _ if !freshness.has_every_note() => Err(Failure::NotFresh),
        start_s if (earliest_s..=latest_s).contains(&start_s) => {
            Motion::measure(challenge, sound, &held, &periods).ok_or(Failure::TooLate)
        }
        start_s if start_s < earliest_s => Err(Failure::TooEarly),
        _ => Err(Failure::TooLate),
    };
    let failure = match motion {
        Err(failure) => Some(failure),
        Ok(motion) if motion.has_foreign_tone() => Some(Failure::ForeignTone),
        Ok(motion) if motion.rises() && freshness.is_steady() => None,
        Ok(motion) if motion.is_restless() => Some(Failure::Restless),
        Ok(_) if !freshness.is_steady() => Some(Failure::NotFresh),
        Ok(_) => Some(Failure::NoMotion),
    };
    Figures { failure, reaction_ms: 1e3 * (voiced_s.start - prompt_s), freshness, motion: motion.ok() }
}
