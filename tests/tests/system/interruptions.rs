//! Attempts that end before a stroke. None costs a try, and none keeps the password waiting.

use nix::sys::signal::Signal;
use tacit_sim::Person;
use tacit_tests::*;

#[track_caller]
fn assert_free(rig: &Rig) {
    assert_eq!(rig.tries_left(), 5);
    rig.stack(ALONE).with(Person::Owner).pam(&[]).is(SUCCESS, "");
}

#[test]
fn ctrl_c_cancels_and_the_password_follows_whether_or_not_the_host_blocks_it() {
    let rig = Rig::new();
    for options in [&["-a", PASSWORD][..], &["-a", PASSWORD, "-b"]] {
        rig.stack(NOW).waiting(options).signal(Signal::SIGINT).finish().is(SUCCESS, "prompt: Password: ");
    }
    let run =
        rig.stack(ENTER).waiting(&["-t", "2", "-a", "", "-a", PASSWORD]).signal(Signal::SIGINT).finish();
    assert_eq!(run.results(), [AUTH_ERR, SUCCESS]);
    assert_free(&rig);
}

#[test]
fn silence_ends_at_the_rules_limit_or_the_modules() {
    let mut rig = Rig::new();
    rig.stack("auth required TACIT start=now timeout=1").waiting(&[]).finish().is(AUTHINFO_UNAVAIL, "");
    rig.configure("[[rule]]\nservices = ['tacit']\nprofile = 'quick'\ntime_limit = 1");
    rig.stack(ALONE).waiting(&[]).finish().is(AUTHINFO_UNAVAIL, "No pattern was drawn in time.");
    assert_free(&rig);
}

#[test]
fn a_slow_person_is_not_taken_for_a_silent_agent() {
    let rig = Rig::new();
    let attempt = rig.waiting(&[]);
    std::thread::sleep(std::time::Duration::from_secs(1));
    rig.pace(tacit_sim::Pacing::RealTime);
    rig.with(Person::Owner);
    attempt.finish().is(SUCCESS, "");
}

#[test]
fn sleep_cancels_and_nothing_starts_while_it_is_coming() {
    let rig = Rig::new();
    let attempt = rig.waiting(&[]);
    rig.announce_sleep().unwrap();
    attempt.finish().is(AUTHINFO_UNAVAIL, "going to sleep");
    rig.machine().going_to_sleep = true;
    rig.with(Person::Owner).pam(&[]).is(AUTHINFO_UNAVAIL, "going to sleep");
    rig.machine().going_to_sleep = false;
    assert_free(&rig);
}

#[test]
fn a_shut_lid_makes_only_built_in_devices_absent() {
    let mut rig = Rig::new();
    rig.machine().lid_shut = true;
    rig.pam(&[]).is(SUCCESS, "");
    rig.configure(&format!("[[device]]\nname = '{}'\nbuilt_in = true", tacit_sim::PAD));
    assert_eq!(rig.pam(&[]).is(AUTHINFO_UNAVAIL, "the lid is shut").lines("message").len(), 1);
    rig.machine().lid_shut = false;
    let attempt = rig.waiting(&[]);
    rig.machine().lid_shut = true;
    attempt.finish().is(AUTHINFO_UNAVAIL, "the lid is shut");
    rig.machine().lid_shut = false;
    assert_free(&rig);
}

#[test]
fn an_unplugged_device_ends_the_attempt_and_works_once_it_is_back() {
    let rig = Rig::new();
    let attempt = rig.waiting(&[]);
    std::fs::rename(rig.path("pad"), rig.path("away")).unwrap();
    attempt.finish().is(AUTHINFO_UNAVAIL, "not connected");
    std::fs::rename(rig.path("away"), rig.path("pad")).unwrap();
    assert_free(&rig);
}

#[test]
fn a_switch_of_user_ends_the_attempt() {
    let rig = Rig::new();
    let attempt = rig.waiting(&[]);
    let owner = rig.machine().active.replace(tacit_sim::Session { uid: 4242, ..Default::default() });
    attempt.finish().is(AUTHINFO_UNAVAIL, "took the seat");
    rig.machine().active = owner;
    assert_free(&rig);
}

#[test]
fn an_agent_that_freezes_or_dies_in_mid_attempt_gives_way_to_the_password() {
    let mut rig = Rig::new();
    for signal in [Signal::SIGSTOP, Signal::SIGKILL] {
        let attempt = rig.stack(NOW).waiting(&["-a", PASSWORD]);
        rig.signal_agent(signal);
        attempt.finish().is(SUCCESS, "prompt: Password: ");
        rig.start_agent().unwrap();
        assert_free(&rig);
    }
}

#[test]
fn locking_the_account_or_removing_the_pattern_ends_the_attempt() {
    let rig = Rig::new();
    let attempt = rig.waiting(&[]);
    rig.tacit(&["remove"]).is(0, "");
    attempt.finish().is(AUTHINFO_UNAVAIL, "Nothing is enrolled");
    rig.with(Person::Owner).enrol(Factor::Pattern).unwrap();
    let attempt = rig.waiting(&[]);
    rig.write("etc/shadow", &format!("{}:!:::::::\n", rig.user())).unwrap();
    attempt.finish().is(AUTHINFO_UNAVAIL, "is locked");
}

#[test]
fn a_program_that_keeps_asking_is_made_to_wait() {
    let rig = Rig::new();
    rig.with(Person::Nobody);
    let is_served =
        || rig.start_pam(&[]).until("message: ").signal(Signal::SIGKILL).finish().text.contains("Draw");
    assert!((15..=18).contains(&(0..30).take_while(|_| is_served()).count()));
    rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "");
    rig.tacit(&["reset"]).is(0, "");
    assert_free(&rig);
}
