use std::io::Write;
use std::net::Shutdown;
use std::os::unix::fs::FileExt;

use tacit_screen::wire::{Damage, MAX_MESSAGE_BYTES, Message, Panel};
use tacit_screen::{Finger, Scene, Stage};

use crate::PROGRAM;
use crate::agent::{Screen, approving, frame};

const PANEL: Panel = Panel { width: 800, height: 480, quarter_turns: 0 };

fn opening() -> Message {
    Message { panel: PANEL, scene: Some(approving(&["true"])), finger: Finger::default() }
}

fn start() -> Screen {
    Screen::start(PROGRAM, &frame(PANEL.frame_bytes()).unwrap()).unwrap()
}

fn outcome(bytes: &[u8]) -> (Option<i32>, String) {
    let mut screen = start();
    screen.socket.write_all(bytes).unwrap();
    screen.socket.shutdown(Shutdown::Write).unwrap();
    screen.child.wait().unwrap();
    screen.finish().unwrap()
}

#[test]
fn a_trail_reaches_the_shared_frame_in_the_owners_colour() {
    let frame = frame(PANEL.frame_bytes()).unwrap();
    let mut screen = Screen::start(PROGRAM, &frame).unwrap();
    assert_eq!(screen.show(&opening()).unwrap(), Damage { x: 0, y: 0, width: 800, height: 480 });
    let finger = Finger { trail: vec![[0.5, 0.5]], ..Finger::default() };
    let damage = screen.show(&Message { panel: PANEL, scene: None, finger }).unwrap();
    assert_eq!(damage, Damage { x: 396, y: 236, width: 8, height: 8 });
    let mut pixel = [0; 4];
    frame.read_exact_at(&mut pixel, 4 * (240 * 800 + 400)).unwrap();
    assert_eq!(u32::from_le_bytes(pixel), 0x6fdc8c);
    assert_eq!(screen.finish().unwrap(), (Some(0), String::new()));
}

#[test]
fn it_ends_quietly_when_the_agent_leaves_without_reading() {
    assert_eq!(outcome(&[]), (Some(0), String::new()));
    let mut screen = start();
    screen.socket.write_all(&opening().encode().unwrap()).unwrap();
    assert_eq!(screen.finish().unwrap(), (Some(0), String::new()));
}

#[test]
fn extreme_values_are_drawn() {
    let mut screen = start();
    let long = "\u{202e}x".repeat(MAX_MESSAGE_BYTES / 4 - 100);
    for (done, wanted) in [(u32::MAX, 0), (0, 0), (1, u32::MAX)] {
        let stage = Stage::Confirm { done, wanted };
        let scene = Some(Scene { stage, seconds_left: Some(done), ..approving(&[&long]) });
        let trail = vec![[f32::MIN, f32::MAX], [f32::MAX, -0.0], [1e-40, 1.0]];
        let finger = Finger { trail, pointer: Some([f32::MAX; 2]), ..Finger::default() };
        screen.show(&Message { panel: PANEL, scene, finger }).unwrap();
    }
    assert_eq!(screen.finish().unwrap(), (Some(0), String::new()));
}

#[test]
fn bad_messages_are_refused_with_their_reason() {
    let encoded = |message: Message| message.encode().unwrap();
    let on = |width, height, quarter_turns| {
        encoded(Message { panel: Panel { width, height, quarter_turns }, ..opening() })
    };
    let with = |trail, pointer| {
        encoded(Message { finger: Finger { trail, pointer, ..Finger::default() }, ..opening() })
    };
    let good = encoded(opening());
    let mut padded = [&good[..], &[0]].concat();
    padded[0] += 1;
    for (bytes, reason) in [
        ((MAX_MESSAGE_BYTES as u32 + 1).to_le_bytes().to_vec(), "over the limit"),
        (good[..2].to_vec(), "cut short"),
        (good[..good.len() - 1].to_vec(), "cut short"),
        (vec![3, 0, 0, 0, 255, 255, 255], "malformed"),
        (padded, "follow its end"),
        (on(0, 480, 0), "each side must be"),
        (on(u32::MAX, u32::MAX, 0), "each side must be"),
        (on(800, 480, 4), "0 to 3 quarters"),
        (on(800, 600, 0), "frame needs 1920000"),
        ([good.clone(), on(480, 800, 0)].concat(), "panel changed"),
        (encoded(Message { scene: None, ..opening() }), "no scene"),
        (with(vec![[0.5, f32::NAN]], None), "not finite"),
        (with(Vec::new(), Some([f32::INFINITY, 0.5])), "not finite"),
    ] {
        let (code, error) = outcome(&bytes);
        assert!(code == Some(1) && error.contains(reason), "{reason}: {code:?} {error}");
    }
}

#[test]
fn a_corrupted_message_never_causes_a_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let mut bytes = opening().encode().unwrap();
        let place = random.usize(4..bytes.len());
        bytes[place] = random.u8(..);
        let (code, error) = outcome(&bytes);
        assert!(matches!(code, Some(0 | 1)), "{bytes:?}: {error}");
    }
}
