//! What Tacit decides, apart from how it learns the facts. Nothing here does I/O or reads a clock.
//!
//! A [`Config`] gives the [`Rule`] for a request, and a [`Plan`] for its [`Profile`]. The [`Ledger`] charges a
//! try, the [`ChargedTry`] compares the stroke, and the [`Tally`] of evidence may give a [`Grant`].
#![forbid(unsafe_code)]

mod config;
mod ledger;
mod lockout;
mod odds;
mod plan;
mod profile;
mod rule;
mod second_factor;
mod sum;
mod tally;
mod usable;

pub use config::{
    Config, ConfigError, DeviceSettings, DisplaySetting, EmgSettings, Name, OwnFits, PatternSettings,
    VoiceSettings,
};
pub use ledger::{Charge, ChargedTry, Ledger};
pub use lockout::{Door, Lockout, Now, Off, UnixTime};
pub use odds::Odds;
pub use plan::{Plan, Shortfall};
pub use profile::Profile;
pub use rule::{Clause, Person, Place, Rule, ServiceKind};
pub use second_factor::{SecondFactor, Standing, Waiver};
pub use sum::Replayed;
pub use tally::{Grant, Judgement, Tally};
pub use usable::Usable;
