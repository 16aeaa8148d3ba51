use std::ops::Range;

use fastrand::Rng;
use tacit_factors::liveness::{Endpointer, Progress};

use crate::air::{RATE_HZ, record, sine, time_s};

const OFFSET: f32 = -0.3;

fn vowel(at: usize, span_s: Range<f32>) -> f32 {
    if span_s.contains(&time_s(at)) {
        0.02 * (sine(130.0, at) + sine(260.0, at) + sine(650.0, at))
    } else {
        0.0
    }
}

/// When it first says `wanted`, over mains hum and an offset.
fn when(wanted: Progress, mut sample: impl FnMut(usize) -> f32) -> Option<f32> {
    let sound = record(3.0, 1e-3, |at| OFFSET + 2e-3 * sine(100.0, at) + sample(at));
    let mut endpointer = Endpointer::new(RATE_HZ, OFFSET);
    let block = sound.samples().chunks(480).position(|block| {
        endpointer.push(block.iter().copied());
        endpointer.progress() == wanted
    });
    block.map(|block| time_s(480 * block))
}

#[test]
fn it_ends_a_fifth_of_a_second_after_the_voice_and_bridges_a_stop_consonant() {
    let ended_s = when(Progress::Ended, |at| vowel(at, 0.8..1.0) + vowel(at, 1.12..1.4)).unwrap();
    assert!((1.58..1.66).contains(&ended_s), "{ended_s}");
}

#[test]
fn a_voice_that_goes_on_is_cut_after_a_second_and_a_half() {
    let ended_s = when(Progress::Ended, |at| vowel(at, 0.8..3.0)).unwrap();
    assert!((2.25..2.4).contains(&ended_s), "{ended_s}");
}

#[test]
fn a_short_faint_sound_does_not_end_the_wait_for_the_syllable() {
    let both = |at| 0.2 * vowel(at, 0.6..0.68) + vowel(at, 1.5..1.8);
    assert!(when(Progress::Unsure, both).unwrap() < 1.0);
    assert_eq!(when(Progress::Unsure, |at| vowel(at, 1.5..1.8)), None);
    assert!(when(Progress::Ended, both).unwrap() > 1.8);
}

#[test]
fn a_tone_a_breath_and_a_tap_start_nothing() {
    let mut random = Rng::with_seed(5);
    let mut breath = |at| if (1.0..1.5).contains(&time_s(at)) { 0.1 * (random.f32() - 0.5) } else { 0.0 };
    let tone = |at| if time_s(at) > 0.7 { 0.3 * sine(19_000.0, at) } else { 0.0 };
    assert_eq!(when(Progress::Speaking, |at| tone(at) + breath(at) + vowel(at, 2.0..2.025)), None);
}
