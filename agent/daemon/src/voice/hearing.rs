//! One recording of a syllable, under a fresh tone if there is to be one.

use std::{ops::Range, time::Duration};

use tacit_factors::{
    liveness::{self, Band, Challenge, Failure, Figures, Tone},
    voice::{Flaw, Sound, Utterance},
};
use tacit_protocol::Error;
use tacit_sensors::audio::{self, Audio, Event, Fault};
use tokio::{
    sync::watch,
    time::{Instant, sleep_until},
};

use super::random;
use crate::agent::{Agent, in_background};

pub struct Hearing<'a> {
    pub agent: &'a Agent,
    pub audio: &'a Audio,
    /// `None` for no tone.
    pub band: Option<Band>,
    pub cue: bool,
}

/// A syllable, and what the tone's echo showed of it.
pub struct Heard {
    pub sound: Sound,
    pub utterance: Utterance,
    pub figures: Option<Figures>,
}

/// After a tone the speaker rests for as long as the tone lasted, whoever asks.
#[derive(Default)]
pub struct TonePause(watch::Sender<Option<Instant>>);

/// The pause starts when this is dropped.
pub struct Sounding<'a> {
    pause: &'a TonePause,
    since: Instant,
}

pub struct Listening<'a> {
    recording: audio::Listening,
    _tone: Option<Sounding<'a>>,
}

impl<'a> Hearing<'a> {
    /// To be awaited before [`Self::listen`].
    pub async fn pause(&self) {
        if self.band.is_some() {
            self.agent.tone_pause.wait().await;
        }
    }

    pub fn listen(&self) -> Result<Listening<'a>, Error> {
        let challenge =
            self.band.map(|band| random().map(|bytes| Challenge::draw(band, &bytes))).transpose()?;
        let _tone = challenge.is_some().then(|| self.agent.tone_pause.sound());
        Ok(Listening { recording: self.audio.listen(challenge, self.cue), _tone })
    }
}

impl Listening<'_> {
    /// Safe to cancel.
    pub async fn next(&mut self) -> Event {
        self.recording.next().await
    }

    /// Returns once the tone has faded and the card is closed.
    pub async fn cancel(self) {
        self.recording.cancel().await;
    }
}

impl Heard {
    /// The inner error says why there is no syllable to judge.
    pub async fn of(recording: Result<audio::Heard, Fault>) -> Result<Result<Self, String>, Error> {
        in_background(recording, |recording| {
            let audio::Heard { sound, challenge, cue_s } = recording.map_err(|fault| fault.to_string())?;
            // The cue is voiced too, as far as a pitch tracker can tell.
            let from_s = cue_s.map_or(0.0, |cue| cue.end);
            let speech =
                sound.samples().get((from_s * sound.rate_hz() as f32) as usize..).unwrap_or_default();
            let speech = Sound::new(sound.rate_hz(), speech.to_vec()).or(Err(Flaw::NoSyllable));
            let utterance =
                speech.and_then(|speech| Utterance::of(&speech)).map_err(|flaw| flaw.to_string())?;
            let Range { start, end } = utterance.voiced_s();
            let figures =
                challenge.map(|challenge| liveness::judge(&challenge, &sound, from_s + start..from_s + end));
            Ok(Self { sound, utterance, figures })
        })
        .await
    }

    pub fn failure(&self) -> Option<Failure> {
        self.figures.as_ref()?.verdict().err()
    }
}

impl TonePause {
    pub async fn wait(&self) {
        let until = *self.0.borrow();
        sleep_until(until.unwrap_or_else(Instant::now)).await;
    }

    pub fn sound(&self) -> Sounding<'_> {
        Sounding { pause: self, since: Instant::now() }
    }
}

impl Drop for Sounding<'_> {
    fn drop(&mut self) {
        self.pause.0.send_replace(Some(
            Instant::now() + self.since.elapsed().min(Duration::from_secs_f32(Tone::MAX_S)),
        ));
    }
}
