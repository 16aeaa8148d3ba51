//! What libpam makes of each of the module's three lines.

use nix::sys::signal::Signal;
use tacit_sim::Person::{Nobody, Owner, Stranger};
use tacit_tests::*;

#[test]
fn each_line_gives_the_right_result_for_each_person_and_answer() {
    let rig = Rig::new();
    let offer = "Password (or Enter for Tacit): ";
    for (stack, person, answer, passes, prompts) in [
        (ENTER, Owner, "", true, &[offer][..]),
        (ENTER, Stranger, "", false, &[offer]),
        (ENTER, Nobody, PASSWORD, true, &[offer]),
        (ENTER, Owner, "wrong", false, &[offer]),
        (NOW, Owner, "wrong", true, &[]),
        (NOW, Stranger, PASSWORD, true, &["Password: "]),
        (NOW, Stranger, "wrong", false, &["Password: "]),
        (SECOND_FACTOR, Owner, PASSWORD, true, &["Password: "]),
        (SECOND_FACTOR, Owner, "wrong", false, &["Password: "]),
        (SECOND_FACTOR, Owner, "", false, &["Password: "]),
        (SECOND_FACTOR, Stranger, PASSWORD, false, &["Password: "]),
    ] {
        let run = rig.stack(stack).with(person).pam(&["-a", answer]);
        assert_eq!(
            (run.code == SUCCESS, run.lines("prompt").as_slice()),
            (passes, prompts),
            "{stack} {person:?} {answer:?} {run}"
        );
    }
}

#[test]
fn nothing_starts_unasked() {
    let rig = Rig::new();
    rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "").shows_nothing();
    rig.pam(&["-a", " "]).fails().shows_nothing();
    rig.pam(&[]).fails().shows_nothing();
}

#[test]
fn a_trigger_starts_it_and_is_not_passed_on() {
    let rig = Rig::new();
    rig.stack(&ENTER.replace("TACIT", "TACIT trigger=."));
    rig.pam(&["-a", "."]).is(SUCCESS, "prompt: Password (or . for Tacit): ");
    rig.pam(&["-a", ""]).is(SUCCESS, "Draw");
    rig.stack("auth [success=done default=ignore] TACIT trigger=.\nauth required PASSWORD");
    rig.with(Stranger).pam(&["-a", ".", "-a", PASSWORD]).is(SUCCESS, "Not recognised");
}

#[test]
fn someone_who_is_not_enrolled_never_hears_of_tacit() {
    let rig = Rig::unenrolled();
    let run = rig.stack(ENTER).pam(&["-a", PASSWORD]);
    assert_eq!(run.is(SUCCESS, "").shows_nothing().lines("prompt"), ["Password: "]);
    rig.stack("auth required TACIT").pam(&["-a", ""]).is(AUTHINFO_UNAVAIL, "").shows_nothing();
    rig.stack(SECOND_FACTOR).pam(&["-a", PASSWORD]).fails();
    Run::of(&mut rig.stack(ALONE).driver("tacit", "no-such-user", &[]))
        .is(AUTHINFO_UNAVAIL, "")
        .shows_nothing();
}

#[test]
fn the_password_works_in_every_state_of_the_agent_and_a_second_factor_never_steps_aside() {
    let states: [fn(&mut Rig); 7] = [
        |rig| rig.lock_out(),
        |rig| rig.signal_agent(Signal::SIGSTOP),
        |rig| rig.kill_agent(),
        |rig| std::fs::remove_file(rig.path("bus")).unwrap(),
        |rig| rig.configure("nonsense"),
        |rig| std::fs::write(rig.stored("pattern"), "nonsense").unwrap(),
        |rig| std::fs::remove_file(rig.path("pad")).unwrap(),
    ];
    for state in states {
        let mut rig = Rig::new();
        state(&mut rig);
        rig.stack(SECOND_FACTOR).pam(&["-a", PASSWORD]).fails();
        for stack in [ENTER, NOW] {
            rig.stack(stack).pam(&["-a", ""]).fails();
        }
        for stack in [ENTER, NOW] {
            rig.stack(stack).with(Stranger).pam(&["-a", PASSWORD]).is(SUCCESS, "");
        }
    }
}

#[test]
fn a_bus_that_accepts_and_never_speaks_is_given_up() {
    let rig = Rig::new();
    std::fs::remove_file(rig.path("bus")).unwrap();
    let _mute = std::os::unix::net::UnixListener::bind(rig.path("bus")).unwrap();
    for stack in [ENTER, NOW] {
        rig.stack(stack).pam(&["-a", PASSWORD]).is(SUCCESS, "");
    }
}

#[test]
fn failed_attempts_do_not_count_in_faillock_but_wrong_passwords_do() {
    let mut rig = Rig::new();
    let faillock = |step| format!("pam_faillock.so {step} dir={}", rig.path("").display());
    rig.stack(&format!(
        "auth requisite {}\nauth [success=done auth_err=die default=ignore] TACIT\nauth sufficient PASSWORD\nauth [default=die] {}",
        faillock("preauth"),
        faillock("authfail"),
    ));
    let file = rig.path(rig.user());
    let tally = || std::fs::metadata(&file).map_or(0, |file| file.len());
    // Five that are judged, and two more once Tacit is off.
    assert_eq!(rig.with(Stranger).pam(&["-t", "7", "-a", ""]).results(), [AUTH_ERR; 7]);
    assert_eq!(rig.pam(&[]).code, AUTH_ERR, "giving up at the prompt");
    rig.signal_agent(Signal::SIGSTOP);
    assert_eq!(rig.pam(&["-a", ""]).code, AUTH_ERR);
    rig.kill_agent();
    assert_eq!(rig.pam(&["-t", "5", "-a", ""]).results(), [AUTH_ERR; 5]);
    assert_eq!(tally(), 0);
    rig.pam(&["-a", PASSWORD]).is(SUCCESS, "");
    rig.pam(&["-a", "wrong"]).fails();
    assert!(tally() > 0);
}

#[test]
fn without_the_agent_an_empty_answer_is_held_back_only_from_those_known_to_be_enrolled() {
    let reaches_the_next_module = |mut rig: Rig| {
        rig.kill_agent();
        rig.stack("auth [success=done auth_err=die default=ignore] TACIT\nauth required pam_permit.so");
        rig.pam(&["-a", ""]).code == SUCCESS
    };
    assert!(!reaches_the_next_module(Rig::new()));
    let removed = Rig::new();
    removed.tacit(&["remove"]).is(0, "");
    assert!(reaches_the_next_module(removed));
    // The password may have been emptied since the agent last looked.
    let stale = Rig::new();
    let marker = std::fs::File::open(stale.path(&format!("state/enrolled/{}", stale.user()))).unwrap();
    marker.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(reaches_the_next_module(stale));
}

#[test]
fn a_gate_above_the_line_still_holds() {
    Rig::new().stack(&format!("auth required pam_deny.so\n{NOW}")).pam(&["-a", PASSWORD]).fails();
}

#[test]
fn a_misspelt_option_is_never_success() {
    let rig = Rig::new();
    for options in [
        "second_factor",
        "start=now start=enter",
        "start=now timeout=0",
        "start=now bus=relative",
        "start=now trigger=",
    ] {
        rig.stack(&format!("auth required TACIT {options}"))
            .pam(&["-a", ""])
            .is(AUTHINFO_UNAVAIL, "")
            .shows_nothing();
    }
}

#[test]
fn setcred_succeeds_after_a_grant_and_otherwise_leaves_the_stack_to_others() {
    let rig = Rig::new();
    rig.stack("auth [success=done default=ignore] TACIT start=now\nauth required pam_deny.so");
    assert_eq!(rig.pam(&["-s"]).lines("setcred"), ["0"]);
    assert_ne!(rig.pam(&["-S"]).lines("setcred"), ["0"]);
    assert_eq!(
        rig.stack("auth [success=ok default=bad] TACIT second-factor").pam(&["-S"]).lines("setcred"),
        ["0"]
    );
}
