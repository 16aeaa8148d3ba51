use tacit_factors::{
    filter::Filter,
    liveness::{Band, Challenge, Tone},
};

use crate::air::{RATE_HZ, challenge, render};

/// The greatest sample once the tone itself is filtered out.
fn audible_peak(samples: &[f32]) -> f32 {
    let mut filter = Filter::low_pass(16, 12_000.0, RATE_HZ.into()).stream();
    samples.iter().chain(&[0.0; 100]).fold(0.0, |peak, &sample| filter.step(sample).abs().max(peak))
}

#[test]
fn every_draw_keeps_to_the_level_and_the_length_and_cannot_be_heard() {
    let extremes = [0, 255].map(|byte| Challenge::draw(Band::new(18_000, 18_900, -20).unwrap(), &[byte; _]));
    for challenge in (0..10).map(challenge).chain(extremes) {
        let samples = render(challenge.tone(RATE_HZ).unwrap());
        assert!(samples.iter().all(|sample| sample.abs() <= 0.1));
        assert!(samples.iter().skip_while(|&&sample| sample == 0.0).count() <= 3 * RATE_HZ as usize);
        assert!(audible_peak(&samples) < 1e-6);
    }
}

#[test]
fn stopping_at_any_moment_makes_no_click_and_takes_20_ms() {
    let challenge = challenge(1);
    for before in (0..30_000).step_by(331).chain([153_000]) {
        let (mut tone, mut samples) = (challenge.tone(RATE_HZ).unwrap(), vec![0.0; before + 2_000]);
        tone.add_to(&mut samples[..before]);
        tone.stop();
        assert!(tone.remaining() <= 960);
        tone.add_to(&mut samples[before..]);
        assert!(samples[before + 960..].iter().all(|&sample| sample == 0.0));
        assert!(audible_peak(&samples) < 1e-6, "stopped after {before} samples");
    }
}

#[test]
fn the_size_of_the_blocks_changes_nothing() {
    let whole = render(challenge(2).tone(44_100).unwrap());
    let (mut tone, mut pieces) = (challenge(2).tone(44_100).unwrap(), vec![0.0; whole.len()]);
    pieces.chunks_mut(701).for_each(|block| tone.add_to(block));
    assert!(whole == pieces);
}

#[test]
fn every_pair_of_random_bytes_decides_something() {
    let draw = |bytes: [u8; Challenge::RANDOM_BYTES]| {
        let challenge = Challenge::draw(Band::new(18_000, 20_500, -20).unwrap(), &bytes);
        (challenge.prompt_s(), render(challenge.tone(RATE_HZ).unwrap()))
    };
    let base = draw([0; _]);
    for pair in 0..Challenge::RANDOM_BYTES / 2 {
        assert!(draw(std::array::from_fn(|at| if at / 2 == pair { 200 } else { 0 })) != base, "pair {pair}");
    }
}

#[test]
fn there_is_no_tone_at_a_rate_that_would_make_it_audible() {
    assert!(challenge(3).tone(32_000).is_none() && Tone::probe(32_000).is_none());
}
