//! Opens the files that people hand to Tacit. Every error names the file.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use tacit_factors::{emg::Signal, pattern::Stroke};

use crate::{
    cyton,
    touch::{Recording, RecordingError},
};

/// About ten minutes of unbroken touch in evemu's commented text.
pub const MAX_TEXT_BYTES: u64 = 64 << 20;

const TOUCH_FORMATS: &str = "A stroke is an .evemu file (from evemu-record) or a .csv (t_ms,x,y)";
const EMG_FORMATS: &str = "EMG is a .txt or .csv file from the OpenBCI GUI, or a .cyton file of serial bytes";
const ALL_FORMATS: &str = "It reads strokes (.evemu, .csv), EMG (.txt, .csv, .cyton) and sound (.wav, .flac)";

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
    /// With a sentence on what is read for this use.
    #[error("Tacit does not read this kind of file. {0}")]
    Foreign(&'static str),
    #[error(transparent)]
    Recording(#[from] RecordingError),
    #[error(transparent)]
    Emg(#[from] cyton::RecordingError),
    #[error(transparent)]
    Other(Box<dyn std::error::Error + Send + Sync>),
}

/// What a file is a recording of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Touch,
    Emg,
    Sound,
}

impl Problem {
    /// For a name with the wrong ending, unless there is no such file at all.
    pub(crate) fn foreign(path: &Path, formats: &'static str) -> Self {
        path.metadata().map_or_else(Self::Io, |_| Self::Foreign(formats))
    }

    pub(crate) fn of(self, path: &Path) -> FileError {
        FileError { path: path.to_owned(), problem: self }
    }
}

/// By its name, and for a `.csv` by its header.
pub fn kind(path: &Path) -> Result<Kind, FileError> {
    match extension(path).as_str() {
        "csv" if cyton::Recording::is_gui_text(&read_text(path)?) => Ok(Kind::Emg),
        "evemu" | "csv" => Ok(Kind::Touch),
        "txt" | "cyton" => Ok(Kind::Emg),
        "wav" | "flac" => Ok(Kind::Sound),
        _ => Err(Problem::foreign(path, ALL_FORMATS).of(path)),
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

/// An OpenBCI GUI `.txt` or `.csv`, or the raw bytes of a `.cyton` file.
pub fn read_emg(path: &Path) -> Result<Signal, FileError> {
    Ok(read_emg_recording(path)?.signal)
}

/// As [`read_emg`], with the count of lost packets.
pub fn read_emg_recording(path: &Path) -> Result<cyton::Recording, FileError> {
    emg(path).map_err(|problem| problem.of(path))
}

/// In lower case, or empty.
pub(crate) fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let file = File::open(path)?;
    // A pipe or a device has no length, so the limit is on what is read.
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MAX_TEXT_BYTES) as usize + 1);
    file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_TEXT_BYTES { Err(Problem::TooLarge) } else { Ok(bytes) }
}

fn text(path: &Path) -> Result<String, Problem> {
    match encoding_rs::UTF_8.decode(&read_bytes(path)?) {
        (text, _, false) => Ok(text.into_owned()),
        (_, _, true) => Err(Problem::NotText),
    }
}

fn touch(path: &Path) -> Result<Recording, Problem> {
    let read = match extension(path).as_str() {
        "evemu" => Recording::from_evemu,
        "csv" => Recording::from_csv,
        _ => return Err(Problem::foreign(path, TOUCH_FORMATS)),
    };
    Ok(read(&text(path)?)?)
}

fn emg(path: &Path) -> Result<cyton::Recording, Problem> {
    Ok(match extension(path).as_str() {
        "txt" | "csv" => cyton::Recording::from_gui_text(&text(path)?)?,
        "cyton" => cyton::Recording::from_serial(&read_bytes(path)?)?,
        _ => return Err(Problem::foreign(path, EMG_FORMATS)),
    })
}
