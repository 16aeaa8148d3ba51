//! Recognising a recording that has been seen before. Muscles never repeat a waveform, and the board's radio
//! takes anyone's packets.

use serde::{Deserialize, Serialize};
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{Take, hum::mains_period};

/// The stretch that is compared, in samples: about half a second.
const STRETCH: usize = u128::BITS as usize;
/// One from each part of a take, so that a part of it is known too.
const STRETCHES: usize = 4;
/// Signs that may differ in a stretch that repeats. Different takes differ in 64, give or take 7.
const MOST_DIFFERING: u32 = 18;
/// A stretch that differs from the one a mains period earlier in fewer signs is hum or silence, which recur.
const LEAST_FRESH: u32 = 56;
const SEARCHED_TOGETHER: usize = 64;

/// The sign of each step of a take's waveform, a bit a sample. Gain and offset do not change it. It is a
/// secret, though the take cannot be rebuilt from it.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, ZeroizeOnDrop)]
pub struct Fingerprint {
    signs: Vec<u64>,
    /// The signs where the take is loudest, which noise changes least.
    loudest: Vec<[u64; 2]>,
}

impl Fingerprint {
    pub fn of(take: &Take) -> Self {
        let (signal, layout) = (&take.signal, take.signal.layout());
        let period = mains_period(layout.rate_hz);
        let mix = signal.microvolts().chunks_exact(layout.channels.len()).map(|sample| sample.iter().sum());
        let mix: Zeroizing<Vec<f32>> = Zeroizing::new(mix.collect());
        // Less the same step a mains period earlier. That cancels hum, and has no transient to shift.
        let steps = mix.windows(period + 2).map(|at| (at[period + 1] - at[period]) - (at[1] - at[0]));
        let steps = Zeroizing::new(steps.collect::<Vec<_>>());
        let pack =
            |steps: &[f32]| steps.iter().rev().fold(0, |word, &step| word << 1 | u64::from(step > 0.0));
        let signs: Vec<_> = steps.chunks(64).map(pack).collect();
        let totals = steps.iter().scan(0.0, |total, step| {
            *total += f64::from(step.abs());
            Some(*total)
        });
        let totals = Zeroizing::new([0.0].into_iter().chain(totals).collect::<Vec<_>>());
        let loudness = |start: usize| totals[start + STRETCH] - totals[start];
        let starts = totals.len().saturating_sub(STRETCH);
        let loudest = (0..STRETCHES).filter_map(|part| {
            let part = part * starts / STRETCHES..(part + 1) * starts / STRETCHES;
            let start = part.max_by(|&one, &other| loudness(one).total_cmp(&loudness(other)))?;
            let stretch = |start| [word_at(&signs, start), word_at(&signs, start + 64)];
            let neighbour = stretch(start.checked_sub(period).unwrap_or(start + period));
            let differing = (0..2).map(|half| (stretch(start)[half] ^ neighbour[half]).count_ones());
            (differing.sum::<u32>() >= LEAST_FRESH).then(|| stretch(start))
        });
        Self { loudest: loudest.collect(), signs }
    }

    /// Whether some loud half second of this take is also in `earlier`: at any time, either way up, and forwards
    /// or backwards, since the matchers cannot tell those apart.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let starts = (64 * earlier.signs.len() + 1).saturating_sub(STRETCH);
        let words =
            Zeroizing::new((0..starts + 64).map(|start| word_at(&earlier.signs, start)).collect::<Vec<_>>());
        let is_near =
            |differing: u32, of: u32| (differing <= MOST_DIFFERING) | (differing >= of - MOST_DIFFERING);
        let backwards =
            self.loudest.iter().map(|[first, second]| [second.reverse_bits(), first.reverse_bits()]);
        self.loudest.iter().copied().chain(backwards).any(|[first, second]| {
            words[..starts].chunks(SEARCHED_TOGETHER).zip(words[64..].chunks(SEARCHED_TOGETHER)).any(
                |(ones, others)| {
                    // Nearly every start fails on its first half, and without a branch they are tried side by side.
                    ones.iter().fold(false, |any, one| any | is_near((one ^ first).count_ones(), 64))
                        && ones.iter().zip(others).any(|(one, other)| {
                            is_near((one ^ first).count_ones() + (other ^ second).count_ones(), u128::BITS)
                        })
                },
            )
        })
    }

    /// Whether this take repeats a stored one or a recent attempt.
    pub fn is_replay(&self, stored: &[Self], recent: &[Self]) -> bool {
        stored.iter().chain(recent).any(|earlier| self.repeats(earlier))
    }
}

/// The 64 signs from `start`, with zeros after the end.
#[inline]
fn word_at(signs: &[u64], start: usize) -> u64 {
    let word = |index: usize| u128::from(signs.get(index).copied().unwrap_or(0));
    ((word(start / 64) | word(start / 64 + 1) << 64) >> (start % 64)) as u64
}
