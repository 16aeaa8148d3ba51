use fastrand::Rng;
use tacit_factors::{
    Bits,
    voice::{Matcher, Repertoire, Sound, Take, Template, TemplateError},
};

use crate::{
    RATE_HZ, altered, enrolled,
    mouth::{AH, Mouth, VOWELS},
    sine, takes,
};

fn bits(template: &Template, sound: &Sound) -> f64 {
    template.evidence(sound).unwrap().get()
}

/// Two carriers that hop once, far louder than the voice's upper formants.
fn under_tones(sound: &Sound) -> Sound {
    altered(sound, |t_s, sample| {
        let [low, high] = if t_s < 0.1 { [18_300.0, 20_100.0] } else { [18_000.0, 20_500.0] };
        let ramp = (t_s.min(1.0 - t_s).min((t_s - 0.1).abs()) / 0.02).min(1.0);
        sample + 0.1 * sine(0.25, ramp).powi(2) * (sine(low, t_s) + 0.5 * sine(high, t_s))
    })
}

#[test]
fn each_of_the_six_vowels_tells_the_owner_from_others_under_each_matcher() {
    for &matcher in Matcher::ALL {
        for (person, vowel) in (0..).zip(VOWELS) {
            let mut owner = Mouth::new(person);
            let template = enrolled(&mut owner, vowel, matcher);
            let own = bits(&template, &owner.say(vowel, RATE_HZ));
            let other = bits(&template, &Mouth::new((person + 4) % 8).say(vowel, RATE_HZ));
            let least = if matcher == Matcher::default() {
                matcher.shipped().forecast.owner.usual().get()
            } else {
                0.0
            };
            assert!(own > least && other <= 0.0, "{matcher}, {vowel:?}: {own} and {other}");
        }
    }
}

#[test]
fn level_offset_tones_and_a_long_wait_hardly_change_the_evidence() {
    let mut owner = Mouth::new(2);
    let template = Template::derive(&takes(&mut owner, AH, 48_000), Matcher::default()).unwrap();
    let said = owner.say(AH, 48_000);
    let waiting = [&said.samples()[..12_000].repeat(8), said.samples()].concat();
    for (change, sound) in [
        ("level", altered(&said, |_, sample| sample / 30.0)),
        ("offset", altered(&said, |_, sample| sample - 0.4)),
        ("tones", under_tones(&said)),
        ("wait", Sound::new(48_000, waiting).unwrap()),
    ] {
        assert!((bits(&template, &sound) - bits(&template, &said)).abs() < 0.1, "{change}");
    }
}

#[test]
fn the_owner_is_known_at_another_rate_and_in_some_noise() {
    let (mut owner, mut random) = (Mouth::new(3), Rng::with_seed(1));
    let template = enrolled(&mut owner, AH, Matcher::default());
    assert!(bits(&template, &owner.say(AH, 44_100)) > 4.0);
    let noisy = altered(&owner.say(AH, RATE_HZ), |_, sample| sample + 0.04 * (random.f32() - 0.5));
    assert!(bits(&template, &noisy) > 2.0);
}

#[test]
fn the_paper_s_echo_lowers_a_voice_whose_lips_move_otherwise_and_raises_none() {
    let mut owner = Mouth::new(1);
    let mut random = Rng::with_seed(1);
    let mut with_lips = |sound: &Sound, hz: f64| {
        let hz = hz * (0.9 + 0.2 * random.f64());
        altered(sound, |t_s, sample| sample + 0.05 * (1.0 + 0.2 * sine(hz, t_s)) * sine(20_000.0, t_s))
    };
    let takes: Vec<_> = (0..5).map(|_| Take::of(&with_lips(&owner.say(AH, 48_000), 4.0)).unwrap()).collect();
    let template = Template::derive(&takes, Matcher::Paper).unwrap();
    let said = owner.say(AH, 48_000);
    let [same, other] = [4.0, 25.0].map(|hz| bits(&template, &with_lips(&said, hz)));
    assert!(other < same && same <= bits(&template, &said), "{other} and {same}");
}

#[test]
fn deriving_is_repeatable_needs_two_takes_and_uses_the_newest_ten() {
    let mut owner = Mouth::new(4);
    let own = [takes(&mut owner, AH, RATE_HZ), takes(&mut owner, AH, RATE_HZ)].concat();
    let (older, said) = (takes(&mut Mouth::new(0), AH, RATE_HZ), owner.say(AH, RATE_HZ));
    for &matcher in Matcher::ALL {
        let all = [&older[..], &own].concat();
        let elsewhere = std::thread::spawn(move || Template::derive(&all, matcher)).join().unwrap().unwrap();
        assert_eq!(elsewhere.evidence(&said), Template::derive(&own, matcher).unwrap().evidence(&said));
        assert_eq!(Template::derive(&own[..1], matcher).err(), Some(TemplateError::TooFewTakes(1)));
    }
}

#[test]
fn only_the_syllable_that_was_asked_for_counts() {
    let (mut owner, vowels) = (Mouth::new(2), &VOWELS[..3]);
    for &matcher in Matcher::ALL {
        let repertoire: Repertoire =
            vowels.iter().map(|&vowel| enrolled(&mut owner, vowel, matcher)).collect();
        for (said, &vowel) in vowels.iter().enumerate() {
            let sound = owner.say(vowel, RATE_HZ);
            for asked in 0..=vowels.len() {
                let bits = repertoire.evidence(asked, &sound).unwrap();
                assert_eq!(bits > Bits::ZERO, asked == said, "{matcher}: asked {asked}, said {said}");
            }
        }
    }
}

#[test]
fn a_syllable_that_is_already_enrolled_is_too_like_itself() {
    let mut owner = Mouth::new(2);
    let mut enrol = |vowel: usize| enrolled(&mut owner, VOWELS[vowel], Matcher::default());
    let repertoire = Repertoire::new(vec![enrol(0), enrol(1)]);
    assert_eq!(repertoire.too_like(&enrol(1)), Some(1));
    assert_eq!(repertoire.too_like(&enrol(4)), None);
}

#[test]
fn a_matcher_is_found_by_its_name() {
    assert_eq!("default".parse().ok(), Some(Matcher::Timbre));
    assert_eq!("Paper".parse().ok(), Some(Matcher::Paper));
    assert!("motion".parse::<Matcher>().unwrap_err().to_string().contains("default, timbre, paper"));
}
