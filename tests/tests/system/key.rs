//! The key in a TPM. A script stands in for systemd-creds here; the guest's tests use the real one.

use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use tacit_tests::*;

/// It seals by writing the TPM's name before the secret.
const CREDS: &str = r#"#!/bin/sh
chip=$(cat "${2#*=}")
while [ "$chip" = slow ]; do chip=$(cat "${2#*=}") || exit 1; sleep 0.05; done
case "$3 $chip" in
    *broken) echo 'TPM2 support is not installed.' >&2; exit 1 ;;
    encrypt*) echo "$chip"; base64 ;;
    decrypt*) read -r sealer; [ "$sealer" = "$chip" ] || { echo 'Wrong TPM.' >&2; exit 1; }; base64 -d ;;
esac
"#;

fn fit_tpm(rig: &mut Rig, chip: &str) {
    if fs::create_dir(rig.path("tpm")).is_ok() {
        rig.write("creds", CREDS).unwrap();
        // By a child, since a file that any thread here has open for writing cannot be run.
        assert!(
            Command::new("cp")
                .arg(rig.path("creds"))
                .arg(rig.path("tpm/systemd-creds"))
                .status()
                .unwrap()
                .success()
        );
        fs::set_permissions(rig.path("tpm/systemd-creds"), fs::Permissions::from_mode(0o755)).unwrap();
    }
    rig.write("tpm/device", chip).unwrap();
    restart(rig, chip != "slow");
}

fn restart(rig: &mut Rig, awaits_key: bool) {
    rig.start_agent().unwrap();
    awaits_key.then(|| rig.status());
}

fn keys(rig: &Rig) -> [bool; 2] {
    ["state/key", "state/key.tpm"].map(|name| rig.path(name).exists())
}

#[test]
fn a_new_key_goes_into_the_tpm_and_a_key_file_moves_there() {
    let mut fresh = Rig::unenrolled();
    fit_tpm(&mut fresh, "one");
    fresh.enrol(Factor::Pattern).unwrap();
    let mut upgraded = Rig::new();
    fit_tpm(&mut upgraded, "one");
    for rig in [&mut fresh, &mut upgraded] {
        rig.assert_owner_passes();
        assert_eq!(keys(rig), [false, true]);
        restart(rig, true);
        rig.assert_owner_passes();
    }
}

#[test]
fn a_tpm_that_does_not_work_leaves_the_key_in_its_file() {
    for mut rig in [Rig::new(), Rig::unenrolled()] {
        fit_tpm(&mut rig, "broken");
        _ = rig.enrol(Factor::Pattern);
        rig.assert_owner_passes();
        assert_eq!(keys(&rig), [true, false]);
        if is_root() {
            rig.sudo_tacit(&["doctor", "--config", rig.path("etc").to_str().unwrap()])
                .is(1, "support is not installed");
        }
    }
}

#[test]
fn another_tpm_means_enrol_again_and_the_old_one_brings_everything_back() {
    let mut rig = Rig::new();
    fit_tpm(&mut rig, "one");
    rig.assert_owner_passes();
    fit_tpm(&mut rig, "two");
    assert!(rig.status().enrolments.is_empty());
    rig.stack(ENTER).pam(&["-a", ""]).is(AUTH_ERR, "the key is lost, so enrol again");
    rig.pam(&["-a", PASSWORD]).is(SUCCESS, "Your password still works");
    rig.tacit(&["enroll", "--replace"]).is(3, "enrol again");
    fit_tpm(&mut rig, "one");
    rig.stack(ALONE).assert_owner_passes();

    needs_root!();
    let sealed = fs::read(rig.path("state/key.tpm")).unwrap();
    fit_tpm(&mut rig, "two");
    rig.sudo_tacit(&["remove", "--all"]).is(0, "is kept as");
    rig.enrol(Factor::Pattern).unwrap();
    restart(&mut rig, true);
    rig.assert_owner_passes();
    let mut files =
        fs::read_dir(rig.path("state")).unwrap().flat_map(|entry| fs::read(entry.unwrap().path()));
    assert!(files.any(|file| file == sealed), "the old key was destroyed");
}

#[test]
fn a_slow_tpm_holds_up_no_password_and_one_that_recovers_is_used() {
    let mut rig = Rig::new();
    fit_tpm(&mut rig, "one");
    rig.assert_owner_passes();
    fit_tpm(&mut rig, "slow");
    rig.stack(NOW).pam(&["-a", PASSWORD]).is(SUCCESS, "has not given the store's key yet");
    let second_factor = rig.stack(SECOND_FACTOR).start_pam(&["-t", "2", "-a", PASSWORD]).until("Password");
    rig.write("tpm/next", "one").unwrap();
    fs::rename(rig.path("tpm/next"), rig.path("tpm/device")).unwrap();
    second_factor.finish().is(SUCCESS, "");

    fit_tpm(&mut rig, "broken");
    assert!(rig.status().enrolments.is_empty());
    rig.write("tpm/device", "one").unwrap();
    let has_recovered = |_| {
        std::thread::sleep(std::time::Duration::from_millis(100));
        !rig.status().enrolments.is_empty()
    };
    assert!((0..200).any(has_recovered));
}
