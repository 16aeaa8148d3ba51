//! Serial bytes, whole and damaged.

use fastrand::Rng;
use tacit_sensors::cyton::{Framer, Packet, Recording};

/// BrainFlow 5.24 decodes this to the values in `worked_packets_give_their_microvolts`.
const WORKED: &str = "A0 2A 000001 FFFFFF 00117A FFEE86 7FFFFF 800000 000000 A0C0A0 0010 FFF0 1F40 C0";
/// From a real board: openbci-archive/OpenBCI_Python, report 74.
const REAL: &str = "A0 F1 FA8E53 FA9275 FA99A2 FA711C EA1900 DF1103 CC250C 800000 000000000000 C0";

fn hex(text: &str) -> Vec<u8> {
    let digits = text.replace(' ', "");
    (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap()).collect()
}

fn packet(counter: u8, payload: impl FnMut() -> u8) -> Vec<u8> {
    [0xA0, counter].into_iter().chain(std::iter::repeat_with(payload).take(30)).chain([0xC0]).collect()
}

/// Forty packets whose payloads are random, nothing but start and stop bytes, or always the same such bytes.
fn stream(random: &mut Rng) -> Vec<Vec<u8>> {
    let (first, kind, constant) = (random.u8(..), random.u8(..3), random.fork());
    let one = |index| {
        let mut source = if kind == 2 { constant.clone() } else { random.fork() };
        let mut byte = || if kind == 0 { source.u8(..) } else { [0xA0, 0xC0][source.usize(..2)] };
        packet(first.wrapping_add(index), &mut byte)
    };
    (0..40).map(one).collect()
}

/// As the driver does, with the bytes arriving `piece` at a time.
fn frame(bytes: &[u8], piece: usize) -> Vec<Packet> {
    let (mut framer, mut packets, mut held) = (Framer::default(), Vec::new(), Vec::new());
    for (chunk, ended) in bytes.chunks(piece).map(|chunk| (chunk, false)).chain([(&[][..], true)]) {
        held.extend_from_slice(chunk);
        let mut rest = &held[..];
        packets.extend(std::iter::from_fn(|| framer.next(&mut rest, ended)));
        assert!(rest.len() <= Framer::LOOKAHEAD);
        held = rest.to_vec();
    }
    packets
}

fn alone(bytes: &[u8]) -> Packet {
    frame(bytes, Packet::BYTES)[0]
}

#[test]
fn worked_packets_give_their_microvolts() {
    let worked = [0.0224, -0.0224, 100.0017, -100.0017, 187500.0, -187500.0224, 0.0, -139522.8075];
    let real = [-7974.68, -7951.03, -7909.97, -8141.85, -32083.52, -48242.51, -75959.90, -187500.02];
    for (text, expected, tolerance) in [(WORKED, worked, 1e-4), (REAL, real, 1e-2)] {
        let signal = Recording::from_serial(&hex(text)).unwrap().signal;
        assert_eq!(signal.samples(), 1);
        for (&value, expected) in signal.microvolts().iter().zip::<[f64; 8]>(expected) {
            assert!((f64::from(value) - expected).abs() <= tolerance + expected.abs() * 1e-7, "{value}");
        }
    }
    let both = Recording::from_serial(&hex(&[WORKED, WORKED, REAL].concat())).unwrap();
    assert_eq!((both.signal.samples(), both.lost), (3, Some(0xF1 - 0x2A - 1)));
}

#[test]
fn every_stop_byte_is_read_after_a_banner_and_junk() {
    let mut bytes = b"\xA0\x41\xC0OpenBCI V3 8-16 channel\nFirmware: v3.1.2\n$$$".to_vec();
    for low in 0..16 {
        bytes.extend(&packet(low, || 1)[..32]);
        bytes.push(0xC0 | low);
    }
    bytes.extend(b"\x41\x10 cut");
    let recording = Recording::from_serial(&bytes).unwrap();
    assert_eq!((recording.signal.samples(), recording.lost), (16, Some(0)));
}

#[test]
fn a_cut_packet_loses_at_most_two_and_makes_up_none() {
    for seed in 0..20_000 {
        let random = &mut Rng::with_seed(seed);
        let mut packets = stream(random);
        let sent: Vec<_> = packets.iter().map(|bytes| alone(bytes)).collect();
        let (start, end) = match random.u8(..3) {
            0 => (0, random.usize(1..33)),
            1 => (random.usize(1..33), 33),
            _ => (random.usize(1..16), random.usize(16..33)),
        };
        packets[random.usize(2..37)].drain(start..end);
        let got = frame(&packets.concat(), random.usize(1..200));
        assert!(got.len() >= sent.len() - 2, "seed {seed}");
        assert!(got.iter().all(|packet| sent.contains(packet)), "seed {seed}");
    }
}

#[test]
fn a_recording_may_begin_and_end_in_the_middle_of_a_packet() {
    for seed in 0..5_000 {
        let random = &mut Rng::with_seed(seed);
        let packets = stream(random);
        let bytes = packets.concat();
        let got = frame(&bytes[random.usize(1..33)..bytes.len() - random.usize(1..31)], 64);
        assert!(got == packets[1..39].iter().map(|bytes| alone(bytes)).collect::<Vec<_>>(), "seed {seed}");
    }
}

#[test]
fn missing_packets_are_counted_across_the_counters_wrap() {
    let bytes = [250, 251, 252, 2, 3, 5, 6].map(|counter| packet(counter, || 7)).concat();
    let recording = Recording::from_serial(&bytes).unwrap();
    assert_eq!((recording.signal.samples(), recording.lost), (7, Some(6)));
}

#[test]
fn a_daisy_in_the_banner_pairs_the_packets_unless_it_was_removed() {
    let packets = [0, 1, 2, 3, 5, 6].map(|counter| packet(counter, || counter % 2)).concat();
    let read =
        |replies: &str| Recording::from_serial(&[replies.as_bytes(), &packets].concat()).unwrap().signal;
    let daisy = read("On Daisy ADS1299 Device ID: 0x3E\n$$$");
    assert_eq!((daisy.layout().rate_hz, daisy.layout().channels.len(), daisy.samples()), (125, 16, 2));
    assert!(daisy.microvolts()[7] > 0.0 && daisy.microvolts()[8] == 0.0);
    assert_eq!(read("On Daisy ADS1299 Device ID: 0x3E\n$$$daisy removed$$$").samples(), 6);
}

#[test]
fn noise_holds_no_packets() {
    let mut bytes = vec![0; 100_000];
    Rng::with_seed(1).fill(&mut bytes);
    assert!(Recording::from_serial(&bytes).err().unwrap().to_string().contains("no Cyton packets"));
}
