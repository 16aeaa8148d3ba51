use tacit_factors::voice::{Analysis, Sound, Utterance};

use crate::{
    RATE_HZ, altered,
    mouth::{AH, Mouth, VOICED_S, VOWELS},
    sine,
};

fn is_near(found: f32, expected: f32, share: f32) -> bool {
    (found / expected - 1.0).abs() < share
}

#[test]
fn a_generated_vowel_gives_its_pitch_and_formants_at_any_rate() {
    for (vowel, rate_hz) in VOWELS.into_iter().zip([16_000, 22_050, 44_100, 48_000, 96_000, 44_101]) {
        let mut mouth = Mouth::new(1);
        let found = Analysis::of(&mouth.say(vowel, rate_hz)).vowel.unwrap();
        assert!(is_near(found.f0_hz, mouth.f0_hz, 0.03), "{} Hz", found.f0_hz);
        for (hz, expected) in found.formants_hz.into_iter().zip(vowel) {
            assert!(is_near(hz, expected * mouth.scale, 0.1), "{:?} for {vowel:?}", found.formants_hz);
        }
    }
}

#[test]
fn pitch_is_found_from_a_deep_voice_to_a_child_s() {
    for f0_hz in [72.0, 90.0, 140.0, 210.0, 280.0, 350.0, 450.0, 530.0] {
        for vowel in VOWELS {
            let mut mouth = Mouth::new(3);
            mouth.f0_hz = f0_hz;
            let found = Analysis::of(&mouth.say(vowel, RATE_HZ)).vowel.unwrap().f0_hz;
            assert!(is_near(found, f0_hz, 0.03), "{found} Hz for {f0_hz}, in {vowel:?}");
        }
    }
}

#[test]
fn a_plain_tube_has_its_length() {
    let mut mouth = Mouth::new(0);
    let found = Analysis::of(&mouth.say([514.0, 1543.0, 2571.0], RATE_HZ)).vowel.unwrap();
    assert!(is_near(found.tract_cm, 17.0 / mouth.scale, 0.04), "{} cm", found.tract_cm);
}

#[test]
fn the_track_has_a_moment_every_ten_milliseconds_and_a_pitch_only_in_the_voice() {
    let track = Analysis::of(&Mouth::new(2).say(AH, 44_100)).track;
    assert_eq!(track.len(), 100);
    for (moment, at) in track.iter().zip(0_u8..) {
        assert_eq!(moment.t_s, f32::from(at) / 100.0);
        if VOICED_S.iter().all(|edge_s| (moment.t_s - edge_s).abs() > 0.025) {
            assert_eq!(moment.f0_hz.is_some(), (VOICED_S[0]..VOICED_S[1]).contains(&moment.t_s), "{at}");
        }
    }
}

#[test]
fn silence_has_neither_pitch_nor_formants() {
    let Analysis { vowel, track } = Analysis::of(&Sound::new(48_000, vec![0.0; 4_800]).unwrap());
    assert!(
        vowel.is_none() && track.iter().all(|moment| moment.f0_hz.is_none() && moment.formants_hz.is_empty())
    );
}

#[test]
fn the_voiced_span_leaves_out_a_steady_hum_and_a_distant_click() {
    let plain = Mouth::new(2).say(AH, 48_000);
    let humming = altered(&plain, |t_s, sample| sample + 0.02 * sine(120.0, t_s));
    let clicking = altered(&plain, |t_s, sample| if (0.05..0.051).contains(&t_s) { 0.9 } else { sample });
    for sound in [plain, humming, clicking] {
        let span = Utterance::of(&sound).unwrap().voiced_s();
        assert!((span.start - VOICED_S[0]).abs() < 0.04 && (span.end - VOICED_S[1]).abs() < 0.04, "{span:?}");
    }
}
