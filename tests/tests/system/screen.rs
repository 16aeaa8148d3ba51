//! The screen, with a file for its display. The guest's tests take a real terminal.

use std::{fs, process::Command, thread::sleep, time::Duration};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tacit_sim::{Person, Session};
use tacit_tests::*;

const DOTS: &str = "profile = 'dots'";

fn enrolled(rule: &str) -> Rig {
    let rig = Rig::with_screen(rule);
    rig.tacit(&["enroll"]).is(0, "Stored 11 strokes");
    rig
}

/// Empty while the display is not taken.
fn frame(rig: &Rig) -> Vec<u8> {
    fs::read(rig.path("frame")).unwrap_or_default()
}

/// An attempt that waits on the screen, and its first frame's renderer.
fn on_screen(rig: &Rig, command: &mut Command) -> (Running, Pid) {
    rig.with(Person::Nobody);
    let attempt = Running::start(command);
    for _ in 0..2000 {
        if !frame(rig).is_empty() {
            let tasks = fs::read_dir(format!("/proc/{}/task", rig.agent_pid().unwrap())).unwrap();
            let children: String = tasks
                .filter_map(|task| fs::read_to_string(task.ok()?.path().join("children")).ok())
                .collect();
            return (attempt, Pid::from_raw(children.trim().parse().unwrap()));
        }
        sleep(Duration::from_millis(5));
    }
    panic!("the screen never came: {}", attempt.finish());
}

fn attempt(rig: &Rig) -> Command {
    rig.driver("tacit", rig.user(), &[])
}

/// How many pixels of the left half differ, where the words are.
fn difference(one: &[u8], other: &[u8]) -> usize {
    one.chunks(4)
        .zip(other.chunks(4))
        .enumerate()
        .filter(|(index, (one, other))| index % 800 < 400 && one != other)
        .count()
}

#[test]
fn one_enrolment_serves_the_grid_and_a_gridless_sudo() {
    let rig = enrolled("profile = 'quick'");
    rig.pam(&[]).is(SUCCESS, "").shows_nothing();
    assert!(frame(&rig).is_empty());
    rig.aim_at_grid(false);
    Run::of(&mut rig.driver("sudo", rig.user(), &[])).is(SUCCESS, "Draw your pattern");
}

#[test]
fn on_the_grid_the_right_shape_over_other_dots_is_wrong() {
    let mut rig = enrolled(DOTS);
    rig.configure_screen(&format!(
        "{DOTS}\n[[device]]\nname = '{}'\ncalibration = [0.5, 0, 0.085, 0, 0.5, 0.085]",
        tacit_sim::PAD
    ));
    Run::of(&mut rig.driver("sudo", rig.user(), &[])).is(SUCCESS, "");
    rig.stack("auth required TACIT start=now timeout=5").pam(&[]).fails();
}

#[test]
fn a_miss_gets_another_go_until_tacit_is_off() {
    let rig = enrolled(DOTS);
    let run = rig.with(Person::Stranger).pam(&[]);
    assert_eq!(run.is(AUTH_ERR, "Tacit is off after 5 failed tries").results().len(), 1);
    assert!(frame(&rig).is_empty());
}

#[test]
fn a_gridless_enrolment_is_named_on_the_screen_and_can_learn_its_dots() {
    let rig = Rig::with_screen("profile = 'named'");
    rig.aim_at_grid(false);
    rig.tacit(&["enroll", "--gridless"]).is(0, "Stored 10 strokes");
    rig.pam(&[]).is(SUCCESS, "").shows_nothing();
    rig.aim_at_grid(true);
    rig.tacit(&["enroll", "--add"]).is(0, "Stored 11 strokes");
    rig.pam(&[]).is(SUCCESS, "").shows_nothing();
}

#[test]
fn without_a_display_the_attempt_is_gridless_or_unavailable_as_the_profile_says() {
    let mut rig = enrolled(DOTS);
    fs::remove_file(rig.path("frame")).unwrap();
    fs::create_dir(rig.path("frame")).unwrap();
    rig.pam(&[]).is(SUCCESS, "Draw your pattern");
    rig.configure_screen("profile = 'named'");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "needs Tacit's screen");
    rig.configure(
        "[profile.named]\nbits = -8\nscreen = true\n[[rule]]\nservices = ['tacit']\nprofile = 'named'",
    );
    assert_eq!(
        rig.stack(ENTER).pam(&["-a", ""]).is(AUTH_ERR, "needs Tacit's screen").lines("prompt"),
        ["Password: "]
    );
}

#[test]
fn a_renderer_that_dies_or_freezes_ends_the_attempt_at_no_cost() {
    let rig = enrolled(DOTS);
    for signal in [Signal::SIGKILL, Signal::SIGSTOP] {
        let (waiting, renderer) = on_screen(&rig, &mut attempt(&rig));
        kill(renderer, signal).unwrap();
        waiting.finish().is(AUTHINFO_UNAVAIL, "tacit-screen has stopped");
        assert!(frame(&rig).is_empty() && kill(renderer, None).is_err());
    }
    assert_eq!(rig.tries_left(), 5);
}

#[test]
fn the_renderer_is_not_root_and_reaches_neither_the_bus_nor_the_store() {
    needs_root!();
    let rig = enrolled(DOTS);
    let (waiting, renderer) = on_screen(&rig, &mut attempt(&rig));
    let status = fs::read_to_string(format!("/proc/{renderer}/status")).unwrap();
    let open = fs::read_dir(format!("/proc/{renderer}/fd"))
        .unwrap()
        .map(|entry| fs::read_link(entry.unwrap().path()).unwrap());
    let open: Vec<_> = open.map(|target| target.display().to_string()).collect();
    waiting.signal(Signal::SIGKILL).finish();
    assert!(
        status.contains("Uid:\t65534\t65534\t65534") && status.contains("CapEff:\t0000000000000000"),
        "{status}"
    );
    let sockets: std::collections::BTreeSet<_> =
        open.iter().filter(|target| target.starts_with("socket:")).collect();
    assert!(sockets.len() == 1 && open.iter().all(|target| !target.contains("/state/")), "{open:?}");
}

#[test]
fn the_screen_shows_the_command_and_the_phrase_only_in_the_owners_session() {
    let rig = enrolled("profile = 'named'");
    let shown = |options: &[&str]| {
        let (waiting, _) = on_screen(&rig, &mut rig.driver("sudo", rig.user(), options));
        sleep(Duration::from_millis(150));
        let first = frame(&rig);
        waiting.signal(Signal::SIGKILL).finish();
        while !frame(&rig).is_empty() {
            sleep(Duration::from_millis(5));
        }
        first
    };
    let set = |phrase: &str| {
        rig.ask(async |agent| agent.set_phrase(rig.user(), phrase, "Orange").await)
            .map_err(|error| error.to_string())
    };
    // The countdown may have moved between two frames.
    const COUNTDOWN: usize = 400;
    let plain = shown(&[]);
    assert!(difference(&plain, &shown(&[])) < COUNTDOWN);
    assert!(difference(&plain, &shown(&["-a", "rm -rf /home/alice/everything"])) > COUNTDOWN);
    assert!(set(&"long ".repeat(9)).unwrap_err().contains("at most 40"));
    set("a heron on the roof").unwrap();
    assert!(difference(&plain, &shown(&[])) > COUNTDOWN);

    needs_root!();
    rig.machine().caller = None;
    rig.machine().active = Some(Session { greeter: true, ..Session::default() });
    assert!(difference(&plain, &shown(&[])) < COUNTDOWN);
}

#[test]
fn a_finger_may_lift_for_as_long_as_the_rule_allows_and_the_stroke_still_ends() {
    let rig = enrolled(&format!("{DOTS}\nlift_tolerance_ms = 50"));
    rig.pam(&[]).is(SUCCESS, "");
}
