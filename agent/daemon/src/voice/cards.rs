//! The sound cards that the configuration lets the agent use.

use std::time::Duration;

use tacit_protocol::Error;
use tacit_sensors::audio::{self, Bus, Card, Cue};
use tokio::time::timeout;

use crate::{
    agent::{Agent, unavailable},
    devices::Unusable,
    store::Voice,
};

/// A cue lasts a third of this. An attempt does not wait for a card that is slower.
const CUE_LIMIT: Duration = Duration::from_secs(1);

/// Where an attempt's cues are played, if anywhere.
#[derive(Default)]
pub struct Cues(Option<Card>);

impl Agent {
    /// Every microphone, the likeliest first, with the reason why it may not be used.
    pub fn cards(&self) -> Result<Vec<(Card, Option<Unusable>)>, Error> {
        let config = self.config()?;
        if let Some(socket) = &config.voice.socket {
            return Ok(vec![(Card::socket(socket), None)]);
        }
        let cards = audio::discover()
            .map_err(|error| unavailable(format!("udev cannot list sound cards: {error}.")))?;
        let adjust = |card: Card| {
            let unusable = Unusable::of(config.devices.get(&card.name), card.bus == Bus::Virtual);
            (card, unusable)
        };
        Ok(cards.into_iter().map(adjust).collect())
    }

    /// The first usable one at `seat` that is `wanted`. `absent` is the error if there is none at all.
    pub fn card_at(&self, seat: &str, wanted: impl Fn(&Card) -> bool, absent: &str) -> Result<Card, Error> {
        let here = self.cards()?.into_iter().filter(|(card, _)| card.seat == seat && wanted(card));
        match here.min_by_key(|(_, unusable)| unusable.is_some()) {
            Some((card, None)) => Ok(card),
            Some((card, Some(why))) => {
                Err(unavailable(format!("Tacit cannot use the microphone \"{}\": {why}.", card.name)))
            }
            None => Err(unavailable(absent)),
        }
    }

    pub fn card_for(&self, voice: &Voice, seat: &str) -> Result<Card, Error> {
        let absent = format!("The microphone that you enrolled, \"{}\", is not connected.", voice.card_name);
        self.card_at(seat, |card| card.id == voice.card_id, &absent)
    }

    pub fn cues(&self, enrolled: Option<&Card>, seat: &str) -> Cues {
        Cues(enrolled.cloned().or_else(|| self.card_at(seat, |_| true, "").ok()))
    }
}

impl Cues {
    /// A cue that cannot be played changes nothing.
    pub async fn play(&self, cue: Cue) {
        if let Some(card) = &self.0
            && let Ok(Err(fault)) = timeout(CUE_LIMIT, card.cue(cue)).await
        {
            tracing::info!("No cue: {fault}");
        }
    }
}
