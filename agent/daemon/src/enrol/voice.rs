//! Enrolling a syllable.

use tacit_factors::{
    liveness::Band,
    voice::{Enrolment, Matcher, Offer, Repertoire, Sound, Take, Template},
};
use tacit_protocol::{EnrollMode, Error, Level, Prompt};
use tacit_sensors::audio::{Audio, Card, Event};

use super::{Enrolling, check_unchanged, refused};
use crate::{
    agent::{in_background, unavailable},
    store::{Syllable, Tone, Voice},
    voice::{Heard, Hearing},
};

/// They start with closed lips, which gives the echo something to see.
const SUGGESTED: [&str; 8] = ["ma", "bo", "pi", "mu", "be", "pa", "mi", "bu"];
const MAX_CHARACTERS: usize = 12;
/// Recordings with no syllable in them, before the enrolment fails.
const MOST_MISSES: usize = 4;
/// A level's bar is empty this far below full scale.
const BAR_DB: f32 = 60.0;
pub(super) const NO_MICROPHONE: &str =
    "There is no such microphone at this seat. To list them, run: tacit devices";

impl Enrolling<'_> {
    pub(super) async fn voice(self, sent: Vec<Sound>) -> Result<String, Error> {
        let Self { agent, call, account, sitting, seat, .. } = self;
        if self.mode == EnrollMode::Add
            && sitting.tone == Some(false)
            && sitting.syllable.is_none()
            && sent.is_empty()
        {
            return self.withdraw_tone().await;
        }
        let before = self.authorise(|| self.voice_so_far()).await?;
        let (card, text) = (self.card(before.as_ref())?, self.syllable(before.as_ref())?);
        let mut voice = before.clone().unwrap_or_else(|| Voice {
            card_id: card.id.clone(),
            card_name: card.name.clone(),
            tone: Tone::Declined,
            syllables: Vec::new(),
        });
        let mut enrolment = Enrolment::new();

        let from_files = !sent.is_empty();
        for (sound, number) in sent.into_iter().zip(1..) {
            if let Offer::Again(hint) = offer(&mut enrolment, sound).await? {
                call.say(format!("Recording {number} was set aside. {hint}")).await;
            }
        }
        // Consent outlasts a replacement, but what was measured may not.
        let replaced = agent.store.voice(account)?.filter(|_| before.is_none());
        let agreed = sitting.tone.or(replaced.map(|replaced| replaced.tone != Tone::Declined));
        if agreed == Some(false) {
            voice.tone = Tone::Declined;
        }
        let worked = voice.tone.lack().is_none();
        if !from_files || agreed == Some(true) {
            let live = async {
                let audio = Audio::open(&card).await.map_err(unavailable)?;
                if agreed == Some(true) {
                    voice.tone = self.measure_tone(&audio).await?;
                }
                if from_files {
                    // Files show nothing of the owner's lips.
                    if let (Some(Tone::Blind(_)), Some(band)) =
                        (before.as_ref().map(|old| &old.tone), voice.tone.band())
                    {
                        voice.tone = Tone::Blind(band);
                    }
                    return Ok(());
                }
                let band = voice.tone.band();
                let shows_lips = self.takes_spoken(&audio, band, &text, &mut enrolment).await?;
                if let Some(band) = band {
                    voice.tone = if shows_lips { Tone::Works(band) } else { Tone::Blind(band) };
                }
                Ok(())
            };
            agent.alone_at(seat, call, live).await?;
        }
        if worked && voice.tone.lack().is_some() {
            return Err(refused(
                "The tone did not show your lips this time, so your enrolment stays as it was. Face the microphone, \
                 and choose a syllable that starts with closed lips.",
            ));
        }
        let takes = enrolment.finish().map_err(refused)?;
        let count = takes.len();
        voice.add(&text, &takes)?;
        let known = before.iter().flat_map(|voice| voice.syllables.clone()).collect();
        in_background(known, move |known: Vec<_>| check_distinct(&known, &text, &takes)).await??;
        self.store(false, async {
            check_unchanged(&before, &self.voice_so_far()?)?;
            Ok(agent.store.save_voice(account, &voice).await?)
        })
        .await?;
        let (user, tone) = (&account.name, self.explain(&voice.tone)?);
        Ok(format!("Stored {count} takes of {user}'s voice for the microphone \"{}\". {tone}", card.name))
    }

    /// What the new takes join.
    fn voice_so_far(&self) -> Result<Option<Voice>, Error> {
        let stored = self.agent.store.voice(self.account)?;
        self.check_mode("voice", stored.is_some(), "more takes or another syllable")?;
        let stored = stored.filter(|_| self.mode == EnrollMode::Add);
        self.card(stored.as_ref()).and(self.syllable(stored.as_ref()))?;
        Ok(stored)
    }

    /// The one that the sitting names, or the likeliest. More takes come from the one that gave the others.
    fn card(&self, stored: Option<&Voice>) -> Result<Card, Error> {
        let is_named = |card: &Card| {
            self.sitting.device.as_ref().is_none_or(|named| [&card.id, &card.name].contains(&named))
        };
        let Some(stored) = stored else { return self.agent.card_at(self.seat, is_named, NO_MICROPHONE) };
        Some(self.agent.card_for(stored, self.seat)?).filter(is_named).ok_or_else(|| {
            Error::Invalid("A voice is enrolled on one microphone. To change it, use --replace.".to_owned())
        })
    }

    /// It reaches prompts, so it must be plain text.
    pub(super) fn syllable(&self, stored: Option<&Voice>) -> Result<String, Error> {
        let first =
            stored.and_then(|voice| voice.syllables.first()).map_or(SUGGESTED[0], |first| &first.text);
        let text = self.sitting.syllable.as_deref().unwrap_or(first).trim().to_lowercase();
        let is_plain = text.escape_debug().eq(text.chars()) && !text.contains(char::is_whitespace);
        if is_plain && (1..=MAX_CHARACTERS).contains(&text.chars().count()) {
            return Ok(text);
        }
        Err(Error::Invalid(format!(
            "A syllable is up to {MAX_CHARACTERS} letters. These start with closed lips: {}.",
            SUGGESTED.join(", ")
        )))
    }

    /// Returns whether the echo showed lips in most of the takes.
    async fn takes_spoken(
        &self,
        audio: &Audio,
        band: Option<Band>,
        syllable: &str,
        enrolment: &mut Enrolment,
    ) -> Result<bool, Error> {
        let hearing = Hearing { agent: self.agent, audio, band, cue: false };
        let (mut misses, mut echoes, mut lips) = (0, 0, 0);
        while !enrolment.is_complete() {
            let heard = self.record(&hearing, syllable, enrolment.progress()).await?;
            let heard = heard.and_then(|heard| match heard.failure() {
                Some(mistimed) if mistimed.is_timing() => Err(mistimed.to_string()),
                _ => Ok(heard),
            });
            let heard = match heard {
                Ok(heard) => heard,
                Err(why) if misses == MOST_MISSES => {
                    return Err(refused(format!("Too many takes failed. {why}")));
                }
                Err(why) => {
                    misses += 1;
                    self.call.say(why).await;
                    continue;
                }
            };
            if let Some(figures) = &heard.figures {
                (echoes, lips) = (echoes + 1, lips + usize::from(heard.failure().is_none()));
                let echo = self.call.is_root().then(|| format!("The echo: {figures}."));
                for line in echo.into_iter().chain(heard.failure().map(|why| why.to_string())) {
                    self.call.say(line).await;
                }
            }
            if let Offer::Again(hint) = offer(enrolment, heard.sound).await? {
                self.call.say(hint).await;
            }
        }
        Ok(2 * lips > echoes)
    }

    async fn record(
        &self,
        hearing: &Hearing<'_>,
        syllable: &str,
        (done, wanted): (usize, usize),
    ) -> Result<Result<Heard, String>, Error> {
        let prompt = |text| self.call.show(Prompt { text, done: done as u32, wanted: wanted as u32 });
        prompt(format!("Face the microphone with your lips closed, and wait to say \"{syllable}\".")).await;
        hearing.pause().await;
        self.check_seat().await?;
        let mut listening = hearing.listen()?;
        let recording = loop {
            match listening.next().await {
                Event::SpeakNow => prompt(format!("Say \"{syllable}\" now.")).await,
                Event::Level(dbfs) => {
                    let share = (1.0 + dbfs / BAR_DB).clamp(0.0, 1.0).into();
                    self.call
                        .show_levels(vec![Level { share, text: format!("microphone {dbfs:>4.0} dBFS") }])
                        .await;
                }
                Event::Done(recording) => break recording,
            }
        };
        drop(listening);
        self.call.show_levels(Vec::new()).await;
        self.check_seat().await?;
        Heard::of(recording).await
    }
}

async fn offer(enrolment: &mut Enrolment, sound: Sound) -> Result<Offer, Error> {
    let offered =
        in_background(std::mem::take(enrolment), move |mut enrolment| (enrolment.offer(&sound), enrolment));
    let offer;
    (offer, *enrolment) = offered.await?;
    offer.map_err(refused)
}

/// Takes of `text` must not sound like another syllable, or an attempt could not tell which was said.
fn check_distinct(known: &[Syllable], text: &str, takes: &[Take]) -> Result<(), Error> {
    let others: Vec<_> = known.iter().filter(|other| other.text != text).collect();
    let templates = others.iter().map(|other| other.template(Matcher::default()));
    let new = Template::derive(takes, Matcher::default()).map_err(refused)?;
    match templates.collect::<Result<Repertoire, _>>()?.too_like(&new) {
        None => Ok(()),
        Some(index) => Err(refused(format!(
            "That sounds too like \"{}\", which is enrolled. Choose a syllable with another vowel.",
            others[index].text
        ))),
    }
}
