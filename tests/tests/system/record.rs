//! `tacit record`, through to `tacit eval`.

use std::{
    fs,
    os::unix::fs::{MetadataExt, PermissionsExt},
};

use tacit_sensors::file::read_emg_recording;
use tacit_sim::Person;
use tacit_tests::*;

fn record(rig: &Rig, arguments: &[&str]) -> Run {
    rig.sudo_tacit(&[&["record", rig.path("study").to_str().unwrap()], arguments].concat())
}

fn manifest(rig: &Rig, factor: &str) -> String {
    fs::read_to_string(rig.path(&format!("study/{factor}/manifest.csv"))).unwrap()
}

#[test]
fn takes_are_saved_in_step_for_eval_and_nobody_is_enrolled() {
    needs_root!();
    let mut rig = Rig::unenrolled();
    rig.configure("[emg]\nchannels = [8, 1, 2, 3, 4, 5, 6, 7]");
    record(&rig, &["--subject", "Åsa K", "--takes", "11", "--tone"])
        .is(0, "Saved 11 of 11 takes of Åsa K, session 1");
    record(&rig, &["--subject", "Åsa K", "--takes", "1"]).is(0, "session 2");
    record(rig.with(Person::Watcher), &["--subject", "eve", "--takes", "2", "--probes-only"])
        .is(0, "session 1");

    assert!(manifest(&rig, "voice").contains("Åsa K,ma,1,probe,Åsa K/1-006.wav,yes,\"carriers"));
    for (factor, enrolled) in [("pattern", 10), ("emg", 10), ("voice", 5)] {
        assert_eq!(manifest(&rig, factor).matches(",enrol,").count(), enrolled);
        let [listed, scores] =
            [&format!("study/{factor}/manifest.csv")[..], "scores.csv"].map(|name| rig.path(name));
        rig.sudo_tacit(&["eval", factor, listed.to_str().unwrap(), "--scores", scores.to_str().unwrap()])
            .is(0, " 0 of them unusable");
        let scores = fs::read_to_string(scores).unwrap();
        let score = |of: &str| {
            scores
                .lines()
                .find(|row| row.contains(of))
                .unwrap()
                .rsplit(',')
                .next()
                .unwrap()
                .parse::<f64>()
                .unwrap()
        };
        assert!(score("K/2-001") > score("eve/1-001"), "{scores}");
    }
    let path = rig.path("study/emg/eve/1-002.txt");
    let forearm = read_emg_recording(&path).unwrap();
    assert!(
        forearm.signal.layout().channels[..2] == [8, 1]
            && forearm.stroke.is_some_and(|stroke| stroke.len() > 100)
    );
    assert_eq!(
        (
            path.metadata().unwrap().permissions().mode() & 0o077,
            rig.path("study").metadata().unwrap().mode() & 0o077
        ),
        (0, 0)
    );
    assert!(rig.status().enrolments.is_empty() && !rig.path("state/key").exists());
}

#[test]
fn what_was_recorded_before_a_fault_is_kept_and_nothing_is_written_over() {
    needs_root!();
    let rig = Rig::unenrolled();
    let again =
        || record(&rig, &["--subject", "ada", "--session", "monday", "--takes", "2", "--factors", "pattern"]);
    again().is(0, "");
    let first = fs::read(rig.path("study/pattern/ada/monday-001.csv")).unwrap();
    rig.write(
        "study/pattern/manifest.csv",
        &format!("\u{feff}{}", manifest(&rig, "pattern").replace('\n', "\r\n").trim_end()),
    )
    .unwrap();
    again().is(0, "");
    assert_eq!(
        manifest(&rig, "pattern").lines().last(),
        Some("ada,pattern,monday,enrol,ada/monday-004.csv,,")
    );
    assert_eq!(fs::read(rig.path("study/pattern/ada/monday-001.csv")).unwrap(), first);

    rig.cyton().unplug();
    record(&rig, &["--subject", "ada", "--factors", "emg"]).is(3, "unplugged");
    fs::write(rig.path("study/pattern/bea"), "in the way").unwrap();
    record(&rig, &["--subject", "bea", "--factors", "pattern"]).is(2, "cannot write");
    rig.write("study/pattern/manifest.csv", "subject;secret\n").unwrap();
    again().is(2, "record into another folder");
}

#[test]
fn only_root_records_and_names_stay_inside_the_folder_and_out_of_formulas() {
    let rig = Rig::unenrolled();
    rig.tacit(&["record", "study", "--subject", "ada"]).is(4, "Only root");
    for name in ["../ada", "=1+1", "a\tb", "", "ada "] {
        rig.tacit(&["record", "study", "--subject", name]).is(2, "start with a letter");
    }
}
