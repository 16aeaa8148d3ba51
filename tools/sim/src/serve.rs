//! The simulated sensors by themselves, for an agent in a virtual machine. Each plays the files that are named on
//! standard input, one a line.

use std::{io::stdin, os::unix::net::UnixStream, path::Path, sync::Arc, thread, time::Duration};

use anyhow::{Context, Result};
use tacit_sensors::{cyton::now, file::read_emg, sound_file::read_sound};
use tacit_sim::{
    Pacing,
    cyton::{Act, Cyton, Forearm},
    room::{SoundCard, Speaker},
};

/// From a line to the touch-down that it stands for.
const LEAD: Duration = Duration::from_millis(200);
/// Of a generated forearm's stroke.
const STROKE: Duration = Duration::from_secs(2);
/// The caller has already taken a person's time to react.
const REACTION_S: f32 = 0.2;

pub fn cyton(socket: &Path) -> Result<()> {
    let (cyton, mut random) = (Cyton::new(0)?, fastrand::Rng::new());
    cyton.alter(|conditions| conditions.pacing = Pacing::RealTime);
    cyton.plug_socket(
        UnixStream::connect(socket).with_context(|| format!("cannot reach {}", socket.display()))?,
    )?;
    for line in stdin().lines() {
        let line = line?;
        let act = match line.parse() {
            Ok(seed) => Forearm::new(seed).act(STROKE, &mut random),
            Err(_) => Act::recorded(&read_emg(line.as_ref())?),
        };
        cyton.perform_at(act, now() + LEAD);
    }
    Ok(())
}

pub fn room(card_id: &str) -> Result<()> {
    let (card, mut random) = (Arc::new(SoundCard::new(0)), fastrand::Rng::new());
    card.react_in(Some(REACTION_S));
    let (served, card_id) = (card.clone(), card_id.to_owned());
    thread::spawn(move || {
        let Err(error) = served.serve_loopback(&card_id);
        eprintln!("tacit-sim: {error:#}");
        std::process::exit(super::OWN_FAILURE.into());
    });
    for line in stdin().lines() {
        let line = line?;
        card.say(Some(&match line.parse() {
            Ok(seed) => Speaker::new(seed).say("ma", &mut random),
            Err(_) => read_sound(line.as_ref())?,
        }));
    }
    Ok(())
}
