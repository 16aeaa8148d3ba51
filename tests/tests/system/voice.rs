//! The voice and its tone, through the real capture code and a simulated room.

use std::fs;

use tacit_sensors::audio::Side;
use tacit_sim::{Pacing, Person, room::Flaw};
use tacit_tests::*;

/// A simulated hand is so steady that its stroke alone would pass, so this takes the weaker matcher.
const NEEDS_VOICE: &str =
    "[[rule]]\nservices = ['tacit', 'sudo']\nprofile = 'standard'\n[pattern]\nmatcher = 'paper'\n";
const SPEAK: &str = "Say your syllable now.";

fn rig() -> Rig {
    let mut rig = Rig::standard(&[Factor::Voice]);
    rig.configure(NEEDS_VOICE);
    rig
}

/// The owner draws, and `person` speaks.
fn asked_to_speak(rig: &Rig, person: Person, service: &str) -> Run {
    rig.lend_voice(person);
    rig.ask(async |agent| agent.reset(rig.user()).await).unwrap();
    Run::of(&mut rig.driver(service, rig.user(), &[]))
}

#[test]
fn the_owners_voice_meets_standard() {
    let rig = Rig::standard(&[]);
    rig.tacit(&["enroll", "voice", "--tone"]).is(0, "Say \"ma\" now.").is(0, "This machine carries the tone");
    rig.assert_owner_passes();
    rig.tacit(&["status"]).is(0, "5 takes on \"Simulated sound card\"");
}

#[test]
fn a_watcher_a_loudspeaker_and_an_injected_recording_fail() {
    let rig = rig();
    rig.assert_owner_passes();
    let refusal =
        |person| asked_to_speak(&rig, person, "tacit").is(AUTH_ERR, SPEAK).lines("message").join("\n");
    let [watcher, loudspeaker, injection] = [Person::Watcher, Person::Replay, Person::Injection].map(refusal);
    assert_eq!([&loudspeaker, &injection], [&watcher; 2], "a bystander can tell which check failed");
    let log = fs::read_to_string(rig.path("agent.log")).unwrap();
    assert!(log.contains("no lips moving") && log.contains("did not hear this attempt's tone"), "{log}");
    rig.tacit(&["verify", "--practice"]).is(1, "did not hear this attempt's tone");
}

#[test]
fn wrong_dots_and_quick_never_turn_the_microphone_on() {
    let mut rig = rig();
    assert!(!rig.with(Person::Stranger).pam(&[]).is(AUTH_ERR, "").text.contains("microphone"));
    rig.configure("");
    assert!(!rig.assert_owner_passes().text.contains("microphone"));
}

#[test]
fn a_busy_or_muted_microphone_or_headphones_cost_no_try_and_no_stroke() {
    let rig = rig();
    for (flaw, cause) in [
        (Flaw::Busy(Side::Microphone), "held by another program"),
        (Flaw::Muted(Side::Microphone), "is muted"),
        (Flaw::Busy(Side::Speaker), "held by another program"),
        (Flaw::Headphones, "headphones"),
    ] {
        rig.card().set_flaw(Some(flaw));
        assert!(!rig.pam(&[]).is(AUTHINFO_UNAVAIL, cause).text.contains("Draw"));
    }
    assert_eq!(rig.tries_left(), 5);
}

#[test]
fn a_fault_after_the_stroke_is_named_and_the_try_stays_charged() {
    let rig = rig();
    for (flaw, cause) in
        [(Flaw::Overrun, "lost some sound"), (Flaw::Vanishes, "is gone"), (Flaw::NoSignal, "no signal")]
    {
        rig.card().set_flaw(Some(flaw));
        asked_to_speak(&rig, Person::Owner, "tacit").is(AUTH_ERR, cause).is(AUTH_ERR, "4 tries left");
    }
    rig.card().set_flaw(None);
    rig.card().answer_with(|| None);
    asked_to_speak(&rig, Person::Owner, "tacit").is(AUTH_ERR, "heard no voice");
}

#[test]
fn odd_cards_work() {
    for flaw in [Flaw::DeadChannels, Flaw::Rate(44_100)] {
        let mut rig = Rig::new();
        rig.card().set_flaw(Some(flaw));
        rig.enrol(Factor::Voice).unwrap();
        rig.configure(NEEDS_VOICE);
        rig.assert_owner_passes();
    }
}

#[test]
fn speech_that_comes_too_late_is_asked_for_once_more() {
    let rig = rig();
    rig.card().react_in(Some(2.0));
    let run = asked_to_speak(&rig, Person::Owner, "tacit");
    assert_eq!(run.is(AUTH_ERR, "Speak as soon as you are asked").text.matches(SPEAK).count(), 2, "{run}");
}

#[test]
fn no_tone_plays_without_consent_and_the_voice_then_counts_only_where_allowed() {
    let mut rig = Rig::standard(&[]);
    rig.tacit(&["enroll", "voice"]).is(0, "You did not agree to it.");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "tacit enroll voice --add --tone");

    let allowed = "[voice]\nbits_without_liveness = 5\n";
    rig.configure(&format!("{NEEDS_VOICE}{allowed}"));
    asked_to_speak(&rig, Person::Owner, "sudo").is(SUCCESS, SPEAK);
    assert!(rig.card().last_played().is_none());

    let screen = format!("[screen]\ndisplay = '{}'\n", rig.path("frame").display());
    rig.configure(&format!("{}{allowed}{screen}", STANDARD.replace("standard", "strict")));
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "You did not agree to it.");

    rig.configure(NEEDS_VOICE);
    rig.tacit(&["enroll", "voice", "--add", "--tone"]).is(0, "This machine carries the tone");
    rig.assert_owner_passes();
}

#[test]
fn enrolment_says_when_the_machine_or_the_echo_cannot_show_lips() {
    let rig = Rig::standard(&[]);
    rig.card().set_flaw(Some(Flaw::Headphones));
    rig.tacit(&["enroll", "voice", "--tone"]).is(3, "headphones");
    rig.card().set_flaw(Some(Flaw::Dull));
    rig.tacit(&["enroll", "voice", "--tone"]).is(0, "Until then it does not count");
    rig.card().set_flaw(None);
    rig.with(Person::Replay)
        .tacit(&["enroll", "voice", "--replace", "--tone"])
        .is(0, "did not show your lips");
    rig.with(Person::Owner).pam(&[]).is(AUTHINFO_UNAVAIL, "did not show your lips");
}

#[test]
fn with_two_syllables_either_is_asked_for_and_the_other_fails() {
    let rig = rig();
    rig.tacit(&["enroll", "voice", "--add", "--syllable", "\u{1b}[2J"]).is(2, "These start with closed lips");
    rig.tacit(&["enroll", "voice", "--add", "--syllable", "mah"]).is(1, "");
    rig.say("bu");
    rig.tacit(&["enroll", "voice", "--add", "--syllable", "Bu"]).is(0, "Stored 5 takes");

    let runs: Vec<_> = (0..24).map(|_| asked_to_speak(&rig, Person::Owner, "sudo")).collect();
    let (right, wrong): (Vec<_>, Vec<_>) = runs.iter().partition(|run| run.text.contains("Say \"bu\" now."));
    assert!(right.iter().any(|run| run.code == SUCCESS) && !wrong.is_empty());
    wrong.iter().for_each(|run| _ = run.is(AUTH_ERR, "Say \"ma\" now."));
    // A locker may drop PAM's messages, so it gets the first.
    asked_to_speak(&rig, Person::Owner, "tacit").is(AUTH_ERR, SPEAK);
}

#[test]
fn only_root_sees_the_echo() {
    let rig = rig();
    assert!(!rig.tacit(&["verify"]).text.contains("The echo"));
    needs_root!();
    assert!(rig.sudo_tacit(&["verify"]).text.contains("The echo: carriers"));
}

#[test]
fn an_attempt_leaves_no_sound_in_the_store() {
    let mut rig = rig();
    rig.configure(&format!("{NEEDS_VOICE}[learning]\nfactors = []"));
    let stored = || (fs::read_dir(rig.stored("")).unwrap().count(), fs::read(rig.stored("voice")).unwrap());
    let before = stored();
    rig.assert_owner_passes();
    assert!(stored() == before);
}

#[test]
fn cues_sound_only_where_a_rule_asks() {
    let mut rig = Rig::new();
    rig.assert_owner_passes();
    assert!(rig.card().last_played().is_none());
    rig.configure("[[rule]]\nservices = ['tacit']\nprofile = 'quick'\ncues = true");
    rig.assert_owner_passes();
    assert!(rig.card().last_played().unwrap().samples().iter().any(|sample| sample.abs() > 0.01));
}

#[test]
fn the_voice_is_asked_for_on_the_screen() {
    let mut rig = Rig::with_screen("profile = 'quick'");
    rig.tacit(&["enroll"]).is(0, "Stored");
    rig.enrol(Factor::Voice).unwrap();
    rig.configure_screen("profile = 'standard'\n[pattern]\nmatcher = 'paper'");
    let enrolled = rig.card().last_heard();
    rig.pam(&[]).is(SUCCESS, "").shows_nothing();
    assert!(rig.card().last_heard() != enrolled);
}

#[test]
fn the_last_try_can_pass_by_voice() {
    for stack in [ALONE, SECOND_FACTOR] {
        let rig = rig();
        rig.stack(stack).with(Person::Stranger).pam(&["-a", PASSWORD, "-t", "4"]).fails();
        // The agent looks at the request again only if the voice takes a while.
        rig.card().pace(Pacing::RealTime);
        rig.with(Person::Owner).pam(&["-a", PASSWORD]).is(SUCCESS, SPEAK);
    }
}

#[test]
fn a_sitting_that_shows_no_lips_leaves_a_working_voice_alone_and_consent_outlasts_a_replacement() {
    let rig = rig();
    rig.with(Person::Replay).tacit(&["enroll", "voice", "--add"]).is(1, "stays as it was");
    rig.assert_owner_passes();
    rig.tacit(&["enroll", "voice", "--replace"]).is(0, "This machine carries the tone");
}

#[test]
fn consent_is_withdrawn_without_a_microphone() {
    let rig = rig();
    rig.card().set_flaw(Some(Flaw::Busy(Side::Microphone)));
    rig.tacit(&["enroll", "voice", "--add", "--no-tone"]).is(0, "The tone will not play again.");
    rig.card().set_flaw(None);
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "You did not agree to it.");
}

#[test]
fn a_miss_names_the_sensor_that_was_done_without() {
    let rig = Rig::standard(&[Factor::Emg, Factor::Voice]);
    rig.card().set_flaw(Some(Flaw::Muted(Side::Microphone)));
    rig.with(Person::Stranger).pam(&[]).is(AUTH_ERR, "is muted. Unmute it. 4 tries left.");
    rig.card().set_flaw(None);
    rig.cyton().unplug();
    rig.pam(&[]).is(AUTH_ERR, "The Cyton dongle is unplugged.");
}
