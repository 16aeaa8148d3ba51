//! Writes that a crash or a power cut leaves either undone or whole.

use std::{
    fs::{DirBuilder, File},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::agent::now;

/// Makes a folder that only its owner can enter, if it is not there.
pub(super) fn make_folder(folder: &Path) -> io::Result<()> {
    match DirBuilder::new().mode(0o700).create(folder) {
        Ok(()) => sync_entry(folder),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(error),
    }
}

pub(super) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    beside(path, bytes)?.persist(path)?;
    sync_entry(path)
}

/// Whole after a crash or on a full disk, but perhaps not after a power cut.
pub(super) fn replace_unflushed(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Ok(written_beside(path, bytes)?.persist(path).map(drop)?)
}

/// Fails if `path` exists.
pub(super) fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    beside(path, bytes)?.persist_noclobber(path)?;
    sync_entry(path)
}

/// Renames it to `NAME.damaged-TIME`.
pub(super) fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let names = (now().time.0..).map(|time| PathBuf::from(format!("{}.damaged-{time}", path.display())));
    let aside = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
    std::fs::rename(path, &aside).and_then(|()| sync_entry(path)).map(|()| aside)
}

/// Makes the folder's record of `path`, or of its absence, durable.
pub(super) fn sync_entry(path: &Path) -> io::Result<()> {
    File::open(folder_of(path))?.sync_all()
}

fn beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    make_folder(folder_of(path))?;
    let file = written_beside(path, bytes)?;
    file.as_file().sync_all().map(|()| file)
}

fn written_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(folder_of(path))?;
    file.write_all(bytes).map(|()| file)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
