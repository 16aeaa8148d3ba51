//! A user's forearm as the store keeps it.

use serde::{Deserialize, Serialize};
use tacit_factors::emg::{Fingerprint, Layout, Take, Template};
use tacit_protocol::Error;

const MAX_LAYOUTS: usize = 8;
/// A day or two of unlocking. Each takes about 8 µs to compare.
const MAX_RECENT: usize = 40;

/// The layout of these types is part of the store's format.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub struct Forearm {
    /// Takes that share a layout, oldest first. No group is empty.
    groups: Vec<Vec<Take>>,
}

/// What is needed to know the latest streams, should the radio bring one again.
#[derive(Default, Serialize, Deserialize)]
pub struct Recent(pub Vec<Fingerprint>);

impl Forearm {
    pub fn groups(&self) -> impl Iterator<Item = (&Layout, &[Take])> {
        self.groups.iter().filter_map(|takes| Some((takes.first()?.signal.layout(), &takes[..])))
    }

    /// Empty if that layout is not enrolled.
    pub fn with(&self, layout: &Layout) -> &[Take] {
        self.groups().find(|(known, _)| *known == layout).map_or(&[], |(_, takes)| takes)
    }

    pub fn forget(&mut self, layout: &Layout) {
        self.groups.retain(|takes| takes.first().is_some_and(|take| take.signal.layout() != layout));
    }

    /// `new` share a layout. Takes of other layouts stay, for when the board is wired that way again.
    pub fn add(&mut self, layout: &Layout, new: Vec<Take>) -> Result<(), Error> {
        let mut takes = [self.with(layout), &new].concat();
        takes.drain(..takes.len().saturating_sub(Template::MOST_TAKES));
        self.forget(layout);
        self.groups.push(takes);
        if self.groups.len() > MAX_LAYOUTS {
            return Err(Error::Invalid(format!(
                "A forearm can be enrolled with at most {MAX_LAYOUTS} sets of channels. Run: tacit remove emg"
            )));
        }
        Ok(())
    }
}

impl Recent {
    pub fn note(&mut self, newest: Fingerprint) {
        self.0.push(newest);
        self.0.drain(..self.0.len().saturating_sub(MAX_RECENT));
    }
}
