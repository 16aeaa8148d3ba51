use std::time::{Duration, Instant};

use tacit_factors::voice::Sound;
use tacit_sensors::audio::Event;
use tacit_sim::Pacing;

use crate::bench::{Bench, figures, finish, seconds, voiced_s};

#[tokio::test]
async fn the_room_waits_at_the_prompt_and_the_level_follows_the_voice() {
    let mut bench = Bench::new(1);
    let (band, syllable) = (bench.band().await, bench.syllable());
    bench.room.react_in(Some(0.5));
    let challenge = bench.challenge(band);
    let mut listening = bench.audio().await.listen(Some(challenge), true);
    assert!(matches!(listening.next().await, Event::SpeakNow));
    tokio::time::sleep(Duration::from_millis(100)).await;
    bench.room.say(Some(&syllable));
    let mut levels = Vec::new();
    let heard = loop {
        match listening.next().await {
            Event::Level(dbfs) => levels.push(dbfs),
            Event::Done(heard) => break heard.unwrap(),
            Event::SpeakNow => panic!("it asked twice"),
        }
    };
    assert!(levels[..4].iter().all(|&dbfs| dbfs < -55.0), "{levels:?}");
    assert!(levels.iter().any(|&dbfs| dbfs > -35.0), "{levels:?}");
    let figures = figures(&heard);
    figures.verdict().unwrap();
    assert!((430.0..600.0).contains(&figures.reaction_ms), "{figures}");
    let cue_s = heard.cue_s.unwrap();
    assert!(cue_s.start == heard.challenge.unwrap().prompt_s() && cue_s.end < voiced_s(&heard.sound).start);
}

#[tokio::test]
async fn recording_ends_soon_after_the_syllable_and_a_microphone_alone_plays_nothing() {
    for seed in 0..10 {
        let mut bench = Bench::new(seed);
        bench.room.react_in(Some(0.3 + 0.35 * seed as f32));
        let sound = bench.listen(None, false).await.unwrap().sound;
        let after_s = seconds(&sound) - voiced_s(&sound).end;
        assert!((0.3..0.55).contains(&after_s), "{after_s} s");
        assert!(bench.room.last_played().is_none());
    }
}

#[tokio::test]
async fn someone_may_answer_every_prompt_with_a_recording_at_another_rate() {
    let mut bench = Bench::new(2);
    let (band, syllable) = (bench.band().await, bench.syllable());
    let recorded = Sound::new(16_000, syllable.samples().iter().step_by(3).copied().collect()).unwrap();
    bench.room.answer_with(move || Some(recorded.clone()));
    for _ in 0..2 {
        let challenge = bench.challenge(band);
        let heard = finish(bench.audio().await.listen(Some(challenge), false)).await.unwrap();
        figures(&heard).verdict().unwrap();
        let [said_s, heard_s] = [&syllable, &heard.sound].map(voiced_s).map(|span| span.end - span.start);
        assert!((said_s - heard_s).abs() < 0.03, "{said_s} s became {heard_s} s");
    }
}

#[tokio::test]
async fn a_paced_card_takes_as_long_as_its_sound() {
    let mut bench = Bench::new(3);
    bench.room.pace(Pacing::RealTime);
    bench.room.react_in(Some(0.3));
    let started = Instant::now();
    let sound = bench.listen(None, false).await.unwrap().sound;
    assert!(started.elapsed().as_secs_f32() > seconds(&sound));
}
