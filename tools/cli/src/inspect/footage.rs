use std::path::Path;

use anyhow::{Result, anyhow};
use serde_json::json;

use super::Report;
use crate::footage::{self, Skipped, pupil};

/// None for any other kind of file.
pub(super) fn inspect(path: &Path) -> Option<Result<Report>> {
    let report = if footage::is_named_as_footage(path) {
        picture(path)
    } else {
        pupil::is_fixations(path).then(|| fixations(path))?
    };
    Some(report.map_err(|error| anyhow!(Skipped::new(path, error).to_string())))
}

fn picture(path: &Path) -> Result<Report> {
    let facts = footage::examine(path)?;
    let captured = facts.stamp.map(|stamp| stamp.to_string());
    let kind = facts.duration_s.map_or("photo".into(), |seconds| format!("video of {seconds:.1} s"));
    let lines = vec![
        format!("{kind}, {}x{}", facts.width, facts.height),
        captured.as_ref().map_or("no capture time".into(), |time| format!("captured {time}")),
    ];
    let json = json!({ "captured": captured, "width": facts.width, "height": facts.height, "duration_s": facts.duration_s });
    Ok(Report { json, lines })
}

fn fixations(path: &Path) -> Result<Report> {
    let frames: Vec<_> = pupil::fixations(path)?.iter().map(|fixation| fixation.frame).collect();
    let lines = vec![format!("{} Pupil Labs fixations", frames.len())];
    Ok(Report {
        json: json!({ "captured": null, "width": null, "height": null, "key_frames": frames }),
        lines,
    })
}
