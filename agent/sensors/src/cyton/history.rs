//! The latest samples, by their number since the stream began.

use std::ops::Range;

use zeroize::Zeroize;

use super::{CHANNELS, Packet, RATE_HZ, clock::Outage};

/// The longest stroke is half a minute.
pub(super) const CAPACITY: usize = 40 * RATE_HZ as usize;
/// The ADS1299's filter takes this many samples to settle after a start.
const SETTLING: usize = 4;

type Counts = [i32; CHANNELS];

pub(super) struct History {
    /// Filled up to its first allocation and then reused, so no copy is left unwiped. `None` was lost.
    ring: Vec<Option<Counts>>,
    end: usize,
    last_counter: Option<u8>,
    pub(super) lost: u64,
}

impl History {
    pub(super) fn new() -> Self {
        Self { ring: Vec::with_capacity(CAPACITY), end: 0, last_counter: None, lost: 0 }
    }

    pub(super) fn add(&mut self, packet: &Packet) {
        match self.last_counter.replace(packet.counter) {
            // The radio sends again what it does not hear acknowledged.
            Some(last) if last == packet.counter => return,
            Some(last) => self.skip(packet.missed_since(last).into()),
            None => self.skip(packet.counter.into()),
        }
        self.push(Some(packet.counts));
    }

    /// Moves the samples that came after an outage to where they belong.
    pub(super) fn insert(&mut self, Outage { at, samples }: Outage) {
        let mut later: Vec<_> = (at.max(self.held().start)..self.end).map(|index| self.get(index)).collect();
        self.end -= later.len();
        self.skip(samples);
        later.iter().for_each(|&sample| self.push(sample));
        later.zeroize();
    }

    /// The numbers of the usable samples. The last is never a lost one.
    pub(super) fn held(&self) -> Range<usize> {
        self.end.saturating_sub(CAPACITY).max(SETTLING).min(self.end)..self.end
    }

    /// The runs of lost samples in `range`, cut to it.
    pub(super) fn gaps(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut gaps: Vec<Range<usize>> = Vec::new();
        for index in range.filter(|&index| self.get(index).is_none()) {
            match gaps.last_mut() {
                Some(gap) if gap.end == index => gap.end += 1,
                _ => gaps.push(index..index + 1),
            }
        }
        gaps
    }

    /// The samples of a held `range`, with a straight line across each gap.
    pub(super) fn filled(&self, range: Range<usize>) -> impl Iterator<Item = Counts> {
        let known = |index| Some((index, self.get(index)?));
        range.map(move |index| {
            self.get(index).unwrap_or_else(|| {
                let after = (index..self.end).find_map(known).expect("the last sample is never a lost one");
                let before = (self.held().start..index).rev().find_map(known).unwrap_or((index, after.1));
                let share = (index - before.0) as f64 / (after.0 - before.0) as f64;
                let between = |from: i32, to: i32| from + (share * f64::from(to - from)).round() as i32;
                std::array::from_fn(|channel| between(before.1[channel], after.1[channel]))
            })
        })
    }

    fn get(&self, index: usize) -> Option<Counts> {
        self.ring[index % CAPACITY]
    }

    fn skip(&mut self, samples: usize) {
        self.lost += samples as u64;
        (0..samples).for_each(|_| self.push(None));
    }

    fn push(&mut self, sample: Option<Counts>) {
        match self.ring.get_mut(self.end % CAPACITY) {
            Some(slot) => *slot = sample,
            None => self.ring.push(sample),
        }
        self.end += 1;
    }
}

impl Drop for History {
    fn drop(&mut self) {
        // Not the spare room, whose pages were never touched.
        self.ring.iter_mut().zeroize();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each sample holds its own number.
    fn history(indices: impl Iterator<Item = usize>) -> History {
        let mut history = History::new();
        indices.for_each(|index| {
            history.add(&Packet { counter: index as u8, counts: [index as i32; CHANNELS] })
        });
        history
    }

    fn is_in_place(history: &History) -> bool {
        history.filled(history.held()).map(|counts| counts[7] as usize).eq(history.held())
    }

    #[test]
    fn minutes_of_samples_keep_their_numbers_in_the_same_memory() {
        let history = history((2..75_000).filter(|index| index % 1000 != 500).flat_map(|index| [index; 2]));
        assert_eq!((history.held(), history.lost), (65_000..75_000, 77));
        assert!(is_in_place(&history) && history.ring.capacity() == CAPACITY);
    }

    #[test]
    fn an_outage_moves_the_later_samples() {
        let mut history = history((0..100).chain(400..450));
        history.insert(Outage { at: 100, samples: 256 });
        assert_eq!((history.gaps(history.held()).pop(), history.lost), (Some(100..400), 300));
        assert!(is_in_place(&history));
    }
}
