//! Recall, with generated days and a file for the display. Whoever answers sees only that file.

use std::{fs, os::fd::AsFd, process::Command, thread::sleep, time::Duration};

use nix::sys::signal::Signal;
use tacit_protocol::{report, sealed};
use tacit_sim::{
    Password, Person,
    recall::{Days, Frame, Habit, Sight},
};
use tacit_tests::*;

const RULE: &str = "[[rule]]\nservices = ['tacit']\nprofile = 'standard'\nscreen = false";
const NOBODY: Habit = Habit { person: Some(Person::Nobody), by_keyboard: false, hesitates: false };

/// The owner's strokes fall short by 1 to 3 bits.
fn enrolled(configuration: &str) -> Rig {
    let mut rig = Rig::new();
    rig.enrol_recall().unwrap();
    rig.configure(&format!("{RULE}\n{configuration}"));
    rig
}

fn recall(rig: &Rig) -> report::Recall {
    rig.status().recall.unwrap()
}

fn pictures_on_disk(rig: &Rig) -> usize {
    fs::read_dir(rig.stored("recall-pictures")).map_or(0, Iterator::count)
}

fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let found = (0..2000).find_map(|_| look().or_else(|| (sleep(Duration::from_millis(10)), None).1));
    found.expect("it never happened")
}

fn on_show(rig: &Rig) -> Sight {
    let see = || Frame::of_display(&rig.path("frame"))?.sight();
    wait_for(|| see().filter(|sight| see().as_ref() == Some(sight)))
}

/// An attempt that waits at its pictures.
fn shown(rig: &Rig) -> (Running, Sight) {
    rig.answer_pictures(NOBODY);
    (rig.start_pam(&[]), on_show(rig))
}

fn import_photos(rig: &Rig) -> Run {
    let card = rig.path("card");
    if !card.exists() {
        Days::new(rig.setup().seed).write_photos(&card).unwrap();
    }
    rig.tacit(&["recall", "import", card.to_str().unwrap()])
}

#[test]
fn the_owner_passes_every_format_by_touch_and_by_keyboard() {
    for format in ["yes-no", "select", "pair", "order"] {
        let rig = enrolled(&format!("[recall]\nformats = ['{format}']"));
        for by_keyboard in [false, true] {
            let before = pictures_on_disk(&rig);
            rig.answer_pictures(Habit { by_keyboard, ..Habit::default() });
            rig.pam(&[]).is(SUCCESS, "Draw your pattern");
            assert!((1..=10).contains(&(before - pictures_on_disk(&rig))), "{format}");
            assert_eq!((rig.tries_left(), fs::read(rig.path("frame")).unwrap().len()), (5, 0));
        }
    }
}

#[test]
fn pictures_follow_a_stroke_on_the_screen_too() {
    let mut rig = enrolled("");
    rig.configure("[[rule]]\nservices = ['tacit']\nprofile = 'strict'");
    rig.pam(&[]).is(SUCCESS, "").shows_nothing();
    assert!(pictures_on_disk(&rig) < 32);
}

#[test]
fn a_wrong_answer_costs_a_try_and_is_refused_like_any_other_miss() {
    let rig = enrolled("");
    let guessed = rig.with(Person::Watcher).pam(&[]);
    assert_eq!(guessed.is(AUTH_ERR, "").lines("message").last(), Some(&"Not recognised. 4 tries left."));
    assert!(pictures_on_disk(&rig) <= 27);
}

#[test]
fn wrong_dots_and_practice_are_shown_no_picture() {
    let rig = enrolled("");
    rig.with(Person::Stranger).pam(&[]).is(AUTH_ERR, "4 tries left");
    rig.with(Person::Owner).tacit(&["verify", "--practice"]).is(1, "Practice uses none");
    assert!(!rig.path("frame").exists() && recall(&rig).pictures == 32);
    rig.tacit(&["verify"]).is(0, "Recognised");
}

#[test]
fn silence_before_pictures_is_a_wrong_answer() {
    let rig = enrolled("[recall]\nformats = ['order']\n[profile.low]\nbits = 0.1\nrequired = ['recall']");
    rig.write("etc/tacit.d/zz.toml", &RULE.replace("standard", "low")).unwrap();
    rig.tacit(&["policy", "reload"]).is(0, "");
    rig.answer_pictures(NOBODY);
    let attempt = rig.stack("auth required TACIT start=now timeout=11").start_pam(&[]);
    on_show(&rig);
    attempt.finish().is(AUTH_ERR, "Not recognised. 4 tries left.");
}

#[test]
fn neither_a_cancel_nor_a_restart_nor_an_import_draws_another_challenge() {
    let mut rig = enrolled("[recall]\nformats = ['select']");
    let (attempt, first) = shown(&rig);
    attempt.signal(Signal::SIGKILL).finish();
    wait_for(|| Frame::of_display(&rig.path("frame")).is_none().then_some(()));
    assert_eq!(rig.tries_left(), 4);
    rig.tacit(&["reset"]).is(0, "");

    let (attempt, second) = shown(&rig);
    rig.start_agent().unwrap();
    attempt.finish().fails();
    fs::remove_file(rig.path("frame")).unwrap();
    rig.enrol_recall().unwrap();
    let (attempt, third) = shown(&rig);
    assert!(second == first && third == first);
    rig.answer_pictures(Habit::default());
    attempt.finish().is(SUCCESS, "");
}

#[test]
fn a_challenge_that_a_watcher_has_seen_marked_is_not_asked_again() {
    let mut rig = enrolled("[recall]\nformats = ['select']");
    let (attempt, first) = shown(&rig);
    rig.answer_pictures(Habit { hesitates: true, ..Habit::default() });
    wait_for(|| (pictures_on_disk(&rig) < 32).then_some(()));
    rig.start_agent().unwrap();
    attempt.finish().fails();
    fs::remove_file(rig.path("frame")).unwrap();
    let (_attempt, second) = shown(&rig);
    assert!(second.pictures.len() >= first.pictures.len());
    assert!(second.pictures.iter().all(|picture| !first.pictures.contains(picture)));
}

#[test]
fn without_scenes_or_a_display_tacit_is_unavailable_and_no_try_is_charged() {
    let mut rig = enrolled("[screen]\ndisplay = 'none'");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "Recall needs Tacit's screen");
    rig.configure(RULE);
    let results = rig.pam(&["-n", "40"]).results();
    assert!(results[..5] == [SUCCESS; 5] && results[39] == AUTHINFO_UNAVAIL, "{results:?}");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "");
}

#[test]
fn photos_are_imported_once_and_a_shown_scene_never_returns() {
    let rig = enrolled("");
    rig.tacit(&["recall", "forget"]).is(0, "Removed");
    assert!(rig.status().recall.is_none() && !rig.stored("recall-pictures").exists());
    import_photos(&rig).is(0, "Stored 32 new scenes");
    rig.pam(&[]).is(SUCCESS, "");
    let left = pictures_on_disk(&rig);
    import_photos(&rig).is(0, "Stored 0 new scenes");
    rig.tacit(&["remove", "recall"]).is(0, "");
    import_photos(&rig).is(0, &format!("Stored {left} new scenes"));
    assert!(left < 32 && pictures_on_disk(&rig) == left);
    rig.tacit(&["recall", "status"]).is(0, "pictures left");

    rig.tacit(&["remove"]).is(0, "pattern and recall");
    let kept: Vec<_> = fs::read_dir(rig.stored("")).unwrap().map(|file| file.unwrap().file_name()).collect();
    assert_eq!(kept, ["recall-asked"]);
    import_photos(&rig).is(0, &format!("Stored {left} new scenes"));
}

#[test]
fn importing_and_reviewing_need_a_fresh_password() {
    let rig = enrolled("");
    needs_root!();
    for password in [Password::Wrong, Password::Kept] {
        rig.machine().polkit = password;
        import_photos(&rig).is(4, "password");
        rig.tacit(&["recall", "review"]).is(4, "password");
        rig.tacit(&["recall", "forget"]).is(4, "password");
    }
    assert!(!rig.path("frame").exists());
    rig.tacit(&["enroll", "recall"]).is(2, "tacit recall import");
}

#[test]
fn only_sound_scenes_in_sealed_memory_are_taken() {
    let rig = Rig::new();
    let refusal = |file: fs::File| {
        rig.ask(async |agent| agent.import_scenes(rig.user(), file.as_fd()).await).unwrap_err().to_string()
    };
    let sealed = |bytes: &[u8]| sealed(|file| file.write_all(bytes));
    assert!(refusal(fs::File::open(rig.path("etc/passwd")).unwrap()).contains("sealed memfd"));
    assert!(refusal(sealed(&[0xff; 4096]).unwrap()).contains("damaged"));
    assert!(refusal(sealed(&vec![0; 40 << 20]).unwrap()).contains("the limit is"));
    assert!(refusal(sealed(&[0]).unwrap()).contains("No scene"));
    assert!(rig.status().recall.is_none());
}

#[test]
fn a_picture_that_is_struck_out_is_deleted_for_good() {
    let mut rig = enrolled("");
    rig.tacit(&["recall", "review"]).is(0, "Struck out 4 pictures");
    rig.enrol_recall().unwrap();
    assert_eq!((pictures_on_disk(&rig), recall(&rig).pictures), (28, 28));
    rig.pam(&[]).is(SUCCESS, "");
}

#[test]
fn old_scenes_go_without_anyone_asking() {
    let mut rig = enrolled("");
    rig.configure(&format!("{RULE}\n[recall]\ndays = 2"));
    wait_for(|| (pictures_on_disk(&rig) == 16).then_some(()));
    assert_eq!((recall(&rig).footage.len(), recall(&rig).pictures), (1, 0));
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "too few fresh scenes");
}

#[test]
fn a_damaged_record_turns_recall_off_until_it_is_forgotten() {
    let mut rig = enrolled("");
    fs::write(rig.stored("recall-asked"), "damaged").unwrap();
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "tacit recall forget");
    rig.tacit(&["recall", "forget"]).is(0, "is kept as");
    rig.enrol_recall().unwrap();
    rig.pam(&[]).is(SUCCESS, "");
}

#[test]
fn in_the_simulator_the_owner_passes_many_tries_and_a_guesser_hardly_any() {
    let script = "for person in owner watcher; do
        tacit-sim as $person; $DRIVER -n $TRIES $TACIT_PAM_DIR tacit $(id -un); TRIES=6; done";
    let mut command = Command::new(binaries().join("tacit-sim"));
    command.args(["run", "--unpaced", "--reset", "--seed", "3", "--factors", "pattern,recall"]);
    command.args(["--", "sh", "-c", script]).env("DRIVER", binaries().join("../pam-driver"));
    let run = Run::of(command.env("TRIES", "20"));
    let (results, refused) = (run.results(), |code: &&i32| **code == AUTH_ERR);
    assert!(results[..20] == [SUCCESS; 20] && results[20..].iter().filter(refused).count() >= 5, "{run}");
}

#[test]
fn what_is_told_of_the_pool_does_not_change_while_a_challenge_can_be_answered() {
    let rig = enrolled("[recall]\nformats = ['select']");
    let (_attempt, _) = shown(&rig);
    let told = || serde_json::to_string(&recall(&rig)).unwrap();
    let before = told();
    rig.answer_pictures(Habit { hesitates: true, ..Habit::default() });
    wait_for(|| (pictures_on_disk(&rig) < 32).then_some(()));
    assert_eq!(told(), before);
}
