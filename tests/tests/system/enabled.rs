//! What real libpam makes of each distribution's stacks once `tacit enable` has been at them.

use std::fs;

use tacit_sim::Person::{self, Nobody, Owner, Stranger};
use tacit_tests::*;

const SERVICES: [&str; 11] = [
    "sudo",
    "sudo-i",
    "login",
    "polkit-1",
    "gdm-password",
    "lightdm",
    "sddm",
    "greetd",
    "kde",
    "swaylock",
    "xscreensaver",
];
const VARIANTS: [&str; 7] = [
    "debian+fprintd",
    "debian+sss",
    "debian+krb5",
    "debian+ecryptfs",
    "debian+faillock",
    "fedora+sssd",
    "fedora+homed",
];

/// Its owner is an administrator who has passed, and any stroke of the right shape will do.
fn rig() -> Rig {
    let mut rig = Rig::new();
    rig.write("etc/group", &format!("wheel:x:10:{}\n", rig.user())).unwrap();
    rig.configure("[profile.dots]\nbits = -8");
    rig.assert_owner_passes();
    rig
}

fn passes(rig: &Rig, service: &str, person: Person, answer: &str) -> bool {
    rig.ask(async |agent| agent.reset(rig.user()).await).unwrap();
    Run::of(&mut rig.with(person).driver(service, rig.user(), &["-a", answer])).code == SUCCESS
}

fn tally(rig: &Rig) -> u64 {
    fs::metadata(rig.path(rig.user())).map_or(0, |file| file.len())
}

/// With each gate shut in turn, Tacit and the password together get no further than the password did.
fn assert_gates_hold(rig: &Rig, service: &str, gates: [bool; 2], answer: &str) {
    _ = fs::remove_file(rig.path(rig.user()));
    rig.write("shut", "Closed.").unwrap();
    assert_eq!(passes(rig, service, Owner, answer), !gates[0], "nologin, at {service}");
    fs::remove_file(rig.path("shut")).unwrap();
    _ = fs::remove_file(rig.path(rig.user()));
    (0..3).for_each(|_| assert!(!passes(rig, service, Owner, "wrong")));
    assert_eq!(passes(rig, service, Owner, answer), !gates[1], "faillock, at {service}");
    _ = fs::remove_file(rig.path(rig.user()));
}

fn gates_of_stock(rig: &Rig, service: &str) -> [bool; 2] {
    rig.write("shut", "Closed.").unwrap();
    let nologin = !passes(rig, service, Nobody, PASSWORD);
    fs::remove_file(rig.path("shut")).unwrap();
    (0..3).for_each(|_| assert!(!passes(rig, service, Nobody, "wrong")));
    let faillock = !passes(rig, service, Nobody, PASSWORD);
    _ = fs::remove_file(rig.path(rig.user()));
    assert!(passes(rig, service, Nobody, PASSWORD), "{service}");
    [nologin, faillock]
}

fn each_layout(check: impl Fn(&Rig, &Root, &[&str], &[[bool; 2]])) {
    for layout in FAMILIES.into_iter().chain(VARIANTS) {
        eprintln!("{layout}");
        let services = if layout.contains('+') { &SERVICES[..3] } else { &SERVICES };
        let (rig, root) = (rig(), Root::of(layout));
        let services =
            Vec::from_iter(services.iter().copied().filter(|&name| name != "sudo-i" || layout != "arch"));
        let stock = root.snapshot();
        root.boot(&rig);
        let gates = Vec::from_iter(services.iter().map(|service| gates_of_stock(&rig, service)));
        let has_faillock = !layout.starts_with("debian") || layout.ends_with("faillock");
        assert!(gates.iter().all(|gates| gates[1] == has_faillock), "{gates:?}");
        check(&rig, &root, &services, &gates);
        root.tacit_with(&rig, &format!("disable {}", services.join(" "))).is(0, "");
        assert_eq!(root.snapshot(), stock);
    }
}

#[test]
fn in_place_of_the_password_either_passes_nothing_else_does_and_the_gates_hold() {
    each_layout(|rig, root, services, gates| {
        let enable = format!("enable --profile dots {}", services.join(" "));
        root.tacit_with(rig, &enable).is(0, "+auth [success=done auth_err=die default=ignore] pam_tacit.so");
        root.tacit_with(rig, &enable).is(0, "Nothing needed changing.");
        root.boot(rig);
        for (&service, &gates) in services.iter().zip(gates) {
            let tries = [(Owner, ""), (Nobody, PASSWORD), (Stranger, "")];
            assert_eq!(
                tries.map(|(who, answer)| passes(rig, service, who, answer)),
                [true, true, false],
                "{service}"
            );
            assert_eq!(tally(rig), 0, "a failed attempt counted at {service}");
            assert!(!passes(rig, service, Stranger, "wrong"), "{service}");
            assert_gates_hold(rig, service, gates, "");
        }
    });
}

#[test]
fn as_a_second_factor_it_cannot_be_skipped_and_the_gates_hold() {
    each_layout(|rig, root, services, gates| {
        let named =
            Vec::from_iter(services.iter().copied().zip(gates).filter(|(name, _)| *name != "polkit-1"));
        let names = Vec::from_iter(named.iter().map(|(name, _)| *name)).join(" ");
        root.tacit_with(rig, &format!("enable --second-factor --profile dots {names}"))
            .is(0, "second-factor");
        root.boot(rig);
        for &(service, &gates) in &named {
            for (who, answer, is_let_in) in [
                (Owner, PASSWORD, true),
                (Stranger, PASSWORD, false),
                (Owner, "", false),
                (Stranger, "wrong", false),
            ] {
                _ = fs::remove_file(rig.path(rig.user()));
                assert_eq!(passes(rig, service, who, answer), is_let_in, "{service} {who:?} {answer:?}");
            }
            assert_gates_hold(rig, service, gates, PASSWORD);
        }
        // These include files that now have the line, or share them.
        for untouched in ["i3lock", "sshd"] {
            assert!(passes(rig, untouched, Stranger, PASSWORD), "{untouched}");
        }
        fs::rename(rig.path("pam_tacit.so"), rig.path("gone.so")).unwrap();
        named.iter().for_each(|(service, _)| assert!(!passes(rig, service, Owner, PASSWORD), "{service}"));
    });
}

#[test]
fn the_password_outlives_the_module_and_a_line_that_is_deleted_by_hand() {
    for family in FAMILIES {
        let (rig, root) = (rig(), Root::of(family));
        root.tacit_with(&rig, "enable sudo login").is(0, "");
        fs::remove_file(rig.path("pam_tacit.so")).unwrap();
        for is_deleted in [false, true] {
            let kept = |line: &&str| !is_deleted || !line.contains("pam_tacit");
            root.write(
                "etc/pam.d/login",
                &Vec::from_iter(root.read("etc/pam.d/login").lines().filter(kept)).join("\n"),
            );
            root.boot(&rig);
            for service in ["sudo", "login", "swaylock"] {
                let results = ["wrong", PASSWORD].map(|answer| passes(&rig, service, Nobody, answer));
                assert_eq!(results, [false, true], "{family} {service}");
                _ = fs::remove_file(rig.path(rig.user()));
            }
        }
    }
}

#[test]
fn a_second_factor_waits_for_an_administrator_who_has_passed_and_lists_who_is_shut_out() {
    let (rig, root) = (Rig::new(), Root::of("debian"));
    let (user, uid, stock) = (rig.user(), rig.uid(), root.snapshot());
    let passwd =
        format!("{user}:x:{uid}:0::/:/bin/sh\nbob:x:4242:0::/:/bin/sh\nmail:x:8:8::/:/sbin/nologin\n");
    rig.write("etc/passwd", &passwd).unwrap();
    rig.write("etc/shadow", &format!("{user}:$simulated$password:::::::\nbob:$another$long-hash:::::::\n"))
        .unwrap();
    let enable = |options| root.tacit_with(&rig, &format!("enable --second-factor sudo {options}"));
    let administer = |member| rig.write("etc/group", &format!("sudo:x:27:{member}\n")).unwrap();

    administer(user);
    enable("--profile quick")
        .is(3, "until an administrator has enrolled")
        .is(3, "bob would be shut out of sudo");
    rig.assert_owner_passes();
    enable("").is(3, &format!("{user} would be shut out"));
    administer("bob");
    enable("--profile quick").is(3, "until an administrator");
    administer(user);
    // This rule wins over the profile that is asked for.
    rig.write("etc/tacit.d/own.toml", "[[rule]]\nservices = ['sudo']\ngroups = ['sudo']\nprofile = 'strict'")
        .unwrap();
    enable("--profile quick").is(3, "until an administrator");
    fs::remove_file(rig.path("etc/tacit.d/own.toml")).unwrap();
    assert!(root.snapshot() == stock && fs::read_dir(rig.path("etc/tacit.d")).unwrap().count() == 0);
    root.tacit("enable --second-factor sudo").is(2, "only on a running machine");

    let run = enable("--profile quick");
    assert!(!run.is(0, "bob would be shut out of sudo. No pattern").text.contains("mail"));
    root.tacit_with(&rig, "enable sudo").is(2, "would weaken");
    root.write("etc/pam.d/su-l", "auth include su");
    let run = root.tacit_with(&rig, "enable --second-factor --profile quick su login");
    run.is(0, "su-l: both the password").is(0, "these ask for no second factor: greetd, i3lock, swaylock.");
    rig.tacit(&["enroll", "--replace"]).is(0, "");
    enable("--profile quick").is(0, "Nothing needed changing");
    root.tacit_with(&rig, "enable --second-factor sddm --profile quick").is(3, "until an administrator");
}
