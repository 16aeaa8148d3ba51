use tacit_factors::pattern::{Dots, DotsError};

use crate::{SECRET, good_patterns, ruled};

fn traced(corners: &[[f32; 2]]) -> Option<Vec<u8>> {
    Dots::trace(&ruled(corners)).map(|dots| dots.numbers().to_vec())
}

#[test]
fn the_legal_patterns_are_as_many_as_androids() {
    let mut by_length = [0; 10];
    Dots::all().for_each(|dots| by_length[dots.numbers().len()] += 1);
    assert_eq!(by_length, [0, 0, 0, 0, 1624, 7152, 26_016, 72_912, 140_704, 140_704]);
    assert_eq!(by_length.iter().sum::<usize>(), 389_112);
}

#[test]
fn an_illegal_pattern_is_refused_with_its_cause() {
    for (numbers, error) in [
        (&[1, 2, 3][..], DotsError::TooFew),
        (&[1, 2, 0, 4], DotsError::NoSuchDot),
        (&[1, 2, 10, 4], DotsError::NoSuchDot),
        (&[1, 2, 5, 1], DotsError::Repeated),
        (&[1, 2, 3, 4, 5, 6, 7, 8, 9, 1], DotsError::Repeated),
        (&[1, 3, 6, 9], DotsError::Jump),
        (&[7, 3, 6, 9], DotsError::Jump),
    ] {
        assert_eq!(Dots::new(numbers).err(), Some(error), "{numbers:?}");
    }
}

#[test]
fn a_used_dot_may_be_crossed_and_a_knights_move_crosses_none() {
    assert_eq!(Dots::new(&[2, 1, 3, 4]).unwrap().numbers(), [2, 1, 3, 4]);
}

#[test]
fn a_ruled_pattern_traces_as_itself() {
    for dots in good_patterns(300) {
        assert_eq!(traced(&dots.centres().collect::<Vec<_>>()).unwrap(), dots.numbers());
    }
}

#[test]
fn steering_round_a_dot_still_collects_it() {
    assert_eq!(traced(&[[0.17, 0.17], [0.5, 0.0], [0.83, 0.17], [0.83, 0.5]]).unwrap(), [1, 2, 3, 6]);
}

#[test]
fn three_dots_are_no_pattern() {
    assert_eq!(traced(&[[0.17, 0.17], [0.83, 0.17], [0.17, 0.17]]), None);
}

#[test]
fn letters_and_squares_are_guessable_however_they_are_turned() {
    for numbers in [
        &[1, 4, 7, 8, 9][..],
        &[9, 6, 3, 2, 1],
        &[1, 2, 3, 5, 7, 8, 9],
        &[7, 4, 1, 5, 9, 6, 3],
        &[3, 2, 1, 4, 5, 6, 9, 8, 7],
        &[6, 9, 8, 7, 4, 1, 2, 3],
        &[5, 6, 9, 8],
        &[1, 2, 3, 6],
    ] {
        assert!(Dots::new(numbers).unwrap().is_guessable(), "{numbers:?}");
    }
    assert!(!Dots::new(SECRET).unwrap().is_guessable());
}
