//! `tacit enable` and `tacit disable`, as an administrator uses them, with no agent.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::Value;
use tacit_tests::*;

#[test]
fn a_dry_run_shows_the_change_and_makes_none() {
    let root = Root::of("debian");
    let stock = root.snapshot();
    let line = "+auth [success=done auth_err=die default=ignore] pam_tacit.so # added by tacit enable\n @include common-auth";
    root.tacit("enable sudo --dry-run").is(0, line).is(0, "etc/pam.d/sudo-i").is(0, "nothing has changed");
    assert_eq!(root.snapshot(), stock);
    let changed = |arguments| {
        serde_json::from_str::<Value>(&root.tacit(arguments).is(0, "").text).unwrap()["changed"] == true
    };
    let runs = [
        "enable sudo --json",
        "enable SUDO --json",
        "disable sudo -n --json",
        "disable sudo --json",
        "disable --all --json",
    ];
    assert_eq!(runs.map(changed), [true, false, true, true, false]);
    assert_eq!(root.snapshot(), stock);
}

#[test]
fn a_rescue_system_undoes_everything_without_leaving_the_disk_or_reading_the_policy() {
    for family in FAMILIES {
        let root = Root::of(family);
        fs::set_permissions(root.path("etc/pam.d/sudo"), fs::Permissions::from_mode(0o444)).unwrap();
        let mut stock = root.snapshot();
        root.tacit("enable sudo login gdm polkit swaylock kde --profile quick").is(0, "");
        let shared = if family == "fedora" { "etc/authselect/system-auth" } else { "etc/pam.d/other" };
        root.write(shared, &format!("auth required pam_tacit.so second-factor\n{}", root.read(shared)));
        root.write("etc/tacit/tacit.toml", "broken");
        root.tacit("disable --all").is(0, "-auth required pam_tacit.so");
        stock.get_mut(&root.path("etc/tacit/tacit.toml")).unwrap().1 = "broken".to_owned();
        assert_eq!(root.snapshot(), stock, "{family}");
    }
}

#[test]
fn if_one_service_is_refused_nothing_changes() {
    for (layout, arguments, cause) in [
        ("debian", "sudo sshd", "users are elsewhere"),
        ("debian", "sudo common-auth", "many services share"),
        ("debian", "sudo suod", "This machine has: sudo, sudo-i, polkit-1"),
        ("debian", "sudo ../sudo", "named as its file"),
        ("debian", "sudo gdm-autologin", "no password module"),
        ("debian", "sudo --profile quik", "There is: quick, standard, strict"),
        ("debian", "polkit --second-factor", "cannot be a second factor there"),
        ("debian+krb5", "login swaylock", "Give that module try_first_pass"),
        ("fedora+u2f-2fa", "sudo", "skips pam_u2f at /etc/pam.d/system-auth"),
        ("fedora+smartcard-required", "login", "no place in its stack is safe"),
    ] {
        let root = Root::of(layout);
        let stock = root.snapshot();
        root.tacit(&format!("enable {arguments}")).is(2, cause);
        assert_eq!(root.snapshot(), stock);
    }
}

#[test]
fn a_profile_that_another_rule_would_override_is_refused_and_a_new_service_gets_a_rule() {
    let root = Root::of("debian");
    root.write("etc/tacit/tacit.d/mine.toml", "[[rule]]\nservices = ['sudo']\nprofile = 'quick'");
    root.tacit("enable sudo --profile strict").is(2, "mine.toml:1 would win");
    root.write("etc/pam.d/vlock", "@include common-auth\n");
    root.tacit("enable vlock").is(0, "has not been tried");
    assert!(root.read("etc/tacit/tacit.d/00-enable-vlock.toml").ends_with("profile = \"standard\"\n"));
    root.tacit("enable vlock --profile quick").is(0, "+profile = \"quick\"");
    root.tacit("enable vlock").is(0, "Nothing needed changing");
}

#[test]
fn the_first_login_takes_the_password_only_where_the_stack_needs_it() {
    for (layout, service, is_homed, note) in [
        ("debian", "gdm", false, "the keyring asks for your password"),
        ("arch", "login", false, "the keyring asks for your password"),
        ("arch", "login", true, "pam_systemd_home needs the password to open the home folder"),
        ("debian+ecryptfs", "lightdm", false, "pam_ecryptfs needs the password to open the home folder"),
        ("debian+krb5", "login", false, "pam_krb5 needs the password to get a Kerberos ticket"),
        ("debian+ecryptfs", "sudo", false, "press Enter"),
        ("debian+fprintd", "sudo", false, "type anything to go on to pam_fprintd"),
    ] {
        let root = Root::of(layout);
        is_homed.then(|| root.write("var/lib/systemd/home/ada.identity", "{}"));
        let (stock, run) = (root.snapshot(), root.tacit(&format!("enable {service}")));
        assert_eq!(
            run.is(0, note).text.contains("+password_at_first_login = true"),
            note.contains("needs the password")
        );
        root.tacit(&format!("disable {service}")).is(0, "");
        assert_eq!(root.snapshot(), stock);
    }
}

#[test]
fn a_line_that_is_inherited_is_named_when_it_stays() {
    let root = Root::of("debian");
    let ours = "auth [success=done auth_err=die default=ignore] pam_tacit.so\n@include common-auth";
    root.write("etc/pam.d/login", &root.read("etc/pam.d/login").replace("@include common-auth", ours));
    root.tacit("disable swaylock").is(1, "still on, by the line at /etc/pam.d/login:");
    root.tacit("disable swaylok").is(2, "no service called");
}

#[test]
fn disabling_is_held_up_by_nobody_and_notices_the_wrong_disk() {
    let root = Root::of("debian");
    root.tacit("enable sudo").is(0, "");
    let folder = fs::File::open(root.path("etc/pam.d")).unwrap();
    folder.lock().unwrap();
    root.tacit("disable --all").is(0, "-auth");
    ["etc", "usr"].iter().for_each(|folder| fs::remove_dir_all(root.path(folder)).unwrap());
    root.tacit("disable --all").is(2, "There is no etc/pam.d under");
}
