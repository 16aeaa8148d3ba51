//! Samples in step with a stroke, through a good radio and a bad one.

use std::time::Duration;

use tacit_factors::emg::railed_channels;
use tacit_sensors::cyton::{Capture, Fault, now};
use tacit_sim::{
    Pacing,
    cyton::{Conditions, Contact},
};

use crate::{Bench, LENGTH, column, find_marks, holds_marks, marked, taken};

const ALL: [u8; 8] = [1, 2, 3, 4, 5, 6, 7, 8];

/// The samples by which the marks lie off the stroke, at best of a few tries: load can only add to it.
async fn least_shift(pacing: Pacing) -> usize {
    let (bench, mut known, mut least) = (Bench::new(&ALL, |board| board.pacing = pacing), None, usize::MAX);
    for _ in 0..10 {
        let mut stream = bench.start(known).await.unwrap();
        known = Some(stream.known());
        let take = taken(&mut stream, bench.cyton.perform(marked())).await.unwrap();
        let ((at, same), stroke) = (find_marks(&take), take.stroke.unwrap());
        if (stroke.start, stroke.len(), take.signal.samples() - stroke.end, same)
            == (100, LENGTH, 38, LENGTH - 1)
        {
            least = least.min(at.abs_diff(stroke.start));
        }
        if least <= 1 {
            break;
        }
    }
    least
}

#[tokio::test]
async fn a_take_holds_every_sample_of_the_stroke_with_quiet_around_it() {
    assert!(least_shift(Pacing::RealTime).await <= 1);
}

#[tokio::test]
async fn samples_that_come_ahead_of_the_clock_line_up_too() {
    assert!(least_shift(Pacing::Unpaced).await <= 1);
}

#[tokio::test]
async fn one_stream_serves_a_whole_enrolment_and_then_forgets_its_beginning() {
    let bench = Bench::new(&[3], |_| {});
    let mut stream = bench.start(None).await.unwrap();
    let first = now() + Duration::from_secs(1);
    for _ in 0..15 {
        assert!(holds_marks(&bench.take(&mut stream).await.unwrap()));
    }
    assert!(matches!(taken(&mut stream, first).await, Err(Fault::OutOfStep)));
    assert_eq!(stream.lost(), 0);
}

#[tokio::test]
async fn a_stroke_that_beats_the_stream_is_too_late_and_the_next_is_not() {
    let bench = Bench::new(&[1], |_| {});
    let down = now();
    let mut stream = bench.start(None).await.unwrap();
    assert!(matches!(stream.take(down..now()).await, Ok(Capture::TooLate)));
    assert!(holds_marks(&bench.take(&mut stream).await.unwrap()));
}

#[tokio::test]
async fn a_take_that_is_cancelled_at_every_turn_loses_nothing() {
    let bench = Bench::new(&[1], |board| board.pacing = Pacing::RealTime);
    let mut stream = bench.start(None).await.unwrap();
    let down = bench.cyton.perform(marked());
    let take = loop {
        if let Ok(take) = tokio::time::timeout(Duration::from_millis(1), taken(&mut stream, down)).await {
            break take.unwrap();
        }
    };
    assert!(holds_marks(&take) && stream.lost() == 0);
}

#[tokio::test]
async fn small_gaps_are_counted_and_filled() {
    let spoilers: [fn(&mut Conditions); 3] = [
        |board| board.cut_every = Some(50),
        |board| (board.lose_every, board.stop_byte) = (Some(30), 0xC1),
        |board| (board.lost, board.stop_byte) = (800..805, 0xC6),
    ];
    for spoil in spoilers {
        let bench = Bench::new(&ALL, spoil);
        let mut stream = bench.start(None).await.unwrap();
        let take = bench.take(&mut stream).await.unwrap();
        let values = column(&take.signal, 0);
        assert!(holds_marks(&take) && stream.lost() >= 5);
        assert!(values.iter().all(|value| (value - values[0]).abs() < 1100.0));
    }
}

#[tokio::test]
async fn many_losses_or_a_long_gap_give_no_take() {
    let spoilers: [fn(&mut Conditions); 2] =
        [|board| board.lose_every = Some(10), |board| board.lost = 1100..1110];
    for spoil in spoilers {
        let bench = Bench::new(&[1], spoil);
        let mut stream = bench.start(None).await.unwrap();
        let down = now() + Duration::from_secs(4);
        bench.cyton.perform_at(marked(), down);
        assert!(matches!(taken(&mut stream, down).await, Err(Fault::Lossy { .. })));
    }
}

#[tokio::test]
async fn a_loss_that_the_counter_hides_is_found_by_the_clock() {
    let bench = Bench::new(&[1], |board| (board.pacing, board.lost) = (Pacing::RealTime, 300..556));
    // A stall of this process at the wrong moment hides it again.
    for _ in 0..5 {
        let mut stream = bench.start(None).await.unwrap();
        let take = taken(&mut stream, now() + Duration::from_millis(800)).await;
        if matches!(take, Err(Fault::Lossy { .. })) && stream.lost() == 256 {
            return;
        }
    }
    panic!("the loss was never found");
}

#[tokio::test]
async fn the_latest_samples_show_bad_contacts_and_hum() {
    let bench = Bench::new(&[1, 4, 6], |board| {
        (board.electrodes[3].contact, board.electrodes[5].contact, board.hum_uv) =
            (Contact::Railed, Contact::Flat, 500.0);
    });
    let mut stream = bench.start(None).await.unwrap();
    assert!(stream.latest(50).is_none());
    while stream.latest(50).is_none_or(|signal| signal.samples() < 50) {
        stream.pump().await.unwrap();
    }
    let signal = stream.latest(50).unwrap();
    let values = column(&signal, 0);
    let mean = values.iter().sum::<f32>() / 50.0;
    let amplitude = (2.0 * values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / 50.0).sqrt();
    assert_eq!(railed_channels(&signal), [4, 6]);
    assert!((amplitude - 500.0).abs() < 5.0, "{amplitude}");
}

#[tokio::test]
async fn each_electrodes_impedance_is_measured_through_hum_and_the_tone_ends() {
    for first_firmware in [false, true] {
        let bench = Bench::new(&[7, 2], |board| {
            (board.electrodes[6].ohms, board.electrodes[1].contact) = ([5e3, 750e3], Contact::Railed);
            (board.hum_uv, board.first_firmware) = (2000.0, first_firmware);
        });
        let (mut stream, found) = bench.start(None).await.unwrap().impedance().await.unwrap();
        assert_eq!((found[0].channel, found[1].ohms), (7, [f32::INFINITY; 2]));
        assert!(
            (found[0].ohms[0] - 5e3).abs() < 200.0 && (found[0].ohms[1] - 750e3).abs() < 200.0,
            "{found:?}"
        );
        assert!(!has_tone(&bench) && stream.pump().await.is_ok());
    }
}

#[tokio::test]
async fn cancelling_a_measurement_ends_the_tone_and_the_stream() {
    let bench = Bench::new(&[1], |board| board.pacing = Pacing::RealTime);
    let mut measuring = Box::pin(bench.start(None).await.unwrap().impedance());
    while !(has_tone(&bench) && bench.cyton.registers().streaming) {
        assert!(tokio::time::timeout(Duration::from_millis(1), &mut measuring).await.is_err());
    }
    drop(measuring);
    assert!(!has_tone(&bench) && !bench.cyton.registers().streaming);
}

fn has_tone(bench: &Bench) -> bool {
    bench.cyton.registers().channels.iter().any(|channel| channel.lead_off.contains(&true))
}
