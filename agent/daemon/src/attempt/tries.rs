//! One try after another: the stroke with the forearm, the charge, and the voice and recall if they could decide.

use std::time::Duration;

use futures_util::future::OptionFuture;
use tacit_factors::{
    Factor,
    emg::{Analysis, Take},
};
use tacit_policy::{Plan, Usable};
use tacit_protocol::Error;
use tacit_sensors::{
    audio::{Audio, Cue},
    touch::Device,
};
use tokio::time::Instant;

use super::{Attempt, Tried};
use crate::{
    agent::sentence,
    capture::{Capture, Purposing, Touched},
    forearm::{Knowing, Lost, Recorder},
    recall::{self, Asking},
    voice::{self, Cues, Hearing},
};

/// The sensors of an attempt, other than those that draw. A fault in one, until the try is charged, costs nothing:
/// the attempt goes on without it if the rest can reach the threshold, and otherwise ends.
pub struct Tries<'a> {
    attempt: &'a Attempt<'a>,
    seat: &'a str,
    purpose: &'a Purposing<'a>,
    manner: Manner,
    at_first: Usable,
    usable: Usable,
    recorder: Option<Recorder>,
    forearm: Option<Knowing>,
    audio: Option<Audio>,
    cues: Cues,
}

#[derive(Clone, Copy, Default)]
pub struct Manner {
    /// Nothing is charged, and nothing can be granted.
    pub practice: bool,
    /// Whether the caller is known to show what it is told.
    pub shows_text: bool,
    /// Whether to tell the caller what the tone's echo measured.
    pub figures: bool,
    /// When the caller gives up.
    pub deadline: Option<Instant>,
}

impl<'a> Tries<'a> {
    /// The board starts in the background, while the screen is taken.
    pub fn begin(
        attempt: &'a Attempt<'a>,
        seat: &'a str,
        purpose: &'a Purposing<'a>,
        manner: Manner,
    ) -> Self {
        let Attempt { agent, kit, rule, .. } = attempt;
        let mut usable = kit.usable.clone();
        usable
            .factors
            .retain(|&factor| rule.profile.uses(factor) || (factor == Factor::Voice && manner.figures));
        let cyton = kit.cyton.clone().filter(|_| usable.factors.contains(&Factor::Emg));
        let layout = cyton.as_ref().and_then(|settings| settings.layout().ok());
        Self {
            attempt,
            seat,
            purpose,
            manner,
            at_first: usable.clone(),
            usable,
            recorder: cyton.map(|settings| Recorder::new(agent.start_cyton(settings))),
            forearm: kit
                .forearm
                .as_ref()
                .zip(layout)
                .map(|(forearm, layout)| agent.know_forearm(forearm, &kit.edition, layout)),
            audio: None,
            cues: if rule.cues == Some(true) { agent.cues(kit.card.as_ref(), seat) } else { Cues::default() },
        }
    }

    /// Before each stroke, so that nobody draws for a try that cannot pass or is asked for speech that cannot
    /// count. A desktop lets go of its sound card once the screen is up.
    pub async fn check_sound<Look>(
        &mut self,
        capture: &mut Capture<'_>,
        look: impl Fn() -> Look,
    ) -> Result<(), Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        // A card that was busy at the last go may be free now.
        self.usable.restore(Factor::Voice, &self.at_first);
        let card = self.attempt.kit.card.as_ref().filter(|_| self.usable.factors.contains(&Factor::Voice));
        self.audio = None;
        match capture.meanwhile(OptionFuture::from(card.map(Audio::open)), look).await? {
            Some(Ok(audio)) => {
                if let Some(fault) = audio.tone().err().filter(|_| self.usable.tone) {
                    self.usable.lose_tone(fault);
                }
                self.audio = Some(audio);
            }
            Some(Err(fault)) => self.usable.lose(Factor::Voice, fault),
            None => {}
        }
        self.plan().map(drop)
    }

    pub async fn next<Look>(
        &mut self,
        capture: &mut Capture<'_>,
        time_limit: Duration,
        look: impl Fn() -> Look,
    ) -> Result<Tried, Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        self.cue(Cue::Draw).await;
        let (Touched { device, drawn, .. }, take) = self.stroke(capture, time_limit, &look).await?;
        let (attempt, plan) = (self.attempt, self.plan()?);
        let forearm = take.as_ref().zip(self.forearm.clone());
        let mut tried = attempt.judge(&plan, &device.id, &drawn, forearm, self.manner.practice).await?;
        // Root may watch the echo, whether or not the voice could decide.
        let mut shows_echo = self.manner.figures
            && attempt.kit.voice.as_ref().is_some_and(|voice| voice.tone.band().is_some());
        while let Some(factor) = tried.tally.next().or(shows_echo.then_some(Factor::Voice)) {
            if factor == Factor::Voice {
                self.hear(capture, &look, &mut tried).await?;
                shows_echo = false;
            }
            if factor == Factor::Recall {
                self.ask(capture, &look, &mut tried).await?;
            }
            tried.tally.pass_over(factor);
        }
        // Nobody who has just failed is told how recall stands.
        let missed =
            |factor| attempt.rule.profile.uses(factor) && !plan.uses(factor) && factor != Factor::Recall;
        tried.advice.extend(
            self.usable.absent.iter().filter(|(factor, _)| missed(*factor)).map(|(_, why)| why.clone()),
        );
        capture.call().note(tried.reason());
        Ok(tried)
    }

    /// What a try may need after its stroke.
    pub fn time_after_stroke(&self) -> Duration {
        let times = [(Factor::Voice, voice::ONE_GO), (Factor::Recall, recall::ONE_GO)];
        times.iter().filter(|(factor, _)| self.usable.factors.contains(factor)).map(|(_, time)| time).sum()
    }

    /// The last try may have used up the scenes that another would need.
    pub fn could_pass_again(&self) -> bool {
        self.plan().is_ok()
    }

    pub async fn cue(&self, cue: Cue) {
        self.cues.play(cue).await;
    }

    async fn hear<Look>(
        &self,
        capture: &mut Capture<'_>,
        look: impl Fn() -> Look,
        tried: &mut Tried,
    ) -> Result<(), Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let (attempt, Manner { shows_text, figures, deadline, .. }) = (self.attempt, self.manner);
        let Some((voice, audio)) = attempt.kit.voice.as_ref().zip(self.audio.as_ref()) else { return Ok(()) };
        // Root may watch the echo of a tone that has not shown lips so far.
        let band = voice.tone.band().filter(|_| self.usable.tone || (figures && audio.tone().is_ok()));
        let shows_text = shows_text || capture.has_screen();
        // Nobody is recorded without a sign of it, unless a rule says so.
        let hearing =
            Hearing { agent: attempt.agent, audio, band, cue: attempt.rule.cues.unwrap_or(!shows_text) };
        let echo = hearing.weigh(voice, shows_text, deadline, capture, &look, tried).await?;
        if let Some(echo) = echo.filter(|_| figures) {
            capture.call().say(format!("The echo: {echo}.")).await;
        }
        Ok(())
    }

    async fn ask<Look>(
        &mut self,
        capture: &mut Capture<'_>,
        look: impl Fn() -> Look,
        tried: &mut Tried,
    ) -> Result<(), Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let (Attempt { agent, account, .. }, Self { seat, purpose, manner, .. }) = (self.attempt, &*self);
        if manner.practice {
            tried.findings.push("Pictures would come next. Practice uses none.".to_owned());
            return Ok(());
        }
        let asking = Asking { agent, account, seat, purpose: *purpose, deadline: manner.deadline };
        match asking.ask(tried.tally.wanted_from(Factor::Recall), capture, look).await? {
            Ok(bits) => tried.tally.add_recall(bits),
            Err(why) => tried.findings.push(why),
        }
        if let Err(error) = agent.add_recall(&mut self.usable, account, Some(self.seat)) {
            self.usable.lose(Factor::Recall, sentence(&error));
        }
        Ok(())
    }

    async fn stroke<Look>(
        &mut self,
        capture: &mut Capture<'_>,
        time_limit: Duration,
        look: impl Fn() -> Look,
    ) -> Result<(Touched, Option<Take>), Error>
    where
        Look: Future<Output = Result<Vec<Device>, Error>>,
    {
        let deadline = Instant::now() + time_limit;
        if let Some(recorder) = &mut self.recorder {
            let Lost { why, touched } = match recorder.stroke(capture, deadline, &look).await? {
                // This needs no template, so it tells nothing of the owner.
                Ok((touched, take)) => match Analysis::of(&take, self.attempt.agent.config()?.emg.matcher) {
                    Ok(_) => return Ok((touched, Some(take))),
                    Err(fault) => Lost { why: fault.to_string(), touched: Some(touched) },
                },
                Err(lost) => lost,
            };
            self.recorder = None;
            self.usable.lose(Factor::Emg, &why);
            self.plan()?;
            capture.remark(why).await;
            if let Some(touched) = touched {
                return Ok((touched, None));
            }
        }
        Ok((capture.stroke(deadline - Instant::now(), look).await?, None))
    }

    fn plan(&self) -> Result<Plan, Error> {
        self.attempt.plan(&self.usable)
    }
}
