use tacit_factors::emg::{Doubt, Enrolment, EnrolmentError, Fault, Hint, Offer};

use crate::arm::{Arm, altered};

#[test]
fn ten_takes_are_wanted_and_five_will_do() {
    let enrolment = |count| {
        let mut enrolment = Enrolment::new(&[]);
        for take in Arm::new(1, 2, 250).takes(count) {
            assert_eq!(enrolment.offer(take), Ok(Offer::Kept));
        }
        enrolment
    };
    assert_eq!(enrolment(4).finish().err(), Some(EnrolmentError::TooFew(4)));
    assert_eq!((enrolment(5).progress(), enrolment(5).is_complete()), ((5, 10), false));
    assert!(enrolment(5).finish().unwrap() == Arm::new(1, 2, 250).takes(5));
    assert!(enrolment(10).is_complete());
}

#[test]
fn a_resting_faulty_or_repeated_take_is_asked_for_again_but_not_for_ever() {
    let mut arm = Arm::new(1, 8, 250);
    let known = arm.takes(2);
    let mut enrolment = Enrolment::new(&known);
    let flat = altered(&arm.stroke(1.0, 1.0), |_, channel, value| if channel == 4 { 0.0 } else { value });
    assert_eq!(enrolment.offer(flat), Ok(Offer::Again(Fault::Flat(5).into())));
    assert_eq!(enrolment.offer(known[0].clone()), Ok(Offer::Again(Hint::Repeated)));
    for _ in 0..6 {
        assert_eq!(enrolment.offer(arm.stroke(1.0, 0.0)), Ok(Offer::Again(Doubt::Resting.into())));
    }
    let last = enrolment.offer(arm.stroke(1.0, 0.0));
    assert_eq!(last, Err(EnrolmentError::TooManySetAside(Doubt::Resting.into())));
}

#[test]
fn another_layout_or_a_slow_board_ends_the_enrolment_at_once() {
    let extended = Enrolment::new(&Arm::new(1, 8, 250).takes(1)).offer(Arm::new(1, 4, 250).stroke(1.0, 1.0));
    assert!(matches!(extended, Err(EnrolmentError::Unsuited(Fault::Mismatch { .. }))));
    let slow = Enrolment::new(&[]).offer(Arm::new(1, 8, 125).stroke(1.0, 1.0));
    assert_eq!(slow, Err(EnrolmentError::Unsuited(Fault::TooSlow(125))));
}
