//! `tacit setup` without a terminal. The guest's tests answer its questions.

use tacit_sim::Person;
use tacit_tests::*;

#[test]
fn it_enrols_has_the_user_pass_and_gives_the_odds_of_both_profiles() {
    let (rig, root) = (Rig::unenrolled(), Root::of("debian"));
    let stock = root.snapshot();
    let run = root.tacit_with(&rig, "setup");
    run.is(0, "draw a pattern on \"Simulated touchpad\"").is(0, "add your voice").is(0, "Recognised.");
    run.is(0, "someone else):\n  standard is out of reach")
        .is(0, "quick (the pattern alone, in silence): you should pass");
    assert_eq!(root.snapshot(), stock);

    let run = root.tacit_with(&rig, "setup --with voice --tone");
    assert!(
        !run.is(0, "standard (may ask for more than the pattern): you should pass")
            .text
            .contains("strokes of")
    );
    root.tacit_with(&rig, "setup --enable sudo --profile quick").is(0, "+auth");
    root.boot(&rig);
    Run::of(&mut rig.driver("sudo", rig.user(), &["-t", "2", "-a", ""])).is(SUCCESS, "Draw your pattern");
    root.tacit_with(&rig, "setup").is(0, "sudo: Tacit is on already");
}

#[test]
fn nothing_is_enabled_for_someone_who_does_not_pass_or_cannot_draw() {
    let (mut rig, root) = (Rig::new(), Root::of("debian"));
    let stock = root.snapshot();
    root.tacit_with(rig.with(Person::Stranger), "setup --enable sudo").is(1, "Nothing was enabled");
    assert_eq!(rig.tries_left(), 5);
    rig.configure("[[device]]\nname = 'Simulated touchpad'\nignore = true");
    root.tacit_with(&rig, "setup --enable sudo").is(3, "There is no touchscreen");
    assert_eq!(root.snapshot(), stock);
}
