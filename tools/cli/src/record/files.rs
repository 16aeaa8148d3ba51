//! A take as ordinary files.

use std::io::Cursor;

use anyhow::Result;
use hound::{SampleFormat, WavSpec, WavWriter};
use tacit_factors::{
    Factor,
    emg::{Layout, Signal, Take},
};
use tacit_protocol::{Recorded, WireSignal, WireSound, WireStroke};
use tacit_sensors::cyton::gui_text;

/// For each factor that it holds, a file's ending and bytes.
pub fn of(recorded: &Recorded) -> Result<Vec<(Factor, &'static str, Vec<u8>)>> {
    let mut files = vec![(Factor::Pattern, "csv", stroke(&recorded.stroke)?)];
    if let Some(signal) = &recorded.signal {
        files.push((Factor::Emg, "txt", forearm(signal, recorded.signal_stroke)?));
    }
    if let Some(sound) = &recorded.sound {
        files.push((Factor::Voice, "wav", wave(sound)?));
    }
    Ok(files)
}

fn stroke(samples: &WireStroke) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["t_ms", "x", "y", "pressure"])?;
    for &(t_ms, x, y, pressure) in samples {
        table.serialize([t_ms, x, y, pressure].map(|value| value as f32))?;
    }
    Ok(table.into_inner()?)
}

fn forearm((rate_hz, channels, microvolts): &WireSignal, stroke: Option<(u32, u32)>) -> Result<Vec<u8>> {
    let layout = Layout { rate_hz: *rate_hz, channels: channels.clone() };
    let microvolts = microvolts.iter().map(|&value| value as f32).collect();
    let signal = Signal::new(layout, Signal::DEFAULT_FULL_SCALE_UV, microvolts)?;
    Ok(gui_text(&Take { signal, stroke: stroke.map(|(down, up)| down as usize..up as usize) }).into_bytes())
}

fn wave((sample_rate, samples): &WireSound) -> Result<Vec<u8>> {
    let spec = WavSpec {
        channels: 1,
        sample_rate: *sample_rate,
        bits_per_sample: 32,
        sample_format: SampleFormat::Float,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = WavWriter::new(&mut bytes, spec)?;
    samples.iter().try_for_each(|&sample| writer.write_sample(sample as f32))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}
