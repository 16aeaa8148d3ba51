//! What `enroll` and `verify` share: who draws, where, and the prompts that they see.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use tacit_factors::pattern::Stroke;
use tacit_protocol::{Prompt, Sitting, WireStroke};
use tacit_sensors::file::read_strokes;

use crate::agent::User;

#[derive(clap::Args)]
pub struct Where {
    #[command(flatten)]
    user: User,
    /// Use this device alone, by the name or id that `tacit devices` shows
    #[arg(long, value_name = "NAME")]
    device: Option<String>,
    /// Use the devices at this seat, as an administrator who is elsewhere
    #[arg(long, value_name = "SEAT")]
    seat: Option<String>,
    /// Draw without Tacit's screen, anywhere on the device
    #[arg(long)]
    gridless: bool,
    /// Take the strokes from .evemu or .csv files (root only)
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
}

impl Where {
    /// The files are read here, so that the agent opens no path that a caller names.
    pub fn sitting(&self) -> anyhow::Result<Sitting> {
        let mut strokes = Vec::new();
        for path in &self.from {
            strokes.extend(read_strokes(path)?.iter().map(to_wire));
        }
        Ok(Sitting {
            user: self.user.name()?,
            seat: self.seat.clone(),
            device: self.device.clone(),
            gridless: Some(self.gridless),
            strokes: Some(strokes).filter(|strokes| !strokes.is_empty()),
        })
    }
}

fn to_wire(stroke: &Stroke) -> WireStroke {
    stroke
        .samples()
        .iter()
        .map(|sample| (sample.t_ms.into(), sample.x.into(), sample.y.into(), sample.pressure.into()))
        .collect()
}

/// Shows the agent's prompts on standard error: as a bar once there is progress to show on a terminal.
#[derive(Default)]
pub struct Prompter(Option<ProgressBar>);

impl Prompter {
    pub fn show(&mut self, Prompt { text, done, wanted }: Prompt) {
        if wanted > 0 && self.0.is_none() {
            let style =
                ProgressStyle::with_template("{bar:20} {pos}/{len}\n{msg}").expect("the template is valid");
            self.0 = Some(ProgressBar::new(wanted.into()).with_style(style));
        }
        match &self.0 {
            Some(bar) if !bar.is_hidden() => {
                bar.set_position(bar.position().max(done.into()));
                bar.set_message(text);
            }
            _ if wanted > 0 => eprintln!("{done}/{wanted} {text}"),
            _ => eprintln!("{text}"),
        }
    }
}

impl Drop for Prompter {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
    }
}
