//! The module as a guest in someone else's process.

use std::{os::unix::process::CommandExt, process::Command};

use nix::sys::signal::Signal;
use tacit_sim::Person;
use tacit_tests::*;

const NOTHING_LEFT: &str = "left: 0 threads, 0 descriptors";

#[test]
fn a_thousand_transactions_leave_no_thread_or_descriptor_and_it_works_after_a_fork() {
    let mut rig = Rig::new();
    rig.configure("[profile.easy]\nbits = -8\n[[rule]]\nservices = ['tacit']\nprofile = 'easy'");
    let run = rig.stack(ENTER).pam(&["-n", "1000", "-f", "-a", ""]);
    assert_eq!(run.is(SUCCESS, NOTHING_LEFT).results().len(), 1001);
    rig.pam(&["-n", "20", "-f", "-a", PASSWORD]).is(SUCCESS, NOTHING_LEFT);
    rig.signal_agent(Signal::SIGSTOP);
    rig.pam(&["-a", PASSWORD]).is(SUCCESS, NOTHING_LEFT);
}

#[test]
fn the_environment_cannot_choose_the_bus() {
    let rig = Rig::new();
    rig.stack(&format!("auth required {} start=now", rig.path("pam_tacit.so").display()));
    let uid = rig.uid();
    let mut setuid = rig.driver("tacit", rig.user(), &["-r", &uid]);
    setuid
        .env("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}", rig.path("bus").display()))
        .env("TACIT_BUS", rig.path("bus"));
    Run::of(&mut setuid).is(AUTHINFO_UNAVAIL, "").shows_nothing();
}

#[test]
fn root_does_not_believe_an_agent_that_a_user_runs() {
    needs_root!();
    let rig = Rig::new();
    let copy = Command::new("cp")
        .current_dir(binaries())
        .args(["tacit-sim", "tacitd", "libpam_tacit.so"])
        .arg(rig.path(""))
        .status();
    assert!(copy.unwrap().success());
    let mut theirs = Command::new(rig.path("tacit-sim"));
    theirs.args([
        "run",
        "--unpaced",
        "--seed",
        "1",
        "--",
        "sh",
        "-c",
        "echo dir: $TACIT_PAM_DIR; exec sleep 60",
    ]);
    let theirs = Running::start(theirs.uid(rig.setup().uid).current_dir("/")).until("dir: ");
    let stack =
        std::fs::read_to_string(format!("{}/tacit", theirs.text().trim().trim_start_matches("dir: ")))
            .unwrap();
    rig.write("pam/tacit", &stack).unwrap();
    let uid = rig.uid();
    let (as_root, as_them) = (rig.pam(&["-r", &uid]), rig.pam(&["-r", &uid, "-e", &uid]));
    theirs.signal(Signal::SIGTERM).finish();
    as_root.is(AUTHINFO_UNAVAIL, "").shows_nothing();
    as_them.is(SUCCESS, "Draw");
}

#[test]
fn it_prints_nothing_of_its_own() {
    let mut rig = Rig::new();
    let labels = ["prompt: ", "message: ", "result: ", "delay: ", "ms: ", "left: "];
    for stack in ["auth required TACIT start=now debug", "auth required TACIT nonsense"] {
        let run = rig.stack(stack).pam(&[]);
        assert!(run.text.lines().all(|line| labels.iter().any(|label| line.starts_with(label))), "{run}");
        rig.kill_agent();
    }
}

#[test]
fn a_host_that_drops_messages_is_still_let_in() {
    Rig::new().stack(ENTER).pam(&["-m", "-a", ""]).is(SUCCESS, "");
}

#[test]
fn the_delay_after_a_wrong_password_is_kept() {
    let rig = Rig::new();
    for stack in [ENTER, NOW] {
        rig.with(Person::Stranger).stack(&format!("auth optional pam_faildelay.so delay=400000\n{stack}"));
        // libpam varies the delay by up to half.
        let run = rig.pam(&["-a", "wrong"]);
        let [delay] = run.lines("delay")[..] else { panic!("{run}") };
        let (status, microseconds) = delay.split_once(' ').unwrap();
        assert!(status == run.code.to_string() && microseconds.parse::<u32>().unwrap() >= 200_000, "{run}");
        let run = rig.pam(&["-w", "-a", "wrong"]);
        assert!(run.fails().lines("ms")[0].parse::<f64>().unwrap() >= 200.0, "{run}");
    }
}
