//! Templates that follow their owner, for every factor.
//!
//! The enrolment's takes stay as they are. Takes learnt from granted attempts are dealt into two [`blends`], and a
//! try earns more than the enrolment gives it only as far as both agree. An impostor who is accepted once is in
//! one blend alone, and nothing learnt can cost the owner anything.

use crate::{Bits, Factor};

// Chosen by replaying real people: see `tacit eval --report`.
/// A take that earns this much needs no other factor to vouch for it.
const CLEAR_MARGIN: Bits = Bits::new(4.0).unwrap();
const OTHERS_SUPPORT: Bits = Bits::new(2.0).unwrap();
/// The least that a lesson earns against the enrolment, so that small steps cannot lead anywhere.
const DRIFT_BOUND: Bits = Bits::new(-1.0).unwrap();

/// What speaks for a take of a granted attempt. All of it is as `tacit eval` scores it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Support {
    /// Its [`evidence`].
    pub own: Bits,
    /// What it earns against the enrolment's takes alone.
    pub enrolled: Bits,
    /// The sum of the attempt's other factors, each capped.
    pub others: Bits,
}

/// Whether to learn a take. Ask only of a granted attempt, and of a take that no gate doubted.
pub fn is_lesson(factor: Factor, Support { own, enrolled, others }: Support) -> bool {
    most_learnt(factor) > 0 && enrolled >= DRIFT_BOUND && (own >= CLEAR_MARGIN || others >= OTHERS_SUPPORT)
}

/// How many of the newest learnt takes count. A template uses only so many takes, and a blend's half of these
/// leaves room for most of the enrolment's.
pub const fn most_learnt(factor: Factor) -> usize {
    match factor {
        Factor::Pattern => 8,
        Factor::Emg => 10,
        // A voice gained its owner a tenth of a bit, and an impostor who was accepted twice over four.
        _ => 0,
    }
}

/// The takes of two more templates, oldest first like both arguments. `None` until each has a learnt one.
pub fn blends<'t, T>(factor: Factor, enrolled: &'t [T], learnt: &'t [T]) -> Option<[Vec<&'t T>; 2]> {
    let learnt = &learnt[learnt.len().saturating_sub(most_learnt(factor))..];
    let blend = |first| enrolled.iter().chain(learnt[first..].iter().step_by(2)).collect();
    (learnt.len() >= 2).then(|| [0, 1].map(blend))
}

/// What a take earns, from what it does against the enrolment and against the two [`blends`]. The dots and the
/// gates are the enrolment's to judge: where it has a doubt, `blended` is `None`.
pub fn evidence(enrolled: Bits, blended: Option<[Bits; 2]>) -> Bits {
    blended.map_or(enrolled, |[one, other]| one.at_most(other).at_least(enrolled))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bits(value: f64) -> Bits {
        Bits::new(value).unwrap()
    }

    fn is_learnt(factor: Factor, [own, enrolled, others]: [f64; 3]) -> bool {
        is_lesson(factor, Support { own: bits(own), enrolled: bits(enrolled), others: bits(others) })
    }

    #[test]
    fn a_lesson_needs_a_clear_margin_or_the_other_factors_and_stays_near_the_enrolment() {
        assert!(is_learnt(Factor::Emg, [4.0, 4.0, -3.0]));
        assert!(is_learnt(Factor::Emg, [-1.0, -1.0, 2.0]));
        assert!(!is_learnt(Factor::Emg, [3.9, 3.9, 1.9]));
        assert!(!is_learnt(Factor::Emg, [8.0, -1.1, 16.0]));
        assert!(!is_learnt(Factor::Voice, [8.0, 8.0, 16.0]));
    }

    #[test]
    fn each_of_the_newest_learnt_takes_is_in_one_blend_after_the_enrolment() {
        let (enrolled, learnt) = ([100, 101], Vec::from_iter(0..11));
        let of = |factor, count| blends(factor, &enrolled, &learnt[..count]);
        assert_eq!(of(Factor::Pattern, 0), None);
        assert_eq!(of(Factor::Pattern, 1), None);
        assert_eq!(of(Factor::Pattern, 3), Some([vec![&100, &101, &0, &2], vec![&100, &101, &1]]));
        let newest = [vec![&100, &101, &3, &5, &7, &9], vec![&100, &101, &4, &6, &8, &10]];
        assert_eq!(of(Factor::Pattern, 11), Some(newest));
        assert_eq!(of(Factor::Voice, 11), None);
    }

    #[test]
    fn learning_adds_only_what_both_blends_allow_and_takes_nothing_away() {
        let earned = |blended: [f64; 2]| evidence(bits(1.0), Some(blended.map(bits)));
        assert_eq!(earned([7.0, 3.0]), bits(3.0));
        assert_eq!(earned([-5.0, 7.0]), bits(1.0));
        assert_eq!(evidence(bits(1.0), None), bits(1.0));
    }
}
