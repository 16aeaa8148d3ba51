//! Whether the muscles worked, and when. Nothing here depends on the gain.

use std::{f32::consts::LN_10, ops::Range};

use zeroize::Zeroizing;

use super::{Doubt, Fault, frames::Frames, lanes::across};

/// One channel of steady noise swings this much by chance, and more channels by the root of their number less.
const CHANCE_SWING_DB: f32 = 5.0;
/// Resting arms in the corpora mostly swing less than this beyond chance.
const RESTING_SWING_DB: f32 = 1.5;
/// A probe must swing this share of what the takes usually do. The corpora's owners do 99 times in 100.
const SHARE_OF_USUAL_SWING: f32 = 0.4;
/// Drawing is over twice as quiet as the moments round it only if something else moved the arm.
const OUT_OF_STEP_DB: f32 = 3.0;

#[derive(Clone, Copy)]
pub(super) struct Activity {
    /// From the take's quiet frames to the stroke's loud ones.
    pub swing_db: f32,
    /// Whether the swing is no more than noise or a resting arm gives.
    pub is_steady: bool,
    is_out_of_step: bool,
    has_quiet_start: bool,
}

impl Activity {
    pub fn of(frames: &Frames, channels: usize, stroke: Option<&Range<usize>>) -> Result<Self, Fault> {
        let decibels = frames.levels().map(|level| across(level, channels) * 10.0 / LN_10);
        let mut all = Zeroizing::new(decibels.collect::<Vec<_>>());
        let side = |is_inside| {
            let is_on_side =
                |frame| stroke.is_none_or(|stroke| stroke.contains(&frames.centre(frame))) == is_inside;
            let levels = all.iter().enumerate().filter(|&(frame, _)| is_on_side(frame));
            Zeroizing::new(levels.map(|(_, &level)| level).collect::<Vec<_>>())
        };
        let (mut inside, mut outside) = (side(true), side(false));
        let loud = quantile(&mut inside, 0.95).ok_or(Fault::TooShort)?;
        let swing_db = loud - quantile(&mut all, 0.1).ok_or(Fault::TooShort)?;
        Ok(Self {
            swing_db,
            is_steady: swing_db < RESTING_SWING_DB + CHANCE_SWING_DB / (channels as f32).sqrt(),
            is_out_of_step: quantile(&mut outside, 0.75).is_some_and(|around| around > loud + OUT_OF_STEP_DB),
            has_quiet_start: !outside.is_empty(),
        })
    }

    /// Of a take for enrolling.
    pub fn doubt(&self) -> Option<Doubt> {
        if self.is_out_of_step { Some(Doubt::OutOfStep) } else { self.is_steady.then_some(Doubt::Resting) }
    }

    /// Of a probe. A file may hold a held grip and no rest, so being steady does not count against it.
    pub fn doubt_beside(&self, usual_swing_db: f32) -> Option<Doubt> {
        let is_weak = self.swing_db < SHARE_OF_USUAL_SWING * usual_swing_db;
        self.doubt().filter(|_| self.has_quiet_start).or(is_weak.then_some(Doubt::Resting))
    }
}

/// The nearest of `values`, which it reorders.
pub(super) fn quantile(values: &mut [f32], share: f32) -> Option<f32> {
    let rank = (share * values.len().checked_sub(1)? as f32).round() as usize;
    Some(*values.select_nth_unstable_by(rank, f32::total_cmp).1)
}
