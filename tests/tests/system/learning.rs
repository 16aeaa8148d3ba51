//! What granted attempts teach, and what nothing else does.

use std::{fs, thread::sleep, time::Duration};

use tacit_sim::Person::{Owner, Stranger, Watcher};
use tacit_tests::*;

/// Of the pattern and the forearm, once any lesson under way has been taken.
fn learnt(rig: &Rig) -> Vec<usize> {
    let count = || rig.status().enrolments.iter().map(|enrolment| enrolment.learnt).collect::<Vec<_>>();
    let mut before = count();
    loop {
        sleep(Duration::from_millis(150));
        match count() {
            now if now == before => return now,
            now => before = now,
        }
    }
}

#[test]
fn grants_teach_without_touching_the_enrolment_and_it_can_be_restored() {
    let rig = Rig::standard(&[Factor::Emg]);
    let enrolment = || ["pattern", "emg"].map(|name| fs::read(rig.stored(name)).unwrap());
    let before = enrolment();
    (0..14).for_each(|_| _ = rig.assert_owner_passes());
    assert_eq!(learnt(&rig), [8, 10]);
    assert!(enrolment() == before);
    rig.tacit(&["status"]).is(0, "and 8 learnt");
    assert_eq!(rig.with(Watcher).pam(&["-t", "4"]).results(), [AUTH_ERR; 4]);

    rig.machine().polkit = tacit_sim::Password::Wrong;
    rig.tacit(&["restore"]).is(4, "needs a password");
    rig.machine().polkit = tacit_sim::Password::Typed;
    rig.tacit(&["restore", "emg"]).is(0, "emg is as it was enrolled");
    assert_eq!(learnt(&rig), [8, 0]);
    rig.tacit(&["restore"]).is(0, "pattern is as it was enrolled");
    rig.tacit(&["restore"]).is(0, "has learnt nothing");
    rig.assert_owner_passes();
}

#[test]
fn a_refusal_teaches_nothing_even_if_the_password_follows_and_nor_does_verify() {
    let mut rig = Rig::standard(&[Factor::Voice]);
    rig.configure(
        "[profile.p]\nbits = 0\nrequired = ['voice']\n[[rule]]\nservices = ['tacit']\nprofile = 'p'",
    );
    rig.lend_voice(Watcher);
    assert_eq!(rig.stack(ENTER).pam(&["-t", "2", "-a", "", "-a", PASSWORD]).results(), [AUTH_ERR, SUCCESS]);
    rig.with(Stranger).pam(&["-t", "2", "-a", "", "-a", PASSWORD]).is(SUCCESS, "");
    rig.lend_voice(Owner);
    rig.with(Owner).tacit(&["verify"]).is(0, "");
    assert_eq!(learnt(&rig), [0, 0]);
    rig.stack(ALONE).assert_owner_passes();
    assert_eq!(learnt(&rig), [1, 0], "the voice learns nothing, but vouches for the stroke");
}

#[test]
fn a_profile_under_which_the_dots_decide_teaches_nothing() {
    let mut rig = Rig::new();
    rig.configure("[profile.dots]\nbits = -8\n[[rule]]\nservices = ['tacit']\nprofile = 'dots'");
    for person in [Watcher, Owner, Owner] {
        rig.with(person).pam(&[]).is(SUCCESS, "");
    }
    assert_eq!(learnt(&rig), [0]);
}

#[test]
fn what_was_learnt_goes_with_its_enrolment_and_damage_to_it_costs_nothing() {
    let rig = Rig::standard(&[Factor::Emg]);
    (0..3).for_each(|_| _ = rig.assert_owner_passes());
    assert!(learnt(&rig).iter().all(|&count| count > 0));
    rig.tacit(&["enroll", "--add"]).is(0, "");
    assert_eq!(learnt(&rig)[0], 0);
    fs::write(rig.stored("emg-learnt"), "torn").unwrap();
    rig.with(Watcher).pam(&[]).is(AUTH_ERR, "");
    rig.assert_owner_passes();
    assert_eq!(learnt(&rig)[1], 1);
    rig.tacit(&["remove"]).is(0, "");
    assert!(!rig.stored("").exists());
}

#[test]
fn the_policy_can_turn_learning_off() {
    let mut rig = Rig::standard(&[Factor::Emg]);
    rig.configure(&format!("{STANDARD}[learning]\nfactors = ['emg']"));
    (0..3).for_each(|_| _ = rig.assert_owner_passes());
    assert_eq!(learnt(&rig), [0, 3]);
}

#[test]
fn an_owner_whose_hand_has_changed_comes_to_need_the_voice_less() {
    let mut rig = Rig::standard(&[Factor::Voice]);
    // From here on, no stroke of the owner's earns the threshold against the enrolment.
    rig.rely_on_voice();
    let mut silent_passes = |learning: &str| {
        rig.configure(&format!(
            "[profile.p]\nbits = 3.4\n[[rule]]\nservices = ['tacit']\nprofile = 'p'\n{learning}"
        ));
        (0..25).filter(|_| !rig.assert_owner_passes().text.contains("microphone")).count()
    };
    assert!(silent_passes("") > 0);
    assert_eq!(silent_passes("[learning]\nfactors = []"), 0);
}

#[test]
fn a_voice_that_could_be_a_recording_vouches_for_nothing() {
    let mut rig = Rig::standard(&[Factor::Voice]);
    rig.configure(&format!("{STANDARD}[voice]\nbits_without_liveness = 5"));
    rig.rely_on_voice();
    rig.lend_voice(tacit_sim::Person::Replay);
    (0..3).for_each(|_| _ = rig.assert_owner_passes());
    assert_eq!(learnt(&rig), [0, 0]);
}
