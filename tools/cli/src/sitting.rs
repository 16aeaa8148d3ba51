//! What `enroll`, `verify` and `record` share: who it is, and with which sensors or files.

use std::path::PathBuf;

use tacit_factors::{emg::Layout, pattern::Stroke};
use tacit_protocol::{Sitting, WireStroke, wire_sample};
use tacit_sensors::{
    file::{self, Kind},
    sound_file::read_sound,
};

use crate::agent::User;

/// A minute of sound at 48 kHz, which leaves room in the 32 MiB of a message on the system bus.
const MAX_NUMBERS: usize = 3_000_000;

#[derive(clap::Args)]
pub struct Place {
    /// Use this device alone, by the name or id that `tacit devices` shows
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Use the devices at this seat, as an administrator who is elsewhere
    #[arg(long, value_name = "SEAT")]
    seat: Option<String>,
    /// Draw without Tacit's screen, anywhere on the device
    #[arg(long)]
    gridless: bool,
}

#[derive(clap::Args)]
pub struct Where {
    #[command(flatten)]
    user: User,
    #[command(flatten)]
    place: Place,
    /// Use these recordings in place of the sensors (root only)
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
}

impl Place {
    pub fn sitting(&self, user: &User) -> anyhow::Result<Sitting> {
        Ok(Sitting {
            user: user.name()?,
            seat: self.seat.clone(),
            device: self.device.clone(),
            gridless: Some(self.gridless),
            ..Sitting::default()
        })
    }
}

impl Where {
    /// The files are read here, so that the agent opens no path that a caller names.
    pub fn sitting(&self) -> anyhow::Result<Sitting> {
        let (mut strokes, mut signals, mut sounds) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = 0;
        let mut widen = |values: &[f32]| {
            numbers += values.len();
            anyhow::ensure!(
                numbers <= MAX_NUMBERS,
                "the recordings are too long together. Give fewer, or trim them"
            );
            Ok(values.iter().map(|&value| value.into()).collect())
        };
        for path in &self.from {
            match file::kind(path)? {
                Kind::Touch => strokes.extend(file::read_strokes(path)?.iter().map(to_wire)),
                Kind::Emg => {
                    let signal = file::read_emg(path)?;
                    let Layout { rate_hz, channels } = signal.layout().clone();
                    signals.push((rate_hz, channels, widen(signal.microvolts())?));
                }
                Kind::Sound => {
                    let sound = read_sound(path)?;
                    sounds.push((sound.rate_hz(), widen(sound.samples())?));
                }
            }
        }
        Ok(Sitting {
            strokes: unless_empty(strokes),
            signals: unless_empty(signals),
            sounds: unless_empty(sounds),
            ..self.place.sitting(&self.user)?
        })
    }
}

fn to_wire(stroke: &Stroke) -> WireStroke {
    stroke
        .samples()
        .iter()
        .map(|sample| wire_sample([sample.t_ms, sample.x, sample.y, sample.pressure]))
        .collect()
}

fn unless_empty<T>(recordings: Vec<T>) -> Option<Vec<T>> {
    Some(recordings).filter(|recordings| !recordings.is_empty())
}
