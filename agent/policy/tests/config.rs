use std::time::Duration;

use tacit_factors::{Factor, pattern::Matcher};
use tacit_policy::{Config, ConfigError, Plan, Shortfall, Usable};

const SHIPPED: &str = include_str!("../../../etc/tacit.toml");

fn parse(files: &[&str]) -> Result<Config, ConfigError> {
    Config::parse(
        &(0..).zip(files).map(|(n, text)| (format!("{n}.toml"), (*text).to_owned())).collect::<Vec<_>>(),
    )
}

fn profile<'a>(config: &'a Config, service: &str, user: &str) -> Option<&'a str> {
    config.rule_for(service, user).map(|rule| rule.profile.name())
}

#[test]
fn the_shipped_file_gives_standard_to_the_services_that_it_names_and_nothing_to_others() {
    let config = parse(&[SHIPPED]).unwrap();
    for service in ["sudo", "polkit-1", "login", "gdm-password", "swaylock"] {
        assert_eq!(profile(&config, service, "alice"), Some("standard"));
    }
    for service in ["sshd", "su", "passwd", ""] {
        assert_eq!(profile(&config, service, "alice"), None);
    }
}

#[test]
fn the_first_matching_rule_applies_and_a_later_file_goes_first() {
    let drop_in = r#"
        [[rule]]
        services = ["sudo"]
        users = ["bob"]
        profile = "off"
        [[rule]]
        services = ["SUDO", "su"]
        profile = "mine"
        time_limit = 30
        other_users = true
    "#;
    let config = parse(&[SHIPPED, drop_in, "[profile.mine]\nbits = -1"]).unwrap();
    assert_eq!(profile(&config, "sudo", "bob"), None);
    assert_eq!(profile(&config, "sudo", "alice"), Some("mine"));
    assert_eq!(profile(&config, "login", "bob"), Some("standard"));
    let rule = config.rule_for("su", "bob").unwrap();
    assert_eq!(
        (rule.time_limit, rule.other_users, rule.profile.threshold().get()),
        (Duration::from_secs(30), true, -1.0)
    );
    assert!(!config.rule_for("login", "bob").unwrap().other_users);
    assert!(config.rules_for("bob").all(|(service, _)| service != "sudo"));
}

#[test]
fn a_later_file_changes_only_the_settings_that_it_gives() {
    let first = "[pattern]\nmatcher = 'paper'\n[[device]]\nname = 'pad'\nrotate = 270\nallow_virtual = true";
    let second = "[pattern]\nallow_guessable = true\n[[device]]\nname = 'pad'\nallow_virtual = false";
    let config = parse(&[first, second]).unwrap();
    assert_eq!((config.pattern.matcher, config.pattern.allow_guessable), (Matcher::Paper, true));
    assert_eq!((config.devices["pad"].quarter_turns, config.devices["pad"].allow_virtual), (Some(3), false));
}

#[test]
fn a_mistake_is_reported_with_its_file_line_and_a_suggestion() {
    let rule = |rest| format!("[[rule]]\nservices = ['sudo']\n{rest}");
    let device = |rest| format!("[[device]]\nname = 'pad'\n{rest}");
    for (text, line, suggestion) in [
        (rule("profile = 'quik'"), 3, "Did you mean quick?"),
        (rule("profile = 'Quick'"), 3, "Did you mean quick?"),
        (rule("profile = 'zzz'"), 3, "Use one of: quick, standard, strict, off."),
        (rule("profile = 'quick'\nuser = ['bob']"), 4, "Did you mean users?"),
        (rule("profile = 'quick'\nusers = []"), 4, "Name at least one"),
        (rule("profile = 'quick'\ntime_limit = 0"), 4, "1 to 300"),
        (rule("profile = 'quick'\ntime_limit = 301"), 4, "1 to 300"),
        (rule("profile = quick"), 3, "straight quotes"),
        (rule("profile = \u{201c}quick\u{201d}"), 3, "straight quotes"),
        (rule("profile = 'quick'\nprofile = 'strict'"), 4, "Keep one"),
        (rule(""), 1, "Add it"),
        (rule("profile = 'quick'\nlift_tolerance_ms = 2001"), 4, "0 to 2000"),
        (rule("profile = 'strict'\nscreen = false"), 4, "another profile"),
        ("[screen]\ndisplay = 'nne'".to_owned(), 2, "Did you mean none?"),
        ("\n[[rule]]\nservices = 'sudo'\nprofile = 'quick'".to_owned(), 3, "Write a list"),
        ("[[rule]]\nservices = ['*']\nprofile = 'quick'".to_owned(), 2, "no wildcards"),
        ("[rule]\nservices = ['sudo']\nprofile = 'quick'".to_owned(), 1, "[[rule]]"),
        ("\r\n[[rules]]\r\n".to_owned(), 2, "Did you mean rule?"),
        ("[profile.standard]\nbits = 0".to_owned(), 1, "another name"),
        ("[profile.mine]\nbits = nan".to_owned(), 2, "from -8"),
        ("[profile.mine]\nbits = -9".to_owned(), 2, "from -8"),
        ("[pattern]\nmatcher = 'papr'".to_owned(), 2, "Did you mean paper?"),
        ("[emg]\nport = '/dev/ttyUSB0'".to_owned(), 2, "/dev/serial/by-id"),
        ("[emg]\nport = '/dev/serial/by-id/../../ttyS0'".to_owned(), 2, "/dev/serial/by-id"),
        ("[emg]\nchannels = [1, 1]".to_owned(), 2, "each once"),
        ("[emg]\nchannels = [0]".to_owned(), 2, "from 1 to 8"),
        ("[emg]\nchannels = []".to_owned(), 2, "from 1 to 8"),
        ("[emg]\ngain = 10".to_owned(), 2, "[1, 2, 4, 6, 8, 12, 24]"),
        ("[emg]\nmatcher = 'paper_lof'".to_owned(), 2, "Did you mean paper-lof?"),
        ("[voice]\nbits_without_liveness = 5.1".to_owned(), 2, "0 to 5"),
        ("[voice]\nbits_without_liveness = nan".to_owned(), 2, "0 to 5"),
        (device("rotate = 45"), 3, "0, 90, 180 or 270"),
        (device("calibration = [1, 0, 0]"), 3, "six numbers"),
        (device("calibration = [0, 0, 0, 0, 0, 0]"), 3, "six numbers"),
        (device("socket = 'pad'"), 3, "Start it with /"),
    ] {
        let error = parse(&[SHIPPED, &text]).unwrap_err();
        assert_eq!((error.file.as_str(), error.line), ("1.toml", line), "{error}");
        assert!(error.suggestion.contains(suggestion), "{error}");
    }
}

#[test]
fn a_pattern_alone_is_planned_for_quick_and_no_harder_shipped_profile() {
    let rules = ["quick", "standard", "strict"]
        .map(|name| format!("[[rule]]\nservices = ['{name}']\nprofile = '{name}'\n"));
    let config = parse(&[&rules.concat()]).unwrap();
    let plan = |name, usable: &[Factor]| {
        config.rule_for(name, "alice").unwrap().profile.plan(&Usable::only(usable)).map(drop)
    };
    assert_eq!(plan("quick", &[Factor::Pattern]), Ok(()));
    assert_eq!(plan("quick", &[]), Err(Shortfall::NoPattern));
    assert!(matches!(plan("standard", &[Factor::Pattern]), Err(Shortfall::TooWeak { .. })));
    assert!(plan("strict", &[Factor::Pattern]).is_err());
}

fn plan(settings: &str, profile: &str, usable: &Usable) -> Result<Plan, Shortfall> {
    let config = parse(&[settings, &format!("[[rule]]\nservices = ['any']\nprofile = '{profile}'")]).unwrap();
    config.rule_for("any", "alice").unwrap().profile.plan(usable)
}

#[test]
fn quick_uses_the_pattern_alone_and_standard_whatever_is_there() {
    let usable = Usable { tone: true, channels: 8, ..Usable::only(Factor::ALL) };
    let used = |profile| {
        Factor::ALL.iter().filter(|&&factor| plan("", profile, &usable).unwrap().uses(factor)).count()
    };
    assert_eq!([used("quick"), used("standard"), used("strict")], [1, 3, 3]);
}

#[test]
fn a_forearm_on_one_channel_neither_meets_standard_nor_keeps_a_voice_from_it() {
    let with = |channels| Usable { channels, ..Usable::only(&[Factor::Pattern, Factor::Emg]) };
    assert!(plan("", "standard", &with(8)).is_ok() && plan("", "standard", &with(1)).is_err());
    assert!(plan("", "standard", &Usable { tone: true, channels: 1, ..Usable::only(Factor::ALL) }).is_ok());
}

#[test]
fn a_voice_without_its_tone_is_planned_only_where_allowed_and_never_under_strict() {
    let mut usable = Usable { channels: 8, ..Usable::only(Factor::ALL) };
    usable.lose_tone("Headphones are in.");
    let allowed = "[voice]\nbits_without_liveness = 5";
    let uses_voice =
        |settings, profile| plan(settings, profile, &usable).is_ok_and(|plan| plan.uses(Factor::Voice));
    assert!(uses_voice(allowed, "standard") && !uses_voice("", "standard") && !uses_voice(allowed, "strict"));

    usable.lose(Factor::Emg, "The board is off.");
    let shortfall = plan("", "standard", &usable).unwrap_err().to_string();
    assert_eq!(
        shortfall,
        "the profile standard needs more than your pattern. Headphones are in. The board is off"
    );
}

#[test]
fn the_screen_is_for_ways_in_unless_a_rule_or_the_profile_says_otherwise() {
    let wants = |rest: &str| {
        let config = parse(&[&format!("[[rule]]\nservices = ['any']\n{rest}")]).unwrap();
        ["login", "swaylock", "sudo", "polkit-1"]
            .map(|service| config.rule_for("any", "alice").unwrap().wants_screen(service))
    };
    assert_eq!(wants("profile = 'standard'"), [true, true, false, false]);
    assert_eq!(wants("profile = 'quick'\nscreen = true"), [true; 4]);
    assert_eq!(wants("profile = 'quick'\nscreen = false"), [false; 4]);
    assert_eq!(wants("profile = 'strict'"), [true; 4]);
}
