//! A take as the OpenBCI GUI would save it, with two more `%` lines for what only Tacit knows.

use tacit_factors::emg::{Layout, Take};

pub fn gui_text(Take { signal, stroke }: &Take) -> String {
    let Layout { rate_hz, channels } = signal.layout();
    let mut lines = vec![
        "%OpenBCI Raw EXG Data".to_owned(),
        format!("%Number of channels = {}", channels.len()),
        format!("%Sample Rate = {rate_hz} Hz"),
        format!("%Channel Order = {}", joined(channels, " ")),
    ];
    lines.extend(stroke.iter().map(|stroke| format!("%Stroke = {} to {}", stroke.start, stroke.end)));
    let names = channels.iter().map(|channel| format!("EXG Channel {}", channel.saturating_sub(1)));
    lines.push(format!("Sample Index, {}", joined(names, ", ")));
    let samples = signal.microvolts().chunks_exact(channels.len()).zip((0..=u8::MAX).cycle());
    lines.extend(samples.map(|(sample, index)| format!("{index}, {}", joined(sample, ", "))));
    lines.join("\n") + "\n"
}

fn joined(items: impl IntoIterator<Item: ToString>, joint: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(joint)
}
