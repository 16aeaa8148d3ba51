//! Accounts that come and go.

use std::fs;

use nix::sys::signal::Signal;
use tacit_sim::Person;
use tacit_tests::*;

const DOUBT: &str = "may have been made anew";

fn set_password(rig: &Rig, hash: &str) {
    rig.write("etc/shadow", &format!("{}:{hash}:::::::\n", rig.user())).unwrap();
}

/// As useradd and userdel do, whoever they are about.
fn rewrite_accounts(rig: &Rig, passwd: &str) {
    rig.write("etc/passwd+", passwd).unwrap();
    fs::rename(rig.path("etc/passwd+"), rig.path("etc/passwd")).unwrap();
}

fn accounts(rig: &Rig) -> String {
    fs::read_to_string(rig.path("etc/passwd")).unwrap()
}

/// While the agent is not looking.
fn make_anew(rig: &mut Rig, hash: &str) {
    rig.kill_agent();
    rewrite_accounts(rig, &accounts(rig));
    set_password(rig, hash);
    rig.start_agent().unwrap();
}

#[test]
fn a_new_password_a_lock_or_another_user_changes_nothing() {
    let rig = Rig::new();
    set_password(&rig, "$a-second$password");
    rig.assert_owner_passes();
    // As usermod -p does.
    set_password(&rig, "$a-third$password");
    rewrite_accounts(&rig, &accounts(&rig));
    rig.assert_owner_passes();
    set_password(&rig, "!$a-third$password");
    rewrite_accounts(&rig, &accounts(&rig));
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "locked");
    set_password(&rig, "$a-third$password");
    rig.assert_owner_passes();
}

#[test]
fn a_new_account_with_the_old_name_and_uid_inherits_nothing() {
    let mut rig = Rig::new();
    make_anew(&mut rig, "!");
    rig.tacit(&["enroll", "voice"]).is(3, DOUBT);
    set_password(&rig, "$someone$else-entirely");
    rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "");
    rig.pam(&["-a", ""]).is(AUTH_ERR, DOUBT);
    rig.tacit(&["reset"]).is(0, "");
    for command in [&["verify"][..], &["enroll", "voice"], &["enroll", "--add"], &["recall", "review"]] {
        rig.tacit(command).is(3, DOUBT);
    }
    assert!(rig.status().enrolments.is_empty());
    rig.with(Person::Stranger).tacit(&["verify", "--practice"]).is(1, "Not recognised. 4 tries left");
    rig.with(Person::Owner).pam(&["-a", ""]).is(AUTH_ERR, DOUBT);

    rig.tacit(&["remove"]).is(0, "");
    rig.enrol(Factor::Pattern).unwrap();
    rig.stack(ALONE).assert_owner_passes();
}

#[test]
fn an_owner_who_is_doubted_is_not_shut_out_and_ends_the_doubt_by_practising() {
    let mut rig = Rig::new();
    make_anew(&mut rig, "$a-second$password");
    rig.stack(SECOND_FACTOR).pam(&["-t", "2", "-a", PASSWORD]).is(SUCCESS, "");
    rig.stack(ALONE).pam(&[]).is(AUTHINFO_UNAVAIL, DOUBT);
    assert!((0..2).any(|_| rig.tacit(&["verify", "--practice"]).code == 0));
    rig.assert_owner_passes();
}

#[test]
fn an_account_that_is_seen_to_go_leaves_nothing_to_the_next_not_even_a_second_factor() {
    for (hash, is_anothers) in [("$someone$else-entirely", true), ("$simulated$password", false)] {
        let mut rig = Rig::new();
        rig.configure("[second_factor]\nunenrolled = 'password'");
        let passwd = accounts(&rig);
        rewrite_accounts(&rig, "root:x:0:0::/:/bin/sh\n");
        rig.tacit(&["status", "--all"]).is(0, "--orphan");
        set_password(&rig, hash);
        rewrite_accounts(&rig, &passwd);
        rig.start_agent().unwrap();
        let run = rig.pam(&[]);
        assert_eq!(run.is(AUTHINFO_UNAVAIL, "").text.contains(DOUBT), !is_anothers);
        set_password(&rig, "$a-later$password");
        let run = rig.stack(SECOND_FACTOR).with(Person::Stranger).pam(&["-a", PASSWORD]);
        assert_eq!(run.code == SUCCESS, is_anothers, "{run}");
        assert_eq!(rig.tacit(&["verify", "--practice"]).text.contains("An earlier account"), is_anothers);
    }
}

#[test]
fn one_that_goes_and_comes_back_faster_than_the_agent_looks_is_doubted() {
    let rig = Rig::new();
    let passwd = accounts(&rig);
    rig.signal_agent(Signal::SIGSTOP);
    rewrite_accounts(&rig, "");
    rewrite_accounts(&rig, &passwd);
    set_password(&rig, "$someone$else-entirely");
    rig.signal_agent(Signal::SIGCONT);
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, DOUBT);
}

#[test]
fn an_enrolment_that_names_no_account_goes_to_todays_or_to_nobody() {
    for exists in [true, false] {
        let mut rig = Rig::new();
        let passwd = accounts(&rig);
        rig.kill_agent();
        fs::remove_file(rig.stored("account")).unwrap();
        rig.write("etc/passwd", if exists { &passwd } else { "" }).unwrap();
        rig.start_agent().unwrap();
        while !rig.stored("account").exists() {
            std::thread::yield_now();
        }
        rig.write("etc/passwd", &passwd).unwrap();
        assert_eq!(rig.pam(&["-t", "2"]).text.contains(DOUBT), !exists);
    }
}

#[test]
fn a_failed_lookup_deletes_nothing_and_an_orphan_goes_only_by_name() {
    let rig = Rig::new();
    let (passwd, orphan) = (accounts(&rig), format!("{}-{}", rig.uid(), rig.user()));
    rig.tacit(&["remove", "--orphan", &orphan]).is(2, "is no orphan");
    fs::remove_file(rig.path("etc/passwd")).unwrap();
    rig.tacit(&["status", "--all"]).is(0, "does not answer");
    rig.tacit(&["remove", "--orphan", &orphan]).is(3, "does not answer");
    rig.write("etc/passwd", "").unwrap();
    rig.tacit(&["status", "--all"]).is(0, &format!("--orphan {orphan}"));
    rig.write("etc/passwd", &passwd).unwrap();
    rig.assert_owner_passes();

    rig.write("etc/passwd", "").unwrap();
    rig.tacit(&["remove", "--orphan", "0-../../key"]).is(2, "is no orphan");
    rig.tacit(&["remove", "--orphan", &orphan]).is(0, "Removed");
    assert!(!rig.stored("").exists());
}
