mod emg;
mod footage;
mod sound;
mod touch;

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tacit_sensors::file::{self, Kind};

use crate::{
    Global,
    exit::Exit,
    output::{self, line},
};

#[derive(clap::Args)]
#[command(after_help = "\
Needs neither the agent nor root. A bad file is reported, the rest are still read, and the exit status is 2.

Examples:
  tacit inspect swipe.evemu
  tacit inspect OpenBCI-RAW-2026-03-14.txt
  tacit inspect --json takes/*.csv    One object a line")]
pub struct Arguments {
    /// Strokes (.evemu, or .csv of t_ms,x,y), EMG (the OpenBCI GUI's .txt or .csv, or .cyton), sound (.wav, .flac),
    /// photos (.jpg, .png) or video (.mp4, .mov and others)
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

/// What there is to say of one file, apart from its name.
struct Report {
    /// An object.
    json: Value,
    lines: Vec<String>,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let mut exit = Exit::Done;
    for path in &arguments.files {
        let name = path.to_string_lossy();
        match inspect(path) {
            Ok(mut report) if global.json => {
                report.json["file"] = name.into();
                output::json(&report.json)?;
            }
            Ok(report) => {
                line(name.escape_debug())?;
                report.lines.iter().try_for_each(|text| line(format!("  {text}")))?;
            }
            Err(error) => {
                exit = Exit::BadInput;
                if global.json {
                    output::json(&json!({ "file": name, "error": error.to_string() }))?;
                } else {
                    eprintln!("tacit: {error}");
                }
            }
        }
    }
    Ok(exit)
}

/// An error names the file.
fn inspect(path: &Path) -> anyhow::Result<Report> {
    if let Some(report) = footage::inspect(path) {
        return report;
    }
    match file::kind(path)? {
        Kind::Touch => touch::inspect(path),
        Kind::Emg => emg::inspect(path),
        Kind::Sound => sound::inspect(path),
    }
}
