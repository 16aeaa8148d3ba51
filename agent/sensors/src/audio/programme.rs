//! What the speaker plays in one go: silence, with a tone and a cue in it.

use tacit_factors::liveness::Tone;

/// Positions count from the stream's first sample.
#[derive(Default)]
pub(super) struct Programme {
    tone: Option<Tone>,
    tone_start: usize,
    cue: Vec<f32>,
    cue_start: usize,
    position: usize,
    /// Just after the last sample that was not silent.
    sounded_until: usize,
    block: Vec<f32>,
}

impl Programme {
    pub(super) fn with_tone(self, tone: Option<Tone>, tone_start: usize) -> Self {
        Self { tone, tone_start, ..self }
    }

    pub(super) fn with_cue(self, cue: Vec<f32>, cue_start: usize) -> Self {
        Self { cue, cue_start, ..self }
    }

    pub(super) fn has_tone(&self) -> bool {
        self.tone.is_some()
    }

    pub(super) fn next(&mut self, count: usize) -> &[f32] {
        self.block.clear();
        self.block.resize(count, 0.0);
        let from = |start: usize| start.saturating_sub(self.position).min(count);
        if let Some(tone) = &mut self.tone {
            tone.add_to(&mut self.block[from(self.tone_start)..]);
        }
        let cue = self.cue.iter().skip(self.position.saturating_sub(self.cue_start));
        self.block[from(self.cue_start)..].iter_mut().zip(cue).for_each(|(sample, cue)| *sample += cue);
        if let Some(last) = self.block.iter().rposition(|&sample| sample != 0.0) {
            self.sounded_until = self.position + last + 1;
        }
        self.position += count;
        &self.block
    }

    /// The tone ramps down, and a cue that has begun plays to its end.
    pub(super) fn stop(&mut self) {
        self.tone.iter_mut().for_each(Tone::stop);
        if self.position <= self.cue_start {
            self.cue.clear();
        }
    }

    /// How many samples it takes to reach the end.
    pub(super) fn remaining(&self) -> usize {
        let left = |start: usize, length: usize| {
            if length == 0 { 0 } else { (start + length).saturating_sub(self.position) }
        };
        let tone = self.tone.as_ref().map_or(0, Tone::remaining);
        left(self.tone_start.max(self.position), tone).max(left(self.cue_start, self.cue.len()))
    }

    /// How many of the last samples given out were silent.
    pub(super) fn silent(&self) -> usize {
        self.position - self.sounded_until
    }
}
