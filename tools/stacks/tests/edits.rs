//! Stacks that people have written themselves. The stock ones are tried with real libpam, in the system's tests.

use tacit_stacks::{Enabled, Fault, Mode::*, Service, Tree};

const OURS: &str = "auth [success=done auth_err=die default=ignore] pam_tacit.so";
const UNIX: &str =
    "auth [success=1 default=ignore] pam_unix.so\nauth requisite pam_deny.so\nauth required pam_permit.so\n";

fn tree(files: &[(&str, &str)]) -> Tree {
    let local = files.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect();
    Tree { local, ..Tree::default() }
}

fn service(name: &str) -> Service {
    Service::named(name).unwrap()
}

fn text(tree: &Tree, name: &str) -> String {
    String::from_utf8_lossy(&tree.local[name]).replace(" # added by tacit enable", " +")
}

#[test]
fn the_line_goes_where_it_breaks_no_jump_and_skips_no_gate() {
    let for_some =
        "auth [success=ok default=1] pam_succeed_if.so user ingroup lab\nauth optional pam_group.so";
    let gate = "auth requisite pam_access.so [accessfile=/etc/my rules]";
    for (before, after) in [
        (UNIX.to_owned(), format!("{OURS} +\n{UNIX}")),
        (format!("auth [success=2 default=ignore] pam_fprintd.so\n{UNIX}"), format!("{OURS} +\nauth [success=2 default=ignore] pam_fprintd.so\n{UNIX}")),
        (format!("auth sufficient pam_fprintd.so\n{UNIX}"), format!("auth sufficient pam_fprintd.so\n{OURS} +\n{UNIX}")),
        (format!("{UNIX}{gate}"), format!("{gate} +\n{OURS} +\n{UNIX}{gate}")),
        (format!("{UNIX}auth optional pam_group.so"), format!("auth [default=ignore] pam_group.so +\n{OURS} +\n{UNIX}auth optional pam_group.so")),
        (format!("{UNIX}{for_some}"), format!("{OURS} +\n{UNIX}{for_some}")),
        // This one is no gate for a local user, and repeating it would shut root out.
        (
            "auth sufficient pam_unix.so\nauth requisite pam_succeed_if.so uid >= 1000\nauth sufficient pam_sss.so".to_owned(),
            format!("{OURS} +\nauth sufficient pam_unix.so\nauth requisite pam_succeed_if.so uid >= 1000\nauth sufficient pam_sss.so"),
        ),
    ] {
        let mut tree = tree(&[("sudo", &before)]);
        assert_eq!(tree.enable(&service("sudo"), InsteadOfPassword), Ok(Enabled::ByOwnLine));
        assert_eq!(text(&tree, "sudo"), after);
    }
}

#[test]
fn what_cannot_be_proved_safe_is_refused_with_its_cause() {
    for (stack, cause) in [
        (
            format!("{UNIX}auth required pam_google_authenticator.so"),
            "skips pam_google_authenticator at /etc/pam.d/sudo:4",
        ),
        (
            format!("{UNIX}auth [success=1 default=ignore] pam_duo.so\nauth requisite pam_deny.so"),
            "skips pam_duo",
        ),
        (
            "auth sufficient pam_systemd_home.so\nauth requisite pam_unix.so\nauth sufficient pam_duo.so\nauth required pam_deny.so".to_owned(),
            "skips pam_duo",
        ),
        (format!("{UNIX}auth required pam_userdb.so db=pins"), "more than one password"),
        ("auth required pam_permit.so".to_owned(), "no password module"),
        ("auth sufficient pam_permit.so\nauth required pam_unix.so".to_owned(), "no password module"),
        ("auth required pam_mystery.so".to_owned(), "no password module"),
        (UNIX.replace('\n', "\r\n"), "Windows line end"),
        (format!("\u{feff}{UNIX}"), "no such type"),
        (format!("auth [sucess=1] pam_nologin.so\n{UNIX}"), "no such control"),
        ("auth required pam_unix.so \\\n\nnullok".to_owned(), "continued by nothing"),
        ("auth include missing".to_owned(), "includes \"missing\""),
        ("auth include sudo".to_owned(), "more than 15 deep"),
        (
            (0..30).map(|n| format!("auth optional pam_{n}.so\n")).collect::<String>() + UNIX,
            "too many branches",
        ),
    ] {
        let before = tree(&[("sudo", &stack)]);
        let mut after = before.clone();
        let refusal = after.enable(&service("sudo"), InsteadOfPassword).unwrap_err().to_string();
        assert!(refusal.contains(cause) && after == before, "{stack}\n{refusal}");
    }
}

#[test]
fn a_second_factor_goes_above_whatever_could_skip_it_but_lets_root_by() {
    let stack =
        format!("auth sufficient pam_rootok.so\nauth sufficient pam_succeed_if.so user ingroup kids\n{UNIX}");
    let mut tree = tree(&[("su", &stack)]);
    tree.enable(&service("su"), SecondFactor).unwrap();
    assert_eq!(tree.use_by("su").unwrap().unwrap().place.line, 3);
    assert!(text(&tree, "su").starts_with("auth sufficient pam_rootok.so"));
    assert!(tree.enable(&service("su"), InsteadOfPassword).unwrap_err().to_string().contains("would weaken"));
}

#[test]
fn a_line_that_the_password_cannot_do_without_is_a_second_factor_whatever_it_says() {
    let mut tree = tree(&[("sudo", "auth requisite pam_unix.so\nauth required pam_tacit.so start=now")]);
    assert_eq!(tree.faults_of("sudo"), []);
    assert!(
        tree.enable(&service("sudo"), InsteadOfPassword).unwrap_err().to_string().contains("would weaken")
    );
}

#[test]
fn a_service_that_includes_another_is_enabled_and_disabled_by_itself() {
    let mut tree = tree(&[("login", UNIX), ("swaylock", "auth include login\n")]);
    let on =
        |tree: &Tree| ["login", "swaylock"].map(|name| tree.use_by(name).unwrap().map(|found| found.mode));
    tree.enable(&service("login"), SecondFactor).unwrap();
    assert_eq!(on(&tree), [Some(SecondFactor), None]);
    tree.enable(&service("swaylock"), InsteadOfPassword).unwrap();
    assert_eq!(
        (on(&tree), tree.faults_of("swaylock")),
        ([Some(SecondFactor), Some(InsteadOfPassword)], vec![])
    );
    tree.disable("login");
    assert_eq!(on(&tree), [None, Some(InsteadOfPassword)]);
}

#[test]
fn a_sound_line_that_someone_wrote_is_kept_and_an_unsound_one_is_replaced() {
    let written = format!("{OURS} timeout=20\n{UNIX}");
    let mut kept = tree(&[("login", &written), ("swaylock", "auth include login")]);
    for name in ["login", "swaylock"] {
        assert!(
            matches!(kept.enable(&service(name), InsteadOfPassword), Ok(Enabled::Already(place)) if place.path.ends_with("login"))
        );
    }
    assert_eq!(text(&kept, "login"), written);
    for unsound in [
        UNIX.replace("auth requisite", &format!("{OURS}\nauth requisite")),
        format!("{OURS}\n{OURS}\n{UNIX}"),
        format!("{OURS} strat=now\n{UNIX}"),
    ] {
        let mut tree = tree(&[("sudo", &unsound)]);
        assert_eq!(tree.faults_of("sudo").len(), 1, "{unsound}");
        tree.enable(&service("sudo"), InsteadOfPassword).unwrap();
        assert_eq!(text(&tree, "sudo"), format!("{OURS} +\n{UNIX}"));
    }
}

#[test]
fn taking_out_a_line_that_someone_wrote_neither_shuts_nor_opens_the_stack() {
    let counted = "auth [success=2 default=ignore] pam_unix.so\nLINE\nauth requisite pam_deny.so\nauth required pam_permit.so\n";
    let duo_like = "auth requisite pam_unix.so\nauth sufficient LINE\nauth required pam_deny.so";
    let idle = "auth [default=ignore] pam_deny.so # does nothing; a jump above counts this line";
    let shut = "auth required pam_deny.so # in place of Tacit, or anyone could pass";
    for (before, after) in [
        (
            format!("AUTH sufficient \\\n /lib/security/pam_tacit.so\n# pam_tacit.so\n{UNIX}"),
            format!("# pam_tacit.so\n{UNIX}"),
        ),
        (format!("{UNIX}account required pam_tacit.so\n"), UNIX.to_owned()),
        (format!("{UNIX}auth [sucess=ok] pam_tacit.so second-factor\r\n"), UNIX.to_owned()),
        (
            duo_like.replace("LINE", "pam_tacit.so second-factor"),
            duo_like.replace("LINE", "pam_permit.so # in place of a second factor"),
        ),
        (
            UNIX.replace("pam_deny", "pam_tacit"),
            UNIX.replace("pam_deny.so", "pam_deny.so # in place of Tacit, or anyone could pass"),
        ),
        (
            "auth sufficient pam_rootok.so\nauth required pam_tacit.so\nauth optional pam_permit.so"
                .to_owned(),
            format!("auth sufficient pam_rootok.so\n{shut}\nauth optional pam_permit.so"),
        ),
        (counted.replace("LINE", OURS), counted.replace("LINE", idle)),
        (counted.replace("LINE", OURS).replace('2', "1"), UNIX.to_owned()),
        (
            "auth required pam_tacit.so start=now\nauth required pam_permit.so".to_owned(),
            format!("{shut}\nauth required pam_permit.so"),
        ),
    ] {
        let mut tree = tree(&[("sudo", &before)]);
        tree.disable_all();
        assert_eq!(text(&tree, "sudo"), after, "{before}");
    }
}

#[test]
fn a_fragment_that_others_include_is_not_shut_for_having_no_password_of_its_own() {
    let fragment = "auth required pam_tacit.so second-factor\nauth required pam_permit.so";
    let mut tree = tree(&[("sudo", &format!("{UNIX}auth include second")), ("second", fragment)]);
    tree.disable_all();
    assert_eq!(["sudo", "second"].map(|name| tree.extreme(name)), [None, Some("anybody")]);
}

#[test]
fn a_copy_of_a_packages_file_follows_it_and_goes_unless_it_was_edited() {
    let mut tree = Tree { vendor: tree(&[("polkit-1", UNIX)]).local, ..Tree::default() };
    tree.enable(&service("polkit"), InsteadOfPassword).unwrap();
    assert!(text(&tree, "polkit-1").contains("pam_tacit.so trigger=. +"));
    tree.vendor.get_mut("polkit-1").unwrap().extend(b"account required pam_time.so\n");
    assert_eq!(tree.faults_of("polkit-1"), [Fault::StaleCopy]);
    let mut stale = tree.clone();
    stale.disable_all();
    assert!(stale.local.is_empty());

    tree.enable(&service("polkit"), InsteadOfPassword).unwrap();
    assert!(text(&tree, "polkit-1").ends_with("pam_time.so\n") && tree.faults_of("polkit-1").is_empty());
    tree.local.get_mut("polkit-1").unwrap().extend(b"# mine\n");
    tree.disable_all();
    assert_eq!(text(&tree, "polkit-1"), format!("{UNIX}account required pam_time.so\n# mine\n"));
}

#[test]
fn whatever_is_enabled_is_faultless_stays_so_and_is_undone_byte_for_byte() {
    let lines: [&[u8]; 18] = [
        b"auth required pam_unix.so",
        b"auth sufficient pam_unix.so",
        b"auth\t[success=1 default=ignore]\tpam_unix.so \\\n nullok",
        b"auth [success=2 default=ignore] pam_fprintd.so",
        b"auth sufficient pam_sss.so",
        b"auth requisite pam_deny.so",
        b"auth required pam_permit.so",
        b"auth requisite pam_nologin.so",
        b"auth required pam_faillock.so preauth",
        b"auth [default=die] pam_faillock.so authfail",
        b"auth [success=1 default=ignore] pam_localuser.so",
        b"auth optional pam_group.so",
        b"account required pam_unix.so",
        b"# caf\xe9",
        b"",
        b"auth  include  common-auth",
        b"auth substack common-auth",
        b"@include common-auth",
    ];
    let (mut dice, mut enabled) = (fastrand::Rng::with_seed(1), 0);
    for round in 0..1500 {
        let mut file =
            |kinds| Vec::from_iter((0..dice.usize(1..6)).map(|_| lines[dice.usize(..kinds)])).join(&b'\n');
        let mut before = tree(&[("swaylock", "auth include login")]);
        before.local.insert("common-auth".to_owned(), file(15));
        if round % 3 == 0 { &mut before.vendor } else { &mut before.local }
            .insert("login".to_owned(), file(18));
        // Now and then a byte is damaged, which must be refused or carried along.
        if let Some(file) = before.local.get_mut("login").filter(|file| round % 5 == 0 && !file.is_empty()) {
            let at = dice.usize(..file.len());
            file[at] = b"\\[]#\n\r\0\xff ="[dice.usize(..10)];
        }
        let (mut tree, mode) = (before.clone(), [InsteadOfPassword, SecondFactor][round % 2]);
        if tree.enable(&service("login"), mode).is_ok() {
            enabled += 1;
            let once = tree.clone();
            tree.enable(&service("login"), mode).unwrap();
            assert!(tree == once && tree.use_by("swaylock") == Ok(None), "{}", text(&tree, "login"));
            assert_eq!(tree.faults_of("login"), [], "{}", text(&tree, "login"));
            tree.disable("login");
        }
        assert!(tree == before, "{round}: {}", text(&tree, "login"));
    }
    assert!(enabled > 200, "{enabled}");
}
