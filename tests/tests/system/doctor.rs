//! `tacit doctor`, on a healthy machine and with one fault planted at a time.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use nix::sys::signal::Signal;
use serde_json::Value;
use tacit_protocol::MODULE_BANNER;
use tacit_sensors::audio::Side;
use tacit_sim::room::Flaw;
use tacit_tests::*;

const MODULE: &str = "usr/lib/x86_64-linux-gnu/security/pam_tacit.so";
const BUS_POLICY: &str = "usr/share/dbus-1/system.d/org.tacit.Agent1.conf";
const ACTIONS: &str = "usr/share/polkit-1/actions/org.tacit.policy";
const OURS: &str = "auth [success=done auth_err=die default=ignore] pam_tacit.so\n";

fn healthy() -> (Rig, Root) {
    let (rig, root) = (Rig::new(), Root::of("debian"));
    rig.enrol(Factor::Voice).unwrap();
    [(MODULE, MODULE_BANNER), (BUS_POLICY, ""), (ACTIONS, "")]
        .iter()
        .for_each(|(path, text)| root.write(path, text));
    root.tacit_with(&rig, "enable sudo login polkit").is(0, "");
    (rig, root)
}

fn chmod(path: &Path, mode: u32) {
    fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
}

fn prepend(root: &Root, name: &str, line: &str) {
    let path = format!("etc/pam.d/{name}");
    root.write(&path, &format!("{line}{}", root.read(&path)));
}

#[test]
fn a_healthy_machine_gets_no_word() {
    let (rig, root) = healthy();
    assert_eq!(root.tacit_with(&rig, "doctor").is(0, "").text, "");
    let report: Value = serde_json::from_str(&root.tacit_with(&rig, "doctor --json").is(0, "").text).unwrap();
    assert_eq!(
        report["users"][0]["profiles"],
        serde_json::json!({ "quick": true, "standard": true, "strict": false })
    );
    let module = fs::read(binaries().join("libpam_tacit.so")).unwrap();
    assert!(module.windows(MODULE_BANNER.len()).any(|bytes| bytes == MODULE_BANNER.as_bytes()));
}

#[test]
fn each_planted_fault_is_named_with_its_fix() {
    needs_root!();
    type Plant = fn(&mut Rig, &Root);
    let faults: [(Plant, &str, &str); 27] = [
        (|rig, _| rig.kill_agent(), "agent: The agent is not running", "systemctl enable --now tacitd"),
        (
            |rig, _| rig.signal_agent(Signal::SIGSTOP),
            "agent: The agent does not answer",
            "systemctl restart tacitd",
        ),
        (
            |rig, _| fs::remove_file(rig.path("bus")).unwrap(),
            "bus: The system bus cannot be reached",
            "restart dbus",
        ),
        (
            |_, root| fs::remove_file(root.path(BUS_POLICY)).unwrap(),
            "bus: The bus has no policy",
            "Reinstall",
        ),
        (
            |_, root| fs::remove_file(root.path(ACTIONS)).unwrap(),
            "polkit: polkit lacks Tacit's actions",
            "Reinstall",
        ),
        (|_, root| root.write(MODULE, "pam_tacit 0.0.1 says: "), "is not the module of Tacit", "Reinstall"),
        (
            |_, root| chmod(&root.path(MODULE), 0o666),
            "can be changed by someone other than root",
            "chmod 644",
        ),
        (|_, root| chmod(&root.path("etc/pam.d/login"), 0o600), "cannot be read by lockers", "chmod 644"),
        (
            |rig, _| chmod(&rig.path("etc/tacit.toml"), 0o666),
            "someone other than root can change it",
            "chmod go-w",
        ),
        (|rig, _| chmod(&rig.path("state/users"), 0o755), "permissions: Others can reach", "chmod go-rw"),
        (|rig, _| rig.write("etc/tacit.d/x.toml", "[lockuot]").unwrap(), "x.toml:1", "lockout"),
        (
            |rig, _| rig.configure("[[device]]\nname = 'Simulated touchpad'\nignore = true"),
            "devices: There is no",
            "tacit devices",
        ),
        (
            |rig, _| rig.card().set_flaw(Some(Flaw::Busy(Side::Microphone))),
            "held by another program",
            "Stop that",
        ),
        (
            |rig, _| {
                rig.write("etc/passwd", &format!("{}:x:{}:0::/:/bin/sh\n", rig.user(), rig.uid())).unwrap();
                rig.configure("[screen]\ndisplay = 'auto'");
            },
            "display: The screen's user",
            "systemd-sysusers",
        ),
        (|rig, _| fs::remove_file(rig.path("state/key")).unwrap(), "key: The store's key", "enrol again"),
        (|rig, _| fs::write(rig.stored("voice"), "x").unwrap(), "voice is damaged", "tacit remove voice"),
        (
            |rig, _| rig.write("etc/passwd", "root:x:0:0::/:/bin/sh\n").unwrap(),
            "orphan: nobody",
            "--orphan 65534-nobody",
        ),
        (
            |rig, _| _ = rig.tacit(&["remove", "voice"]),
            "The profile standard of login is out of reach",
            "--profile quick",
        ),
        (
            |_, root| fs::remove_file(root.path(MODULE)).unwrap(),
            "Stale lines in login, polkit-1, sudo",
            "disable --all",
        ),
        (|_, root| prepend(root, "sudo", OURS), "In sudo, it asks Tacit twice", "tacit enable sudo"),
        (
            |_, root| prepend(root, "common-auth", OURS),
            "does not belong in common-auth",
            "disable common-auth",
        ),
        (
            |_, root| prepend(root, "common-auth", "auth requisite pam_access.so\n"),
            "skips pam_access",
            "tacit enable sudo",
        ),
        (
            |_, root| prepend(root, "common-auth", "auth optional pam_fscrypt.so\n"),
            "a first login may skip it",
            "enable login",
        ),
        (|_, root| prepend(root, "su", OURS), "su has Tacit's line, and no rule names it", "tacit enable su"),
        (
            |_, root| root.write("usr/lib/pam.d/polkit-1", "@include common-auth"),
            "has since changed",
            "enable polkit-1",
        ),
        (
            |_, root| {
                let denial = r#"type=AVC msg=audit(1.2:3): avc:  denied  { search } for  pid=9 comm="gdm-session-wor" name="tacit" scontext=system_u:system_r:xdm_t:s0 tclass=dir permissive=0"#;
                root.write("var/log/audit/audit.log", denial);
            },
            "SELinux denied Tacit: comm=gdm-session-wor scontext=system_u:system_r:xdm_t:s0",
            "semodule",
        ),
        (
            |_, root| {
                let denial = r#"type=USER_AVC msg='apparmor="DENIED" operation="dbus_method_call" path="/org/tacit/Agent1" label="swaylock"'"#;
                root.write("var/log/audit/audit.log", denial);
            },
            "AppArmor denied Tacit: operation=dbus_method_call label=swaylock",
            "allow the system bus",
        ),
    ];
    for (plant, problem, fix) in faults {
        let (mut rig, root) = healthy();
        plant(&mut rig, &root);
        let run = root.tacit_with(&rig, "doctor");
        let lines = Vec::from_iter(run.is(1, problem).text.lines());
        assert!(lines.chunks(2).any(|pair| pair[0].contains(problem) && pair[1].contains(fix)), "{run}");
        // Where the fix is to enable the service again, it works.
        if fix.contains("enable ") && !fix.contains("systemctl") {
            root.tacit_with(&rig, "enable sudo login polkit su").is(0, "");
            root.tacit_with(&rig, "doctor").is(0, "");
        }
    }
}

#[test]
fn the_json_names_no_user_and_no_device() {
    let (mut rig, root) = healthy();
    rig.ask(async |agent| agent.set_phrase(rig.user(), "A heron on the roof", "blue").await).unwrap();
    rig.configure("[emg]\nport = '/dev/serial/by-id/usb-FTDI_DM00ABCD'\n[[rule]]\nservices = ['sudo']\nusers = ['zelda']\nprofile = 'quick'");
    fs::write(rig.stored("pattern"), "x").unwrap();
    rig.card().set_flaw(Some(Flaw::Busy(Side::Microphone)));
    let (plain, json) = (root.tacit_with(&rig, "doctor"), root.tacit_with(&rig, "doctor --json"));
    plain.is(1, rig.user());
    json.is(1, "-USER1/pattern is damaged");
    for secret in [rig.user(), "zelda", "heron", "Simulated", "DM00ABCD"] {
        assert!(!json.text.contains(secret), "{secret} in {json}");
    }
}
