//! Photos, video and cameras to scenes. This is the only place where they are parsed: the agent never does.

mod camera;
mod catalogue;
mod clock;
pub mod decoder;
mod import;
mod numbering;
pub mod pupil;
mod reel;
mod walk;

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::Result;
pub use camera::{Camera, record};
use decoder::{Decoders, Facts, Shape, Source};
pub use import::find;
use jiff::tz::TimeZone;
use serde::{Serialize, Serializer};
use tacit_factors::recall::{Day, Frame, Picture, Scene};
pub use walk::is_named_as_footage;

/// Cameras burn the time into the top or the bottom eighth.
const PICTURE: Shape =
    Shape { width: Picture::WIDTH, height: Picture::HEIGHT, band: 0.125, undistorted: true };
const FRAME: Shape = Shape { width: Frame::WIDTH, height: Frame::HEIGHT, band: 0.0, undistorted: false };

#[derive(clap::Args)]
pub struct Options {
    /// How scenes are found and chosen
    #[arg(long, visible_alias = "matcher", value_name = "NAME", default_value = "default")]
    method: Method,
    /// The camera's time zone, for files that give none: Europe/Oslo, or +02:00 [default: this machine's]
    #[arg(long, value_name = "ZONE", value_parser = clock::parse_zone, allow_hyphen_values = true)]
    zone: Option<TimeZone>,
    /// What a video's time is in, if it has no offset [default: local for a GoPro, otherwise utc]
    #[arg(long, value_name = "CLOCK")]
    video_clock: Option<clock::VideoClock>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Method {
    Default,
    Paper,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub photos: usize,
    pub videos: usize,
    pub scenes: usize,
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub struct Skipped {
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    pub cause: String,
}

fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

impl Skipped {
    pub fn new(file: &Path, cause: impl fmt::Display) -> Self {
        Self { file: file.to_owned(), cause: format!("{cause:#}") }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.file.to_string_lossy().escape_debug(), self.cause)
    }
}

/// Hands over the scenes in the order of time. Files from before `oldest` are skipped.
pub fn import(
    paths: &[PathBuf],
    options: &Options,
    oldest: Option<Day>,
    mut keep: impl FnMut(Scene) -> Result<()>,
) -> Result<Summary> {
    find(paths, options, oldest, |found| keep(found.scene))
}

/// What a file says of itself, once a frame of it has decoded.
pub fn examine(path: &Path) -> Result<Facts> {
    let decoders = Decoders::default();
    let (facts, copy) = catalogue::probe(path, &decoders)?;
    let source = if facts.duration_s.is_some() { Source::Near(0.0) } else { Source::Photo };
    decoders.render(&copy.map_or_else(|| walk::open(path), Ok)?, source, [FRAME])?;
    Ok(facts)
}
