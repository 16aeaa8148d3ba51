use tacit_factors::pattern::{Enrolment, EnrolmentError, Hint, Offer, Stroke};

use crate::{OTHER, SECRET, good_patterns, hand::Hand, placed, ruled, slowed};

const Z: &[u8] = &[1, 3, 7, 9];

fn offer_all(enrolment: &mut Enrolment, strokes: &[Stroke]) -> Result<Vec<Offer>, EnrolmentError> {
    strokes.iter().map(|stroke| enrolment.offer(stroke.clone())).collect()
}

#[test]
fn ten_strokes_of_any_good_pattern_complete_it() {
    for (dots, seed) in good_patterns(100).iter().zip(0..) {
        let (mut enrolment, takes) = (Enrolment::new(&[], false), Hand::new(seed).takes(dots.numbers(), 10));
        for (take, kept) in takes.iter().zip(0..) {
            assert_eq!((enrolment.progress(), enrolment.is_complete()), ((kept, 10), false));
            assert_eq!(enrolment.offer(take.clone()), Ok(Offer::Kept), "{:?}", dots.numbers());
        }
        assert!(enrolment.is_complete());
        assert!(enrolment.finish().unwrap() == takes);
    }
}

#[test]
fn five_takes_are_enough_to_finish_and_four_are_not() {
    let finish = |count| {
        let mut enrolment = Enrolment::new(&[], false);
        offer_all(&mut enrolment, &Hand::new(1).takes(SECRET, count))?;
        enrolment.finish().map(|takes| takes.len())
    };
    assert_eq!(
        [0, 4, 5, 12].map(finish),
        [Err(EnrolmentError::TooFew(0)), Err(EnrolmentError::TooFew(4)), Ok(5), Ok(12)]
    );
}

#[test]
fn an_odd_stroke_is_asked_for_again_and_left_out() {
    let (mut hand, mut enrolment) = (Hand::new(1), Enrolment::new(&[], false));
    let takes = hand.takes(SECRET, 5);
    offer_all(&mut enrolment, &takes).unwrap();
    for (stroke, hint) in [
        (hand.draw(OTHER), Hint::OddOneOut),
        (hand.draw(&SECRET[..5]), Hint::OddOneOut),
        (slowed(&takes[0], 3.0), Hint::OddOneOut),
        (placed(&takes[0], [0.01, 0.01], 0.5), Hint::TooSmall),
        (ruled(&[[0.1, 0.1], [0.9, 0.9]]), Hint::Straight),
        (slowed(&takes[0], 0.0), Hint::Unreadable),
    ] {
        assert_eq!(enrolment.offer(stroke), Ok(Offer::Again(hint)));
    }
    assert!(enrolment.finish().unwrap() == takes);
}

#[test]
fn a_bad_first_stroke_is_outvoted_even_if_it_is_guessable() {
    let (mut hand, mut enrolment) = (Hand::new(1), Enrolment::new(&[], false));
    enrolment.offer(hand.draw(Z)).unwrap();
    let takes = hand.takes(SECRET, 10);
    assert_eq!(offer_all(&mut enrolment, &takes).unwrap()[..2], [Offer::Again(Hint::OddOneOut), Offer::Kept]);
    assert!(enrolment.finish().unwrap() == takes);
}

#[test]
fn strokes_that_never_agree_end_it_at_the_tenth() {
    let mut enrolment = Enrolment::new(&[], false);
    let strokes: Vec<_> = good_patterns(10).iter().map(|dots| Hand::new(1).draw(dots.numbers())).collect();
    offer_all(&mut enrolment, &strokes[..9]).unwrap();
    assert_eq!(offer_all(&mut enrolment, &strokes[9..]), Err(EnrolmentError::TooManyOdd));
}

#[test]
fn a_guessable_pattern_is_refused_at_its_second_stroke_unless_allowed() {
    for dots in [Z, &[9, 7, 1], &[3, 9, 7, 1, 3], &[8, 9, 3, 1, 7, 8], &[1, 7, 5, 9, 3], &[1, 9, 1]] {
        let (takes, mut enrolment) = (Hand::new(1).takes(dots, 10), Enrolment::new(&[], false));
        assert_eq!(offer_all(&mut enrolment, &takes[..2]), Err(EnrolmentError::Guessable), "{dots:?}");
        assert_eq!(enrolment.finish().err(), Some(EnrolmentError::Guessable));
        let mut allowed = Enrolment::new(&[], true);
        offer_all(&mut allowed, &takes).unwrap();
        assert!(allowed.is_complete());
    }
    assert!(EnrolmentError::Guessable.to_string().contains("`allow_guessable = true` under `[pattern]`"));
}

#[test]
fn another_device_adds_the_same_pattern_in_its_own_proportions_and_pace() {
    let mut enrolment = Enrolment::new(&Hand::new(1).takes(SECRET, 10), false);
    let takes = Hand::new(2).takes(SECRET, 10);
    let takes: Vec<_> = takes.iter().map(|take| slowed(&placed(take, [0.4, 0.8], 0.1), 3.0)).collect();
    offer_all(&mut enrolment, &takes).unwrap();
    assert!(enrolment.finish().unwrap() == takes);
}

#[test]
fn another_pattern_cannot_be_added() {
    let mut hand = Hand::new(1);
    let mut enrolment = Enrolment::new(&hand.takes(SECRET, 10), false);
    let offers = offer_all(&mut enrolment, &hand.takes(OTHER, 2)).unwrap();
    assert_eq!(offers, [Offer::Again(Hint::NotTheEnrolledPattern); 2]);
    assert_eq!(enrolment.offer(hand.draw(OTHER)), Err(EnrolmentError::NotTheEnrolledPattern));
}
