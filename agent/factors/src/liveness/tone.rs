//! The only source of ultrasound: whatever notes it is given, it keeps to a level, a length and smooth edges.

use std::f64::consts::TAU;

use realfft::num_complex::Complex64;

/// Measured: with ramps this long, a one-second tone puts -144 dB below 16 kHz, against -45 dB with none.
pub(super) const RAMP_S: f32 = 0.02;
/// Silence before the first note, which shows what the room holds without it.
pub(super) const START_S: f32 = 0.2;
pub(super) const END_S: f32 = START_S + Tone::MAX_S;
/// At a lower rate the highest carrier would fold down to where it can be heard.
pub(super) const MIN_RATE_HZ: u32 = 44_100;

/// One frequency for a while, ramps included. Times count from the first sample.
#[derive(Clone, Copy)]
pub(super) struct Note {
    pub(super) hz: f32,
    pub(super) start_s: f32,
    pub(super) end_s: f32,
}

/// Two lanes of notes, as samples.
pub struct Tone {
    lanes: [Lane; 2],
    rate_hz: f32,
    /// Of each lane.
    amplitude: f32,
    position: usize,
    end: usize,
}

/// It plays one note at a time.
struct Lane {
    /// The next is last.
    notes: Vec<Note>,
    phasor: Complex64,
}

impl Tone {
    /// The peak of both lanes together. Tweeters have burnt out at -2 dBFS for 40 s.
    pub const MAX_DBFS: f32 = -20.0;
    pub const MAX_S: f32 = 3.0;

    /// Each lane's notes are in order.
    pub(super) fn new(lanes: [&[Note]; 2], peak_dbfs: f32, rate_hz: u32) -> Option<Self> {
        let end_s = lanes.into_iter().flatten().map(|note| note.end_s).fold(0.0, f32::max).min(END_S);
        let lane = |notes: &[Note]| Lane {
            notes: notes
                .iter()
                .rev()
                .map(|&note| Note { start_s: note.start_s.max(START_S), ..note })
                .collect(),
            phasor: Complex64::ONE,
        };
        (rate_hz >= MIN_RATE_HZ).then(|| Self {
            lanes: lanes.map(lane),
            rate_hz: rate_hz as f32,
            amplitude: 10_f32.powf(peak_dbfs.min(Self::MAX_DBFS) / 20.0) / 2.0,
            position: 0,
            end: (end_s * rate_hz as f32) as usize,
        })
    }

    /// Adds the next samples to `block`. After the end there is nothing to add.
    pub fn add_to(&mut self, block: &mut [f32]) {
        let span = self.position..(self.position + block.len()).min(self.end);
        let ramp_length = RAMP_S * self.rate_hz;
        for lane in &mut self.lanes {
            let mut from = span.start;
            while let Some(note) = lane.notes.last().filter(|_| from < span.end) {
                let [start, end] = [note.start_s, note.end_s].map(|time| (time * self.rate_hz) as usize);
                // One multiplication a sample, where a sine would be too slow for an emulated machine.
                let turn = Complex64::cis(TAU * f64::from(note.hz) / f64::from(self.rate_hz));
                for at in from.max(start)..end.min(span.end) {
                    let mut gain = ramp((at - start).min(end - at) as f32 / ramp_length);
                    if end > self.end {
                        gain *= ramp((self.end - at) as f32 / ramp_length);
                    }
                    block[at - span.start] += self.amplitude * gain * lane.phasor.im as f32;
                    lane.phasor *= turn;
                }
                from = from.max(end);
                if end <= span.end {
                    lane.notes.pop();
                }
            }
        }
        self.position += block.len();
    }

    /// Ramps down from here. A tone that has not begun never does.
    pub fn stop(&mut self) {
        let has_begun = self.position as f32 > START_S * self.rate_hz;
        let ramp_length = if has_begun { (RAMP_S * self.rate_hz).ceil() as usize } else { 0 };
        self.end = self.end.min(self.position + ramp_length);
    }

    /// How many samples are still to come.
    pub fn remaining(&self) -> usize {
        self.end.saturating_sub(self.position)
    }
}

/// A raised cosine from 0 to 1 while `share` goes from 0 to 1, and level on either side.
pub fn ramp(share: f32) -> f32 {
    match share {
        ..=0.0 => 0.0,
        1.0.. => 1.0,
        _ => 0.5 - 0.5 * (std::f32::consts::PI * share).cos(),
    }
}
