//! What a user has enrolled beside the pattern, and whether its sensors are there. Nothing here opens a device.

use std::sync::Arc;

use tacit_factors::Factor;
use tacit_policy::Usable;
use tacit_protocol::Error;
use tacit_sensors::{audio::Card, cyton};

use crate::{
    accounts::Account,
    agent::{Agent, sentence},
    store::{Edition, Forearm, Patterns, Voice},
};

#[derive(Default)]
pub struct Kit {
    pub usable: Usable,
    /// Of the store, when this was read.
    pub edition: Edition,
    pub forearm: Option<Arc<Forearm>>,
    pub cyton: Option<cyton::Settings>,
    pub voice: Option<Voice>,
    pub card: Option<Card>,
}

impl Agent {
    /// Only `wanted` factors are read. Without a `seat`, files stand in for the sensors. A fault in one factor,
    /// a damaged file included, leaves the others usable.
    pub fn kit(
        &self,
        account: &Account,
        patterns: &Patterns,
        seat: Option<&str>,
        wanted: impl Fn(Factor) -> bool,
    ) -> Kit {
        let mut kit = Kit { edition: self.store.edition(account), ..Kit::default() };
        for &factor in Factor::ALL.iter().filter(|&&factor| wanted(factor)) {
            let enrolled = match factor {
                Factor::Pattern => Ok(!patterns.devices.is_empty()),
                Factor::Emg => self.add_forearm(&mut kit, account, seat),
                Factor::Voice => self.add_voice(&mut kit, account, seat),
                Factor::Recall => self.add_recall(&mut kit.usable, account, seat),
            };
            match enrolled {
                Ok(enrolled) => kit.usable.factors.extend(enrolled.then_some(factor)),
                Err(error) => kit.usable.lose(factor, sentence(&error)),
            }
        }
        kit
    }

    fn add_forearm(&self, kit: &mut Kit, account: &Account, seat: Option<&str>) -> Result<bool, Error> {
        kit.forearm = self.stored_forearm(account)?;
        let Some(forearm) = &kit.forearm else { return Ok(false) };
        kit.cyton = seat.map(|seat| self.cyton_for(forearm, seat)).transpose()?;
        kit.usable.channels = match &kit.cyton {
            Some(settings) => settings.channels.len(),
            None => forearm.groups().map(|(layout, _)| layout.channels.len()).max().unwrap_or(0),
        };
        Ok(true)
    }

    pub(super) fn add_recall(
        &self,
        usable: &mut Usable,
        account: &Account,
        seat: Option<&str>,
    ) -> Result<bool, Error> {
        let most = self.most_from_recall(account, seat)?;
        usable.recall = most.unwrap_or_default();
        Ok(most.is_some())
    }

    fn add_voice(&self, kit: &mut Kit, account: &Account, seat: Option<&str>) -> Result<bool, Error> {
        kit.voice = self.store.voice(account)?;
        let Some(voice) = &kit.voice else { return Ok(false) };
        let Some(seat) = seat else {
            kit.usable.lose_tone("A file cannot show that a voice is live.");
            return Ok(true);
        };
        kit.card = Some(self.card_for(voice, seat)?);
        match voice.tone.lack() {
            Some(why) => kit.usable.lose_tone(why),
            None => kit.usable.tone = true,
        }
        Ok(true)
    }
}
