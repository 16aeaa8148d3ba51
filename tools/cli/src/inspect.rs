use std::{
    io,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use tacit_sensors::{
    file::read_touch,
    touch::{Contact, Recording},
};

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
  tacit inspect --json takes/*.csv    One object a line")]
pub struct Arguments {
    /// .evemu files from evemu-record, or stroke .csv files (t_ms,x,y)
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let mut exit = Exit::Done;
    for path in &arguments.files {
        match read_touch(path) {
            Ok(recording) if global.json => output::json(&to_json(path, &recording))?,
            Ok(recording) => describe(path, &recording)?,
            Err(error) => {
                exit = Exit::BadInput;
                if global.json {
                    output::json(&json!({ "file": path.to_string_lossy(), "error": error.to_string() }))?;
                } else {
                    eprintln!("tacit: {error}");
                }
            }
        }
    }
    Ok(exit)
}

fn to_json(path: &Path, recording: &Recording) -> Value {
    let contact = |&Contact { start, end, duration_ms, lifted, palm }: &Contact| {
        let (start, end) = (start.map(number), end.map(number));
        json!({ "start": start, "end": end, "duration_ms": duration_ms, "lifted": lifted, "palm": palm })
    };
    let contacts: Value = recording.contacts.iter().map(contact).collect();
    let mut object = json!({ "file": path.to_string_lossy(), "contacts": contacts });
    if let Some(tally) = &recording.tally {
        object["device"] = tally.device.as_str().into();
        object["protocol"] = tally.protocol.name().into();
        object["frames"] = tally.frames.into();
        object["max_simultaneous"] = tally.max_simultaneous.into();
        object["btn_touch_presses"] = tally.btn_touch_presses.into();
        object["syn_dropped"] = tally.syn_dropped.into();
    }
    object
}

/// A device's units are whole, and are printed so.
fn number(value: f64) -> Value {
    if f64::from(value as i32) == value { (value as i32).into() } else { value.into() }
}

fn describe(path: &Path, recording: &Recording) -> io::Result<()> {
    line(path.to_string_lossy().escape_debug())?;
    if let Some(tally) = &recording.tally {
        let (protocol, frames, dropped) = (tally.protocol.name(), tally.frames, tally.syn_dropped);
        line(format!("  {:?}, protocol {protocol}, {frames} frames, {dropped} overflows", tally.device))?;
    }
    for Contact { start: [x0, y0], end: [x1, y1], duration_ms, lifted, palm } in &recording.contacts {
        let (what, cut) =
            (if *palm { "palm" } else { "contact" }, if *lifted { "" } else { ", never lifted" });
        line(format!("  {what} from ({x0}, {y0}) to ({x1}, {y1}), {duration_ms:.0} ms{cut}"))?;
    }
    Ok(())
}
