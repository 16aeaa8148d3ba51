//! The configuration: `tacit.toml`, then its drop-ins. A later file wins.

mod devices;
mod error;
mod factor_syntax;
mod factors;
mod fits;
mod learning;
mod lockout;
mod profiles;
mod recall;
mod rules;
mod syntax;
mod warnings;

use std::collections::{BTreeMap, BTreeSet};

pub use devices::{DeviceSettings, DisplaySetting};
pub use error::ConfigError;
use error::Source;
pub use factors::{EmgSettings, PatternSettings, VoiceSettings};
pub use fits::OwnFits;
use tacit_factors::Factor;
pub use warnings::Name;

use crate::{Clause, Lockout, Person, Profile, Rule, SecondFactor};

/// A configuration that has been checked. The default names no service, so it lets nobody in.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// In the order in which they are tried.
    pub(crate) clauses: Vec<Clause>,
    /// By name, the shipped ones included.
    pub profiles: BTreeMap<String, Profile>,
    pub lockout: Lockout,
    pub second_factor: SecondFactor,
    /// The factors whose templates follow their owners.
    pub learning: Vec<Factor>,
    pub pattern: PatternSettings,
    pub emg: EmgSettings,
    pub voice: VoiceSettings,
    pub recall: tacit_factors::recall::challenge::Settings,
    pub display: DisplaySetting,
    /// By the name that the device gives itself.
    pub devices: BTreeMap<String, DeviceSettings>,
}

impl Config {
    /// `files` are names, for messages, with their text.
    pub fn parse(files: &[(String, String)]) -> Result<Self, ConfigError> {
        let line_ends =
            |(_, text): &(_, String)| text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_ends: Vec<Vec<_>> = files.iter().map(line_ends).collect();
        let mut parsed = Vec::new();
        for ((file, text), line_ends) in files.iter().zip(&line_ends) {
            let source = Source { file, line_ends };
            parsed.push((
                source,
                toml::from_str::<syntax::File>(text).map_err(|error| source.syntax_error(&error))?,
            ));
        }
        let mut config = Self { learning: learning::all(), ..Self::default() };
        for (source, file) in &parsed {
            config.lockout.update(*source, &file.lockout)?;
            config.second_factor.update(*source, &file.second_factor)?;
            learning::update(&mut config.learning, *source, &file.learning)?;
            config.pattern.update(*source, &file.pattern)?;
            config.emg.update(*source, &file.emg)?;
            config.voice.update(*source, &file.voice)?;
            recall::update(&mut config.recall, *source, &file.recall)?;
        }
        config.pattern.check()?;
        config.emg.check()?;
        config.voice.check()?;
        config.profiles = profiles::all(&parsed, config.voice.without_liveness)?;
        for (source, file) in parsed {
            let clauses = file.rule.iter().map(|table| rules::clause(source, table, &config.profiles));
            let clauses = clauses.collect::<Result<Vec<_>, _>>()?;
            config.clauses.splice(..0, clauses);
            if let Some(display) = file.screen.display {
                config.display = DisplaySetting::parse(source, &display)?;
            }
            for table in file.device {
                config.devices.entry(table.name.clone()).or_default().update(source, table)?;
            }
        }
        Ok(config)
    }

    /// The first that covers the request, or might.
    pub fn clause_for(&self, service: &str, person: &Person, seat: &str) -> Option<&Clause> {
        self.clauses
            .iter()
            .find(|clause| clause.could_cover(service, person) && clause.is_for_seat(Some(seat)))
    }

    /// `None` where Tacit is off. A doubt turns it off too, since the rule that it would skip may be the stricter.
    pub fn rule_for(&self, service: &str, person: &Person, seat: &str) -> Option<&Rule> {
        self.clause_for(service, person, seat).filter(|clause| clause.doubt(person).is_none())?.rule.as_ref()
    }

    /// For enrolling: someone whose finger may lift at any service may lift it there too.
    pub fn most_patient_rule_for(&self, person: &Person, seat: &str) -> Rule {
        let patient =
            self.rules_for(person, seat).map(|(_, rule)| rule).max_by_key(|rule| rule.lift_tolerance);
        patient.cloned().unwrap_or_else(|| Rule::with(Profile::quick()))
    }

    /// Every service that Tacit is on for, for this person at this seat.
    pub fn rules_for(&self, person: &Person, seat: &str) -> impl Iterator<Item = (&str, &Rule)> {
        let services: BTreeSet<_> =
            self.clauses.iter().flat_map(|clause| &clause.services).map(String::as_str).collect();
        services.into_iter().filter_map(move |service| Some((service, self.rule_for(service, person, seat)?)))
    }

    /// Whether any rule names it, for anyone.
    pub fn names_service(&self, service: &str) -> bool {
        self.clauses.iter().any(|clause| clause.is_for_service(service))
    }

    /// Those that a rule names, for one service or for any, which are all that need be looked up.
    pub fn groups(&self, service: Option<&str>) -> BTreeSet<&str> {
        let clauses =
            self.clauses.iter().filter(|clause| service.is_none_or(|service| clause.is_for_service(service)));
        clauses.flat_map(|clause| &clause.groups).map(String::as_str).collect()
    }
}

/// These names reach prompts.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.@+".contains(&byte))
}
