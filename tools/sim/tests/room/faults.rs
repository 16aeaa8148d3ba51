use tacit_sensors::audio::{Audio, Card, Cause, Cue, Side};
use tacit_sim::room::Flaw;

use crate::bench::{Bench, figures, finish, loudest_band, seconds};

#[tokio::test]
async fn a_busy_muted_or_missing_microphone_is_known_without_recording() {
    let bench = Bench::new(1);
    for (flaw, words) in [
        (Flaw::Busy(Side::Microphone), "is held by another program."),
        (Flaw::Muted(Side::Microphone), "is muted. Unmute it."),
    ] {
        bench.room.set_flaw(Some(flaw));
        let message = Audio::open(&bench.card).await.err().unwrap().to_string();
        assert!(
            message.starts_with(&format!("The microphone of \"Simulated sound card\" {words}")),
            "{message}"
        );
    }
    assert!(bench.room.last_heard().is_none());
    let missing = Card::socket(&tempfile::tempdir().unwrap().path().join("card"));
    assert_eq!(Audio::open(&missing).await.err().unwrap().cause, Cause::Vanished);
}

#[tokio::test]
async fn a_speaker_that_must_not_play_is_known_beforehand_is_checked_again_and_leaves_the_microphone_usable()
{
    for (flaw, cause) in [
        (Flaw::Busy(Side::Speaker), Cause::Busy),
        (Flaw::Muted(Side::Speaker), Cause::Muted),
        (Flaw::Headphones, Cause::Headphones),
        (Flaw::Unprotected, Cause::Unprotected),
    ] {
        let mut bench = Bench::new(2);
        let opened_earlier = bench.audio().await;
        assert_eq!(opened_earlier.tone(), Ok(()));
        bench.room.set_flaw(Some(flaw));
        let fault = bench.audio().await.tone().unwrap_err().clone();
        assert_eq!((fault.side, &fault.cause), (Side::Speaker, &cause));

        let challenge = bench.challenge(loudest_band());
        assert_eq!(finish(opened_earlier.listen(Some(challenge), false)).await.err().as_ref(), Some(&fault));
        assert_eq!(opened_earlier.probe().await.err(), Some(fault));
        assert!(bench.room.last_played().is_none(), "{flaw:?}");

        let may_cue = flaw == Flaw::Headphones;
        assert_eq!(bench.listen(None, true).await.unwrap().cue_s.is_some(), may_cue, "{flaw:?}");
        assert_eq!(bench.card.cue(Cue::Draw).await.is_ok(), may_cue, "{flaw:?}");
    }
}

#[tokio::test]
async fn headphones_plugged_in_stop_the_tone_within_a_tenth_of_a_second() {
    let mut bench = Bench::new(3);
    bench.room.set_flaw(Some(Flaw::LateHeadphones));
    assert_eq!(bench.listen(Some(loudest_band()), false).await.err().unwrap().cause, Cause::Headphones);
    // They go in one second after the start.
    assert!((1.0..=1.1).contains(&seconds(&bench.room.last_played().unwrap())));
}

#[tokio::test]
async fn a_card_that_fails_while_recording_names_the_cause() {
    for (flaw, cause) in [
        (Flaw::Overrun, Cause::Overrun),
        (Flaw::Vanishes, Cause::Vanished),
        (Flaw::Stalls, Cause::Stalled),
        (Flaw::NoSignal, Cause::NoSignal),
        (Flaw::Rate(16_000), Cause::Unsupported),
    ] {
        let mut bench = Bench::new(4);
        bench.room.set_flaw(Some(flaw));
        let fault = bench.listen(Some(loudest_band()), false).await.err().unwrap();
        assert_eq!((fault.side, fault.cause), (Side::Microphone, cause));
    }
}

#[tokio::test]
async fn neither_the_tone_nor_the_cue_is_taken_for_a_voice() {
    let mut bench = Bench::new(5);
    bench.room.say(None);
    let challenge = bench.challenge(loudest_band());
    let fault = finish(bench.audio().await.listen(Some(challenge), true)).await.err().unwrap();
    assert_eq!(fault.cause, Cause::Silence);
}

#[tokio::test]
async fn the_owner_passes_on_an_array_with_dead_channels_and_at_44_1_khz() {
    for (flaw, rate_hz) in [(Flaw::DeadChannels, 48_000), (Flaw::Rate(44_100), 44_100)] {
        let mut bench = Bench::new(6);
        bench.room.set_flaw(Some(flaw));
        let band = bench.band().await;
        let heard = bench.listen(Some(band), false).await.unwrap();
        let samples = heard.sound.samples();
        assert_eq!(heard.sound.rate_hz(), rate_hz);
        assert!((samples.iter().sum::<f32>() / samples.len() as f32).abs() < 1e-5, "an offset is left");
        figures(&heard).verdict().unwrap();
    }
}
