//! From whatever state the board is in to differential EMG, and back to rest.

use std::{
    io::{Read, Write},
    os::unix::net::UnixStream,
};

use tacit_sensors::cyton::{Board, Gain, Node, Recording, now};
use tacit_sim::{
    Pacing,
    cyton::{Dongle, Input},
};

use crate::{Bench, holds_marks, marked, taken};

/// Whether the board streams just the bench's channels, each between its own pins.
fn is_set_up(bench: &Bench) -> bool {
    let registers = bench.cyton.registers();
    let is_right = |number: u8| {
        let channel = registers.channels[usize::from(number) - 1];
        let records = (channel.input, channel.gain, channel.shares_reference, channel.lead_off)
            == (Input::Electrodes, bench.settings.gain, false, [false; 2]);
        if bench.settings.channels.contains(&number) { channel.on && records } else { !channel.on }
    };
    registers.streaming && !registers.daisy && (1..=8).all(is_right)
}

#[tokio::test]
async fn the_first_start_resets_the_board_and_the_next_does_not() {
    let mut bench = Bench::new(&[5, 2], |_| {});
    bench.settings.gain = Gain::new(8).unwrap();
    assert_eq!(Board::open(&bench.settings).await.unwrap().node(), Node::Pty);
    let mut known = None;
    for _ in 0..3 {
        let mut stream = bench.start(known).await.unwrap();
        assert!(is_set_up(&bench) && holds_marks(&bench.take(&mut stream).await.unwrap()));
        known = Some(stream.known());
        drop(stream);
        let registers = bench.cyton.registers();
        assert_eq!((registers.streaming, registers.resets), (false, 1));
    }
}

#[tokio::test]
async fn either_start_undoes_what_another_program_left() {
    for (left, resets) in [(&b"b"[..], 1), (b"C-z111Z2x3000110Xb", 1), (b"~4", 2)] {
        let bench = Bench::new(&[1, 2, 3], |board| board.daisy = true);
        bench.cyton.tamper(left);
        let known = bench.start(None).await.unwrap().known();
        bench.cyton.tamper(left);
        let mut stream = bench.start(Some(known)).await.unwrap();
        assert!(is_set_up(&bench) && holds_marks(&bench.take(&mut stream).await.unwrap()), "{left:?}");
        assert_eq!(bench.cyton.registers().resets, resets, "{left:?}");
    }
}

#[tokio::test]
async fn a_board_that_was_switched_off_and_on_loses_its_daisy_again() {
    let bench = Bench::new(&[1], |board| board.daisy = true);
    let known = bench.start(None).await.unwrap().known();
    bench.cyton.alter(|board| board.switched_on = false);
    bench.cyton.alter(|board| board.switched_on = true);
    let mut stream = bench.start(Some(known)).await.unwrap();
    assert!(is_set_up(&bench) && holds_marks(&bench.take(&mut stream).await.unwrap()));
}

#[tokio::test]
async fn a_radio_that_drops_replies_gets_a_reset_and_then_one_command_at_a_time() {
    let bench = Bench::new(&[1], |_| {});
    let mut known = bench.start(None).await.unwrap().known();
    bench.cyton.alter(|board| board.dongle = Dongle::Forgetful);
    for resets in [2, 3, 3, 3] {
        let stream = bench.start(Some(known)).await.unwrap();
        assert!(is_set_up(&bench));
        assert_eq!(bench.cyton.registers().resets, resets);
        known = stream.known();
    }
}

#[tokio::test]
async fn the_first_firmware_is_set_up_even_from_the_middle_of_a_setting() {
    let bench = Bench::new(&[2], |board| (board.first_firmware, board.daisy) = (true, true));
    let known = bench.start(None).await.unwrap().known();
    bench.cyton.tamper(b"x1");
    let mut stream = bench.start(Some(known)).await.unwrap();
    assert!(is_set_up(&bench) && holds_marks(&bench.take(&mut stream).await.unwrap()));
}

#[tokio::test]
async fn a_real_reset_is_awaited() {
    let bench = Bench::new(&[1], |board| board.pacing = Pacing::RealTime);
    let asked = now();
    let _stream = bench.start(None).await.unwrap();
    assert!(is_set_up(&bench) && (now() - asked).as_millis() >= 650);
}

#[tokio::test]
async fn an_act_waits_for_a_stream_that_is_asked_for() {
    let bench = Bench::new(&[1], |_| {});
    bench.cyton.tamper(b"b");
    let down = now() + marked().duration() * 10;
    bench.cyton.perform_at(marked(), down);
    let mut stream = bench.start(None).await.unwrap();
    assert!(holds_marks(&taken(&mut stream, down).await.unwrap()));
}

#[test]
fn a_socket_carries_the_same_bytes() {
    let (bench, (near, mut far)) = (Bench::new(&[1], |_| {}), UnixStream::pair().unwrap());
    bench.cyton.plug_socket(near).unwrap();
    far.write_all(b"vcb").unwrap();
    let mut bytes = [0; 3000];
    far.read_exact(&mut bytes).unwrap();
    assert!(bytes.starts_with(b"OpenBCI V3 8-16 channel\n") && !bench.settings.is_plugged_in());
    let recording = Recording::from_serial(&bytes).unwrap();
    assert_eq!((recording.signal.samples(), recording.lost), (87, Some(0)));
    bench.cyton.unplug();
    assert!(far.read_to_end(&mut Vec::new()).is_ok());
}
