//! Each fault says what to do, and the board works again once that is done.

use tacit_sensors::cyton::{Board, Fault, now};
use tacit_sim::cyton::{Conditions, Dongle};

use crate::{Bench, holds_marks, marked};

async fn start_fails_until_mended(spoil: fn(&mut Conditions), advice: &str) {
    let bench = Bench::new(&[1], |_| {});
    let known = bench.start(None).await.unwrap().known();
    bench.cyton.alter(spoil);
    for known in [None, Some(known)] {
        let message = bench.start(known).await.err().unwrap().to_string();
        assert!(message.contains(advice), "{message}");
    }
    bench.cyton.alter(|board| *board = Conditions::default());
    assert!(holds_marks(&bench.take(&mut bench.start(Some(known)).await.unwrap()).await.unwrap()));
}

#[tokio::test]
async fn a_board_that_is_off_is_not_taken_for_one_that_answers() {
    let advice = "The Cyton dongle answers but the board does not. Switch the board to PC.";
    start_fails_until_mended(|board| board.switched_on = false, advice).await;
}

#[tokio::test]
async fn a_silent_dongle_is_given_up_on() {
    start_fails_until_mended(|board| board.dongle = Dongle::Silent, "Switch the dongle to GPIO 6").await;
}

#[tokio::test]
async fn another_device_is_not_a_cyton() {
    start_fails_until_mended(|board| board.dongle = Dongle::Foreign, "does not answer as a Cyton").await;
}

#[tokio::test]
async fn a_banner_without_the_amplifier_is_refused() {
    let bench = Bench::new(&[1], |board| board.dead_amplifier = true);
    assert!(matches!(bench.start(None).await, Err(Fault::Amplifier)));
}

#[tokio::test]
async fn a_port_serves_one_user_at_a_time() {
    let bench = Bench::new(&[1], |_| {});
    let mut stream = bench.start(None).await.unwrap();
    assert!(matches!(Board::open(&bench.settings).await, Err(Fault::Busy)));
    assert!(holds_marks(&bench.take(&mut stream).await.unwrap()));
}

#[tokio::test]
async fn a_path_that_is_no_terminal_is_left_as_it_was() {
    let mut bench = Bench::new(&[1], |_| {});
    bench.settings.path.set_file_name("notes");
    std::fs::write(&bench.settings.path, "mine").unwrap();
    assert!(matches!(bench.start(None).await, Err(Fault::Port { .. })) && !bench.settings.is_plugged_in());
    assert_eq!(std::fs::read(&bench.settings.path).unwrap(), b"mine");
}

#[tokio::test]
async fn channels_that_the_board_lacks_are_refused() {
    for channels in [&[][..], &[0], &[9], &[1, 1]] {
        assert!(matches!(Bench::new(channels, |_| {}).start(None).await, Err(Fault::Channels(_))));
    }
}

#[tokio::test]
async fn unplugging_in_mid_stroke_ends_the_take_and_the_next_works() {
    let bench = Bench::new(&[1], |_| {});
    let mut stream = bench.start(None).await.unwrap();
    bench.cyton.alter(|board| board.unplug_at = Some(300));
    assert!(matches!(bench.take(&mut stream).await, Err(Fault::Unplugged)));
    let known = Some(stream.known());
    drop(stream);
    assert!(matches!(bench.start(known).await, Err(Fault::Unplugged)) && !bench.settings.is_plugged_in());

    bench.cyton.plug(&bench.settings.path).unwrap();
    assert!(bench.settings.is_plugged_in() && bench.cyton.registers().streaming);
    assert!(holds_marks(&bench.take(&mut bench.start(known).await.unwrap()).await.unwrap()));
}

#[tokio::test]
async fn a_stream_that_stops_is_a_fault() {
    let bench = Bench::new(&[1], |_| {});
    let mut stream = bench.start(None).await.unwrap();
    stream.pump().await.unwrap();
    bench.cyton.alter(|board| board.switched_on = false);
    assert!(matches!(bench.take(&mut stream).await, Err(Fault::Stopped)));
}

#[tokio::test]
async fn a_stroke_on_another_clock_is_not_waited_for() {
    let bench = Bench::new(&[1], |_| {});
    let down = now() + marked().duration() * 100;
    let mut stream = bench.start(None).await.unwrap();
    assert!(matches!(stream.take(down..down).await, Err(Fault::OutOfStep)));
}
