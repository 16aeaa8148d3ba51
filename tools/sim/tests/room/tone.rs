//! What leaves the speaker.

use realfft::RealFftPlanner;
use tacit_factors::voice::Sound;
use tacit_sensors::audio::{Cue, Event, Listening};
use tacit_sim::room::Flaw;

use crate::bench::{Bench, loudest_band};

fn peak(sound: &Sound) -> f32 {
    sound.samples().iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

fn sounding_s(sound: &Sound) -> f32 {
    let (samples, is_sound) = (sound.samples(), |&sample: &f32| sample != 0.0);
    let count = samples.iter().rposition(is_sound).unwrap() - samples.iter().position(is_sound).unwrap();
    count as f32 / sound.rate_hz() as f32
}

/// With silence after it and no window, so that an abrupt end counts.
fn share_db(sound: &Sound, counts: impl Fn(f64) -> bool) -> f64 {
    let mut samples: Vec<_> = sound.samples().iter().copied().map(f64::from).collect();
    samples.resize((samples.len() + 1).next_power_of_two(), 0.0);
    let transform = RealFftPlanner::new().plan_fft_forward(samples.len());
    let mut bins = transform.make_output_vec();
    transform.process(&mut samples, &mut bins).unwrap();
    let bin_hz = f64::from(sound.rate_hz()) / samples.len() as f64;
    let counted: f64 = (0..)
        .zip(&bins)
        .filter(|(at, _)| counts(f64::from(*at) * bin_hz))
        .map(|(_, bin)| bin.norm_sqr())
        .sum();
    10.0 * (counted / bins.iter().map(|bin| bin.norm_sqr()).sum::<f64>()).log10()
}

fn assert_is_safe(bench: &Bench, max_s: f32) {
    let played = bench.room.last_played().unwrap();
    let audible_db = share_db(&played, |hz| hz < 16_000.0);
    assert!(peak(&played) <= 0.1, "the peak is {}", peak(&played));
    assert!(sounding_s(&played) <= max_s, "it lasts {} s", sounding_s(&played));
    assert!(audible_db < -100.0, "{audible_db} dB of it can be heard");
}

async fn listen_until_the_prompt(bench: &mut Bench) -> Listening {
    let challenge = bench.challenge(loudest_band());
    let mut listening = bench.audio().await.listen(Some(challenge), false);
    assert!(matches!(listening.next().await, Event::SpeakNow));
    listening
}

#[tokio::test]
async fn the_tone_ends_after_three_seconds_even_if_the_voice_comes_later() {
    for flaw in [None, Some(Flaw::Rate(44_100))] {
        let mut bench = Bench::new(1);
        bench.room.set_flaw(flaw);
        bench.room.react_in(Some(3.0));
        bench.listen(Some(loudest_band()), false).await.unwrap();
        assert_is_safe(&bench, 3.0);
    }
}

#[tokio::test]
async fn the_tone_ramps_down_when_the_syllable_has_ended() {
    let mut bench = Bench::new(2);
    bench.room.react_in(Some(0.3));
    bench.listen(Some(loudest_band()), false).await.unwrap();
    assert_is_safe(&bench, 2.4);
}

#[tokio::test]
async fn a_cancelled_tone_has_ramped_down_when_the_cancel_returns() {
    let mut bench = Bench::new(3);
    listen_until_the_prompt(&mut bench).await.cancel().await;
    assert_is_safe(&bench, 1.4);
}

#[tokio::test]
async fn a_dropped_tone_ramps_down_and_the_card_is_closed() {
    let mut bench = Bench::new(4);
    drop(listen_until_the_prompt(&mut bench).await);
    bench.wait_for_hang_ups(2);
    assert_is_safe(&bench, 1.4);
}

#[tokio::test]
async fn the_tone_ramps_down_when_the_microphone_fails() {
    let mut bench = Bench::new(5);
    bench.room.set_flaw(Some(Flaw::Overrun));
    assert!(bench.listen(Some(loudest_band()), false).await.is_err());
    assert_is_safe(&bench, 0.7);
}

#[tokio::test]
async fn the_probe_is_as_safe_as_the_tone() {
    let bench = Bench::new(6);
    bench.band().await;
    assert_is_safe(&bench, 1.2);
}

#[tokio::test]
async fn cues_are_quiet_whole_and_free_of_clicks() {
    let bench = Bench::new(7);
    for (cue, length_s) in [(Cue::Draw, 0.08), (Cue::Granted, 0.16), (Cue::Refused, 0.16)] {
        bench.card.cue(cue).await.unwrap();
        let played = bench.room.last_played().unwrap();
        assert!(peak(&played) <= 0.05 && (sounding_s(&played) - length_s).abs() < 0.001, "{cue:?}");
        assert!(share_db(&played, |hz| hz > 3_000.0) < -80.0, "{cue:?}");
    }
    assert!(bench.room.last_heard().is_none());
}
