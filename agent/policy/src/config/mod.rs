//! The configuration: `tacit.toml`, then its drop-ins. A later file wins.

mod error;
mod factor_syntax;
mod factors;
mod fits;
mod syntax;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Duration,
};

pub use error::ConfigError;
use error::{Source, nearest};
pub use factors::{EmgSettings, PatternSettings, VoiceSettings};
pub use fits::OwnFits;
use tacit_factors::Bits;
use toml::Spanned;

use crate::{Profile, Rule, rule::Clause};

/// The name that a rule gives in place of a profile's to turn Tacit off.
const OFF: &str = "off";
/// The module's `timeout=` must be raised too, past 45.
const LONGEST_TIME_LIMIT_S: u64 = 300;
const LONGEST_LIFT_MS: u64 = 2000;

/// A configuration that has been checked. The default names no service, so it lets nobody in.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// In the order in which they are tried.
    clauses: Vec<Clause>,
    pub pattern: PatternSettings,
    pub emg: EmgSettings,
    pub voice: VoiceSettings,
    pub display: DisplaySetting,
    /// By the name that the device gives itself.
    pub devices: BTreeMap<String, DeviceSettings>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceSettings {
    pub ignore: bool,
    pub allow_virtual: bool,
    pub socket: Option<PathBuf>,
    pub built_in: Option<bool>,
    pub calibration: Option<[f32; 6]>,
    pub quarter_turns: Option<u8>,
    /// The connector of the display that it lies on.
    pub output: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum DisplaySetting {
    #[default]
    Auto,
    None,
    /// Frames go to this file, and no terminal is taken.
    File(PathBuf),
}

impl Config {
    /// `files` are names, for messages, with their text.
    pub fn parse(files: &[(String, String)]) -> Result<Self, ConfigError> {
        let mut parsed = Vec::new();
        for (file, text) in files {
            let source = Source { file, text };
            parsed.push((
                source,
                toml::from_str::<syntax::File>(text).map_err(|error| source.syntax_error(&error))?,
            ));
        }
        let mut config = Self::default();
        for (source, file) in &parsed {
            config.pattern.update(*source, &file.pattern)?;
            config.emg.update(*source, &file.emg)?;
            config.voice.update(*source, &file.voice)?;
        }
        config.pattern.check()?;
        config.emg.check()?;
        config.voice.check()?;
        let without_liveness = config.voice.without_liveness;
        let shipped = Profile::shipped(without_liveness);
        let mut profiles = BTreeMap::from(shipped.map(|profile| (profile.name.clone(), profile)));
        for (source, file) in &parsed {
            for (name, table) in &file.profile {
                profiles.insert(
                    name.get_ref().clone(),
                    Profile { without_liveness, ..profile(*source, name, table)? },
                );
            }
        }
        for (source, file) in parsed {
            let clauses = file.rule.into_iter().map(|table| clause(source, table, &profiles));
            config.clauses.splice(..0, clauses.collect::<Result<Vec<_>, _>>()?);
            if let Some(display) = file.screen.display {
                config.display = DisplaySetting::parse(source, &display)?;
            }
            for table in file.device {
                config.devices.entry(table.name.clone()).or_default().update(source, table)?;
            }
        }
        Ok(config)
    }

    /// The first rule that covers the request, unless it turns Tacit off.
    pub fn rule_for(&self, service: &str, user: &str) -> Option<&Rule> {
        self.clauses.iter().find(|clause| clause.covers(service, user))?.rule.as_ref()
    }

    /// For enrolling: someone whose finger may lift at any service may lift it there too.
    pub fn most_patient_rule_for(&self, user: &str) -> Rule {
        let patient = self.rules_for(user).map(|(_, rule)| rule).max_by_key(|rule| rule.lift_tolerance);
        patient.cloned().unwrap_or_else(|| Rule::with(Profile::quick()))
    }

    /// Every service that Tacit is on for, for this user.
    pub fn rules_for(&self, user: &str) -> impl Iterator<Item = (&str, &Rule)> {
        let services: BTreeSet<&str> =
            self.clauses.iter().flat_map(|clause| &clause.services).map(String::as_str).collect();
        services.into_iter().filter_map(move |service| Some((service, self.rule_for(service, user)?)))
    }
}

fn profile(source: Source, name: &Spanned<String>, table: &syntax::Profile) -> Result<Profile, ConfigError> {
    let text = name.get_ref();
    if text == OFF || Profile::shipped(Bits::ZERO).iter().any(|shipped| shipped.name == *text) {
        return Err(source.error(
            name,
            format!("the profile {text} is built in"),
            "Give yours another name.",
        ));
    }
    if !is_plain_name(text) {
        return Err(source.error(
            name,
            format!("{text:?} cannot name a profile"),
            "Use letters, digits and hyphens.",
        ));
    }
    let threshold = Bits::new(*table.bits.get_ref()).filter(|bits| bits.get() >= -Bits::CAP.get());
    let threshold = threshold
        .ok_or_else(|| source.error(&table.bits, "bits is out of range", "Give a number from -8 up."))?;
    Ok(Profile { name: text.clone(), threshold, needs_screen: table.screen, ..Profile::quick() })
}

fn clause(
    source: Source,
    table: syntax::Rule,
    profiles: &BTreeMap<String, Profile>,
) -> Result<Clause, ConfigError> {
    if let Some(empty) = [Some(&table.services), table.users.as_ref()]
        .into_iter()
        .flatten()
        .find(|list| list.get_ref().is_empty())
    {
        return Err(source.error(
            empty,
            "an empty list matches nothing",
            "Name at least one, or delete the rule.",
        ));
    }
    if let Some(odd) = table.services.get_ref().iter().find(|service| !is_plain_name(service)) {
        let advice = "Name each service as its file in /etc/pam.d is named; there are no wildcards.";
        return Err(source.error(&table.services, format!("{odd:?} is not a service's name"), advice));
    }
    let bounded = |key: &str, value: &Option<Spanned<u64>>, least, most| match value {
        Some(value) if !(least..=most).contains(value.get_ref()) => {
            Err(source.error(value, format!("{key} is out of range"), format!("Give {least} to {most}.")))
        }
        value => Ok(value.as_ref().map(|value| *value.get_ref())),
    };
    let time_limit = bounded("time_limit", &table.time_limit, 1, LONGEST_TIME_LIMIT_S)?
        .map_or(Rule::DEFAULT_TIME_LIMIT, Duration::from_secs);
    let lift_tolerance = Duration::from_millis(
        bounded("lift_tolerance_ms", &table.lift_tolerance_ms, 0, LONGEST_LIFT_MS)?.unwrap_or(0),
    );
    let name = table.profile.get_ref();
    let profile = profiles.get(name).cloned();
    if profile.is_none() && name != OFF {
        let advice = nearest(name, profiles.keys().map(String::as_str).chain([OFF]));
        return Err(source.error(&table.profile, format!("there is no profile called {name:?}"), advice));
    }
    if let Some(off) = table
        .screen
        .as_ref()
        .filter(|screen| !screen.get_ref() && profile.as_ref().is_some_and(Profile::needs_screen))
    {
        return Err(source.error(
            off,
            format!("the profile {name} needs the screen"),
            "Delete this line, or choose another profile.",
        ));
    }
    let (trail, screen) = (table.trail.unwrap_or(true), table.screen.map(Spanned::into_inner));
    Ok(Clause {
        services: table.services.get_ref().iter().map(|service| service.to_ascii_lowercase()).collect(),
        users: table.users.map(Spanned::into_inner),
        rule: profile.map(|profile| Rule {
            profile,
            other_users: table.other_users,
            time_limit,
            lift_tolerance,
            trail,
            cues: table.cues,
            screen,
        }),
    })
}

/// These names reach prompts.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.@+".contains(&byte))
}

impl DisplaySetting {
    fn parse(source: Source, value: &Spanned<String>) -> Result<Self, ConfigError> {
        match value.get_ref().as_str() {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            path if path.starts_with('/') => Ok(Self::File(path.into())),
            other => Err(source.error(
                value,
                format!("{other:?} is not a display setting"),
                nearest(other, ["auto", "none"].into_iter()),
            )),
        }
    }
}

impl DeviceSettings {
    fn update(&mut self, source: Source, table: syntax::Device) -> Result<(), ConfigError> {
        self.ignore = table.ignore.unwrap_or(self.ignore);
        self.allow_virtual = table.allow_virtual.unwrap_or(self.allow_virtual);
        self.built_in = table.built_in.or(self.built_in);
        self.output = table.output.or(self.output.take());
        if let Some(socket) = table.socket {
            self.socket = Some(factors::absolute(source, &socket)?);
        }
        if let Some(numbers) = table.calibration {
            let sound = |[a, b, c, d, e, f]: &[f32; 6]| (a * e - b * d).is_normal() && (c + f).is_finite();
            let matrix = numbers.get_ref().as_slice().try_into().ok().filter(sound);
            let advice = "Give libinput's six numbers, such as [1, 0, 0, 0, 1, 0].";
            self.calibration = Some(
                matrix.ok_or_else(|| source.error(&numbers, "this is not a calibration matrix", advice))?,
            );
        }
        if let Some(degrees) = table.rotate {
            let turns = (0..4).find(|&turns| 90 * i64::from(turns) == *degrees.get_ref());
            self.quarter_turns = Some(turns.ok_or_else(|| {
                source.error(&degrees, "rotate is out of range", "Give 0, 90, 180 or 270.")
            })?);
        }
        Ok(())
    }
}
