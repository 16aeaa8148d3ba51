use tacit_factors::liveness::{Band, Failure, Figures, Unfit, judge};
use tacit_sim::room::{Flaw, Scene};

use crate::bench::{Bench, figures, voiced_s};

/// Spread over ten laptops, each calibrated as at enrolment.
async fn tries(count: usize, scene: impl AsyncFn(&mut Bench, Band) -> Scene) -> Vec<Figures> {
    let mut tries = Vec::new();
    for seed in 0..10 {
        let mut bench = Bench::new(seed);
        let band = bench.band().await;
        let scene = scene(&mut bench, band).await;
        bench.room.stage(scene);
        for _ in 0..count / 10 {
            tries.push(bench.attempt(band).await);
        }
    }
    tries
}

fn assert_all_fail(tries: &[Figures], reasons: &[Failure]) {
    for figures in tries {
        let failure = figures.verdict().err();
        assert!(failure.is_some_and(|failure| reasons.contains(&failure)), "{failure:?}: {figures}");
    }
}

#[tokio::test]
async fn the_owner_passes_99_times_in_100() {
    let tries = tries(100, async |_, _| Scene::Person).await;
    let failed: Vec<_> = tries.iter().filter(|figures| figures.verdict().is_err()).collect();
    assert!(failed.len() <= 1, "{:#?}", failed.iter().map(ToString::to_string).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_recording_of_a_try_that_passed_never_passes_again() {
    let record = async |bench: &mut Bench, band| {
        bench.attempt(band).await.verdict().unwrap();
        Scene::Injection(bench.room.last_heard().unwrap())
    };
    assert_all_fail(&tries(100, record).await, &[Failure::NotFresh]);
}

#[tokio::test]
async fn a_still_loudspeaker_never_passes() {
    assert_all_fail(
        &tries(100, async |_, _| Scene::Loudspeaker).await,
        &[Failure::Restless, Failure::NoMotion],
    );
}

#[tokio::test]
async fn a_hand_that_waves_all_along_never_passes() {
    assert_all_fail(
        &tries(30, async |_, _| Scene::WavingHand).await,
        &[Failure::Restless, Failure::NoMotion],
    );
}

#[tokio::test]
async fn a_gesture_out_of_time_with_the_voice_never_passes() {
    assert_all_fail(
        &tries(30, async |_, _| Scene::MistimedHand).await,
        &[Failure::Restless, Failure::NoMotion],
    );
}

#[tokio::test]
async fn quick_and_slow_people_fit_and_the_rest_are_told_which_way_they_missed() {
    let mut bench = Bench::new(20);
    let band = bench.band().await;
    for (reaction_s, expected) in [
        (0.0, Some(Failure::TooEarly)),
        (0.25, None),
        (1.4, None),
        (2.0, Some(Failure::TooLate)),
        (3.5, Some(Failure::TooLate)),
    ] {
        bench.room.react_in(Some(reaction_s));
        for _ in 0..3 {
            let figures = bench.attempt(band).await;
            assert_eq!(figures.verdict().err(), expected, "after {reaction_s} s: {figures}");
        }
    }
}

#[tokio::test]
async fn a_recording_answers_only_its_own_challenge() {
    let mut bench = Bench::new(21);
    let band = bench.band().await;
    let heard = bench.listen(Some(band), false).await.unwrap();
    figures(&heard).verdict().unwrap();
    let voiced_s = voiced_s(&heard.sound);
    let others: Vec<_> =
        (0..50).map(|_| judge(&bench.challenge(band), &heard.sound, voiced_s.clone())).collect();
    assert_all_fail(&others, &[Failure::NotFresh]);
}

#[tokio::test]
async fn a_speaker_that_cannot_reach_the_tone_is_found_out_at_enrolment() {
    let bench = Bench::new(22);
    bench.room.set_flaw(Some(Flaw::Dull));
    let unfit = Band::from_probe(&bench.audio().await.probe().await.unwrap()).unwrap_err();
    assert!(matches!(unfit, Unfit::Faint { .. }), "{unfit}");
}
