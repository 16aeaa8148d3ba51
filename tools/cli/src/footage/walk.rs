//! The files on a card that may be footage.

use std::{
    collections::HashSet,
    fs::File,
    os::unix::{ffi::OsStrExt, fs::OpenOptionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use rustix::fs::OFlags;
use walkdir::{DirEntry, WalkDir, os::unix::MetadataExt};

use super::{Skipped, pupil};

const MAX_FILES: usize = 200_000;
const ENDINGS: [&str; 17] = [
    "jpg", "jpeg", "jpe", "png", "thm", "heic", "mp4", "mov", "m4v", "lrv", "3gp", "mkv", "webm", "avi",
    "mts", "m2ts", "ts",
];
/// Cameras' small copies of other files, and their notes on them.
const SIDECARS: [&str; 7] = ["thm", "lrv", "lrf", "xmp", "aae", "srt", "ctg"];
/// Where Sony keeps thumbnails and Windows keeps what was deleted.
const NOT_FOOTAGE: [&str; 4] = ["THMBNL", "$RECYCLE.BIN", "System Volume Information", "Thumbs.db"];

/// Each once, however many paths lead to it. A path that was asked for and is not there is an error.
pub fn files(paths: &[PathBuf], skipped: &mut Vec<Skipped>) -> Result<Vec<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    for path in paths {
        path.metadata().with_context(|| path.to_string_lossy().escape_debug().to_string())?;
        let mut is_new =
            |entry: &DirEntry| entry.metadata().map_or(true, |it| seen.insert((it.dev(), it.ino())));
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| (entry.depth() == 0 || !is_clutter(entry)) && is_new(entry)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                // The rest are links to a folder that is being read already.
                Err(error) => {
                    skipped.extend(error.path().zip(error.io_error()).map(|(at, why)| Skipped::new(at, why)))
                }
            }
            ensure!(
                files.len() <= MAX_FILES,
                "there are more than {MAX_FILES} files. Name the camera's folder"
            );
        }
    }
    Ok(files)
}

fn is_clutter(entry: &DirEntry) -> bool {
    let (name, ending) = (entry.file_name(), entry.path().extension().unwrap_or_default());
    name.as_bytes().starts_with(b".")
        || pupil::is_companion(entry.path())
        || NOT_FOOTAGE.iter().any(|other| name.eq_ignore_ascii_case(other))
        || SIDECARS.iter().any(|other| ending.eq_ignore_ascii_case(other))
}

/// Only a plain file: opening a pipe may wait for ever, and opening a device may work it.
pub fn open(path: &Path) -> Result<File> {
    ensure!(path.metadata()?.is_file(), "it is not a plain file");
    Ok(File::options().read(true).custom_flags(OFlags::NONBLOCK.bits().cast_signed()).open(path)?)
}

/// By its ending. The import goes by what a file holds instead.
pub fn is_named_as_footage(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}
