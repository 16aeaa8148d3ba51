//! What Tacit decides, apart from how it learns the facts. Nothing here does I/O or reads a clock.
//!
//! A [`Config`] gives the [`Rule`] for a request, whose [`Profile`] makes a [`Plan`]. The [`Ledger`] charges a
//! try, the [`ChargedTry`] compares the stroke, and the [`Tally`] of evidence may give a [`Grant`].
#![forbid(unsafe_code)]

mod config;
mod ledger;
mod profile;
mod rule;
mod tally;

pub use config::{
    Config, ConfigError, DeviceSettings, DisplaySetting, EmgSettings, OwnFits, PatternSettings, VoiceSettings,
};
pub use ledger::{Charge, ChargedTry, Door, Ledger, Off, UnixTime};
pub use profile::{Plan, Profile, Shortfall, Usable};
pub use rule::{Rule, ServiceKind};
pub use tally::{Grant, Judgement, Tally};
