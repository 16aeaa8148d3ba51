//! Enrolling, and who may.

use std::fs;

use nix::sys::signal::Signal;
use tacit_sim::{Password, People, Person, recording};
use tacit_tests::*;

/// A file of strokes by the owner of `seed`'s world.
fn recorded(rig: &Rig, seed: u64, count: usize) -> String {
    let mut people = People::new(seed);
    let path = rig.path(&format!("{seed}-{count}.evemu"));
    fs::write(
        &path,
        recording(&(0..count).filter_map(|_| people.stroke_by(Person::Owner)).collect::<Vec<_>>()),
    )
    .unwrap();
    path.display().to_string()
}

fn wait_for_the_dialog(rig: &Rig) {
    while rig.machine().polkit != Password::Shown {
        std::thread::yield_now();
    }
}

#[test]
fn a_user_enrols_adds_replaces_and_removes() {
    let rig = Rig::unenrolled();
    let takes = || rig.status().enrolments.iter().map(|enrolment| enrolment.takes).collect::<Vec<_>>();
    rig.tacit(&["status"]).is(0, "Nothing is enrolled");
    rig.tacit(&["enroll", "--add"]).is(2, "no pattern to add to");
    rig.tacit(&["enroll", "iris"]).is(2, "no factor called");
    rig.tacit(&["enroll"]).is(0, "9/10 Again.");
    rig.pam(&[]).is(SUCCESS, "");
    rig.tacit(&["enroll", "pattern"]).is(2, "already has a pattern");
    rig.tacit(&["enroll", "--add"]).is(0, "Stored 10 strokes");
    assert_eq!(takes(), [20]);
    rig.tacit(&["enroll", "--replace"]).is(0, "Stored 10 strokes");
    assert_eq!(takes(), [10]);
    rig.tacit(&["remove"]).is(0, "Removed");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "").shows_nothing();
    assert_eq!(fs::read_dir(rig.path("state/users")).unwrap().count(), 0);
}

#[test]
fn one_pattern_is_enrolled_on_several_devices_and_works_on_whichever_is_there() {
    let mut rig = Rig::new();
    fs::rename(rig.path("pad"), rig.path("other")).unwrap();
    rig.configure(&format!("[[device]]\nname = 'Other'\nsocket = '{}'", rig.path("other").display()));
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "not connected");
    rig.with(Person::Stranger).tacit(&["enroll", "--add"]).is(1, "not the enrolled pattern");
    rig.with(Person::Owner).tacit(&["enroll", "--add", "--device", "Other"]).is(0, "\"Other\"");
    rig.pam(&[]).is(SUCCESS, "");
    assert_eq!(
        rig.status().enrolments.iter().map(|enrolment| enrolment.present).collect::<Vec<_>>(),
        [false, true]
    );
    rig.tacit(&["remove", "--device", "Nonesuch"]).is(2, "Say which");
    rig.tacit(&["remove", "--device", "Other"]).is(0, "Removed");
    fs::rename(rig.path("other"), rig.path("pad")).unwrap();
    rig.pam(&[]).is(SUCCESS, "");
}

#[test]
fn a_failed_or_interrupted_enrolment_leaves_the_old_one_whole() {
    let mut rig = Rig::new();
    let before = fs::read(rig.stored("pattern")).unwrap();
    rig.with(Person::Stranger).tacit(&["enroll", "--replace"]).is(1, "Too many strokes were unlike");
    rig.with(Person::Owner).pace(tacit_sim::Pacing::RealTime);
    rig.start_tacit(&["enroll", "--replace"]).until("1/10").signal(Signal::SIGTERM).finish();
    let enrolling = rig.start_tacit(&["enroll", "--replace"]).until("1/10");
    rig.start_agent().unwrap();
    enrolling.finish().is(3, "The agent is not running");
    assert_eq!(fs::read(rig.stored("pattern")).unwrap(), before);
    rig.pam(&[]).is(SUCCESS, "");
}

#[test]
fn changing_an_enrolment_needs_a_freshly_typed_password() {
    let rig = Rig::new();
    let before = fs::read(rig.stored("pattern")).unwrap();
    for (password, why) in [(Password::Wrong, "did not get the right one"), (Password::Kept, "freshly typed")]
    {
        rig.machine().polkit = password;
        for command in [
            &["enroll", "--replace"][..],
            &["enroll", "--add"],
            &["remove"],
            &["reset"],
            &["status", "--all"],
        ] {
            rig.tacit(command).is(4, why);
        }
    }
    assert_eq!(fs::read(rig.stored("pattern")).unwrap(), before);
}

#[test]
fn a_pattern_cannot_authorise_its_own_enrolment() {
    let mut rig = Rig::new();
    rig.configure("[[rule]]\nservices = ['polkit-1']\nprofile = 'quick'");
    let polkit = || Run::of(&mut rig.driver("polkit-1", rig.user(), &[]));
    polkit().is(SUCCESS, "");
    rig.machine().polkit = Password::Awaited;
    let enrolling = rig.start_tacit(&["enroll", "--replace"]);
    wait_for_the_dialog(&rig);
    polkit().is(AUTHINFO_UNAVAIL, "needs the password");
    rig.pam(&[]).is(SUCCESS, "");
    rig.machine().polkit = Password::Wrong;
    enrolling.finish().is(4, "");
    polkit().is(SUCCESS, "");
}

#[test]
fn an_administrator_enrols_someone_else_from_afar_by_naming_the_seat() {
    let rig = Rig::unenrolled();
    rig.write(
        "etc/passwd",
        &format!("{}:x:{}:0::/:/bin/sh\nbob:x:4242:0::/:/bin/sh\n", rig.user(), rig.uid()),
    )
    .unwrap();
    rig.machine().caller.as_mut().unwrap().remote = true;
    rig.machine().polkit = Password::OwnOnly;
    rig.tacit(&["enroll"]).is(3, "--seat seat0");
    rig.tacit(&["enroll", "--seat", "seat0"]).is(4, "");
    rig.tacit(&["status", "--user", "bob"]).is(4, "");
    rig.machine().polkit = Password::Typed;
    rig.tacit(&["enroll", "--user", "bob", "--seat", "seat9"]).is(2, "There is: seat0.");
    rig.tacit(&["enroll", "--user", "carol", "--seat", "seat0"]).is(2, "no user called");
    rig.tacit(&["enroll", "--user", "bob", "--seat", "seat0"]).is(0, "bob's pattern");
    rig.tacit(&["status", "--all", "--json"]).is(0, "\"name\":\"bob\"");
    assert!(rig.status().enrolments.is_empty());
}

#[test]
fn only_root_may_use_recordings() {
    let rig = Rig::new();
    let file = recorded(&rig, 1, 10);
    rig.tacit(&["enroll", "--replace", "--from", &file]).is(4, "Only root");
    rig.tacit(&["verify", "--from", &file]).is(4, "Only root");
}

#[test]
fn root_enrols_and_verifies_from_recordings_for_whoever_ran_sudo() {
    needs_root!();
    let rig = Rig::unenrolled();
    rig.sudo_tacit(&["enroll", "--from", &recorded(&rig, 1, 3)]).is(1, "at least 5");
    rig.sudo_tacit(&["enroll", "--from", "/nonexistent.csv"]).is(2, "/nonexistent.csv: No such file");
    rig.sudo_tacit(&["enroll", "--from", &recorded(&rig, 1, 10)]).is(0, &format!("{}'s pattern", rig.user()));
    rig.pam(&[]).is(SUCCESS, "");
    rig.sudo_tacit(&["verify", "--from", &recorded(&rig, 1, 2)]).is(0, "2 of 2");
    rig.sudo_tacit(&["verify", "--from", &recorded(&rig, 2, 2)]).is(1, "0 of 2");
    assert_eq!(rig.tries_left(), 3);
}

#[test]
fn a_guessable_pattern_is_refused_unless_the_configuration_allows_it() {
    needs_root!();
    let mut rig = Rig::unenrolled();
    let letter_l: String =
        (0..=40).map(|step| format!("{},{},{}\n", 20 * step, (step - 20).max(0), step.min(20))).collect();
    rig.write("l.csv", &format!("t_ms,x,y\n{letter_l}")).unwrap();
    let file = rig.path("l.csv").display().to_string();
    let command = [&["enroll", "--from"][..], &[file.as_str(); 10]].concat();
    rig.sudo_tacit(&command).is(1, "guessable");
    rig.configure("[pattern]\nallow_guessable = true");
    rig.sudo_tacit(&command).is(0, "Stored");
}

#[test]
fn an_enrolment_does_not_follow_the_seat_to_another_user() {
    let rig = Rig::unenrolled();
    rig.machine().polkit = Password::Awaited;
    let enrolling = rig.start_tacit(&["enroll"]);
    wait_for_the_dialog(&rig);
    rig.tacit(&["enroll"]).is(3, "Another command of yours is waiting");
    let owner = rig.machine().active.take();
    rig.machine().polkit = Password::Typed;
    enrolling.finish().is(3, "took the seat");

    rig.machine().active = owner;
    let enrolling = rig.with(Person::Nobody).start_tacit(&["enroll"]).until("0/10");
    rig.machine().active = None;
    enrolling.finish().is(3, "took the seat");
}
