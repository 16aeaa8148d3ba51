//! Reads `tacit.toml` and `tacit.d/*.toml`.

use std::{
    fs, io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use tacit_policy::{Config, ConfigError};
use tacit_sensors::file::{FileError, read_text};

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
}

pub fn load(folder: &Path) -> Result<Config, LoadError> {
    let (main, drop_ins) = (folder.join("tacit.toml"), folder.join("tacit.d"));
    let mut paths = Vec::new();
    if is_there(folder)? && is_there(&drop_ins)? {
        let listing =
            fs::read_dir(&drop_ins).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        paths = listing.map_err(|error| LoadError::Io(drop_ins, error))?;
        paths.retain(|path: &PathBuf| is_drop_in(path));
        paths.sort();
    }
    let mut files = Vec::new();
    for path in [main].iter().chain(&paths) {
        // A link to nothing is an error, since the rule behind it may be one that forbids.
        if is_there(path)? || path.is_symlink() {
            files.push((path.display().to_string(), read_text(path)?));
        }
    }
    Ok(Config::parse(&files)?)
}

/// Editors leave hidden files beside the one that is open.
fn is_drop_in(path: &Path) -> bool {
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
