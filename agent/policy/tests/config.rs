use std::time::Duration;

use tacit_factors::{Factor, pattern::Matcher};
use tacit_policy::{Config, ConfigError, Name, Person, Plan, Rule, Shortfall, Standing, Usable};

const SHIPPED: &str = include_str!("../../../etc/tacit.toml");
const THREE: &[Factor] = &[Factor::Pattern, Factor::Emg, Factor::Voice];

fn parse(files: &[&str]) -> Result<Config, ConfigError> {
    Config::parse(
        &(0..).zip(files).map(|(n, text)| (format!("{n}.toml"), (*text).to_owned())).collect::<Vec<_>>(),
    )
}

/// `who` is a name, then any groups, with a ? before one that cannot be looked up.
fn person(who: &str) -> Person {
    let mut words = who.split(' ').map(str::to_owned);
    let name = words.next().unwrap();
    let (unknown, groups): (Vec<_>, _) = words.partition(|group| group.starts_with('?'));
    Person { name, groups, unknown_groups: unknown.iter().map(|group| group[1..].to_owned()).collect() }
}

fn rule_for<'a>(config: &'a Config, service: &str, who: &str) -> Option<&'a Rule> {
    config.rule_for(service, &person(who), "seat0")
}

fn profile<'a>(config: &'a Config, service: &str, user: &str) -> Option<&'a str> {
    rule_for(config, service, user).map(|rule| rule.profile.name())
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
    let rule = rule_for(&config, "su", "bob").unwrap();
    assert_eq!(
        (rule.time_limit, rule.other_users, rule.profile.threshold().get()),
        (Duration::from_secs(30), true, -1.0)
    );
    assert!(!rule_for(&config, "login", "bob").unwrap().other_users);
    assert!(config.rules_for(&person("bob"), "seat0").all(|(service, _)| service != "sudo"));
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
    let own = |rest| format!("[profile.mine]\n{rest}");
    for (text, line, suggestion) in [
        (own(""), 1, "bits = 4"),
        (own("bits = 4\none_in = 16"), 3, "Keep one"),
        (own("one_in = 0"), 2, "from 1 up"),
        (own("one_in = 0.01"), 2, "100 for 1%"),
        (own("one_in = inf"), 2, "from 1 up"),
        (own("bits = -inf"), 2, "from -8"),
        (own("bits = 100"), 2, "at most 8 bits"),
        (own("one_in = 1000\nfactors = ['pattern']"), 2, "8 bits or less"),
        (own("bits = 4\nfactors = []"), 3, "Start the list"),
        (own("bits = 4\nfactors = ['voice']"), 3, "Start the list"),
        (own("bits = 4\nfactors = ['voice', 'pattern']"), 3, "those first"),
        (own("bits = 4\nfactors = [\n'pattern',\n'vocie']"), 5, "Did you mean voice?"),
        (own("bits = 4\nfactors = ['pattern', 'voice', 'Voice']"), 3, "Keep one"),
        (own("bits = 4\nfactors = ['pattern']\nrequired = ['voice']"), 4, "Add it"),
        (own("bits = 4\nrequire = ['voice']"), 3, "Did you mean required?"),
        (own("bits = 4\ntime_limit = -1"), 3, "1 to 300"),
        (rule("profile = 'quick'\ngroups = ['%wheel']"), 4, "bare name"),
        (rule("profile = 'quick'\ngroups = ['wheel, staff']"), 4, "by itself"),
        (rule("profile = 'quick'\ngroups = []"), 4, "Name at least one"),
        (rule("profile = 'quick'\nseats = ['0']"), 4, "list-seats"),
        ("[learning]\nfactors = ['voice']".to_owned(), 2, "Take it out"),
        ("[lockout]\ntries = 0".to_owned(), 2, "1 to 20"),
        ("[lockout]\npassword_every_hours = 721".to_owned(), 2, "1 to 720"),
        ("[lockout]\nfirst_wait = 4000".to_owned(), 2, "Give both"),
        ("[second_factor]\nremote = 'pass'".to_owned(), 2, "Did you mean password?"),
        ("[second-factor]\nremote = 'refuse'".to_owned(), 1, "Did you mean second_factor?"),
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
        ("[recall]\nformats = ['order', 'yesno']".to_owned(), 2, "Did you mean yes-no?"),
        ("[recall]\nformats = []".to_owned(), 2, "List some of"),
        ("[recall]\ndays = 1".to_owned(), 2, "Give 2 to 7."),
        ("[emg]\nmatcher = 'paper_lof'".to_owned(), 2, "Did you mean paper-lof?"),
        ("[voice]\nbits_without_liveness = 5.1".to_owned(), 2, "0 to 5"),
        ("[voice]\nbits_without_liveness = nan".to_owned(), 2, "0 to 5"),
        (device("rotate = 45"), 3, "0, 90, 180 or 270"),
        (device("calibration = [1, 0, 0]"), 3, "six numbers"),
        (device("calibration = [0, 0, 0, 0, 0, 0]"), 3, "six numbers"),
        (device("socket = 'pad'"), 3, "Start it with /"),
    ] {
        let error = parse(&[SHIPPED, &text]).unwrap_err();
        assert_eq!((error.place.file.as_str(), error.place.line), ("1.toml", line), "{error}");
        assert!(error.suggestion.contains(suggestion), "{error}");
    }
}

#[test]
fn a_pattern_alone_is_planned_for_quick_and_no_harder_shipped_profile() {
    let rules = ["quick", "standard", "strict"]
        .map(|name| format!("[[rule]]\nservices = ['{name}']\nprofile = '{name}'\n"));
    let config = parse(&[&rules.concat()]).unwrap();
    let plan = |name, usable: &[Factor]| {
        config.plan(&rule_for(&config, name, "alice").unwrap().profile, &Usable::only(usable)).map(drop)
    };
    assert_eq!(plan("quick", &[Factor::Pattern]), Ok(()));
    assert_eq!(plan("quick", &[]), Err(Shortfall::NoPattern));
    assert!(matches!(plan("standard", &[Factor::Pattern]), Err(Shortfall::TooWeak { .. })));
    assert!(plan("strict", &[Factor::Pattern]).is_err());
}

fn plan(settings: &str, profile: &str, usable: &Usable) -> Result<Plan, Shortfall> {
    let config = parse(&[settings, &format!("[[rule]]\nservices = ['any']\nprofile = '{profile}'")]).unwrap();
    config.plan(&rule_for(&config, "any", "alice").unwrap().profile, usable)
}

#[test]
fn quick_uses_the_pattern_alone_and_standard_whatever_is_there() {
    let usable = Usable { tone: true, channels: 8, ..Usable::only(THREE) };
    let used = |profile| plan("", profile, &usable).unwrap().factors().count();
    assert_eq!([used("quick"), used("standard"), used("strict")], [1, 3, 3]);
}

#[test]
fn a_forearm_on_one_channel_neither_meets_standard_nor_keeps_a_voice_from_it() {
    let with = |channels| Usable { channels, ..Usable::only(&[Factor::Pattern, Factor::Emg]) };
    assert!(plan("", "standard", &with(8)).is_ok() && plan("", "standard", &with(1)).is_err());
    assert!(plan("", "standard", &Usable { tone: true, channels: 1, ..Usable::only(THREE) }).is_ok());
}

#[test]
fn a_voice_without_its_tone_is_planned_only_where_allowed_and_never_under_strict() {
    let mut usable = Usable { channels: 8, ..Usable::only(THREE) };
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
            .map(|service| rule_for(&config, "any", "alice").unwrap().wants_screen(service))
    };
    assert_eq!(wants("profile = 'standard'"), [true, true, false, false]);
    assert_eq!(wants("profile = 'quick'\nscreen = true"), [true; 4]);
    assert_eq!(wants("profile = 'quick'\nscreen = false"), [false; 4]);
    assert_eq!(wants("profile = 'strict'"), [true; 4]);
}

#[test]
fn a_rule_covers_its_users_and_its_groups_at_its_seats() {
    let text = "[[rule]]\nservices = ['sudo']\nusers = ['bob']\ngroups = ['wheel']\nseats = ['seat1']\nprofile = 'strict'";
    let config = parse(&[SHIPPED, text]).unwrap();
    let at = |who, seat| config.rule_for("sudo", &person(who), seat).unwrap().profile.name();
    assert_eq!([at("bob", "seat1"), at("alice staff wheel", "seat1")], ["strict"; 2]);
    assert_eq!([at("bob wheel", "seat0"), at("alice staff", "seat1"), at("wheel", "seat1")], ["standard"; 3]);
    assert!(config.groups(Some("sudo")).contains("wheel") && config.groups(Some("login")).is_empty());
    assert_eq!([at("bob ?wheel", "seat1"), at("alice ?wheel", "seat0")], ["strict", "standard"]);
    assert_eq!(config.rule_for("sudo", &person("alice ?wheel"), "seat1"), None);
}

#[test]
fn a_profile_may_give_its_odds_factors_and_time_limit() {
    let text = "[profile.mine]\none_in = 32\nfactors = ['pattern', 'voice']\ntime_limit = 20\n\
        [[rule]]\nservices = ['sudo']\nprofile = 'mine'\n[[rule]]\nservices = ['su']\nprofile = 'mine'\ntime_limit = 9";
    let config = parse(&[text]).unwrap();
    let [sudo, su] = ["sudo", "su"].map(|service| rule_for(&config, service, "alice").unwrap());
    assert_eq!(
        (sudo.profile.threshold().get(), sudo.time_limit.as_secs(), su.time_limit.as_secs()),
        (5.0, 20, 9)
    );
    assert_eq!(Vec::from_iter(sudo.profile.plan_with(THREE).factors()), [Factor::Pattern, Factor::Voice]);
}

#[test]
fn a_profile_is_unavailable_without_a_factor_that_it_requires() {
    let settings = "[profile.spoken]\nbits = 0\nrequired = ['pattern', 'voice']";
    let shortfall = |usable| plan(settings, "spoken", &usable).err().map(|shortfall| shortfall.to_string());
    let mut usable = Usable { tone: true, channels: 8, ..Usable::only(THREE) };
    assert_eq!(shortfall(usable.clone()), None);
    usable.lose_tone("Headphones are in.");
    assert_eq!(shortfall(usable).unwrap(), "the profile spoken needs your voice. Headphones are in");
    assert_eq!(
        shortfall(Usable::only(&[Factor::Pattern])).unwrap(),
        "the profile spoken needs your voice. Run: tacit enroll voice"
    );
}

#[test]
fn a_second_factor_is_waived_only_on_a_ground_that_the_policy_names() {
    let rules = "[[rule]]\nservices = ['sudo']\nseats = ['seat1']\nprofile = 'quick'\n\
        [[rule]]\nservices = ['login']\ngroups = ['wheel']\nprofile = 'strict'\n\
        [[rule]]\nservices = ['greetd']\nseats = ['seat0']\nprofile = 'off'\n\
        [[rule]]\nservices = ['sudo', 'login']\nusers = ['rescue']\nprofile = 'off'";
    for allowed in ["", "unenrolled", "exempt", "remote"] {
        let table = if allowed.is_empty() {
            String::new()
        } else {
            format!("[second_factor]\n{allowed} = 'password'")
        };
        let config = parse(&[SHIPPED, rules, &table]).unwrap();
        for (service, who, seat, unenrolled, remote, ground) in [
            ("sudo", "alice", Some("seat0"), false, false, None),
            ("sudo", "alice", None, false, false, None),
            ("sudo", "alice", Some("seat0"), true, false, Some("unenrolled")),
            ("sudo", "alice", None, false, true, Some("remote")),
            ("sudo", "rescue", Some("seat0"), false, false, Some("exempt")),
            ("login", "rescue", None, false, false, Some("exempt")),
            ("sudo", "rescue", Some("seat1"), false, false, None),
            ("sudo", "rescue", None, false, false, None),
            ("login", "rescue ?wheel", Some("seat0"), false, false, None),
            ("greetd", "alice", Some("seat0"), false, false, Some("exempt")),
            ("greetd", "alice", None, false, false, None),
            ("unnamed", "rescue", None, true, true, None),
        ] {
            let waiver = config.waiver(service, &person(who), seat, Standing { unenrolled, remote });
            let expected = ground.filter(|&ground| ground == allowed);
            assert_eq!(waiver.map(|waiver| waiver.ground()), expected, "{allowed}: {service} {who} {seat:?}");
        }
    }
}

#[test]
fn rules_that_cannot_match_or_be_met_are_warned_of_with_their_lines() {
    let exists = |name: Name| {
        !matches!(
            name,
            Name::Service("sduo") | Name::User("bbo") | Name::Group("whele") | Name::Seat("seat00")
        )
    };
    let warnings = |text: &str| parse(&[SHIPPED, text]).unwrap().warnings(exists);
    let rule = |rest| format!("[[rule]]\nservices = ['sudo']\n{rest}\n");
    let for_bob = rule("users = ['bob']\nprofile = 'off'");
    for sound in [
        String::new(),
        for_bob.clone() + &rule("profile = 'quick'"),
        rule("seats = ['seat1']\nprofile = 'quick'") + &for_bob,
    ] {
        assert_eq!(warnings(&sound), [], "{sound}");
    }
    for (text, line, problem) in [
        (
            rule("profile = 'quick'") + &for_bob,
            4,
            "never applies to sudo, since the one at 1.toml:1 comes first",
        ),
        (rule("users = ['al', 'bob']\nprofile = 'quick'") + &for_bob, 5, "never applies"),
        (
            rule("profile = 'quick'") + "[[rule]]\nservices = ['su', 'sudo']\nprofile = 'off'",
            4,
            "applies to sudo, since",
        ),
        (rule("seats = ['seat00']\nprofile = 'off'"), 1, "no seat called"),
        (rule("users = ['bbo']\nprofile = 'off'"), 1, "no user called \"bbo\""),
        (rule("groups = ['whele']\nprofile = 'off'"), 1, "no group called \"whele\""),
        ("[[rule]]\nservices = ['sduo']\nprofile = 'quick'".to_owned(), 1, "no file for sduo"),
        (rule("profile = 'strict'\n[screen]\ndisplay = 'none'"), 1, "needs the screen"),
        (rule("profile = 'strict'\nseats = ['seat1']"), 1, "only seat0"),
        (rule("profile = 'p'\n[profile.p]\nbits = 4\nrequired = ['emg']"), 1, "takes a forearm"),
        (rule("profile = 'p'\n[profile.p]\nbits = 7\nfactors = ['pattern']"), 1, "do not usually reach"),
    ] {
        let [warning] = &warnings(&text)[..] else { panic!("{text}: {:?}", warnings(&text)) };
        assert!(warning.place.line == line && warning.problem.contains(problem), "{warning}");
    }
}

#[test]
fn the_shipped_files_comments_and_the_manuals_examples_are_sound() {
    let uncommented = SHIPPED
        .lines()
        .map(|line| line.strip_prefix('#').filter(|rest| !rest.starts_with(' ')).unwrap_or(line));
    let config = parse(&[&uncommented.collect::<Vec<_>>().join("\n")]).unwrap();
    assert!(config.emg.port.is_some() && config.warnings(|_| true).is_empty());
    for page in [include_str!("../../../docs/policy.md"), include_str!("../../../docs/configuration.md")] {
        for example in page.split("```toml\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            assert_eq!(
                parse(&[example]).map(|config| config.warnings(|_| true)),
                Ok(Vec::new()),
                "{example}"
            );
        }
    }
}

#[test]
fn the_manuals_table_of_what_reaches_a_profile_holds() {
    let reached = |usable: &Usable| ["standard", "strict"].map(|profile| plan("", profile, usable).is_ok());
    for channels in 1..=8 {
        let forearm = Usable { channels, ..Usable::only(&THREE[..2]) };
        assert_eq!(reached(&forearm), [channels >= 4, false], "{channels}");
    }
    assert_eq!(reached(&Usable { tone: true, ..Usable::only(&[Factor::Pattern, Factor::Voice]) }), [true; 2]);
}
