//! Keeps the speaker a fixed way ahead of the microphone, and the tone out of headphones.

use std::time::{Duration, Instant};

use zeroize::Zeroizing;

use super::{
    Bus, Card, Cause, Fault, Format, Side, controls::has_headphones, link::Link, programme::Programme,
};

const RATES_HZ: [u32; 2] = [48_000, 44_100];
/// Digital microphones fade in over the first 350 ms, which would look like motion.
pub(super) const WARM_UP_S: f32 = 0.4;
/// The thread can be held up for this long, and a cancel takes as long to be heard.
const LEAD_S: f32 = 0.2;
/// Nobody hears a virtual card, and it may run in an emulator.
const VIRTUAL_LEAD_S: f32 = 0.6;
/// The most that is read at once, and how often the jacks are looked at.
pub(super) const BLOCK_S: f32 = 0.1;
/// A card that moves no sound for this long has stopped.
pub(super) const STALL: Duration = Duration::from_secs(3);
/// More than any array has.
const MAX_CHANNELS: usize = 32;

pub(super) fn frames(seconds: f32, rate_hz: u32) -> usize {
    (seconds * rate_hz as f32).round() as usize
}

/// Opens the sides at the first rate that all of them take.
pub(super) fn open(card: &Card, link: &mut dyn Link, sides: &[Side]) -> Result<Formats, Fault> {
    let mut open_at = |rate_hz| {
        let mut formats = Formats { rate_hz, microphone: None, speaker: None };
        for &side in sides {
            let format = link.open(side, rate_hz).map_err(|cause| card.fault(side, cause))?;
            if !(1..=MAX_CHANNELS).contains(&format.channels) || format.buffer <= format.period {
                return Err(card.fault(side, Cause::Unsupported));
            }
            match side {
                Side::Microphone => formats.microphone = Some(format),
                Side::Speaker => formats.speaker = Some(format),
            }
        }
        Ok(formats)
    };
    let [preferred, other] = RATES_HZ;
    open_at(preferred)
        .or_else(|fault| if fault.cause == Cause::Unsupported { open_at(other) } else { Err(fault) })
}

#[derive(Clone, Copy)]
pub(super) struct Formats {
    pub(super) rate_hz: u32,
    microphone: Option<Format>,
    speaker: Option<Format>,
}

impl Formats {
    /// The microphone's.
    pub(super) fn channels(&self) -> usize {
        self.microphone.map_or(0, |format| format.channels)
    }

    /// How many frames to keep queued. The microphone reports only once a period, so that is two at least.
    fn lead(&self, speaker: Format, bus: Bus) -> usize {
        let wanted = frames(if bus == Bus::Virtual { VIRTUAL_LEAD_S } else { LEAD_S }, self.rate_hz);
        let period = self.microphone.map_or(0, |format| format.period).max(speaker.period);
        wanted.max(period.saturating_mul(3)).min(speaker.buffer - speaker.period).min(self.rate_hz as usize)
    }
}

/// A card under way. However it is dropped, the tone ramps down first and the devices are closed.
pub(super) struct Duplex<'a> {
    card: &'a Card,
    link: Box<dyn Link>,
    formats: Formats,
    /// None when the speaker is not playing.
    programme: Option<Programme>,
    block: Zeroizing<Vec<f32>>,
    /// In frames, the warm-up included.
    recorded: usize,
    jacks_due: usize,
    last_sound: Instant,
}

impl<'a> Duplex<'a> {
    pub(super) fn start(
        card: &'a Card,
        mut link: Box<dyn Link>,
        formats: Formats,
        mut programme: Programme,
    ) -> Result<Self, Fault> {
        let fault = |side| move |cause| card.fault(side, cause);
        if let Some(speaker) = formats.speaker {
            link.play(programme.next(formats.lead(speaker, card.bus))).map_err(fault(Side::Speaker))?;
        }
        // The microphone goes first, so that the tone is not recorded as arriving before it left.
        for (side, format) in [(Side::Microphone, formats.microphone), (Side::Speaker, formats.speaker)] {
            if format.is_some() {
                link.start(side).map_err(fault(side))?;
            }
        }
        Ok(Self {
            card,
            link,
            formats,
            programme: formats.speaker.map(|_| programme),
            block: Zeroizing::new(vec![0.0; frames(BLOCK_S, formats.rate_hz) * formats.channels()]),
            recorded: 0,
            jacks_due: 0,
            last_sound: Instant::now(),
        })
    }

    /// The next interleaved frames after the warm-up, which may be none. As many are queued for the speaker.
    pub(super) fn step(&mut self) -> Result<&[f32], Fault> {
        let (card, channels) = (self.card, self.formats.channels());
        let count = self.link.record(&mut self.block).map_err(|cause| card.fault(Side::Microphone, cause))?
            / channels;
        if count > 0 {
            self.last_sound = Instant::now();
        } else if self.last_sound.elapsed() > STALL {
            return Err(card.fault(Side::Microphone, Cause::Stalled));
        }
        let cold = frames(WARM_UP_S, self.formats.rate_hz).saturating_sub(self.recorded).min(count);
        self.recorded += count;
        if let Err(cause) = self.watch_jacks().and_then(|()| self.feed(count)) {
            // Whatever is queued is dropped: a click does less harm in an ear than the rest of the tone.
            self.programme = None;
            return Err(card.fault(Side::Speaker, cause));
        }
        Ok(&self.block[cold * channels..count * channels])
    }

    pub(super) fn prompt(&mut self) -> Result<(), Fault> {
        self.link.prompt().map_err(|cause| self.card.fault(Side::Microphone, cause))
    }

    /// Starts the ramp down, behind what is queued.
    pub(super) fn fade(&mut self) {
        self.programme.iter_mut().for_each(Programme::stop);
    }

    /// Plays the rest of the programme, and returns when it has been heard.
    pub(super) fn play_out(&mut self) -> Result<(), Cause> {
        let Some(mut programme) = self.programme.take() else { return Ok(()) };
        self.link.play(programme.next(programme.remaining()))?;
        self.link.drain(programme.silent())
    }

    fn watch_jacks(&mut self) -> Result<(), Cause> {
        if self.recorded < self.jacks_due || !self.programme.as_ref().is_some_and(Programme::has_tone) {
            return Ok(());
        }
        self.jacks_due = self.recorded + frames(BLOCK_S, self.formats.rate_hz);
        if has_headphones(&self.link.state(Side::Speaker)?.controls) {
            Err(Cause::Headphones)
        } else {
            Ok(())
        }
    }

    fn feed(&mut self, count: usize) -> Result<(), Cause> {
        self.programme.as_mut().map_or(Ok(()), |programme| self.link.play(programme.next(count)))
    }
}

impl Drop for Duplex<'_> {
    fn drop(&mut self) {
        self.fade();
        // A speaker that fails now is silent, which is all that is wanted of it.
        self.play_out().ok();
    }
}
