//! Pupil Core recordings: when the world video began, and where in it the wearer's eyes came to rest.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tacit_sensors::{file::read_text, table};

use super::clock::Stamp;

const INFO: &str = "info.player.json";
const FIXATIONS: &str = "fixations.csv";
const COLUMNS: [&str; 3] = ["start_frame_index", "end_frame_index", "duration"];

pub struct Fixation {
    /// The middle one. The file's own times are from a clock with no fixed start.
    pub frame: usize,
    pub duration_ms: f64,
}

/// By its name, whether it is read along with a video.
pub fn is_companion(path: &Path) -> bool {
    path.ends_with(INFO) || path.to_string_lossy().ends_with(FIXATIONS)
}

pub fn is_fixations(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"))
        && read_text(path).is_ok_and(|text| text.lines().take(3).any(|line| line.contains(COLUMNS[0])))
}

pub fn fixations(path: &Path) -> Result<Vec<Fixation>> {
    let text = read_text(path).map_err(|error| error.problem)?;
    let fixation = |table::Row { line, cells: [start, end, duration] }: table::Row<3>| {
        let read = || {
            let frame = start.parse::<usize>().ok()?.midpoint(end.parse().ok()?);
            Some(Fixation { frame, duration_ms: duration.replace(',', ".").parse().ok()? })
        };
        read().with_context(|| format!("line {line} is not a fixation. Export them again"))
    };
    table::rows(&text, COLUMNS)?.into_iter().map(fixation).collect()
}

/// Beside the video, or else in Pupil Player's latest export.
pub fn fixations_of(video: &Path) -> Option<PathBuf> {
    let named = video.with_extension(FIXATIONS);
    if named.is_file() || video.file_stem()? != "world" {
        return named.is_file().then_some(named);
    }
    let exports = fs::read_dir(video.with_file_name("exports")).into_iter().flatten().flatten();
    let exported = exports.map(|export| export.path().join(FIXATIONS)).filter(|path| path.is_file()).max();
    Some(video.with_file_name(FIXATIONS)).filter(|path| path.is_file()).or(exported)
}

/// The world video has no date of its own.
pub fn stamp(video: &Path) -> Option<Stamp> {
    let info = Some(video.with_file_name(INFO))
        .filter(|info| video.file_stem().is_some_and(|stem| stem == "world") && info.is_file())?;
    let info: serde_json::Value = serde_json::from_str(&read_text(&info).ok()?).ok()?;
    Some(Stamp::Utc(info["start_time_system_s"].as_f64()? as i64))
}
