//! Whom the agent serves.

use nix::sys::signal::Signal;
use tacit_sim::{Person, Session};
use tacit_tests::*;

fn bob() -> Option<Session> {
    Some(Session { uid: 4242, user: "bob".to_owned(), ..Session::default() })
}

#[track_caller]
fn assert_turned_away(rig: &Rig, options: &[&str]) {
    rig.pam(options).is(AUTHINFO_UNAVAIL, "").shows_nothing();
}

#[test]
fn a_remote_caller_is_shown_nothing() {
    let rig = Rig::new();
    assert_turned_away(&rig, &["-H", "example.org"]);
    rig.machine().caller.as_mut().unwrap().remote = true;
    assert_turned_away(&rig, &[]);
    assert_eq!(
        rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "").shows_nothing().lines("prompt"),
        ["Password: "]
    );
}

#[test]
fn a_caller_without_a_session_is_served_only_while_its_user_owns_the_seat() {
    let rig = Rig::new();
    rig.machine().caller = None;
    rig.pam(&["-U", rig.user()]).is(SUCCESS, "");
    rig.machine().active = bob();
    assert_turned_away(&rig, &["-U", rig.user()]);
}

#[test]
fn another_users_su_is_unavailable_unless_a_rule_allows_it() {
    needs_root!();
    let mut rig = Rig::new();
    rig.machine().caller = None;
    assert_turned_away(&rig, &["-r", "4242"]);
    rig.machine().caller = bob();
    rig.machine().active = bob();
    assert_turned_away(&rig, &["-r", "4242"]);
    rig.configure("[[rule]]\nservices = ['tacit']\nprofile = 'quick'\nother_users = true");
    rig.pam(&["-r", "4242"]).is(SUCCESS, "");
}

#[test]
fn a_login_screen_may_ask_about_anyone() {
    needs_root!();
    let rig = Rig::new();
    rig.machine().caller = None;
    for screen in [None, Some(Session { greeter: true, ..bob().unwrap() })] {
        rig.machine().active = screen;
        rig.pam(&[]).is(SUCCESS, "");
        assert_turned_away(&rig, &["-r", &rig.uid()]);
    }
}

#[test]
fn a_user_can_neither_ask_nor_report_about_another() {
    needs_root!();
    let rig = Rig::new();
    assert_turned_away(&rig, &["-r", "1", "-e", "1"]);
    rig.write("etc/passwd", "bob:x:4242:4242::/:/bin/sh\n").unwrap();
    let report = [
        "--print-reply",
        "--dest=org.tacit.Agent1",
        "/org/tacit/Agent1",
        "org.tacit.Agent1.PasswordAccepted",
        "string:bob",
    ];
    let mut command = std::process::Command::new("dbus-send");
    std::os::unix::process::CommandExt::uid(&mut command, rig.setup().uid);
    Run::of(command.arg(format!("--bus=unix:path={}", rig.path("bus").display())).args(report))
        .is(1, "org.tacit.Error.Denied");
}

#[test]
fn a_locked_account_is_unavailable() {
    let rig = Rig::new();
    for hash in ["!$y$j9T$salt$hashhashhash", "*"] {
        rig.write("etc/shadow", &format!("{}:{hash}:::::::\n", rig.user())).unwrap();
        rig.pam(&[]).is(AUTHINFO_UNAVAIL, "password is locked");
    }
}

#[test]
fn an_empty_password_still_reaches_the_next_module() {
    let rig = Rig::new();
    rig.write("etc/shadow", &format!("{}::::::::\n", rig.user())).unwrap();
    assert_turned_away(&rig, &[]);
    rig.stack("auth [success=done auth_err=die default=ignore] TACIT\nauth required pam_permit.so");
    rig.pam(&["-a", ""]).is(SUCCESS, "").shows_nothing();
}

#[test]
fn a_service_that_no_rule_names_is_unavailable() {
    let rig = Rig::new();
    Run::of(&mut rig.driver("unnamed", rig.user(), &[])).is(AUTHINFO_UNAVAIL, "").shows_nothing();
}

#[test]
fn two_requests_at_once_are_both_refused_at_no_cost_and_a_pause_follows() {
    let rig = Rig::new();
    let first = rig.waiting(&[]);
    rig.pam(&[]).is(AUTH_ERR, "at once");
    first.finish().is(AUTH_ERR, "at once");
    rig.with(Person::Owner).pam(&[]).is(AUTHINFO_UNAVAIL, "pauses");
    assert_eq!(rig.tries_left(), 5);
}

#[test]
fn a_caller_that_dies_frees_the_seat_at_once() {
    let rig = Rig::new();
    for _ in 0..10 {
        rig.waiting(&[]).signal(Signal::SIGKILL).finish();
    }
    rig.with(Person::Owner).pam(&[]).is(SUCCESS, "");
}
