//! Rules, profiles and the lockout's settings in the running agent, and `tacit policy`.

use tacit_sim::{
    Password,
    Person::{Owner, Stranger},
    Session,
};
use tacit_tests::*;

const OFF: &str = "[[rule]]\nservices = ['tacit']\nprofile = 'off'\n";

fn reload(rig: &Rig, text: &str) -> Run {
    rig.write("etc/tacit.d/test.toml", text).unwrap();
    rig.tacit(&["policy", "reload"])
}

fn session(rig: &Rig) -> Session {
    Session { uid: rig.setup().uid, user: rig.user().to_owned(), ..Session::default() }
}

#[test]
fn a_reload_takes_effect_whole_and_a_bad_file_leaves_the_last_good_policy_in_force() {
    let rig = Rig::new();
    reload(&rig, &format!("{OFF}[lockout]\ntrys = 3"))
        .is(2, "test.toml:5")
        .is(2, "The last good policy stays");
    rig.assert_owner_passes();
    rig.tacit(&["status"]).is(0, "an earlier policy is in force").is(0, "Did you mean tries?");
    reload(&rig, OFF).is(0, "in force");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "");
    assert!(!rig.tacit(&["status"]).text.contains("earlier policy"));
}

#[test]
fn a_reload_mends_an_agent_that_started_on_a_bad_file() {
    let mut rig = Rig::new();
    rig.configure("nonsense");
    reload(&rig, "more nonsense").is(2, "Tacit stays unavailable.");
    reload(&rig, "").is(0, "in force");
    rig.assert_owner_passes();
}

#[test]
fn a_reload_needs_an_administrator_and_only_a_change_ends_an_attempt() {
    let rig = Rig::new();
    let waiting = rig.waiting(&[]);
    rig.tacit(&["policy", "reload"]).is(0, "as it was");
    rig.machine().polkit = Password::OwnOnly;
    reload(&rig, "[lockout]\ntries = 3").is(4, "needs a password");
    assert_eq!(rig.tries_left(), 5);
    rig.machine().polkit = Password::Typed;
    rig.tacit(&["policy", "reload"]).is(0, "in force");
    waiting.finish().is(AUTHINFO_UNAVAIL, "policy has just changed");
    assert_eq!(rig.tries_left(), 3);
}

#[test]
fn rules_match_by_group_and_seat() {
    let rig = Rig::new();
    let user = rig.user();
    rig.write("etc/group", &format!("own:x:{}:\nstaff:x:50:al,{user}\nwheel:x:10:{user}x\n", rig.uid()))
        .unwrap();
    for (condition, code) in [
        ("groups = ['own']", AUTHINFO_UNAVAIL),
        ("groups = ['staff']\nseats = ['seat0']", AUTHINFO_UNAVAIL),
        ("groups = ['wheel']", SUCCESS),
        ("seats = ['seat1']", SUCCESS),
    ] {
        reload(&rig, &format!("{OFF}{condition}")).is(0, "");
        assert_eq!(rig.pam(&["-t", "2"]).code, code, "{condition}");
    }
}

#[test]
fn a_group_that_cannot_be_looked_up_skips_no_rule() {
    let rig = Rig::new();
    reload(
        &rig,
        &format!("{STANDARD}groups = ['staff']\n[[rule]]\nservices = ['unnamed']\nprofile = 'quick'"),
    )
    .is(0, "");
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "");
    std::fs::remove_file(rig.path("etc/group")).unwrap();
    rig.pam(&[]).is(AUTHINFO_UNAVAIL, "");
    rig.tacit(&["policy", "explain", "--service", "tacit"]).is(0, "The group \"staff\" cannot be found");
    Run::of(&mut rig.driver("unnamed", rig.user(), &["-t", "2"])).is(SUCCESS, "");
    rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "");
}

#[test]
fn a_required_voice_is_asked_for_however_good_the_stroke_and_a_factor_not_allowed_is_left_alone() {
    let rig = Rig::standard(&[Factor::Emg, Factor::Voice]);
    let profile = "[profile.spoken]\nbits = -8\nfactors = ['pattern', 'voice']\nrequired = ['voice']";
    reload(&rig, &format!("{profile}\n{}", OFF.replace("off", "spoken"))).is(0, "");
    rig.cyton().unplug();
    assert!(!rig.assert_owner_passes().is(SUCCESS, "Say your syllable").text.contains("Cyton"));
    rig.lend_voice(tacit_sim::Person::Replay);
    rig.pam(&[]).is(AUTH_ERR, "Say your syllable");
}

#[test]
fn under_a_threshold_for_a_tremor_the_dots_decide() {
    let rig = Rig::new();
    let rule = format!("{}users = ['{}']", OFF.replace("off", "dots"), rig.user());
    reload(&rig, &format!("[profile.dots]\nbits = -8\n{rule}")).is(0, "");
    rig.with(tacit_sim::Person::Watcher).pam(&[]).is(SUCCESS, "");
    rig.with(Stranger).pam(&[]).is(AUTH_ERR, "");
}

#[test]
fn the_policy_sets_the_tries_in_a_row_and_in_all() {
    let rig = Rig::new();
    reload(&rig, "[lockout]\ntries = 3\ntotal_failures = 4").is(0, "");
    rig.with(Stranger).pam(&["-t", "2"]).is(AUTH_ERR, "1 try left");
    rig.with(Owner).pam(&[]).is(SUCCESS, "");
    rig.with(Stranger).pam(&["-t", "3"]).is(MAXTRIES, "after 4 failed tries in all");
    rig.stack(ENTER).pam(&["-a", PASSWORD]).is(SUCCESS, "");
    assert_eq!(rig.tries_left(), 3);
}

#[test]
fn a_restart_of_the_agent_is_not_a_boot() {
    let mut rig = Rig::new();
    rig.configure("[lockout]\npassword_after_boot = true");
    rig.assert_owner_passes();
}

#[test]
fn a_first_login_needs_the_password_if_the_policy_asks() {
    needs_root!();
    let rig = Rig::new();
    let greeter = Some(Session { uid: 120, user: "gdm".to_owned(), greeter: true, ..Session::default() });
    reload(&rig, "[lockout]\npassword_at_first_login = true").is(0, "");
    rig.assert_owner_passes();
    rig.machine().active = greeter;
    rig.machine().caller = None;
    for behind in [None, Some(Session { closing: true, ..session(&rig) })] {
        rig.machine().behind = behind;
        rig.stack(ENTER).pam(&["-a", ""]).is(AUTH_ERR, "Your first login needs your password.");
        rig.pam(&["-a", PASSWORD]).is(SUCCESS, "");
        rig.stack(SECOND_FACTOR).pam(&["-a", PASSWORD]).is(SUCCESS, "Draw");
    }
    rig.machine().behind = Some(session(&rig));
    rig.stack(ALONE).assert_owner_passes();
}

#[test]
fn a_second_factor_refuses_the_unenrolled_the_exempt_and_the_remote_unless_the_policy_says_otherwise() {
    for ground in ["unenrolled", "exempt", "remote"] {
        let rig = if ground == "unenrolled" { Rig::unenrolled() } else { Rig::new() };
        let rule = if ground == "exempt" { OFF } else { "" };
        if ground == "remote" {
            rig.machine().caller = Some(Session { remote: true, ..session(&rig) });
        }
        let others = ["unenrolled", "exempt", "remote"].into_iter().filter(|other| *other != ground);
        let others: String = others.map(|other| format!("{other} = 'password'\n")).collect();
        for table in [String::new(), others] {
            reload(&rig, &format!("{rule}[second_factor]\n{table}")).is(0, "");
            rig.stack(SECOND_FACTOR).pam(&["-a", PASSWORD]).fails();
        }
        reload(&rig, &format!("{rule}[second_factor]\n{ground} = 'password'")).is(0, "");
        rig.pam(&["-a", PASSWORD]).is(SUCCESS, "").shows_nothing();
        rig.pam(&["-a", "wrong"]).fails();
        Run::of(&mut rig.driver("unnamed", rig.user(), &["-a", PASSWORD])).fails();
        Run::of(&mut rig.driver("tacit", "no-such-user", &["-a", PASSWORD])).fails();
        for stack in [ALONE, ENTER, NOW] {
            rig.stack(stack).pam(&["-a", "", "-a", ""]).fails();
        }
    }
}

#[test]
fn a_damaged_enrolment_is_not_taken_for_none() {
    let rig = Rig::new();
    reload(&rig, "[second_factor]\nunenrolled = 'password'").is(0, "");
    rig.stack(SECOND_FACTOR).with(Stranger).pam(&["-a", PASSWORD]).is(AUTH_ERR, "Not recognised");
    std::fs::write(rig.stored("pattern"), "torn").unwrap();
    rig.pam(&["-a", PASSWORD]).fails();
}

#[test]
fn check_tries_a_draft_beside_the_installed_files_and_applies_nothing() {
    let rig = Rig::new();
    rig.write("etc/tacit.d/a.toml", "[profile.mine]\none_in = 2").unwrap();
    let check = |name: &str, text: &str| {
        rig.write(name, text).unwrap();
        let [config, draft] = ["etc", name].map(|name| rig.path(name).display().to_string());
        rig.tacit(&["policy", "check", "--config", &config, &draft])
    };
    check("b.toml", &OFF.replace("off", "mine"))
        .is(0, "No errors")
        .is(0, "tacit.toml:1: this rule never applies");
    check("a.toml", &OFF.replace("off", "mine")).is(2, "a.toml:3: there is no profile called \"mine\"");
    check("b.toml", &format!("\n{OFF}users = ['no-such-user']")).is(0, "b.toml:2: there is no user");
    check("b.conf", "").is(0, "Rename it");
    check("big.toml", &"#\n".repeat(1 << 20)).is(2, "larger than 1 MiB");
    rig.tacit(&["policy", "check", "/no/such.toml"]).is(2, "No such file");
    rig.assert_owner_passes();
}

#[test]
fn explain_names_the_rule_the_steps_and_the_odds() {
    let rig = Rig::standard(&[Factor::Voice]);
    let explain = |more: &[&str]| {
        rig.tacit(&[&["policy", "explain", "--user", rig.user(), "--service"], more].concat())
    };
    explain(&["sudo"])
        .is(0, "test.toml:1")
        .is(0, "4 bits (one in 16)")
        .is(0, "then voice, only if it could decide");
    let attempt = |more: &[&str]| {
        let text = explain(&[&["sudo", "--json"], more].concat()).text;
        serde_json::from_str::<tacit_protocol::explanation::Explanation>(&text).unwrap().attempt
    };
    let odds = attempt(&[]).unwrap();
    assert!(odds.owner > 0.8 && odds.impostor.each_try < 0.02 && odds.with_recording.is_none(), "{odds:?}");
    assert_eq!(odds.impostor_at_most.each_try, 1.0 / 16.0);
    assert!((odds.impostor_at_most.before_lockout - 0.2758).abs() < 1e-4);
    assert!((odds.impostor_at_most.between_passwords - 0.7249).abs() < 1e-4);
    assert!(attempt(&["--factors", "pattern"]).is_none());
    assert!(attempt(&["--factors", "pattern,emg,voice"]).unwrap().owner_later.is_some());

    reload(&rig, &format!("{STANDARD}[voice]\nbits_without_liveness = 5\n[lockout]\ntries = 1")).is(0, "");
    let odds = attempt(&[]).unwrap();
    assert!(
        odds.with_recording.unwrap().each_try > 0.05 && odds.impostor_at_most.before_lockout == 1.0 / 16.0
    );
    explain(&["\u{1b}[2J"]).is(0, "\\u{1b}[2J, for").is(0, "none covers this");
    explain(&[&"\u{1}".repeat(100_000)]).is(2, "at most 65536 bytes");
    explain(&["sudo", "--seat", "seat1"]).is(0, "is not connected");
    rig.machine().polkit = Password::OwnOnly;
    rig.write("etc/passwd", "bob:x:4242:4242::/:/bin/sh\n").unwrap();
    rig.tacit(&["policy", "explain", "--user", "bob", "--service", "sudo"]).is(4, "needs a password");
}
