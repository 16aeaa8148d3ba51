//! Whether the muscles worked, and when. Nothing here depends on the gain.

use std::{array, f32::consts::LN_10, ops::Range};

use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{
    Doubt, Fault, MOST_CHANNELS,
    frames::Frames,
    lanes::{Lanes, across},
};
use crate::quantile::quantile_among;

/// One channel of steady noise swings this much by chance, and more channels by the root of their number less.
const CHANCE_SWING_DB: f32 = 5.0;
/// Resting arms in the corpora mostly swing less than this beyond chance.
const RESTING_SWING_DB: f32 = 1.5;
/// A probe must swing this share of what the takes usually do. The corpora's owners do 99 times in 100.
const SHARE_OF_USUAL_SWING: f32 = 0.4;
/// The moments round a stroke have twice its power only if something else moved the arm.
const OUT_OF_STEP_DB: f32 = 3.0;
/// A channel has lost its muscle if it swings no more than chance can,
const SILENT_SWING_DB: f32 = 8.5;
/// and stands this much lower among the others than in any take. About one owner's try in 1,000 does.
const SILENT_DROP_DB: f32 = 8.0;

/// What a probe's activity is held to.
#[derive(ZeroizeOnDrop)]
pub(super) struct Usual {
    swing: f32,
    lowest_standing: [f32; MOST_CHANNELS],
}

/// Levels are in decibels.
#[derive(ZeroizeOnDrop)]
pub(super) struct Activity {
    /// From the take's quiet frames to the stroke's loud ones, over all channels.
    pub swing: f32,
    channel_swings: [f32; MOST_CHANNELS],
    /// Each channel's loud frames, against the middle channel's.
    standing: [f32; MOST_CHANNELS],
    /// Whether the swing is no more than noise or a resting arm gives.
    pub is_steady: bool,
    is_out_of_step: bool,
    has_quiet_start: bool,
}

impl Activity {
    pub fn of(frames: &Frames, channels: usize, stroke: Option<&Range<usize>>) -> Result<Self, Fault> {
        let levels: Lanes = frames.levels().map(|level| level * (10.0 / LN_10)).collect();
        let before = |sample| (0..levels.len()).take_while(|&frame| frames.centre(frame) < sample).count();
        let during = stroke.map_or(0..levels.len(), |stroke| before(stroke.start)..before(stroke.end));
        if during.is_empty() {
            return Err(Fault::TooShort);
        }
        let overall = Course::of(levels.iter().map(|&level| across(level, channels)), &during);
        let (mut each, mut loud) = ([0.0; MOST_CHANNELS], [0.0; MOST_CHANNELS]);
        for channel in 0..channels {
            let course = Course::of(levels.iter().map(|level| level.as_array()[channel]), &during);
            (each[channel], loud[channel]) = (course.swing, course.loud);
        }
        let mut ranked = loud;
        let middle = quantile_among(&mut ranked[..channels], 0.5);
        Ok(Self {
            swing: overall.swing,
            channel_swings: each,
            standing: loud.map(|loud| loud - middle),
            is_steady: overall.swing < RESTING_SWING_DB + CHANCE_SWING_DB / (channels as f32).sqrt(),
            is_out_of_step: overall.around > overall.loud + OUT_OF_STEP_DB,
            has_quiet_start: during.start > 0,
        })
    }

    /// Of a take for enrolling.
    pub fn doubt(&self) -> Option<Doubt> {
        if self.is_out_of_step { Some(Doubt::OutOfStep) } else { self.is_steady.then_some(Doubt::Resting) }
    }

    /// Of a probe with these `channels`. A file may hold a held grip and no rest, so it may be steady.
    pub fn doubt_beside(&self, usual: &Usual, channels: &[u8]) -> Option<Doubt> {
        let is_silent = |&(at, _): &(usize, &u8)| {
            self.channel_swings[at] < SILENT_SWING_DB
                && self.standing[at] < usual.lowest_standing[at] - SILENT_DROP_DB
        };
        let is_weak = self.swing < SHARE_OF_USUAL_SWING * usual.swing;
        self.doubt()
            .filter(|&doubt| self.has_quiet_start || doubt == Doubt::OutOfStep)
            .or(is_weak.then_some(Doubt::Resting))
            .or_else(|| channels.iter().enumerate().find(is_silent).map(|(_, &number)| Doubt::Silent(number)))
    }
}

impl Usual {
    /// There are some `takes`.
    pub fn of(takes: &[&Activity]) -> Self {
        let mut swings: Vec<_> = takes.iter().map(|take| take.swing).collect();
        let lowest = |at: usize| takes.iter().map(|take| take.standing[at]).fold(f32::INFINITY, f32::min);
        Self { swing: quantile_among(&mut swings, 0.5), lowest_standing: array::from_fn(lowest) }
    }
}

/// One level through a take.
struct Course {
    /// During the stroke.
    loud: f32,
    /// The louder frames before and after it. Minus infinity if there are none.
    around: f32,
    swing: f32,
}

impl Course {
    fn of(levels: impl Iterator<Item = f32>, during: &Range<usize>) -> Self {
        let mut levels = Zeroizing::new(levels.collect::<Vec<_>>());
        levels.rotate_left(during.start);
        let (inside, outside) = levels.split_at_mut(during.len());
        let loud = quantile_among(inside, 0.95);
        // Beside a long stroke the rest is under a tenth of the take.
        let (rest, around) = if outside.is_empty() {
            (f32::INFINITY, f32::NEG_INFINITY)
        } else {
            (quantile_among(outside, 0.25), quantile_among(outside, 0.75))
        };
        Self { loud, around, swing: loud - quantile_among(&mut levels, 0.1).min(rest) }
    }
}
