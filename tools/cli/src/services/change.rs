//! One file, before and after.

use std::{
    collections::BTreeSet,
    fs::{self, File, Permissions},
    io::{self, Write},
    os::unix::fs::{MetadataExt, PermissionsExt, fchown},
    path::{Path, PathBuf},
};

use similar::TextDiff;
use tacit_stacks::{LOCAL, Tree};

use crate::{exit::denied, machine::Machine, output::harmless};

pub struct Change {
    pub path: PathBuf,
    /// `None` where there is no file.
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

impl Change {
    pub fn between(before: &Tree, after: &Tree, machine: &Machine) -> Vec<Self> {
        let names = BTreeSet::from_iter(before.local.keys().chain(after.local.keys()));
        let change = |name: &String| Self {
            path: machine.path(Path::new(LOCAL).join(name)),
            before: before.local.get(name).cloned(),
            after: after.local.get(name).cloned(),
        };
        let mut changes =
            Vec::from_iter(names.into_iter().map(change).filter(|change| change.before != change.after));
        // A link and its target are one file.
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        changes.dedup_by(|one, other| one.path == other.path);
        changes
    }

    pub fn diff(&self) -> String {
        let [before, after] = [&self.before, &self.after]
            .map(|file| String::from_utf8_lossy(file.as_deref().unwrap_or_default()));
        let [old, new] = [&self.before, &self.after]
            .map(|file| file.as_ref().map_or("/dev/null".into(), |_| self.path.to_string_lossy()));
        let diff = TextDiff::from_lines(&*before, &*after)
            .unified_diff()
            .context_radius(2)
            .header(&old, &new)
            .to_string();
        diff.lines().map(|line| harmless(&line.replace('\t', " ")) + "\n").collect()
    }

    /// All of them or, after an error, none.
    pub fn apply_all(changes: &[Self]) -> anyhow::Result<()> {
        for (done, change) in changes.iter().enumerate() {
            change.apply().inspect_err(|_| Self::undo_all(&changes[..done]))?;
        }
        Ok(())
    }

    pub fn undo_all(changes: &[Self]) {
        changes.iter().rev().for_each(|change| _ = put(&change.path, change.before.as_deref()));
    }

    pub fn apply(&self) -> anyhow::Result<()> {
        let is_as_read = fs::read(&self.path).ok() == self.before;
        anyhow::ensure!(is_as_read, "{} has changed meanwhile. Run the command again.", self.path.display());
        put(&self.path, self.after.as_deref()).map_err(|error| match error.kind() {
            io::ErrorKind::PermissionDenied => {
                denied(format!("Only root may change {}. Run the command with sudo.", self.path.display()))
            }
            _ => anyhow::Error::new(error).context(format!("cannot change {}", self.path.display())),
        })
    }
}

/// A crash or a full disk leaves the old file or the new one, with the old one's owner and mode.
fn put(path: &Path, bytes: Option<&[u8]>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    match bytes {
        None => fs::remove_file(path)?,
        Some(bytes) => {
            for missing in
                Vec::from_iter(folder.ancestors().take_while(|folder| !folder.exists())).into_iter().rev()
            {
                fs::create_dir(missing)
                    .and_then(|()| fs::set_permissions(missing, Permissions::from_mode(0o755)))?;
            }
            let (mut file, old) = (tempfile::NamedTempFile::new_in(folder)?, path.metadata().ok());
            file.write_all(bytes)?;
            // Lockers run as the user, so a strict umask must not hide their stack.
            file.as_file().set_permissions(
                old.as_ref().map_or(Permissions::from_mode(0o644), fs::Metadata::permissions),
            )?;
            fchown(&file, old.as_ref().map(MetadataExt::uid), old.as_ref().map(MetadataExt::gid))?;
            file.as_file().sync_all()?;
            file.persist(path)?;
        }
    }
    File::open(folder)?.sync_all()
}
