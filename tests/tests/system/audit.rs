//! The audit trail, which a private agent writes to its standard error. The guest's tests read the journal's.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use tacit_sim::Person;
use tacit_tests::*;

fn entries(rig: &Rig) -> Vec<String> {
    let log = fs::read_to_string(rig.path("agent.log")).unwrap();
    log.lines().filter(|line| line.contains("audit=1")).map(str::to_owned).collect()
}

#[test]
fn each_request_and_change_has_one_entry_with_who_what_and_why() {
    let rig = Rig::new();
    rig.write(
        "etc/tacit.d/a.toml",
        "[profile.dots]\nbits = -8\n[[rule]]\nservices = ['tacit']\nprofile = 'dots'",
    )
    .unwrap();
    rig.tacit(&["policy", "reload"]).is(0, "");
    rig.with(Person::Stranger).pam(&[]).fails();
    rig.with(Person::Owner).pam(&[]).is(SUCCESS, "");
    rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "");
    Run::of(&mut rig.driver("unnamed", rig.user(), &["-a", ""])).fails();
    Run::of(&mut rig.driver("tacit", "my-password-by-mistake", &["-a", ""])).fails();
    rig.tacit(&["remove"]).is(0, "");
    let expected = [
        "action=\"enroll\" user=\"USER\" outcome=\"done\"",
        "action=\"reload\"",
        "user=\"USER\" service=\"tacit\" outcome=\"refused\" reason=\"The wrong shape.\" seat=\"seat0\"",
        "outcome=\"granted\" reason=\"Recognised by pattern.\" seat=\"seat0\" profile=\"dots\"",
        "action=\"password\" user=\"USER\" outcome=\"done\"",
        "service=\"unnamed\" outcome=\"unavailable\" reason=\"No rule turns Tacit on for this service.\"",
        "action=\"remove\" user=\"USER\" outcome=\"done\" reason=\"The pattern.\" caller_uid=UID",
    ];
    let entries = entries(&rig);
    assert_eq!(entries.len(), expected.len(), "{entries:#?}");
    for (entry, expected) in entries.iter().zip(expected) {
        assert!(entry.contains(&expected.replace("USER", rig.user()).replace("UID", &rig.uid())), "{entry}");
    }
    assert!(entries[2].contains("caller=\"pam-driver\""));
}

#[test]
fn a_flood_cannot_crowd_out_a_grant() {
    let rig = Rig::new();
    Run::of(&mut rig.driver("unnamed", rig.user(), &["-t", "100"])).fails();
    rig.assert_owner_passes();
    let entries = entries(&rig);
    assert!(entries.len() < 70 && entries.iter().any(|entry| entry.contains("More like this are left out")));
    assert!(entries.last().unwrap().contains("granted"));
}

#[test]
fn a_callers_words_stay_words_in_tacit_log() {
    let folder = tempfile::tempdir().unwrap();
    let record = serde_json::json!({
        "__REALTIME_TIMESTAMP": "1799000000000000", "TACIT_ACTION": "unlock", "TACIT_OUTCOME": "unavailable",
        "TACIT_SERVICE": b"x\n\x1b[2Jgranted", "TACIT_USER": "ada", "TACIT_CALLER_UID": "0", "TACIT_CALLER": "sudo",
        "TACIT_REASON": "It said \u{1b}[31m.",
    });
    let script = format!("#!/bin/sh\necho \"$@\" >&2\nprintf '%s\\n' '{record}'\n");
    fs::write(folder.path().join("script"), script).unwrap();
    // By a child, since a file that any thread here has open for writing cannot be run.
    assert!(
        Command::new("cp").current_dir(&folder).args(["script", "journalctl"]).status().unwrap().success()
    );
    fs::set_permissions(folder.path().join("journalctl"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut log = Command::new(binaries().join("tacit"));
    let run = Run::of(
        log.args(["log", "--user", "ada", "--since", "-2h"]).env("PATH", folder.path()).env("TZ", "UTC"),
    );
    run.is(0, "_UID=0 TACIT_AUDIT=1 _SYSTEMD_UNIT=tacitd.service TACIT_USER=ada --since=-2h\n");
    let line = r#"2027-01-03T18:13:20+00:00 unavailable: unlock "x\n\u{1b}[2Jgranted" for ada, asked by root through sudo. It said \u{1b}[31m."#;
    run.is(0, line);
}
