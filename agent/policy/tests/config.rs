use std::time::Duration;

use tacit_factors::{Factor, pattern::Matcher};
use tacit_policy::{Config, ConfigError, Shortfall};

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
    let plan =
        |name, usable: &[Factor]| config.rule_for(name, "alice").unwrap().profile.plan(usable).map(drop);
    assert_eq!(plan("quick", &[Factor::Pattern]), Ok(()));
    assert_eq!(plan("quick", &[]), Err(Shortfall::NoPattern));
    assert!(matches!(plan("standard", &[Factor::Pattern]), Err(Shortfall::TooWeak { .. })));
    assert!(plan("strict", &[Factor::Pattern]).is_err());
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
