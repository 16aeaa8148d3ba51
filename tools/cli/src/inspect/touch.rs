use std::path::Path;

use serde_json::{Value, json};
use tacit_sensors::{
    file::read_touch,
    touch::{Contact, Recording},
};

use super::Report;

pub(super) fn inspect(path: &Path) -> anyhow::Result<Report> {
    let recording = read_touch(path)?;
    Ok(Report { json: to_json(&recording), lines: describe(&recording) })
}

fn to_json(recording: &Recording) -> Value {
    let contact = |&Contact { start, end, duration_ms, lifted, palm }: &Contact| {
        let (start, end) = (start.map(number), end.map(number));
        json!({ "start": start, "end": end, "duration_ms": duration_ms, "lifted": lifted, "palm": palm })
    };
    let contacts: Value = recording.contacts.iter().map(contact).collect();
    let mut object = json!({ "contacts": contacts });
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

fn describe(recording: &Recording) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(tally) = &recording.tally {
        let (protocol, frames, dropped) = (tally.protocol.name(), tally.frames, tally.syn_dropped);
        lines.push(format!("{:?}, protocol {protocol}, {frames} frames, {dropped} overflows", tally.device));
    }
    for Contact { start: [x0, y0], end: [x1, y1], duration_ms, lifted, palm } in &recording.contacts {
        let (what, cut) =
            (if *palm { "palm" } else { "contact" }, if *lifted { "" } else { ", never lifted" });
        lines.push(format!("{what} from ({x0}, {y0}) to ({x1}, {y1}), {duration_ms:.0} ms{cut}"));
    }
    lines
}
