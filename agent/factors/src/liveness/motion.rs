//! Motion, as the wobble of a held carrier.
//!
//! A moving echo swings the amplitude or the phase, by where it stands against the direct path. Either counts on
//! each carrier, but one of them must swing in phase: a limiter that ducks under a loud replay swings both
//! amplitudes, and exactly in time with the voice.

use std::ops::Range;

use serde::Serialize;

use super::{
    Challenge,
    baseband::{Held, STEPS_PER_S, mean, slope, steps},
    decibels, quantile,
    spectrum::{Analyser, Spectrum},
    strongest,
};
use crate::voice::Sound;

/// Twice the time that lips take to part. Within it, sway and a clock's offset are straight lines.
pub(super) const FRAME_S: f32 = 0.24;
const HOP_S: f32 = 0.04;
/// Lips stay under 35 cm/s, which shifts 20 kHz by 40 Hz. A hand reaches into the bands beyond.
pub(super) const LIPS_HZ: f32 = 40.0;
/// An empty band starts beyond the sidebands that a low voice puts on a carrier by shaking the case.
const CLEARANCE_HZ: f32 = 150.0;
/// Taken in beyond the calibrated band, so that a narrow one still has empty bands.
const MARGIN_HZ: f32 = 240.0;
/// Four times the power. Noise has about ten degrees of freedom in a frame, and must do it on both carriers.
const MIN_RISE_DB: f32 = 6.0;
/// A hand's fastest echo lies further than this below its carrier.
const MAX_FOREIGN_DB: f32 = -15.0;

/// Each pair is for the lower and the upper carrier, in decibels against that carrier.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Motion {
    /// As the voice started.
    pub lips_db: [f32; 2],
    /// The same, of the phase alone.
    pub phase_db: [f32; 2],
    /// The most in the still period before it.
    pub still_db: [f32; 2],
    /// What bands with no carrier held in the lips' frame: noise, a plosive, clipping or a replayed tone.
    pub guard_db: [f32; 2],
    /// The strongest other tone in the still period, against the stronger carrier.
    pub foreign_db: f32,
}

/// In the recording's time. `held` begins with `still_s`.
pub(super) struct Periods {
    pub(super) still_s: Range<f32>,
    pub(super) onset_s: Range<f32>,
}

impl Motion {
    /// None if the recording has no whole frame in one of the periods.
    pub(super) fn measure(
        challenge: &Challenge,
        sound: &Sound,
        held: &[Held; 2],
        periods: &Periods,
    ) -> Option<Self> {
        let mut analyser = Analyser::new(FRAME_S, sound.rate_hz() as f32);
        let calm = empty_bands(challenge, &analyser.at(sound, periods.still_s.end - FRAME_S)?);
        let mut guard_at = |start_s| {
            let bands = empty_bands(challenge, &analyser.at(sound, start_s)?);
            // A steady whine from a power supply does not rise, and so does not count.
            let rise = strongest(bands.iter().zip(&calm).map(|(now, calm)| now - 2.0 * calm));
            Some((start_s, quantile(bands, 0.5).max(rise)))
        };
        // A burst at a frame's edge is too short to measure well, so the frames on each side speak for it too.
        let widened_s = periods.onset_s.start - HOP_S..periods.onset_s.end + HOP_S;
        let guards: Vec<_> = frames(&widened_s).map_while(&mut guard_at).collect();
        let guards =
            guards.windows(3).map(|near| (near[1].0, strongest(near.iter().map(|(_, guard)| *guard))));

        let mut wobble = Wobble::new();
        let mut lane = |held: &Held| {
            let mut at = |start_s: f32| wobble.at(held, steps(start_s - periods.still_s.start));
            let still = frames(&periods.still_s).filter_map(&mut at);
            let still = strongest(still.flat_map(|swing| [swing.amplitude, swing.phase]).flatten());
            let candidates = guards.clone().filter_map(|(start_s, guard)| {
                let Swing { amplitude, phase } = at(start_s)?;
                let [lips, faster] = [0, 1].map(|band| amplitude[band].max(phase[band]));
                Some([lips, phase[0], still, guard.max(faster)].map(decibels))
            });
            // A frame with a swing in phase is worth more than a stronger one without.
            let rise = |&[lips, phase, still, guard]: &[f32; 4]| {
                let base = still.max(guard) + MIN_RISE_DB;
                (phase >= base, lips - base)
            };
            let best = candidates.reduce(|best, next| if rise(&next) > rise(&best) { next } else { best })?;
            Some(best.map(|level| level - decibels(power(held))))
        };
        let [lower, upper] = [lane(&held[0])?, lane(&held[1])?];
        let [lips_db, phase_db, still_db, guard_db] = [0, 1, 2, 3].map(|at| [lower[at], upper[at]]);
        let foreign_db = decibels(strongest(calm)) - decibels(strongest(held.iter().map(power)));
        Some(Self { lips_db, phase_db, still_db, guard_db, foreign_db })
    }

    pub(super) fn has_foreign_tone(&self) -> bool {
        self.foreign_db > MAX_FOREIGN_DB
    }

    pub(super) fn rises(&self) -> bool {
        let rises = |level_db: [f32; 2], lane: usize| {
            level_db[lane] - self.still_db[lane].max(self.guard_db[lane]) >= MIN_RISE_DB
        };
        (0..2).all(|lane| rises(self.lips_db, lane)) && (0..2).any(|lane| rises(self.phase_db, lane))
    }

    /// Whether the still period held what would pass for motion.
    pub(super) fn is_restless(&self) -> bool {
        (0..2).all(|lane| self.still_db[lane] - self.guard_db[lane] >= MIN_RISE_DB)
    }
}

/// The carrier's mean square.
pub(super) fn power(held: &Held) -> f32 {
    mean(&held.amplitude).powi(2) / 2.0
}

/// The start of each frame that fits.
pub(super) fn frames(period_s: &Range<f32>) -> impl Iterator<Item = f32> {
    (0..)
        .map(|hop| period_s.start + hop as f32 * HOP_S)
        .take_while(|start_s| start_s + FRAME_S <= period_s.end)
}

/// The power in each band that is as wide as the lips' and clear of the carriers.
fn empty_bands(challenge: &Challenge, spectrum: &Spectrum) -> Vec<f32> {
    let (band, held_hz) = (challenge.band, challenge.held_hz());
    (0..)
        .map(|at| band.low_hz() - MARGIN_HZ + at as f32 * 2.0 * LIPS_HZ)
        .take_while(|&hz| hz <= band.high_hz() + MARGIN_HZ)
        .filter(|hz| held_hz.iter().all(|carrier| (hz - carrier).abs() >= CLEARANCE_HZ + LIPS_HZ))
        .map(|hz| spectrum.around(hz, LIPS_HZ))
        .collect()
}

pub(super) struct Wobble(Analyser);

/// The power in the lips' band and in two faster ones as wide. Noise reads in each as it does in an empty band.
pub(super) struct Swing {
    amplitude: [f32; 3],
    pub(super) phase: [f32; 3],
}

impl Wobble {
    pub(super) fn new() -> Self {
        Self(Analyser::new(FRAME_S, STEPS_PER_S))
    }

    /// In the frame that starts at step `start`.
    pub(super) fn at(&mut self, held: &Held, start: usize) -> Option<Swing> {
        let span = start..start + steps(FRAME_S);
        let (amplitude, phase) = (held.amplitude.get(span.clone())?, held.phase.get(span)?);
        Some(Swing { amplitude: self.bands(amplitude, 1.0), phase: self.bands(phase, mean(amplitude)) })
    }

    fn bands(&mut self, frame: &[f32], scale: f32) -> [f32; 3] {
        let (level, slope, middle) = (mean(frame), slope(frame), (frame.len() - 1) as f32 / 2.0);
        let trend = |at: usize| level + slope * (at as f32 - middle);
        let spectrum = self.0.of(frame.iter().enumerate().map(|(at, value)| scale * (value - trend(at))));
        [0.0, 1.0, 2.0].map(|band| spectrum.within(band * LIPS_HZ + 1.0..(band + 1.0) * LIPS_HZ + 1.0))
    }
}
