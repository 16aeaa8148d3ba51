//! What SELinux and AppArmor have refused Tacit since the machine started.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    process::Command,
};

use tacit_protocol::report::Finding;

use crate::machine::Machine;

/// Half of one of auditd's files, as it rotates them by default.
const TAIL_BYTES: u64 = 4 << 20;
const MOST: usize = 5;
/// No other field is repeated, since the rest may name people and their files.
const FIELDS: [&str; 7] = ["comm", "scontext", "tcontext", "tclass", "operation", "profile", "label"];

pub fn recent(machine: &Machine) -> Vec<Finding> {
    let mut log = audit_log(machine).unwrap_or_default();
    if machine.is_this_one() {
        let arguments = [
            "--system",
            "--boot",
            "--quiet",
            "--output=cat",
            "--lines=500",
            "--grep=avc: +denied|apparmor=.DENIED",
        ];
        log.extend(
            Command::new("journalctl").args(arguments).output().map(|ran| ran.stdout).unwrap_or_default(),
        );
    }
    let (log, since) = (String::from_utf8_lossy(&log), machine.is_this_one().then(boot_time).flatten());
    let is_recent = |line: &&str| since.zip(time_of(line)).is_none_or(|(boot, time)| time >= boot);
    let denials = BTreeSet::from_iter(log.lines().filter(is_recent).filter_map(denial));
    let finding = |(is_selinux, fields)| match is_selinux {
        true => Finding::new(
            "selinux",
            format!("SELinux denied Tacit: {fields}"),
            "Load Tacit's policy: sudo semodule -X 200 -i /usr/share/selinux/packages/tacit.cil. If it is loaded, report this.",
        ),
        false => Finding::new(
            "apparmor",
            format!("AppArmor denied Tacit: {fields}"),
            "In that profile, allow the system bus to org.tacit.Agent1, and reload the profile.",
        ),
    };
    denials.into_iter().take(MOST).map(finding).collect()
}

/// Whether it is SELinux's, and what it says.
fn denial(line: &str) -> Option<(bool, String)> {
    let is_selinux = line.contains("avc:") && line.contains("denied") && !line.contains("permissive=1");
    // A denial on the bus names neither end, only the agent's type.
    let is_ours = line.to_lowercase().contains("tacit")
        || (line.contains("tclass=dbus")
            && line.contains(":unconfined_service_t:")
            && ["xdm_t", "login_t", "sudo_t", "policykit_auth_t"].iter().any(|caller| line.contains(caller)));
    let is_told = |word: &&str| word.split_once('=').is_some_and(|(name, _)| FIELDS.contains(&name));
    let fields = Vec::from_iter(line.split_whitespace().filter(is_told)).join(" ").replace(['"', '\''], "");
    (is_ours && (is_selinux || line.contains("apparmor=\"DENIED\""))).then_some((is_selinux, fields))
}

fn audit_log(machine: &Machine) -> io::Result<Vec<u8>> {
    let (mut file, mut tail) = (File::open(machine.path("var/log/audit/audit.log"))?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    file.read_to_end(&mut tail).map(|_| tail)
}

fn time_of(line: &str) -> Option<u64> {
    line.split_once("audit(")?.1.split_once('.')?.0.parse().ok()
}

fn boot_time() -> Option<u64> {
    std::fs::read_to_string("/proc/stat")
        .ok()?
        .lines()
        .find_map(|line| line.strip_prefix("btime ")?.parse().ok())
}
