//! What one attempt plays: two carriers that each hop twice and then hold, and a prompt.
//!
//! The hops come first. A hop blinds its carrier until the room has stopped ringing, and the moment of speech
//! is not ours to choose.

use std::ops::Range;

use super::{
    Band, Tone,
    tone::{END_S, Note, START_S},
};

/// The demodulator rejects whatever is this far from its carrier.
const LANE_GAP_HZ: f32 = 300.0;
/// Four bins of the shortest note, beyond which Hann's window leaks under -45 dB.
const NOTE_GAP_HZ: f32 = 50.0;
pub(super) const SHORT_NOTE_S: Range<f32> = 0.1..0.16;
/// Air absorbs half a decibel a metre at 19 kHz, so a hop has stopped ringing by then.
const SETTLING_S: f32 = 0.12;
/// After a third of a second of stillness, and early enough to leave 1.4 s for reacting.
const PROMPT_S: Range<f32> = 1.0..1.25;

/// A secret until it has been played, and of no use afterwards.
pub struct Challenge {
    pub(super) band: Band,
    /// The last note of each is the held one.
    pub(super) lanes: [[Note; 3]; 2],
    prompt_s: f32,
}

impl Challenge {
    /// Two for each choice: the prompt, and each lane's order, three frequencies and two lengths.
    pub const RANDOM_BYTES: usize = 2 * (1 + 2 * 6);

    /// Every choice has bytes of its own, so that hearing one tells nothing of the next.
    pub fn draw(band: Band, random: &[u8; Self::RANDOM_BYTES]) -> Self {
        let mut pairs = random.as_chunks().0.iter();
        let mut choose = |range: Range<f32>| {
            let pair = pairs.next().expect("there are two bytes for each choice");
            range.start + (range.end - range.start) * f32::from(u16::from_le_bytes(*pair)) / 65_536.0
        };
        let lane_hz = (band.high_hz() - band.low_hz() - LANE_GAP_HZ) / 2.0;
        let lanes = [band.low_hz(), band.high_hz() - lane_hz].map(|low_hz| {
            // A note from each third of the lane, in any of the six orders.
            let (third_hz, order) = ((lane_hz + NOTE_GAP_HZ) / 3.0, choose(0.0..6.0) as usize);
            let mut thirds = [0.0, 1.0, 2.0].map(|third| low_hz + third * third_hz);
            thirds.swap(0, order % 3);
            thirds.swap(1, 1 + order / 3);
            let first_hop_s = START_S + choose(SHORT_NOTE_S);
            let times = [START_S, first_hop_s, first_hop_s + choose(SHORT_NOTE_S), END_S];
            [0, 1, 2].map(|at| Note {
                hz: thirds[at] + choose(0.0..third_hz - NOTE_GAP_HZ),
                start_s: times[at],
                end_s: times[at + 1],
            })
        });
        Self { band, lanes, prompt_s: choose(PROMPT_S) }
    }

    /// None if the rate is too low to carry it.
    pub fn tone(&self, rate_hz: u32) -> Option<Tone> {
        Tone::new([&self.lanes[0], &self.lanes[1]], self.band.peak_dbfs(), rate_hz)
    }

    /// When to ask for the syllable, from the tone's first sample.
    pub fn prompt_s(&self) -> f32 {
        self.prompt_s
    }

    pub(super) fn held_hz(&self) -> [f32; 2] {
        self.lanes.map(|[.., held]| held.hz)
    }

    /// From when both carriers are steady.
    pub(super) fn settled_s(&self) -> f32 {
        self.lanes[0][2].start_s.max(self.lanes[1][2].start_s) + SETTLING_S
    }
}
