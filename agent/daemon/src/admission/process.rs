//! The process behind a call, from the kernel.

use std::{
    fs::File,
    io::{self, Read},
};

use crate::call::Call;

/// The unit that systemd starts for each connection to polkit's helper, from polkit 127.
const POLKIT_HELPER: &str = "/polkit-agent-helper@";

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Process {
    pub(super) pid: u32,
    /// Who ran it, which for a setuid program is not who it runs as.
    pub(super) real_uid: u32,
}

impl Process {
    /// polkit's helper is root and in no session, whoever asked for it, so its peer is judged in its place.
    pub(super) fn behind(call: &Call) -> io::Result<Self> {
        let caller = Self::unmasked(call.pid, call.uid)?;
        if caller.real_uid != 0 {
            return Ok(caller);
        }
        match read(call.pid, "cgroup")?.split_once(POLKIT_HELPER) {
            Some((_, instance)) => {
                let (pid, uid) = peer(instance).ok_or(io::ErrorKind::InvalidData)?;
                Self::unmasked(pid, uid)
            }
            None => Ok(caller),
        }
    }

    fn unmasked(pid: u32, effective_uid: u32) -> io::Result<Self> {
        if effective_uid != 0 {
            return Ok(Self { pid, real_uid: effective_uid });
        }
        let status = read(pid, "status")?;
        let uid = status
            .lines()
            .find_map(|line| line.strip_prefix("Uid:")?.split_whitespace().next()?.parse().ok());
        Ok(Self { pid, real_uid: uid.ok_or(io::ErrorKind::InvalidData)? })
    }
}

/// The caller's arguments, after `name`. Whoever ran it chose what it calls itself, so that is left out. `None`
/// past what the screen can be sent: part of a command could hide the rest.
pub fn command_line(call: &Call, name: &str) -> Option<Vec<String>> {
    const MAX_BYTES: usize = tacit_screen::wire::MAX_MESSAGE_BYTES / 2;
    const MAX_WORDS: usize = 20_000;
    let line = read(call.pid, "cmdline")
        .ok()
        .filter(|line| line.len() <= MAX_BYTES && line.matches('\0').count() <= MAX_WORDS)?;
    Some(named(line.strip_suffix('\0')?, name))
}

/// What a process calls itself, and who logged in to start it.
pub fn describe(pid: u32) -> (Option<String>, Option<u32>) {
    let login_uid =
        read(pid, "loginuid").ok().and_then(|uid| uid.parse().ok()).filter(|&uid| uid != u32::MAX);
    (read(pid, "comm").ok().map(|name| name.trim_end().to_owned()), login_uid)
}

/// sudo takes one thing from what it is called: a name that ends in "edit" makes it write to its arguments.
fn named(line: &str, service: &str) -> Vec<String> {
    let mut words = line.split('\0');
    let edits = words.next().is_some_and(|called| called.ends_with("edit")) && service.starts_with("sudo");
    let program = if edits { "sudoedit" } else { service.split('-').next().unwrap_or(service) };
    [program].into_iter().chain(words).map(str::to_owned).collect()
}

/// A process chooses its name, which need not be UTF-8. The kernel escapes line ends in it.
fn read(pid: u32, file: &str) -> io::Result<String> {
    // These files give no size, and would otherwise be read in many small steps.
    let mut bytes = Vec::with_capacity(4096);
    File::open(format!("/proc/{pid}/{file}"))?.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// systemd ends an instance's name with its peer: `-PID-UID`, or `-PID_PIDFD-UID`.
fn peer(instance: &str) -> Option<(u32, u32)> {
    let mut fields = instance.split_once(".service")?.0.rsplit('-');
    let uid = fields.next()?.parse().ok()?;
    Some((fields.next()?.split('_').next()?.parse().ok()?, uid))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_named_for_what_it_does_and_not_for_what_it_calls_itself() {
        assert_eq!(named("ls\0-i\0\0a b", "sudo-i"), ["sudo", "-i", "", "a b"]);
        assert_eq!(named("/tmp/lt-sudoedit\0/usr/bin/apt", "sudo"), ["sudoedit", "/usr/bin/apt"]);
    }

    #[test]
    fn the_helpers_peer_is_read_from_each_form_of_its_name() {
        for instance in
            ["3-2711-1001.service\n", "3-8193-2711-1001.service\n", "3-8193-2711_4410-1001.service\n"]
        {
            assert_eq!(peer(instance), Some((2711, 1001)));
        }
        assert_eq!(peer("3-unknown.service\n"), None);
    }
}
