//! The configuration: `tacit.toml`, then its drop-ins. A later file wins.

mod error;
mod syntax;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    time::Duration,
};

pub use error::ConfigError;
use error::{Source, nearest};
use tacit_factors::{Bits, pattern::Matcher};
use toml::Spanned;

use crate::{Profile, Rule, rule::Clause};

/// The name that a rule gives in place of a profile's to turn Tacit off.
const OFF: &str = "off";
/// `login` ends the whole conversation after 60 seconds, and the module gives up after 45.
const LONGEST_TIME_LIMIT_S: u64 = 40;

/// A configuration that has been checked. The default names no service, so it lets nobody in.
#[derive(Clone, Debug, Default)]
pub struct Config {
    /// In the order in which they are tried.
    clauses: Vec<Clause>,
    pub pattern: PatternSettings,
    /// By the name that the device gives itself.
    pub devices: BTreeMap<String, DeviceSettings>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct PatternSettings {
    pub matcher: Matcher,
    pub allow_guessable: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceSettings {
    pub ignore: bool,
    pub allow_virtual: bool,
    pub socket: Option<PathBuf>,
    pub built_in: Option<bool>,
    pub calibration: Option<[f32; 6]>,
    pub quarter_turns: u8,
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
        let mut profiles = BTreeMap::from(Profile::shipped().map(|profile| (profile.name.clone(), profile)));
        for (source, file) in &parsed {
            for (name, table) in &file.profile {
                profiles.insert(name.get_ref().clone(), profile(*source, name, table)?);
            }
        }
        let mut config = Self::default();
        for (source, file) in parsed {
            let clauses = file.rule.into_iter().map(|table| clause(source, table, &profiles));
            config.clauses.splice(..0, clauses.collect::<Result<Vec<_>, _>>()?);
            config.pattern.update(source, file.pattern)?;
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

    /// Every service that Tacit is on for, for this user.
    pub fn rules_for(&self, user: &str) -> impl Iterator<Item = (&str, &Rule)> {
        let services: BTreeSet<&str> =
            self.clauses.iter().flat_map(|clause| &clause.services).map(String::as_str).collect();
        services.into_iter().filter_map(move |service| Some((service, self.rule_for(service, user)?)))
    }
}

fn profile(source: Source, name: &Spanned<String>, table: &syntax::Profile) -> Result<Profile, ConfigError> {
    let text = name.get_ref();
    if text == OFF || Profile::shipped().iter().any(|shipped| shipped.name == *text) {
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
    Ok(Profile { name: text.clone(), threshold, needs_screen: false })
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
    let time_limit = match &table.time_limit {
        None => Rule::DEFAULT_TIME_LIMIT,
        Some(seconds) if (1..=LONGEST_TIME_LIMIT_S).contains(seconds.get_ref()) => {
            Duration::from_secs(*seconds.get_ref())
        }
        Some(seconds) => {
            return Err(source.error(
                seconds,
                "time_limit is out of range",
                format!("Give 1 to {LONGEST_TIME_LIMIT_S} seconds."),
            ));
        }
    };
    let name = table.profile.get_ref();
    let profile = profiles.get(name).cloned();
    if profile.is_none() && name != OFF {
        let advice = nearest(name, profiles.keys().map(String::as_str).chain([OFF]));
        return Err(source.error(&table.profile, format!("there is no profile called {name:?}"), advice));
    }
    Ok(Clause {
        services: table.services.get_ref().iter().map(|service| service.to_ascii_lowercase()).collect(),
        users: table.users.map(Spanned::into_inner),
        rule: profile.map(|profile| Rule { profile, other_users: table.other_users, time_limit }),
    })
}

/// These names reach prompts.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.@+".contains(&byte))
}

impl PatternSettings {
    fn update(&mut self, source: Source, table: syntax::Pattern) -> Result<(), ConfigError> {
        self.allow_guessable = table.allow_guessable.unwrap_or(self.allow_guessable);
        if let Some(name) = table.matcher {
            self.matcher = name.get_ref().parse().map_err(|_| {
                let known: Vec<_> = Matcher::ALL.iter().map(Matcher::to_string).collect();
                let advice = nearest(name.get_ref(), known.iter().map(String::as_str));
                source.error(&name, format!("there is no matcher called {:?}", name.get_ref()), advice)
            })?;
        }
        Ok(())
    }
}

impl DeviceSettings {
    fn update(&mut self, source: Source, table: syntax::Device) -> Result<(), ConfigError> {
        self.ignore = table.ignore.unwrap_or(self.ignore);
        self.allow_virtual = table.allow_virtual.unwrap_or(self.allow_virtual);
        self.built_in = table.built_in.or(self.built_in);
        if let Some(socket) = table.socket {
            if !socket.get_ref().is_absolute() {
                return Err(source.error(&socket, "the socket's path is relative", "Start it with /."));
            }
            self.socket = Some(socket.into_inner());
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
            self.quarter_turns = turns
                .ok_or_else(|| source.error(&degrees, "rotate is out of range", "Give 0, 90, 180 or 270."))?;
        }
        Ok(())
    }
}
