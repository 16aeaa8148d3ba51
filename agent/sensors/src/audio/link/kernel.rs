//! A card behind ALSA.

use alsa::{Ctl, Direction, HCtl, ctl::ElemIface, hctl::Elem};

use super::{Control, Format, Link, State, pcm::Pcm};
use crate::audio::{Cause, Side, card::Port, discover::is_present};

/// An array's dead pair may be either one. A second speaker pair would only add to the tone.
const MICROPHONES: u32 = 4;
const SPEAKERS: u32 = 2;

pub(super) struct Kernel {
    microphone: End,
    speaker: Option<End>,
}

struct End {
    port: Port,
    /// Kept, because the jacks are read ten times a second.
    controls: Option<(Ctl, HCtl)>,
    pcm: Option<Pcm>,
}

impl Kernel {
    pub(super) fn new(microphone: Port, speaker: Option<Port>) -> Self {
        let end = |port| End { port, controls: None, pcm: None };
        Self { microphone: end(microphone), speaker: speaker.map(end) }
    }

    fn end(&mut self, side: Side) -> Result<&mut End, Cause> {
        match side {
            Side::Microphone => Ok(&mut self.microphone),
            Side::Speaker => self.speaker.as_mut().ok_or(Cause::NoSpeaker),
        }
    }

    fn pcm(&mut self, side: Side) -> Result<&mut Pcm, Cause> {
        self.end(side)?.pcm.as_mut().ok_or(Cause::Vanished)
    }
}

impl Link for Kernel {
    fn state(&mut self, side: Side) -> Result<State, Cause> {
        let End { port, controls, .. } = self.end(side)?;
        let (card, mixer) = match controls {
            Some(controls) => controls,
            none => none.insert(open_controls(port)?),
        };
        let info = card.pcm_info(port.device, 0, direction(side))?;
        Ok(State {
            is_free: info.get_subdevices_avail() == info.get_subdevices_count(),
            controls: mixer
                .elem_iter()
                .filter_map(|element| control(&element).transpose())
                .collect::<Result<_, _>>()?,
        })
    }

    fn open(&mut self, side: Side, rate_hz: u32) -> Result<Format, Cause> {
        let end = self.end(side)?;
        end.pcm = None;
        let channels = if side == Side::Microphone { MICROPHONES } else { SPEAKERS };
        let pcm = Pcm::open(&end.port.card_id, end.port.device, direction(side), rate_hz, channels)?;
        // Asked after opening, so that no other card can have taken the name in between.
        if !is_present(&end.port) || !pcm.is_hardware(end.port.card_number, end.port.device)? {
            return Err(Cause::Vanished);
        }
        Ok(end.pcm.insert(pcm).format())
    }

    fn start(&mut self, side: Side) -> Result<(), Cause> {
        self.pcm(side)?.start()
    }

    fn play(&mut self, samples: &[f32]) -> Result<(), Cause> {
        self.pcm(Side::Speaker)?.write(samples)
    }

    fn record(&mut self, frames: &mut [f32]) -> Result<usize, Cause> {
        self.pcm(Side::Microphone)?.read(frames)
    }

    fn drain(&mut self, silent: usize) -> Result<(), Cause> {
        self.pcm(Side::Speaker)?.drain(silent)
    }
}

fn direction(side: Side) -> Direction {
    match side {
        Side::Microphone => Direction::Capture,
        Side::Speaker => Direction::Playback,
    }
}

fn open_controls(port: &Port) -> Result<(Ctl, HCtl), Cause> {
    // Asked first too, since alsa-lib complains of a missing card on stderr.
    if !is_present(port) {
        return Err(Cause::Vanished);
    }
    let name = format!("hw:CARD={}", port.card_id);
    let (card, mixer) = (Ctl::new(&name, true)?, HCtl::new(&name, true)?);
    mixer.load()?;
    Ok((card, mixer))
}

fn control(element: &Elem) -> alsa::Result<Option<Control>> {
    let id = element.get_id()?;
    let (ElemIface::Card | ElemIface::Mixer, Ok(name)) = (id.get_interface(), id.get_name()) else {
        return Ok(None);
    };
    let is_on = match name.ends_with(" Switch") || name.ends_with(" Jack") {
        true => match element.read() {
            Ok(value) => {
                (0..).map_while(|channel| value.get_boolean(channel)).reduce(|one, other| one || other)
            }
            // A jack must be known. A switch that cannot be read is left for the recording to show.
            Err(error) if name.ends_with(" Jack") => return Err(error),
            Err(_) => None,
        },
        false => None,
    };
    Ok(Some(Control { name: name.to_owned(), is_on: is_on.unwrap_or(true) }))
}
