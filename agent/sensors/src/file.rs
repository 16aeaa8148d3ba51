//! Opens the files that people hand to Tacit. Every error names the file.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use tacit_factors::pattern::Stroke;

use crate::touch::{Recording, RecordingError};

/// About ten minutes of unbroken touch in evemu's commented text.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.to_string_lossy().escape_debug())]
pub struct FileError {
    pub path: PathBuf,
    pub problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the file is larger than {} MiB, the most that Tacit reads", MAX_TEXT_BYTES >> 20)]
    TooLarge,
    #[error("the file is not UTF-8 text")]
    NotText,
    #[error("Tacit does not read this kind of file. It reads .evemu (from evemu-record) and .csv (t_ms,x,y)")]
    Foreign,
    #[error(transparent)]
    Recording(#[from] RecordingError),
}

impl Problem {
    fn of(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), problem: self }
    }
}

pub fn read_text(path: &Path) -> Result<String, FileError> {
    text(path).map_err(|problem| problem.of(path))
}

/// An `.evemu` file or a stroke `.csv`.
pub fn read_touch(path: &Path) -> Result<Recording, FileError> {
    touch(path).map_err(|problem| problem.of(path))
}

/// The one stroke that a recording holds.
pub fn read_stroke(path: &Path) -> Result<Stroke, FileError> {
    read_touch(path)?.into_stroke().map_err(|error| Problem::from(error).of(path))
}

/// Every stroke that a recording holds; at least one.
pub fn read_strokes(path: &Path) -> Result<Vec<Stroke>, FileError> {
    read_touch(path)?.into_strokes().map_err(|error| Problem::from(error).of(path))
}

fn text(path: &Path) -> Result<String, Problem> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Problem::TooLarge);
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(Problem::NotText),
    }
}

fn touch(path: &Path) -> Result<Recording, Problem> {
    let read = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("evemu") => Recording::from_evemu,
        Some("csv") => Recording::from_csv,
        _ => return Err(path.metadata().map_or_else(Problem::Io, |_| Problem::Foreign)),
    };
    Ok(read(&text(path)?)?)
}
