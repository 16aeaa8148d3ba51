//! The voice in an attempt: which syllable to ask for, and what the answer says.

mod cards;
mod hearing;

use std::time::Duration;

pub use cards::Cues;
pub use hearing::{Heard, Hearing, TonePause};
use tacit_factors::{
    Bits, Factor,
    liveness::{Failure, Figures},
    voice::{Repertoire, Sound, Utterance},
};
use tacit_protocol::Error;
use tacit_screen::Stage;
use tacit_sensors::{audio::Event, touch::Device};
use tokio::time::{Instant, timeout};

use crate::{
    agent::{Agent, in_background, random, sentence},
    attempt::Tried,
    capture::Capture,
    store::Voice,
};

const READY: &str = "The microphone is on. Keep still and get ready to speak, or tap to skip.";
/// From the stroke to the end of an ordinary answer.
pub const ONE_GO: Duration = Duration::from_secs(5);
/// The tone fades in a tenth of this, unless its driver hangs.
const CANCEL_LIMIT: Duration = Duration::from_secs(1);

impl Hearing<'_> {
    /// Asks for a syllable and adds what it says. With several enrolled and a way to show one, it is chosen at
    /// random, and otherwise it is the first.
    pub async fn weigh<Look>(
        &self,
        voice: &Voice,
        shows_text: bool,
        deadline: Option<Instant>,
        capture: &mut Capture<'_>,
        look: impl Fn() -> Look,
        Tried { tally, advice, findings, .. }: &mut Tried,
    ) -> Result<Option<Figures>, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let count = if shows_text { voice.syllables.len() } else { 1 };
        let asked = u32::from_le_bytes(random()?) as usize % count.max(1);
        let named = voice.syllables.get(asked).filter(|_| count > 1).map(|syllable| syllable.text.as_str());
        let repertoire = self.agent.derive(voice)?;

        let mut heard = self.ask(named, None, capture, &look).await?;
        // The speech has not been scored, so a second go gives an impostor no choice between two scores.
        if let Some(mistimed) = heard.as_ref().ok().and_then(Heard::failure).filter(|why| why.is_timing())
            && deadline.is_none_or(|deadline| Instant::now() + 2 * ONE_GO < deadline)
        {
            heard = self.ask(named, Some(mistimed), capture, &look).await?;
        }
        let heard = match heard {
            Ok(heard) => heard,
            Err(why) => {
                advice.push(why);
                return Ok(None);
            }
        };
        match heard.failure() {
            Some(failure) if failure.is_timing() => advice.push(failure.to_string()),
            failure => findings.extend(failure.map(|failure| failure.to_string())),
        }
        let Heard { utterance, figures, .. } = heard;
        let score =
            async { in_background(repertoire.await?, move |known| known.weigh(asked, &utterance)).await };
        match capture.meanwhile(score, &look).await? {
            Ok(bits) if tally.next() == Some(Factor::Voice) => {
                tally.add_voice(bits, figures.as_ref().and_then(|figures| figures.verdict().ok()));
            }
            Ok(_) => {}
            Err(error) => advice.push(sentence(&error)),
        }
        Ok(figures)
    }

    /// The inner error says why there is no syllable to judge.
    pub async fn ask<Look>(
        &self,
        syllable: Option<&str>,
        again: Option<Failure>,
        capture: &mut Capture<'_>,
        look: impl Fn() -> Look,
    ) -> Result<Result<Heard, String>, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let again = again.map(|why| why.to_string());
        capture.restage(|scene| {
            (scene.stage, scene.remark, scene.syllable) =
                (Stage::Still, again.clone(), syllable.map(str::to_owned));
        });
        capture.meanwhile(self.pause(), &look).await?;
        capture.tell(again.into_iter().chain([READY.to_owned()]).collect::<Vec<_>>().join(" ")).await;
        capture.let_a_tap_cancel();
        let mut listening = self.listen()?;
        let recording = loop {
            match capture.meanwhile(listening.next(), &look).await {
                Ok(Event::SpeakNow) => {
                    capture.restage(|scene| (scene.stage, scene.remark) = (Stage::Speak, None));
                    let what = syllable.map_or("your syllable".to_owned(), |text| format!("\"{text}\""));
                    capture.tell(format!("Say {what} now.")).await;
                }
                Ok(Event::Level(_)) => {}
                Ok(Event::Done(recording)) => break recording,
                Err(error) => {
                    _ = timeout(CANCEL_LIMIT, listening.cancel()).await;
                    return Err(error);
                }
            }
        };
        drop(listening);
        capture.restage(|scene| scene.syllable = None);
        Heard::of(recording).await
    }
}

/// What a file says as speech, against whichever syllable it is most like, or else why it is unusable.
pub async fn weigh_recording(
    agent: &Agent,
    voice: &Voice,
    sound: &Sound,
) -> Result<Result<Bits, String>, Error> {
    let (sound, syllables) = (sound.clone(), voice.syllables.len());
    in_background(agent.derive(voice)?.await?, move |known| {
        let utterance = Utterance::of(&sound).map_err(|flaw| flaw.to_string())?;
        let each = (0..syllables).map(|asked| known.weigh(asked, &utterance));
        Ok(each.fold(Bits::FLOOR, Bits::at_least))
    })
    .await
}

impl Agent {
    /// It starts at once, on another thread, and so is done before the person has spoken.
    fn derive(
        &self,
        voice: &Voice,
    ) -> Result<impl Future<Output = Result<Repertoire, Error>> + use<>, Error> {
        let settings = self.config()?.voice.clone();
        let derived = in_background(voice.syllables.clone(), move |syllables| {
            let templates = syllables.iter().map(|syllable| syllable.template(settings.matcher));
            templates.map(|template| Ok(template?.with_calibration(settings.calibration()))).collect()
        });
        Ok(async { derived.await? })
    }
}
