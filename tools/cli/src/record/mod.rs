//! `tacit record`: takes from the live sensors, saved for `tacit eval`.

mod collection;
mod files;

use std::{
    io::{IsTerminal, stderr},
    path::PathBuf,
};

use anyhow::ensure;
use nix::unistd::geteuid;
use tacit_factors::Factor;
use tacit_protocol::{ClientError, Error, Sitting};

use self::collection::{Collection, Labels};
use crate::{Global, agent, exit::Exit, output, prompter::Prompter, sitting::Place};

#[derive(clap::Args)]
#[command(after_help = "\
Each take is a stroke, with the forearm during it and a syllable after it. Nobody is enrolled. The files are not sealed:
have people use a pattern that they use nowhere else, and give everyone the same one, so that they are each other's
impostors.

Examples:
  sudo tacit record study --subject ada                   A first session: takes to enrol from, then probes
  sudo tacit record study --subject ada --takes 10        A later one: probes
  sudo tacit record study --subject eve --probes-only --factors pattern,voice --tone
  tacit eval pattern study/pattern/manifest.csv --scores scores.csv")]
pub struct Arguments {
    /// Where to add the files, with a manifest.csv for each factor
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A name for the person, the same in each of their sessions
    #[arg(long, value_name = "NAME", value_parser = label)]
    subject: String,
    /// A name for the pattern that they draw
    #[arg(long, value_name = "NAME", default_value = "pattern", value_parser = label)]
    secret: String,
    /// What they say
    #[arg(long, value_name = "TEXT", default_value = "ma", value_parser = label)]
    syllable: String,
    /// A name for this sitting [default: the subject's next number]
    #[arg(long, value_name = "NAME", value_parser = label)]
    session: Option<String>,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 20)]
    takes: u32,
    /// What to record beside the stroke: emg, voice, or only pattern [default: whatever has a sensor]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    factors: Vec<Factor>,
    /// Enrol from none of the takes, as for someone who only imitates others
    #[arg(long)]
    probes_only: bool,
    /// Play the inaudible tone, if the person agrees, and note in the manifest what its echo showed
    #[arg(long)]
    tone: bool,
    #[command(flatten)]
    place: Place,
}

pub fn run(arguments: &Arguments, global: &Global) -> anyhow::Result<Exit> {
    let Arguments { folder, subject, secret, syllable, session, takes, probes_only, .. } = arguments;
    if !geteuid().is_root() {
        return Err(ClientError::Agent(Error::Denied(
            "Only root may record. Run the command with sudo.".to_owned(),
        ))
        .into());
    }
    if let Some(other) = arguments.factors.iter().find(|factor| !collection::FACTORS.contains(factor)) {
        anyhow::bail!("tacit record takes pattern, emg and voice, and not {other}");
    }
    let labels = Labels { subject, secret, syllable: &syllable.to_lowercase(), probes_only: *probes_only };
    let mut collection = Collection::open(folder, labels, session.as_deref())?;
    let (syllable, tone, watched) =
        (Some(syllable.clone()), Some(arguments.tone), Some(stderr().is_terminal()));
    let sitting = Sitting { syllable, tone, watched, ..arguments.place.sitting(&agent::User::default())? };
    let factors: Vec<_> = arguments.factors.iter().map(|factor| factor.name()).collect();

    let (mut saved, mut failure) = (0, None);
    let ended = agent::ask(global, async |agent| {
        let prompter = Prompter::default();
        let (show, meter) = (|prompt| prompter.show(prompt), |levels| prompter.meter(levels));
        // Hanging up ends the sitting, so nobody goes on drawing for a full disk.
        let (stop, mut stopped) = tokio::sync::mpsc::unbounded_channel();
        let keep = |recorded| match collection.add(recorded) {
            Ok(()) => saved += 1,
            Err(error) => _ = stop.send(error),
        };
        let ended = tokio::select! {
            ended = agent.record(&factors, *takes, &sitting, show, meter, keep) => ended,
            error = stopped.recv() => {
                failure = error;
                Ok(())
            }
        };
        failure = failure.take().or(stopped.try_recv().ok());
        ended
    });
    let message = format!(
        "Saved {saved} of {takes} takes of {subject}, session {}, in {}.",
        collection.session(),
        folder.display()
    );
    if let Some(error) = failure.or(ended.err()) {
        if saved > 0 {
            eprintln!("{message}");
        }
        return Err(error);
    }
    output::done(&message, global)
}

/// It goes into file names and spreadsheets.
fn label(text: &str) -> anyhow::Result<String> {
    let is_plain = text.escape_debug().eq(text.chars()) && !text.contains(['/', ',', ';']);
    ensure!(
        is_plain && text.starts_with(char::is_alphanumeric) && text.trim() == text && text.len() <= 64,
        "start with a letter or a digit, keep to 64 bytes, and use no slash, comma, semicolon or quote"
    );
    Ok(text.to_owned())
}
