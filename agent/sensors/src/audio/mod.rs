//! A microphone and the speaker beside it: the tone out, a syllable in. No mixer setting is ever changed.

mod card;
mod controls;
mod cue;
mod discover;
mod duplex;
mod fault;
mod link;
mod listening;
mod programme;
mod purpose;
mod recorder;
mod session;

use std::{thread, time::Duration};

use tacit_factors::{liveness::Challenge, voice::Sound};
use tokio::{sync::oneshot, time::timeout};

use self::controls::Output;
pub use self::{
    card::{Bus, Card, Side},
    cue::Cue,
    discover::discover,
    fault::{Cause, Fault},
    link::{Control, Format, State, pcm::Pcm, wire},
    listening::{Event, Heard, Listening},
};

/// For work that takes milliseconds, unless a driver hangs.
const DRIVER_LIMIT: Duration = Duration::from_secs(5);

/// A card whose microphone was usable when it was opened. It holds no device, so the desktop keeps its sound
/// until the voice is asked for, and everything is checked again then.
pub struct Audio {
    card: Card,
    tone: Result<(), Fault>,
}

impl Audio {
    /// Reads the card's controls, and records nothing.
    pub async fn open(card: &Card) -> Result<Self, Fault> {
        let open = |card: Card| {
            let mut link = link::connect(&card)?;
            controls::check_microphone(&card, &mut *link)?;
            Ok(Self { tone: controls::check_speaker(&card, &mut *link, Output::Tone), card })
        };
        on_thread(card, Side::Microphone, open).await
    }

    /// Whether the speaker may play the tone.
    pub fn tone(&self) -> Result<(), &Fault> {
        self.tone.as_ref().copied()
    }

    /// Records one syllable, under the challenge's tone if there is one. The cue is left out where the speaker
    /// cannot play it.
    pub fn listen(&self, challenge: Option<Challenge>, speak_cue: bool) -> Listening {
        Listening::start(&self.card, move |card, listener| {
            session::listen(card, challenge, speak_cue, listener)
        })
    }

    /// Plays and records enrolment's probe. Dropping the future ramps it down.
    pub async fn probe(&self) -> Result<Sound, Fault> {
        Ok(Listening::start(&self.card, session::probe).finish().await?.sound)
    }
}

impl Card {
    /// Through headphones too, and whatever state the microphone is in. It plays to its end even if the future is dropped.
    pub async fn cue(&self, cue: Cue) -> Result<(), Fault> {
        on_thread(self, Side::Speaker, move |card| session::cue(&card, cue)).await
    }
}

/// Not on tokio's blocking pool, where a hung driver would keep the agent from exiting.
fn spawn(card: &Card, side: Side, work: impl FnOnce(Card) + Send + 'static) -> Result<(), Fault> {
    let own = card.clone();
    let spawned = thread::Builder::new().name("audio".to_owned()).spawn(move || work(own));
    spawned.map(drop).map_err(|error| card.fault(side, Cause::Other(error.to_string())))
}

async fn on_thread<T: Send + 'static>(
    card: &Card,
    side: Side,
    work: impl FnOnce(Card) -> Result<T, Fault> + Send + 'static,
) -> Result<T, Fault> {
    let (sender, receiver) = oneshot::channel();
    spawn(card, side, move |card| drop(sender.send(work(card))))?;
    let result = timeout(DRIVER_LIMIT, receiver).await.ok().and_then(Result::ok);
    result.unwrap_or_else(|| Err(card.fault(side, Cause::Stalled)))
}
