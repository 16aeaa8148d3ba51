//! Keeps the best of a microphone's channels.

use std::mem;

use tacit_factors::voice::Sound;
use zeroize::Zeroizing;

use super::{
    Cause,
    duplex::{BLOCK_S, Formats, frames},
};

/// The channels are compared over this much.
const COMPARED_S: f32 = 0.2;
/// -130 dBFS, under any microphone's own noise.
const DEAD_POWER: f32 = 1e-13;

pub(super) struct Recorder {
    rate_hz: u32,
    channels: usize,
    /// Each channel that is still kept, by its number. None outgrows its allocation, which would leave a copy.
    tracks: Vec<(usize, Zeroizing<Vec<f32>>)>,
    is_chosen: bool,
}

impl Recorder {
    /// It takes `max_s` and one block more.
    pub(super) fn new(formats: Formats, max_s: f32) -> Self {
        let (rate_hz, channels) = (formats.rate_hz, formats.channels());
        let track = |channel| (channel, Zeroizing::new(Vec::with_capacity(frames(max_s + BLOCK_S, rate_hz))));
        Self { rate_hz, channels, tracks: (0..channels).map(track).collect(), is_chosen: false }
    }

    pub(super) fn push(&mut self, interleaved: &[f32]) {
        for (channel, track) in &mut self.tracks {
            let room = track.capacity() - track.len();
            track.extend(interleaved.chunks_exact(self.channels).take(room).map(|frame| frame[*channel]));
        }
    }

    pub(super) fn seconds(&self) -> f32 {
        self.tracks[0].1.len() as f32 / self.rate_hz as f32
    }

    pub(super) fn is_full(&self) -> bool {
        self.tracks[0].1.len() == self.tracks[0].1.capacity()
    }

    /// The live channel. The first call that finds any chooses the liveliest, and forgets the others.
    pub(super) fn live(&mut self) -> Option<&[f32]> {
        if !self.is_chosen {
            let count = frames(COMPARED_S, self.rate_hz);
            let powers = self.tracks.iter().map(|(channel, track)| (*channel, liveliness(track, count)));
            let (best, _) = powers
                .filter(|(_, power)| *power > DEAD_POWER)
                .max_by(|one, other| one.1.total_cmp(&other.1))?;
            self.tracks.retain(|(channel, _)| *channel == best);
            self.is_chosen = true;
        }
        Some(&self.tracks[0].1)
    }

    /// The live channel without its offset.
    pub(super) fn finish(mut self) -> Result<Sound, Cause> {
        let offset = mean(self.live().ok_or(Cause::NoSignal)?);
        let mut samples = mem::take(&mut *self.tracks[0].1);
        samples.iter_mut().for_each(|sample| *sample -= offset);
        Sound::new(self.rate_hz, samples).map_err(|error| Cause::Other(error.to_string()))
    }
}

pub(super) fn mean(samples: &[f32]) -> f32 {
    (samples.iter().copied().map(f64::from).sum::<f64>() / samples.len().max(1) as f64) as f32
}

/// The power of the last `count` changes. A channel with no microphone may rest anywhere, or drift.
fn liveliness(track: &[f32], count: usize) -> f32 {
    track.windows(2).rev().take(count).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f32>() / count as f32
}
