use fastrand::Rng;
use tacit_factors::voice::{Enrolment, EnrolmentError, Flaw, Hint, Offer, Take};

use crate::{
    RATE_HZ, altered,
    mouth::{AH, Mouth, VOWELS},
};

#[test]
fn five_takes_of_any_vowel_enrol() {
    for (person, vowel) in (0..).zip(VOWELS) {
        let (mut mouth, mut enrolment) = (Mouth::new(person), Enrolment::new());
        for kept in 0..5 {
            assert_eq!((enrolment.progress(), enrolment.is_complete()), ((kept, 5), false));
            assert_eq!(enrolment.offer(&mouth.say(vowel, 48_000)), Ok(Offer::Kept));
        }
        assert_eq!(enrolment.finish().unwrap().len(), 5);
    }
}

#[test]
fn a_poor_take_is_asked_for_again_with_the_reason() {
    let (said, mut random) = (Mouth::new(1).say(AH, RATE_HZ), Rng::with_seed(1));
    for (sound, hint) in [
        (altered(&said, |_, sample| (6.0 * sample).clamp(-1.0, 1.0)), Hint::Flaw(Flaw::Clipped)),
        (altered(&said, |_, sample| sample + 0.3 * (random.f32() - 0.5)), Hint::Flaw(Flaw::Noisy)),
        (altered(&said, |_, sample| sample / 200.0), Hint::TooQuiet),
        (altered(&said, |_, _| 0.0), Hint::Flaw(Flaw::Silent)),
    ] {
        assert_eq!(Enrolment::new().offer(&sound), Ok(Offer::Again(hint)));
    }
}

#[test]
fn an_odd_take_is_left_out_even_if_it_comes_first() {
    for place in [0, 2] {
        let (mut mouth, mut enrolment) = (Mouth::new(1), Enrolment::new());
        let mut sounds: Vec<_> = (0..5).map(|_| mouth.say(AH, RATE_HZ)).collect();
        let expected: Vec<_> = sounds.iter().map(|sound| Take::of(sound).unwrap()).collect();
        sounds.insert(place, mouth.say(VOWELS[1], RATE_HZ));
        let offers: Vec<_> = sounds.iter().map(|sound| enrolment.offer(sound).unwrap()).collect();
        assert_eq!(offers[place.max(1)], Offer::Again(Hint::OddOneOut));
        assert!(enrolment.finish().unwrap() == expected);
    }
}

#[test]
fn an_enrolment_that_keeps_failing_ends_with_the_last_reason() {
    let (said, mut enrolment) = (Mouth::new(1).say(AH, RATE_HZ), Enrolment::new());
    assert_eq!(enrolment.offer(&said), Ok(Offer::Kept));
    let silence = altered(&said, |_, _| 0.0);
    let error = (0..9).find_map(|_| enrolment.offer(&silence).err()).unwrap();
    assert!(error.to_string().contains("muted"), "{error}");
    assert_eq!(enrolment.finish().err(), Some(EnrolmentError::TooFew(1)));
}
