//! Another machine's disk, with a distribution's PAM files on it.

use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;

use crate::{Rig, Run, binaries};

pub const FAMILIES: [&str; 3] = ["debian", "fedora", "arch"];

pub struct Root(TempDir);

impl Root {
    /// `layout` names a file in `tests/stacks`. One such as `debian+sss` is laid over its family's.
    pub fn of(layout: &str) -> Self {
        let root = Self(tempfile::tempdir().unwrap());
        for name in layout.split_once('+').map(|(family, _)| family).into_iter().chain([layout]) {
            let listing =
                fs::read_to_string(format!("{}/stacks/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap();
            for (title, text) in listing.split("== ").filter_map(|file| file.split_once('\n')) {
                match title.split_once(" -> ") {
                    Some((path, target)) => symlink(target, root.made(path)).unwrap(),
                    None => root.write(title, text),
                }
            }
        }
        root.write("etc/tacit/tacit.toml", include_str!("../../etc/tacit.toml"));
        root.made("etc/tacit/tacit.d/*");
        root
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.made(name), text).unwrap();
        fs::set_permissions(self.path(name), fs::Permissions::from_mode(0o644)).unwrap();
    }

    /// Every file's mode, and its text or target.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, (u32, String)> {
        let (mut files, mut folders) = (BTreeMap::new(), vec![self.path("")]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let (path, found) = (entry.path(), entry.metadata().unwrap());
                let text = match path.read_link() {
                    Ok(target) => target.display().to_string(),
                    Err(_) if found.is_dir() => {
                        folders.push(path);
                        continue;
                    }
                    Err(_) => fs::read_to_string(&path).unwrap(),
                };
                files.insert(path, (found.permissions().mode(), text));
            }
        }
        files
    }

    /// `tacit`, with no agent.
    pub fn tacit(&self, arguments: &str) -> Run {
        Run::of(self.command(arguments).env_remove("TACIT_BUS").env_remove("TACIT_CONFIG"))
    }

    /// `tacit`, with the rig's agent and configuration.
    pub fn tacit_with(&self, rig: &Rig, arguments: &str) -> Run {
        let mut command = self.command(arguments);
        command
            .env("TACIT_BUS", rig.path("bus"))
            .env("TACIT_CONFIG", rig.path("etc"))
            .env("SUDO_USER", rig.user());
        Run::of(&mut command)
    }

    /// Makes these files the rig's own. Its password stands in for pam_unix, the file `shut` closes the gates that
    /// would read this machine's files, and the modules that only some machines have step aside.
    pub fn boot(&self, rig: &Rig) {
        let here = rig.path("").display().to_string();
        let module = |word: &str| match word {
            "pam_tacit.so" => format!("{here}pam_tacit.so bus={here}bus state={here}state"),
            "pam_unix.so" => format!("pam_exec.so quiet expose_authtok /bin/sh {here}check-password"),
            "pam_faillock.so" => format!("{word} dir={here}"),
            "pam_nologin.so" | "pam_shells.so" | "pam_securetty.so" => {
                format!("pam_nologin.so file={here}shut")
            }
            "pam_selinux_permit.so" | "pam_ecryptfs.so" => "pam_warn.so".to_owned(),
            "pam_fprintd.so" | "pam_sss.so" | "pam_krb5.so" | "pam_systemd_home.so" => {
                "pam_deny.so".to_owned()
            }
            word => word.to_owned(),
        };
        for folder in ["usr/lib/pam.d", "etc/pam.d"] {
            for entry in fs::read_dir(self.path(folder)).unwrap().map(Result::unwrap) {
                let path = entry
                    .path()
                    .read_link()
                    .map_or(entry.path(), |target| self.path(&target.to_str().unwrap()[1..]));
                let line = |line: &str| match Vec::from_iter(line.split_whitespace())[..] {
                    ["@include", file] => format!("auth include {here}pam/{file}\n"),
                    [kind, how @ ("include" | "substack"), file, ..] => {
                        format!("{kind} {how} {here}pam/{file}\n")
                    }
                    ref words => Vec::from_iter(words.iter().copied().map(module)).join(" ") + "\n",
                };
                let text: String = fs::read_to_string(path).unwrap().lines().map(line).collect();
                rig.write(&format!("pam/{}", entry.file_name().display()), &text).unwrap();
            }
        }
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(binaries().join("tacit"));
        command.args(arguments.split_whitespace()).arg("--root").arg(self.0.path());
        command
    }

    /// With its folders.
    fn made(&self, name: &str) -> PathBuf {
        for folder in Vec::from_iter(Path::new(name).ancestors().skip(1)).into_iter().rev() {
            _ = fs::create_dir(self.0.path().join(folder));
            fs::set_permissions(self.0.path().join(folder), fs::Permissions::from_mode(0o755)).unwrap();
        }
        self.path(name)
    }
}
