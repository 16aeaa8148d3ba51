use fastrand::Rng;
use tacit_factors::{
    liveness::{Carrier, Failure, Figures, judge, ramp},
    voice::Sound,
};

use crate::air::{RATE_HZ, challenge, delayed, record, render, sine, time_s};

const ONSET_S: f32 = 2.2;
const HISS: f32 = 1e-4;
/// In samples.
const LAG: usize = 2_400;

/// 1 while the voice lasts.
fn voice(at: usize) -> f32 {
    ramp((time_s(at) - ONSET_S) / 0.05) * ramp((ONSET_S + 0.4 - time_s(at)) / 0.05)
}

/// The direct path, and an echo 34 dB down that comes 7 mm nearer with the voice.
fn with_lips(tone: &[f32], at: usize, lag: usize) -> f32 {
    let opening = ramp((time_s(at) - ONSET_S) / 0.12);
    let echo = (1.0 - opening) * delayed(tone, at, lag + 130) + opening * delayed(tone, at, lag + 129);
    delayed(tone, at, lag) + 0.02 * echo
}

fn hear(seed: u64, mut sample: impl FnMut(&[f32], usize) -> f32) -> Figures {
    let challenge = challenge(seed);
    let tone = render(challenge.tone(RATE_HZ).unwrap());
    judge(&challenge, &record(3.0, HISS, |at| sample(&tone, at)), ONSET_S..ONSET_S + 0.4)
}

fn assert_fails(failure: Failure, mut sample: impl FnMut(&[f32], usize) -> f32) {
    for seed in 0..10 {
        let figures = hear(seed, &mut sample);
        assert_eq!(figures.verdict().err(), Some(failure), "{figures}");
    }
}

#[test]
fn the_delay_and_the_level_are_found() {
    for lag in [0, 480, 9_600, 36_000] {
        let figures = hear(1, |tone, at| 0.5 * delayed(tone, at, lag));
        assert!((figures.freshness.delay_ms - 1e3 * time_s(lag)).abs() <= 5.0, "{figures}");
        assert!(figures.freshness.level_dbfs.iter().all(|dbfs| (dbfs + 32.04).abs() < 0.1), "{figures}");
    }
}

#[test]
fn a_clock_offset_is_found_and_is_no_motion() {
    // A tone made for a rate that is 250 ppm too low comes out as much too high.
    let challenge = challenge(2);
    let tone = render(challenge.tone(RATE_HZ - 12).unwrap());
    let figures = judge(&challenge, &record(3.0, HISS, |at| delayed(&tone, at, LAG)), ONSET_S..ONSET_S + 0.4);
    assert!(figures.freshness.clock_ppm.iter().all(|ppm| (ppm - 250.0).abs() < 1.0), "{figures}");
    assert_eq!(figures.verdict().err(), Some(Failure::NoMotion));
}

#[test]
fn an_echo_that_moves_with_the_voice_passes_even_beside_a_steady_whine() {
    for seed in 0..5 {
        let figures = hear(seed, |tone, at| with_lips(tone, at, LAG) + 1e-3 * sine(17_800.0, at));
        assert!(figures.verdict().is_ok(), "{figures}");
    }
}

#[test]
fn a_limiter_that_ducks_under_the_voice_is_no_motion() {
    assert_fails(Failure::NoMotion, |tone, at| (1.0 - 0.5 * voice(at)) * delayed(tone, at, LAG));
}

#[test]
fn a_burst_of_noise_with_the_voice_is_no_motion() {
    let mut random = Rng::with_seed(2);
    assert_fails(Failure::NoMotion, |tone, at| {
        delayed(tone, at, LAG) + 0.03 * voice(at) * (random.f32() - 0.5)
    });
}

#[test]
fn a_plosives_click_is_no_motion() {
    let mut random = Rng::with_seed(3);
    for click_s in [-0.24, 0.0, 0.38].map(|after_s| ONSET_S + after_s) {
        let click = |at| if (click_s..click_s + 0.005).contains(&time_s(at)) { 0.1 } else { 0.0 };
        assert_fails(Failure::NoMotion, |tone, at| delayed(tone, at, LAG) + click(at) * (random.f32() - 0.5));
    }
}

#[test]
fn a_comb_of_tones_with_the_voice_is_no_motion() {
    let comb = |at| (0..20_u8).map(|tooth| sine(17_900.0 + 140.0 * f32::from(tooth), at)).sum::<f32>();
    assert_fails(Failure::NoMotion, |tone, at| delayed(tone, at, LAG) + 1e-3 * voice(at) * comb(at));
}

#[test]
fn a_carrier_that_drops_out_with_the_voice_is_not_fresh() {
    assert_fails(Failure::NotFresh, |tone, at| (1.0 - voice(at)) * delayed(tone, at, LAG));
}

#[test]
fn an_old_try_played_beside_the_live_tone_fails() {
    let old = render(challenge(99).tone(RATE_HZ).unwrap());
    let both = |tone: &[f32], at| delayed(tone, at, LAG) + 0.5 * with_lips(&old, at, LAG);
    let failures: Vec<_> = (0..10).map(|seed| hear(seed, both).verdict().unwrap_err()).collect();
    assert!(failures.contains(&Failure::ForeignTone), "{failures:?}");
}

#[test]
fn the_held_carriers_without_their_hops_are_not_fresh() {
    assert_fails(Failure::NotFresh, |tone, at| ramp((time_s(at) - 0.6) / 0.02) * with_lips(tone, at, LAG));
}

#[test]
fn no_sound_or_span_however_odd_passes_or_panics() {
    let challenge = challenge(3);
    let mut sounds = vec![record(3.0, 0.0, |_| 0.0), record(3.0, 1.0, |_| 0.0), record(3.0, 3e38, |_| 0.0)];
    let tone = render(challenge.tone(RATE_HZ).unwrap());
    sounds.extend(
        [1, 20_000, 50_000, 75_000].map(|count| Sound::new(RATE_HZ, tone[..count].to_vec()).unwrap()),
    );
    sounds.extend([8_000, 192_000].map(|rate_hz| Sound::new(rate_hz, tone.clone()).unwrap()));
    for sound in &sounds {
        for start_s in [-1.0, 0.0, 1.5, 2.7, 1e9, f32::NAN] {
            assert!(judge(&challenge, sound, start_s..start_s).verdict().is_err());
        }
    }
}

#[test]
fn a_fixed_carrier_and_its_wobble_are_measured() {
    // A sideband 40 dB down swings the phase by a hundredth of a radian.
    let moving =
        Carrier::find(&record(1.5, HISS, |at| 0.1 * sine(19_003.0, at) + 1e-3 * sine(19_025.0, at))).unwrap();
    assert!((moving.hz - 19_003.0).abs() < 0.1 && (moving.level_dbfs + 20.0).abs() < 0.1, "{moving:?}");
    assert!((moving.motion_db + 40.0).abs() < 0.5 && moving.motion_over_noise_db > 30.0, "{moving:?}");
    let still = Carrier::find(&record(1.5, HISS, |at| 0.1 * sine(19_003.0, at))).unwrap();
    assert!(still.motion_over_noise_db.abs() < 3.0, "{still:?}");
    assert!(Carrier::find(&record(1.5, HISS, |at| 0.1 * sine(1_000.0, at))).is_none());
}
