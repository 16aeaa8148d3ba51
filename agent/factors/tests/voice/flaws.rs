use fastrand::Rng;
use tacit_factors::voice::{Analysis, Flaw, Matcher, Sound, Utterance};

use crate::{
    RATE_HZ, altered, enrolled,
    mouth::{AH, Mouth, VOWELS},
    noises,
};

#[test]
fn each_flaw_is_named() {
    let (said, mut random) = (Mouth::new(1).say(AH, RATE_HZ), Rng::with_seed(1));
    let flaw =
        |alter: &mut dyn FnMut(f32) -> f32| Utterance::of(&altered(&said, |_, sample| alter(sample))).err();
    assert_eq!(flaw(&mut |sample| sample), None);
    assert_eq!(flaw(&mut |_| 0.0), Some(Flaw::Silent));
    assert_eq!(flaw(&mut |_| -0.48), Some(Flaw::Silent));
    assert_eq!(flaw(&mut |_| 1e-4 * random.f32()), Some(Flaw::Silent));
    assert_eq!(flaw(&mut |sample| (20.0 * sample).clamp(-1.0, 1.0)), Some(Flaw::Clipped));
    assert_eq!(flaw(&mut |sample| sample.clamp(-0.01, 0.01)), Some(Flaw::Clipped));
    assert_eq!(flaw(&mut |sample| 0.1 * sample + random.f32() - 0.5), Some(Flaw::Noisy));
    assert_eq!(flaw(&mut |sample| sample * (random.f32() - 0.5)), Some(Flaw::NoSyllable));
}

#[test]
fn what_is_not_speech_earns_nothing() {
    let mut random = Rng::with_seed(1);
    let sounds = noises::KINDS.into_iter().cycle().take(20 * noises::KINDS.len());
    let heard =
        sounds.filter_map(|kind| Some((kind.0, Utterance::of(&noises::make(kind, &mut random)).ok()?)));
    let heard: Vec<_> = heard.collect();
    assert!(!heard.is_empty());
    for &matcher in Matcher::ALL {
        for (person, vowel) in (0..).zip(VOWELS) {
            let template = enrolled(&mut Mouth::new(person), vowel, matcher);
            for (kind, utterance) in &heard {
                assert!(template.weigh(utterance).get() <= 0.0, "{kind} against {vowel:?} under {matcher}");
            }
        }
    }
}

#[test]
fn no_length_rate_or_level_panics_or_earns_a_stranger_anything() {
    let (mut random, mut stranger) = (Rng::with_seed(2), Mouth::new(5));
    let templates =
        [Matcher::Timbre, Matcher::Paper].map(|matcher| enrolled(&mut Mouth::new(0), AH, matcher));
    let recordings = [8_000, 11_025, 16_000, 48_000, 192_000].map(|rate_hz| stranger.say(AH, rate_hz));
    for _ in 0..300 {
        let whole = &recordings[random.usize(..recordings.len())];
        let rest = &whole.samples()[random.usize(..whole.samples().len())..];
        let length = (rest.len() as f32).powf(random.f32().sqrt()) as usize;
        let gain = [1e-30, 1e-3, 1.0, 1.0, 1e5, f32::MAX][random.usize(..6)];
        let sound =
            Sound::new(whole.rate_hz(), rest[..length].iter().map(|sample| gain * sample).collect()).unwrap();
        assert!(!Analysis::of(&sound).track.is_empty());
        for bits in templates.iter().flat_map(|template| template.evidence(&sound)) {
            assert!(bits.get() <= 0.0, "{bits} for {length} samples at {} Hz", whole.rate_hz());
        }
    }
}
