//! The forearm, through the real driver and a simulated Cyton.

use std::{fmt::Write, fs, time::Duration};

use tacit_sim::{
    Person,
    cyton::{Conditions, Contact},
};
use tacit_tests::*;

fn rig() -> Rig {
    Rig::standard(&[Factor::Emg])
}

fn takes(rig: &Rig) -> Vec<usize> {
    let enrolments = rig.status().enrolments;
    enrolments.iter().filter(|enrolment| enrolment.factor == "emg").map(|enrolment| enrolment.takes).collect()
}

#[test]
fn the_owners_forearm_meets_standard_and_a_watchers_does_not() {
    let rig = Rig::standard(&[]);
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "tacit enroll emg");
    rig.tacit(&["enroll", "emg"]).is(0, "Channel 8: ").is(0, "kΩ on N, good").is(0, "Stored 10 takes");
    rig.assert_owner_passes();
    assert_eq!(rig.with(Person::Watcher).pam(&["-t", "4"]).results(), [AUTH_ERR; 4]);
}

#[test]
fn only_the_first_start_resets_the_board_and_it_is_left_stopped() {
    let rig = rig();
    rig.assert_owner_passes();
    rig.assert_owner_passes();
    rig.status();
    let registers = rig.cyton().registers();
    assert_eq!((registers.resets, registers.streaming), (1, false));
}

#[test]
fn quick_never_opens_the_board() {
    let mut rig = rig();
    rig.configure("");
    rig.cyton().alter(|board| board.switched_on = false);
    assert!(!rig.assert_owner_passes().text.contains("Cyton"));
}

#[test]
fn a_board_that_is_off_or_unplugged_costs_no_try_and_says_what_to_do() {
    let rig = rig();
    rig.cyton().alter(|board| board.switched_on = false);
    rig.pam(&[])
        .is(AUTHINFO_UNAVAIL, "The Cyton dongle answers but the board does not. Switch the board to PC.");
    rig.cyton().alter(|board| (board.switched_on, board.unplug_at) = (true, Some(150)));
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "The Cyton dongle is unplugged. Plug it in.");
    let run = rig.pam(&[]);
    assert!(!run.is(AUTHINFO_UNAVAIL, "unplugged").text.contains("Draw"));
    assert_eq!(rig.tries_left(), 5);

    rig.cyton().plug(&rig.path("cyton")).unwrap();
    rig.assert_owner_passes();
}

#[test]
fn without_the_board_the_voice_stands_in() {
    let rig = Rig::standard(&[Factor::Emg, Factor::Voice]);
    rig.cyton().alter(|board| board.switched_on = false);
    rig.assert_owner_passes().is(SUCCESS, "Switch the board to PC.");
    rig.cyton().alter(|board| (board.switched_on, board.lose_every) = (true, Some(5)));
    rig.assert_owner_passes().is(SUCCESS, "Move the dongle nearer to the board. Then draw again.");
}

#[test]
fn bad_electrodes_cost_no_try_and_are_named() {
    let rig = rig();
    for (contact, advice) in [(Contact::Railed, "Channel 3 is railed"), (Contact::Flat, "Channel 3 is flat")]
    {
        rig.cyton().alter(|board| board.electrodes[2].contact = contact);
        rig.pam(&[]).is(AUTHINFO_UNAVAIL, advice);
    }
    assert_eq!(rig.tries_left(), 5);
    rig.with(Person::Owner).tacit(&["enroll", "emg", "--add"]).is(1, "Channel 3");
    assert_eq!(takes(&rig), [10]);
}

#[test]
fn a_board_left_streaming_a_test_signal_or_with_a_daisy_is_set_right() {
    let rig = rig();
    let changes: [fn(&mut Conditions); 2] = [|board| board.stop_byte = 0xc1, |board| board.daisy = true];
    for change in changes {
        rig.cyton().alter(change);
        rig.cyton().tamper(b"-b");
        rig.assert_owner_passes();
    }
}

#[test]
fn other_channels_need_a_new_enrolment_and_the_old_takes_stay() {
    let mut rig = rig();
    rig.configure(&format!("{STANDARD}[emg]\nchannels = [1, 3, 5, 7]"));
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "not with channels [1, 3, 5, 7] at 250 Hz. Run: tacit enroll emg");
    rig.tacit(&["enroll", "emg"]).is(0, "Stored 10 takes");
    rig.tacit(&["enroll", "emg"]).is(2, "Use --add for another sitting");
    rig.tacit(&["enroll", "emg", "--add"]).is(0, "Stored 10 takes");
    assert_eq!(takes(&rig), [10, 20]);
    rig.configure(STANDARD);
    rig.assert_owner_passes();
}

#[test]
fn a_pty_counts_only_where_the_configuration_allows_it() {
    let mut rig = rig();
    rig.configure(&format!("{STANDARD}[emg]\nallow_virtual = false"));
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "not a USB serial device");
}

#[test]
fn another_pattern_or_none_takes_the_forearm_with_it() {
    let rig = Rig::standard(&[Factor::Emg, Factor::Voice]);
    rig.with(Person::Stranger).tacit(&["enroll", "emg", "--add"]).is(1, "not the enrolled pattern");
    rig.with(Person::Owner).tacit(&["enroll", "--replace"]).is(0, "Stored");
    assert_eq!(takes(&rig), [10]);
    rig.tacit(&["remove", "pattern"]).is(0, "pattern and emg.");
    assert_eq!(rig.status().enrolments.iter().map(|kept| &kept.factor[..]).collect::<Vec<_>>(), ["voice"]);
    rig.tacit(&["enroll", "emg"]).is(3, "First run: tacit enroll pattern");
}

#[test]
fn a_damaged_forearm_leaves_the_other_factors_working() {
    let rig = Rig::standard(&[Factor::Emg, Factor::Voice]);
    fs::write(rig.stored("emg"), "torn").unwrap();
    rig.assert_owner_passes();
    rig.tacit(&["status"]).is(0, "tacit remove emg, then tacit enroll emg");
    rig.tacit(&["remove", "emg"]).is(0, "is kept as");
}

/// A generated forearm's recording, as the OpenBCI GUI would save it.
fn write_recording(rig: &Rig, name: &str, forearm: u64, seed: u64) -> String {
    let act = tacit_sim::cyton::Forearm::new(forearm)
        .act(Duration::from_secs(1), &mut fastrand::Rng::with_seed(seed));
    let mut text = "%OpenBCI Raw EXG Data\n%Number of channels = 8\n%Sample Rate = 250 Hz\n".to_owned();
    let rest = (0..100).map(|_| [(); 8].map(|()| 4.0 * fastrand::f32()));
    for (index, sample) in rest.chain(act.samples().iter().copied()).enumerate() {
        writeln!(text, "{}, {}", index % 256, sample.map(|value| value.to_string()).join(", ")).unwrap();
    }
    rig.write(name, &text).unwrap();
    rig.path(name).display().to_string()
}

#[test]
fn root_enrols_and_verifies_from_files_and_a_repeated_one_is_refused() {
    needs_root!();
    let rig = Rig::standard(&[]);
    let files: Vec<_> = (0..12).map(|seed| write_recording(&rig, &format!("{seed}.txt"), 1, seed)).collect();
    let files: Vec<_> = files.iter().map(String::as_str).collect();
    rig.tacit(&["enroll", "emg", "--from", files[0]]).is(4, "Only root");
    rig.sudo_tacit(&["enroll", "voice", "--from", files[0]]).is(2, "tacit enroll emg");
    rig.sudo_tacit(&[&["enroll", "emg", "--from"], &files[..10]].concat()).is(0, "Stored 10 takes");
    rig.sudo_tacit(&["verify", "--from", files[10]]).is(0, "1 of 1");
    rig.sudo_tacit(&["verify", "--from", &write_recording(&rig, "other.txt", 2, 0)]).is(1, "0 of 1");

    let stroke = tacit_sim::recording(&[tacit_sim::People::new(1).stroke_by(Person::Owner).unwrap()]);
    fs::write(rig.path("stroke.evemu"), stroke).unwrap();
    let with_stroke =
        |file| rig.sudo_tacit(&["verify", "--from", rig.path("stroke.evemu").to_str().unwrap(), file]);
    with_stroke(files[11]).is(0, "under the profile standard");
    for repeated in [files[11], files[3]] {
        with_stroke(repeated).is(1, "Not recognised");
    }
    assert_eq!(fs::read_to_string(rig.path("agent.log")).unwrap().matches("has had before").count(), 2);
}
