//! What turns Tacit off, and what turns it back on.

use tacit_sim::Person::{Owner, Stranger};
use tacit_tests::*;

#[test]
fn five_failures_turn_tacit_off_even_across_a_restart_and_the_owner_is_told_why() {
    let mut rig = Rig::new();
    rig.lock_out();
    rig.start_agent().unwrap();
    let run = rig.stack(ENTER).pam(&["-a", ""]);
    assert_eq!(run.code, AUTH_ERR);
    assert_eq!(run.lines("message"), ["Tacit is off after 5 failed tries, until you type your password."]);
    assert_eq!(run.lines("prompt"), ["Password: "]);
}

#[test]
fn a_grant_ends_a_run_of_failures() {
    let rig = Rig::new();
    rig.with(Stranger).pam(&["-t", "4"]).is(AUTH_ERR, "Not recognised. 1 try left.");
    rig.with(Owner).pam(&[]).is(SUCCESS, "");
    assert_eq!(rig.tries_left(), 5);
}

#[test]
fn a_typed_password_that_the_stack_accepts_turns_it_back_on() {
    let rig = Rig::new();
    for stack in [ENTER, NOW] {
        rig.lock_out();
        assert_eq!(
            rig.stack(stack).pam(&["-t", "2", "-a", "wrong", "-a", PASSWORD]).results().last(),
            Some(&SUCCESS)
        );
        assert_eq!(rig.tries_left(), 5, "{stack}");
    }
}

#[test]
fn nothing_else_is_taken_for_a_password() {
    let rig = Rig::new();
    rig.lock_out();
    let autologin = "auth [success=done default=ignore] TACIT start=now\nauth required pam_permit.so";
    let forgiving = "auth [success=done default=ignore] TACIT\nauth required pam_permit.so";
    let gated = format!("{ENTER}\nauth required pam_deny.so");
    for (what, stack, options) in [
        ("a wrong password, then a claim of success", ENTER, &["-s", "-a", "wrong"][..]),
        ("the same after start=now", NOW, &["-s", "-a", "wrong"]),
        ("cron, or a cached sudo", ENTER, &["-S"]),
        ("autologin", autologin, &["-s"]),
        ("an empty answer that a later module lets in", forgiving, &["-s", "-a", ""]),
        ("the right password, refused by a later module", &gated, &["-s", "-a", PASSWORD]),
        ("a password beside a second factor", SECOND_FACTOR, &["-s", "-a", PASSWORD]),
    ] {
        rig.stack(stack).pam(options);
        assert_eq!(rig.tries_left(), 0, "{what}");
    }
}

#[test]
fn a_grant_that_follows_a_wrong_password_is_not_a_password() {
    let mut rig = Rig::new();
    // A grant under the easy profile leaves failures under the hard one, so only a password would clear them.
    rig.with(Stranger).pam(&["-t", "2"]);
    rig.configure("[profile.easy]\nbits = -8\n[[rule]]\nservices = ['tacit']\nprofile = 'easy'");
    rig.stack(ENTER).with(Owner).pam(&["-s", "-t", "2", "-a", "wrong", "-a", ""]).is(SUCCESS, "Draw");
    assert_eq!(rig.tries_left(), 3);
    rig.stack("auth optional TACIT\nauth required TACIT start=now").pam(&["-a", "wrong"]).is(SUCCESS, "Draw");
    assert_eq!(rig.tries_left(), 3);
}

#[test]
fn a_password_at_a_locker_rearms_lockers_but_not_sudo() {
    needs_root!();
    let rig = Rig::new();
    let uid = rig.uid();
    let locker = |answer| rig.stack(ENTER).pam(&["-r", &uid, "-e", &uid, "-a", answer]);
    rig.lock_out();
    locker("").is(AUTH_ERR, "Tacit is off");
    locker(PASSWORD).is(SUCCESS, "");
    locker("").is(SUCCESS, "Draw");
    rig.pam(&["-r", &uid, "-a", ""]).is(AUTH_ERR, "Tacit is off");
}

#[test]
fn a_second_factor_waits_whatever_password_is_typed_until_an_administrator_resets_it() {
    let rig = Rig::new();
    rig.lock_out();
    rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "");
    rig.stack(SECOND_FACTOR).pam(&["-a", PASSWORD]).is(MAXTRIES, "more seconds");
    rig.machine().polkit = tacit_sim::Password::OwnOnly;
    rig.tacit(&["reset"]).is(4, "needs a password");
    rig.machine().polkit = tacit_sim::Password::Typed;
    rig.tacit(&["reset"]).is(0, "Cleared");
    rig.pam(&["-a", PASSWORD]).is(SUCCESS, "Draw");
}

#[test]
fn verify_is_charged_and_practice_is_not() {
    let rig = Rig::new();
    rig.tacit(&["verify"]).is(0, "1 of 1 passed");
    rig.with(Stranger).tacit(&["verify", "--json"]).is(1, "\"passed\":false");
    rig.tacit(&["verify", "--practice"]).is(1, "That is not the enrolled shape.");
    rig.with(Owner).tacit(&["verify", "--practice"]).is(0, "5 of 5 passed");
    assert_eq!(rig.tries_left(), 4);
    rig.with(Stranger).pam(&["-t", "4"]);
    rig.tacit(&["verify"]).is(3, "Tacit is off");
    rig.machine().polkit = tacit_sim::Password::Wrong;
    rig.tacit(&["verify", "--practice"]).is(4, "needs a password");
}
