//! The three uses of a card, each from opening to closing. They block.

use tacit_factors::liveness::{Challenge, Endpointer, MAX_DELAY_S, Progress, Tone};

use super::{
    Card, Cause, Cue, Event, Fault, Heard, Side,
    controls::{Output, check_microphone, check_speaker},
    cue,
    duplex::{self, Duplex, WARM_UP_S, frames},
    link,
    listening::Listener,
    programme::Programme,
    recorder::{Recorder, mean},
};

const BOTH: [Side; 2] = [Side::Microphone, Side::Speaker];
/// Before the prompt, to learn the room's noise. Without a tone, that is all the wait there is.
const ROOM_S: f32 = 0.4;
/// For the voice to start. It outlasts the tone, so that a late answer is told from none.
const PATIENCE_S: f32 = 4.0;
/// For something clearer, when what was heard may have been a knock. The tone has ended by then.
const DOUBT_S: f32 = 2.2;
/// After the endpointer's longest syllable.
const MAX_SPEECH_S: f32 = 2.0;
/// Recorded while the tone that is already queued plays out. It holds any final consonant.
const TAIL_S: f32 = 0.2;
const LEVEL_S: f32 = 0.1;
/// An amplifier that has been asleep swallows the first moments.
const WAKING_S: f32 = 0.06;

pub(super) fn listen(
    card: &Card,
    challenge: Option<Challenge>,
    wants_cue: bool,
    listener: &Listener,
) -> Result<Heard, Fault> {
    let mut link = link::connect(card)?;
    check_microphone(card, &mut *link)?;
    let mut open_both = |output| {
        check_speaker(card, &mut *link, output)?;
        duplex::open(card, &mut *link, &BOTH)
    };
    let both = match challenge {
        Some(_) => Some(open_both(Output::Tone)?),
        None => wants_cue.then(|| open_both(Output::Cue).ok()).flatten(),
    };
    let formats = both.map_or_else(|| duplex::open(card, &mut *link, &[Side::Microphone]), Ok)?;
    let (rate_hz, has_cue) = (formats.rate_hz, wants_cue && both.is_some());

    let prompt_s = challenge.as_ref().map_or(ROOM_S, Challenge::prompt_s);
    let programme = Programme::default()
        .with_tone(
            challenge.as_ref().and_then(|challenge| challenge.tone(rate_hz)),
            frames(WARM_UP_S, rate_hz),
        )
        .with_cue(
            if has_cue { cue::speak(rate_hz) } else { Vec::new() },
            frames(WARM_UP_S + prompt_s, rate_hz),
        );
    let recorder = Recorder::new(formats, prompt_s + PATIENCE_S + MAX_SPEECH_S + TAIL_S);
    let mut recording =
        Recording { card, listener, duplex: Duplex::start(card, link, formats, programme)?, recorder };

    recording.record_until(prompt_s)?;
    recording.duplex.prompt()?;
    listener.tell(Event::SpeakNow);
    recording.record_syllable(rate_hz, prompt_s)?;
    recording.duplex.fade();
    recording.record_until(recording.recorder.seconds() + TAIL_S)?;
    recording.finish(challenge, has_cue.then_some(prompt_s))
}

pub(super) fn probe(card: &Card, listener: &Listener) -> Result<Heard, Fault> {
    let mut link = link::connect(card)?;
    check_microphone(card, &mut *link)?;
    check_speaker(card, &mut *link, Output::Tone)?;
    let formats = duplex::open(card, &mut *link, &BOTH)?;
    let tone = Tone::probe(formats.rate_hz);
    let tone_s = tone.as_ref().map_or(0, Tone::remaining) as f32 / formats.rate_hz as f32;
    let programme = Programme::default().with_tone(tone, frames(WARM_UP_S, formats.rate_hz));
    let recorder = Recorder::new(formats, tone_s + MAX_DELAY_S);
    let mut recording =
        Recording { card, listener, duplex: Duplex::start(card, link, formats, programme)?, recorder };
    // The channel is chosen while the tone sounds, as in an attempt.
    recording.record_until(tone_s)?;
    recording.recorder.live();
    recording.record_until(tone_s + MAX_DELAY_S)?;
    recording.finish(None, None)
}

pub(super) fn cue(card: &Card, cue: Cue) -> Result<(), Fault> {
    let mut link = link::connect(card)?;
    check_speaker(card, &mut *link, Output::Cue)?;
    let formats = duplex::open(card, &mut *link, &[Side::Speaker])?;
    let programme =
        Programme::default().with_cue(cue.samples(formats.rate_hz), frames(WAKING_S, formats.rate_hz));
    Duplex::start(card, link, formats, programme)?
        .play_out()
        .map_err(|cause| card.fault(Side::Speaker, cause))
}

struct Recording<'a> {
    card: &'a Card,
    listener: &'a Listener,
    duplex: Duplex<'a>,
    recorder: Recorder,
}

impl Recording<'_> {
    fn step(&mut self) -> Result<(), Fault> {
        if self.listener.is_cancelled() {
            return Err(self.card.fault(Side::Microphone, Cause::Cancelled));
        }
        self.recorder.push(self.duplex.step()?);
        Ok(())
    }

    fn record_until(&mut self, seconds: f32) -> Result<(), Fault> {
        while self.recorder.seconds() < seconds && !self.recorder.is_full() {
            self.step()?;
        }
        Ok(())
    }

    fn record_syllable(&mut self, rate_hz: u32, prompt_s: f32) -> Result<(), Fault> {
        let (mut endpointer, mut heard) = (None, frames(prompt_s - ROOM_S, rate_hz));
        let mut level_due_s = prompt_s;
        loop {
            let now_s = self.recorder.seconds();
            let progress = self.recorder.live().map(|samples| {
                let endpointer =
                    endpointer.get_or_insert_with(|| Endpointer::new(rate_hz, mean(&samples[heard..])));
                endpointer.push(samples[heard..].iter().copied());
                heard = samples.len();
                if now_s >= level_due_s {
                    self.listener.tell(Event::Level(endpointer.level_dbfs()));
                    level_due_s = now_s + LEVEL_S;
                }
                endpointer.progress()
            });
            let is_late = now_s >= prompt_s + PATIENCE_S;
            match progress {
                Some(Progress::Ended) => return Ok(()),
                Some(Progress::Unsure) if now_s >= prompt_s + DOUBT_S => return Ok(()),
                Some(Progress::Speaking) if self.recorder.is_full() => return Ok(()),
                Some(Progress::Waiting) if is_late => {
                    return Err(self.card.fault(Side::Microphone, Cause::Silence));
                }
                None if is_late => return Err(self.card.fault(Side::Microphone, Cause::NoSignal)),
                _ => self.step()?,
            }
        }
    }

    fn finish(self, challenge: Option<Challenge>, cue_start_s: Option<f32>) -> Result<Heard, Fault> {
        let sound = self.recorder.finish().map_err(|cause| self.card.fault(Side::Microphone, cause))?;
        Ok(Heard {
            sound,
            challenge,
            cue_s: cue_start_s.map(|start_s| start_s..start_s + cue::SPEAK_HEARD_S),
        })
    }
}
