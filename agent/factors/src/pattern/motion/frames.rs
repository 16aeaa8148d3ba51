//! A stroke's movement as a sequence that can be warped onto another's.

use std::array::from_fn;

use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use crate::{
    dtw::dtw_side_by_side,
    pattern::geometry::{Point, cross, length, minus, scaled, slopes, smooth},
};

// Chosen by measuring on real people's strokes.
const FRAMES: usize = 64;
const BAND: usize = 10;
/// Below 1, so that the slow parts, where people differ most, are not drowned by the fast.
const SPEED_POWER: f32 = 0.7;
const ACCELERATION_WEIGHT: f32 = 1.5;
const TURNING_WEIGHT: f32 = 2.0;
/// Smoothing in moments, for a real stroke and for a generic hand's.
pub(super) const DRAWN_SIGMA: f32 = 2.8;
const REDRAWN_SIGMA: f32 = 4.0;

/// Keeps a copy of a take from being infinitely near it.
const LEAST_DISTANCE: f32 = 0.02;
/// As a share of the mean speed. It keeps the power finite at a standstill.
const LEAST_SPEED: f32 = 1e-3;
const CHANNELS: usize = 5;
/// Distances taken at once: what one vector register holds on every 64-bit processor.
const LANES: usize = 4;
const MOMENTS_PER_FRAME: usize = 4;
pub(super) const MOMENTS: usize = FRAMES * MOMENTS_PER_FRAME + 1;

/// Where the finger was at even steps of time.
pub(super) type Track = [Point; MOMENTS];

/// Velocity, acceleration and turning at even steps of time, whatever the stroke's size and duration.
#[derive(Zeroize, ZeroizeOnDrop)]
pub(super) struct Frames {
    values: [[f32; CHANNELS]; FRAMES],
    /// As a share of the box.
    pub mean_step: f32,
}

impl Frames {
    pub fn drawn(track: &Track) -> Self {
        Self::smoothed(track, DRAWN_SIGMA)
    }

    pub fn redrawn(track: &Track) -> Self {
        Self::smoothed(track, REDRAWN_SIGMA)
    }

    fn smoothed(track: &Track, sigma: f32) -> Self {
        let track = Zeroizing::new(smooth(track, sigma));
        let step =
            |frame: usize| minus(track[(frame + 1) * MOMENTS_PER_FRAME], track[frame * MOMENTS_PER_FRAME]);
        let mean_speed = (0..FRAMES).map(|frame| length(step(frame))).sum::<f32>() / FRAMES as f32;
        let velocities = Zeroizing::new(from_fn::<_, FRAMES, _>(|frame| {
            let velocity = scaled(step(frame), 1.0 / mean_speed);
            scaled(velocity, (length(velocity) + LEAST_SPEED).powf(SPEED_POWER - 1.0))
        }));
        let accelerations = Zeroizing::new(slopes(&velocities));
        let values = from_fn(|frame| {
            let (velocity, acceleration) = (velocities[frame], accelerations[frame]);
            let [dx, dy] = scaled(acceleration, ACCELERATION_WEIGHT);
            [velocity[0], velocity[1], dx, dy, TURNING_WEIGHT * cross(velocity, acceleration)]
        });
        Self { values, mean_step: mean_speed }
    }
}

/// Several strokes' frames, interleaved so that another's distances to them are taken side by side.
#[derive(Zeroize, ZeroizeOnDrop)]
pub(super) struct Gallery {
    batches: Vec<[[[f32; LANES]; CHANNELS]; FRAMES]>,
    count: usize,
}

impl Gallery {
    pub fn of(strokes: &[Frames]) -> Self {
        // Spare lanes repeat the batch's strokes.
        let interleave = |batch: &[Frames]| {
            from_fn(|frame| {
                from_fn(|channel| from_fn(|lane| batch[lane % batch.len()].values[frame][channel]))
            })
        };
        Self { batches: strokes.chunks(LANES).map(interleave).collect(), count: strokes.len() }
    }

    /// The cost for each frame of warping `other` onto each stroke, in order.
    pub fn distances(&self, other: &Frames) -> impl Iterator<Item = f32> {
        let totals = self.batches.iter().flat_map(|batch| {
            dtw_side_by_side(FRAMES, FRAMES, BAND, |row, column| {
                let mut costs = [0.0; LANES];
                for (ours, theirs) in other.values[row].iter().zip(&batch[column]) {
                    for lane in 0..LANES {
                        costs[lane] += (ours - theirs[lane]).abs();
                    }
                }
                costs
            })
        });
        totals.take(self.count).map(|total| LEAST_DISTANCE + total / FRAMES as f32)
    }
}
