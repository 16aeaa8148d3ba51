use std::path::Path;

use serde_json::json;
use tacit_factors::emg::{self, Signal};
use tacit_sensors::{cyton::Recording, file::read_emg_recording};

use super::Report;

pub(super) fn inspect(path: &Path) -> anyhow::Result<Report> {
    let Recording { signal, lost, .. } = read_emg_recording(path)?;
    let (layout, samples) = (signal.layout(), signal.samples());
    let (rate_hz, channels) = (layout.rate_hz, layout.channels.len());
    let (mean_uv, railed) = (means(&signal), emg::railed_channels(&signal));

    let seconds = samples as f64 / f64::from(rate_hz);
    let mut lines = vec![format!("{channels} channels at {rate_hz} Hz, {samples} samples, {seconds:.2} s")];
    lines.extend(lost.map(|lost| format!("packets lost: {lost}")));
    lines.extend(layout.channels.iter().zip(&mean_uv).map(|(channel, mean)| {
        format!(
            "channel {channel}: mean {mean:.2} µV{}",
            if railed.contains(channel) { ", railed" } else { "" }
        )
    }));

    let mut json = json!({ "rate_hz": rate_hz, "channels": channels, "samples": samples, "mean_uv": mean_uv, "railed": railed });
    if let Some(lost) = lost {
        json["lost"] = lost.into();
    }
    Ok(Report { json, lines })
}

fn means(signal: &Signal) -> Vec<f64> {
    let mean = |index| signal.channel(index).map(f64::from).sum::<f64>() / signal.samples() as f64;
    (0..signal.layout().channels.len()).map(mean).collect()
}
