//! Video and cameras, through ffprobe and ffmpeg. They get the file as standard input and never learn its name.

use std::{fs::File, io::ErrorKind, process::Command};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::{
    photo,
    raster::{MAX_PIXELS, Orientation, Raster, within_limit},
    wire::Facts,
};
use crate::footage::clock::Stamp;

/// No network, and no playlist or other format that names further files.
const CONTAINERS: &str = "-protocol_whitelist file -format_whitelist mov,matroska,avi,mpegts";
const ONE_PNG: &str = "-map 0:V:0 -frames:v 1 -vf setpts=PTS-STARTPTS,scale=400*dar:400:flags=area \
    -filter_threads 1 -threads 1 -pix_fmt rgb24 -c:v png -compression_level 0 -f image2pipe pipe:1";
/// How much of the stated length may lack frames, as where the sound runs on.
const SLACK_S: f64 = 2.0;
const CUT: &str = "the video is cut short or damaged, as when a camera loses power or a copy is not finished";

pub fn probe(file: &File) -> Result<Facts> {
    let found = run(
        "ffprobe",
        &format!("{} -select_streams V:0 -show_streams -show_format -of json", input()),
        file,
    )?;
    let found: Value = serde_json::from_slice(&found.map_err(|detail| anyhow!("{CUT} ({detail})"))?)?;
    let (stream, format) = (found["streams"].get(0).context("the file holds no video")?, &found["format"]);
    let [width, height] = ["width", "height"].map(|key| stream[key].as_u64().unwrap_or_default() as u32);
    within_limit(width, height)?;
    let seconds = |key| [stream, format].iter().find_map(|of| of[key].as_str()?.parse::<f64>().ok());
    let duration_s = seconds("duration").context(CUT)?;

    // An index at the front outlives a cut, so the end is looked for.
    let end_s = seconds("start_time").unwrap_or_default() + duration_s;
    let last_s = packet_times(file, &format!("-read_intervals {:.3}%", (end_s - SLACK_S).max(0.0)))?.pop();
    let frame_s =
        stream["nb_frames"].as_str().and_then(|frames| Some(duration_s / frames.parse::<f64>().ok()?));
    let slack_s = SLACK_S.min(duration_s / 4.0) + frame_s.unwrap_or(1.0);
    ensure!(last_s.is_some_and(|last_s| last_s >= end_s - slack_s), CUT);

    let mut sides = stream["side_data_list"].as_array().into_iter().flatten();
    let sideways =
        sides.any(|side| side["rotation"].as_i64().is_some_and(|degrees| degrees.abs() % 180 == 90));
    let (width, height) = if sideways { (height, width) } else { (width, height) };
    Ok(Facts { stamp: stamp(&format["tags"], &stream["tags"]), width, height, duration_s: Some(duration_s) })
}

fn stamp(format: &Value, stream: &Value) -> Option<Stamp> {
    let tag = |name: &str| {
        let mut tags = [format, stream].into_iter().filter_map(Value::as_object).flatten();
        tags.find(|(key, _)| key.eq_ignore_ascii_case(name))?.1.as_str()
    };
    // Apple's has the offset, and outlives an export, which rewrites the other.
    let stamp = ["com.apple.quicktime.creationdate", "creation_time"]
        .into_iter()
        .find_map(|name| Stamp::parse(tag(name)?))?;
    let gopro = ["handler_name", "encoder"].into_iter().filter_map(tag).any(|text| text.contains("GoPro"));
    Some(match stamp {
        Stamp::Utc(clock) if gopro => Stamp::LocalAsUtc(clock),
        stamp => stamp,
    })
}

pub fn frame_times(file: &File) -> Result<Vec<f64>> {
    let times = packet_times(file, "")?;
    Ok(times.iter().map(|time| time - times[0]).collect())
}

/// In order.
fn packet_times(file: &File, which: &str) -> Result<Vec<f64>> {
    let arguments =
        format!("{} {which} -select_streams V:0 -show_entries packet=pts_time,dts_time -of csv=p=0", input());
    let rows = run("ffprobe", &arguments, file)?.map_err(|detail| anyhow!("{CUT} ({detail})"))?;
    let rows = String::from_utf8_lossy(&rows);
    let mut times: Vec<f64> =
        rows.lines().filter_map(|row| row.split(',').find_map(|cell| cell.parse().ok())).collect();
    times.sort_by(f64::total_cmp);
    Ok(times)
}

/// A seek reads and decodes next to nothing of the rest, however long the video is.
pub fn frame(file: &File, second: f64, exactly: bool) -> Result<Raster> {
    let seek = if exactly { "-accurate_seek" } else { "-noaccurate_seek" };
    let png = run("ffmpeg", &format!("-nostdin {seek} -ss {second:.4} {} {ONE_PNG}", input()), file)?;
    let png = png.ok().filter(|png| !png.is_empty());
    photo::png(
        &png.with_context(|| format!("the video does not decode at {second:.0} s"))?,
        Orientation::default(),
    )
}

/// The first half second is passed over, while the exposure settles.
pub fn snapshot(camera: &File) -> Result<Raster> {
    let png = run("ffmpeg", &format!("-nostdin -threads 1 -f v4l2 -i /dev/stdin -ss 0.5 {ONE_PNG}"), camera)?;
    photo::png(
        &png.map_err(|detail| anyhow!("the camera gives no picture ({detail})"))?,
        Orientation::default(),
    )
}

fn input() -> String {
    format!("{CONTAINERS} -threads 1 -max_pixels {MAX_PIXELS} -i file:/dev/stdin")
}

/// What it wrote, or else the first thing that it complained of.
fn run(program: &str, arguments: &str, file: &File) -> Result<Result<Vec<u8>, String>> {
    let mut command = Command::new(program);
    command.args(["-v", "error"]).args(arguments.split_whitespace()).stdin(file.try_clone()?);
    let output = command.output().map_err(|error| match error.kind() {
        ErrorKind::NotFound | ErrorKind::PermissionDenied => {
            anyhow!("video needs {program}, which was not found. Install the package ffmpeg")
        }
        _ => anyhow!("{program} does not start: {error}"),
    })?;
    let complaints = String::from_utf8_lossy(&output.stderr);
    let first = complaints.lines().next().unwrap_or("no reason given");
    let first = first.rsplit("] ").next().unwrap_or(first).trim_start_matches("file:/dev/stdin: ");
    Ok(if output.status.success() { Ok(output.stdout) } else { Err(first.to_owned()) })
}
