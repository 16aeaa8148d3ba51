//! Reads `tacit.toml` and `tacit.d/*.toml`.
#![forbid(unsafe_code)]

use std::{
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use tacit_policy::{Config, ConfigError};
use tacit_sensors::file::{FileError, read_text};

pub const FOLDER: &str = "/etc/tacit";
const MAIN: &str = "tacit.toml";
pub const DROP_INS: &str = "tacit.d";
/// Some ten thousand rules.
const MAX_BYTES: u64 = 1 << 20;

/// A configuration's files in the order in which they are read, each a path with its text.
#[derive(PartialEq, Eq)]
pub struct Files(Vec<(String, String)>);

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error(transparent)]
    Invalid(#[from] ConfigError),
    #[error("{0}.")]
    Unreadable(#[from] FileError),
    #[error("{path}: {1}.", path = .0.display())]
    Io(PathBuf, io::Error),
    #[error("{path}: someone other than root can change it. Run: chown root {path}; chmod go-w {path}", path = .0.display())]
    Writable(PathBuf),
    #[error("{path}: the file is larger than {} MiB, the most that a configuration may be.", MAX_BYTES >> 20, path = .0.display())]
    TooLarge(PathBuf),
}

impl Files {
    /// As the agent reads them, which is only if nobody else could have changed them.
    pub fn trusted(folder: &Path) -> Result<Self, LoadError> {
        Self::read(paths_in(folder, is_there)?)
    }

    /// Those of `folder`, whoever owns them, as they would be once `drafts` were copied into it.
    pub fn with_drafts(folder: &Path, drafts: &[PathBuf]) -> Result<Self, LoadError> {
        let mut paths = paths_in(folder, |path| {
            path.try_exists().map_err(|error| LoadError::Io(path.to_owned(), error))
        })?;
        paths.retain(|path| drafts.iter().all(|draft| draft.file_name() != path.file_name()));
        paths.extend_from_slice(drafts);
        let main = folder.join(MAIN);
        let is_main = |path: &PathBuf| *path == main || (drafts.contains(path) && path.ends_with(MAIN));
        paths.sort_by_key(|path| (!is_main(path), path.file_name().map(ToOwned::to_owned)));
        Self::read(paths)
    }

    pub fn parse(&self) -> Result<Config, LoadError> {
        Ok(Config::parse(&self.0)?)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(path, _)| path.as_str())
    }

    fn read(paths: Vec<PathBuf>) -> Result<Self, LoadError> {
        let read = |path: PathBuf| match path.metadata() {
            Ok(found) if found.len() > MAX_BYTES => Err(LoadError::TooLarge(path)),
            _ => Ok((path.display().to_string(), read_text(&path)?)),
        };
        paths.into_iter().map(read).collect::<Result<_, _>>().map(Self)
    }
}

fn paths_in(
    folder: &Path,
    is_there: impl Fn(&Path) -> Result<bool, LoadError>,
) -> Result<Vec<PathBuf>, LoadError> {
    let (main, drop_ins) = (folder.join(MAIN), folder.join(DROP_INS));
    let mut listed = Vec::new();
    if is_there(folder)? && is_there(&drop_ins)? {
        let listing =
            fs::read_dir(&drop_ins).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        listed = listing.map_err(|error| LoadError::Io(drop_ins, error))?;
        listed.retain(|path: &PathBuf| is_drop_in(path));
        listed.sort();
    }
    let mut paths = Vec::new();
    for path in [main].into_iter().chain(listed) {
        // A link to nothing is an error, since the rule behind it may be one that forbids.
        if is_there(&path)? || path.is_symlink() {
            paths.push(path);
        }
    }
    Ok(paths)
}

/// Editors leave hidden files beside the one that is open.
pub fn is_drop_in(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
        && path.file_name().is_some_and(|name| !name.as_encoded_bytes().starts_with(b"."))
}

/// Whether `path` exists. It is an error if anyone but root or this process's user could write to it.
fn is_there(path: &Path) -> Result<bool, LoadError> {
    match path.metadata() {
        Ok(found)
            if found.mode() & 0o022 == 0 && [0, nix::unistd::geteuid().as_raw()].contains(&found.uid()) =>
        {
            Ok(true)
        }
        Ok(_) => Err(LoadError::Writable(path.to_owned())),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Err(error) => Err(LoadError::Io(path.to_owned(), error)),
    }
}
