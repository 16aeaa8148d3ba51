//! The files under the agent.

use std::{fs, os::unix::fs::PermissionsExt};

use tacit_tests::*;

fn flip_a_bit(path: &std::path::Path) -> Vec<u8> {
    let mut bytes = fs::read(path).unwrap();
    bytes[30] ^= 1;
    fs::write(path, &bytes).unwrap();
    bytes
}

fn set_aside(rig: &Rig) -> Vec<Vec<u8>> {
    let files = fs::read_dir(rig.stored("")).unwrap().map(|entry| entry.unwrap().path());
    files
        .filter(|path| path.to_string_lossy().contains(".damaged-"))
        .map(|path| fs::read(path).unwrap())
        .collect()
}

#[test]
fn a_damaged_file_is_refused_by_name_and_never_overwritten() {
    for (name, remedy) in [("pattern", "remove"), ("tries", "reset")] {
        let rig = Rig::new();
        let damaged = flip_a_bit(&rig.stored(name));
        let complaint = format!("{} is damaged", rig.stored(name).display());
        rig.pam(&[]).is(AUTHINFO_UNAVAIL, &complaint);
        rig.tacit(&["status"]).is(0, &complaint);
        rig.tacit(&["enroll", "--replace"]).is(3, &complaint);
        rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "");
        assert_eq!(fs::read(rig.stored(name)).unwrap(), damaged);

        rig.tacit(&[remedy]).is(0, "is kept as");
        assert_eq!(set_aside(&rig), [damaged]);
        if name == "pattern" {
            rig.enrol(Factor::Pattern).unwrap();
        }
        rig.pam(&["-a", ""]).is(SUCCESS, "");
    }
}

#[test]
fn another_users_file_does_not_open() {
    let rig = Rig::new();
    rig.write(
        "etc/passwd",
        &format!("{}:x:{}:0::/:/bin/sh\nbob:x:4242:0::/:/bin/sh\n", rig.user(), rig.uid()),
    )
    .unwrap();
    rig.tacit(&["enroll", "--user", "bob"]).is(0, "");
    fs::copy(rig.path("state/users/4242-bob/pattern"), rig.stored("pattern")).unwrap();
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "sealed for another user");
}

#[test]
fn a_new_account_with_an_old_name_is_not_enrolled() {
    let rig = Rig::new();
    rig.write("etc/passwd", &format!("{}:x:4242:0::/:/bin/sh\n", rig.user())).unwrap();
    assert!(rig.status().enrolments.is_empty());
    rig.tacit(&["status", "--all"]).is(0, "No account has this name and uid");
}

#[test]
fn deleting_the_ledger_does_not_end_a_lockout() {
    let rig = Rig::new();
    rig.lock_out();
    fs::remove_file(rig.stored("tries")).unwrap();
    rig.pam(&[]).is(MAXTRIES, "needs your password");
    rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "");
    assert_eq!(rig.tries_left(), 5);
}

#[test]
fn a_key_that_is_mislaid_or_exposed_is_named_and_not_replaced() {
    let mut rig = Rig::new();
    fs::rename(rig.path("state/key"), rig.path("key")).unwrap();
    rig.start_agent().unwrap();
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "state/key, is missing");
    rig.tacit(&["reset"]).is(3, "is missing");
    rig.write(
        "etc/passwd",
        &format!("{}:x:{}:0::/:/bin/sh\nbob:x:4242:0::/:/bin/sh\n", rig.user(), rig.uid()),
    )
    .unwrap();
    rig.tacit(&["enroll", "--user", "bob"]).is(3, "is missing");
    assert!(!rig.path("state/key").exists());
    fs::rename(rig.path("key"), rig.path("state/key")).unwrap();
    rig.pam(&[]).is(SUCCESS, "");
    fs::set_permissions(rig.path("state/key"), fs::Permissions::from_mode(0o644)).unwrap();
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "Others can reach");
}

#[test]
fn nobody_else_can_read_the_store() {
    let rig = Rig::new();
    for path in [
        rig.path("state/users"),
        rig.path("state/key"),
        rig.stored(""),
        rig.stored("pattern"),
        rig.stored("tries"),
    ] {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{}", path.display());
    }
}
