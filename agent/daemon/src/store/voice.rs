//! A user's voice as the store keeps it.

use serde::{Deserialize, Serialize};
use tacit_factors::{
    liveness::Band,
    voice::{Matcher, Take, Template},
};
use tacit_protocol::Error;
use zeroize::ZeroizeOnDrop;

use crate::agent::unavailable;

/// The paper's six vowels, and two to spare.
const MAX_SYLLABLES: usize = 8;
/// Of each syllable: two sittings' worth, which is what the matchers use.
const MAX_TAKES: usize = 10;

/// The layout of these types is part of the store's format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Voice {
    /// No other microphone is listened to, since any USB gadget can pose as one.
    pub card_id: String,
    pub card_name: String,
    pub tone: Tone,
    /// In the order enrolled.
    pub syllables: Vec<Syllable>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Syllable {
    pub text: String,
    takes: Vec<Packed>,
}

/// An encoded take. Every prompt for a password reads this file, and only speech needs the takes decoded.
#[derive(Clone, PartialEq, Serialize, Deserialize, ZeroizeOnDrop)]
struct Packed(#[serde(with = "serde_bytes")] Vec<u8>);

/// What enrolment found out about the inaudible tone.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Tone {
    Declined,
    /// The machine cannot carry it, for the reason given.
    Unfit(String),
    /// The machine carries it, but its echo did not show the owner's lips.
    Blind(Band),
    Works(Band),
}

impl Voice {
    pub fn add(&mut self, text: &str, new: &[Take]) -> Result<(), Error> {
        let index = self.syllables.iter().position(|known| known.text == text).unwrap_or_else(|| {
            self.syllables.push(Syllable { text: text.to_owned(), takes: Vec::new() });
            self.syllables.len() - 1
        });
        let takes = &mut self.syllables[index].takes;
        for take in new {
            takes.push(Packed(postcard::to_stdvec(take).map_err(unavailable)?));
        }
        takes.drain(..takes.len().saturating_sub(MAX_TAKES));
        if self.syllables.len() > MAX_SYLLABLES {
            return Err(Error::Invalid(format!("A voice has at most {MAX_SYLLABLES} syllables.")));
        }
        Ok(())
    }
}

impl Syllable {
    pub fn count(&self) -> usize {
        self.takes.len()
    }

    pub fn template(&self, matcher: Matcher) -> Result<Template, Error> {
        let unusable = |cause: String| {
            unavailable(format!(
                "The voice's enrolment cannot be used: {cause}. Run: tacit enroll voice --replace"
            ))
        };
        let takes =
            self.takes.iter().map(|packed| postcard::from_bytes(&packed.0)).collect::<Result<Vec<Take>, _>>();
        Template::derive(&takes.map_err(|error| unusable(error.to_string()))?, matcher)
            .map_err(|error| unusable(error.to_string()))
    }
}

impl Tone {
    /// Where the user has agreed to it and the machine carries it.
    pub fn band(&self) -> Option<Band> {
        if let Self::Blind(band) | Self::Works(band) = self { Some(*band) } else { None }
    }

    /// Why it cannot show that a voice is live.
    pub fn lack(&self) -> Option<String> {
        let cause = match self {
            Self::Works(_) => return None,
            Self::Declined => "You did not agree to it.",
            Self::Unfit(why) => why,
            Self::Blind(_) => "Its echo did not show your lips when you enrolled.",
        };
        Some(format!(
            "Your voice needs the inaudible tone. {cause} To try it again, run: tacit enroll voice --add --tone"
        ))
    }
}
