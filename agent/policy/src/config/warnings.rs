//! Rules that are valid, but cannot match or be met.

use tacit_factors::{Bits, Factor};

use super::{Config, ConfigError, DisplaySetting};
use crate::{Clause, Profile, Usable};

/// The only seat that has virtual terminals, and so Tacit's screen.
const SEAT_WITH_SCREEN: &str = "seat0";

/// Something that a rule names, which the machine may lack.
#[derive(Clone, Copy, Debug)]
pub enum Name<'a> {
    Service(&'a str),
    User(&'a str),
    Group(&'a str),
    Seat(&'a str),
}

impl Config {
    pub fn warnings(&self, exists: impl Fn(Name) -> bool) -> Vec<ConfigError> {
        let mut warnings = Vec::new();
        for (index, clause) in self.clauses.iter().enumerate() {
            let unmet = clause.rule.as_ref().and_then(|rule| self.unmet(clause, &rule.profile));
            let found = unknown(clause, &exists)
                .into_iter()
                .chain(hidden(clause, &self.clauses[..index]))
                .chain(unmet);
            let place = &clause.place;
            warnings.extend(found.map(|(problem, suggestion)| ConfigError {
                place: place.clone(),
                problem,
                suggestion,
            }));
        }
        warnings
    }

    /// Even by someone who has enrolled everything.
    fn unmet(&self, clause: &Clause, profile: &Profile) -> Option<(String, String)> {
        let is_for = |seat: &str| clause.is_for_seat(Some(seat));
        let problem = |why: &str| format!("nobody can meet the profile {} here, since {why}", profile.name);
        if profile.needs_screen && self.display == DisplaySetting::None {
            return Some((
                problem("it needs the screen"),
                "Delete display = \"none\" from [screen].".to_owned(),
            ));
        }
        if profile.needs_screen && !is_for(SEAT_WITH_SCREEN) {
            let why = format!("it needs the screen, which only {SEAT_WITH_SCREEN} has");
            return Some((problem(&why), "Choose another profile.".to_owned()));
        }
        let mut best = self.fully_equipped(Factor::ALL);
        if self.display == DisplaySetting::None || !is_for(SEAT_WITH_SCREEN) {
            best.lose(Factor::Recall, "");
        }
        let with_cyton = self.plan(profile, &best).is_ok();
        if self.emg.port.is_none() || !is_for(&self.emg.seat) {
            best.lose(Factor::Emg, "");
        }
        self.plan(profile, &best).is_err().then(|| match with_cyton {
            true => (
                problem("it takes a forearm"),
                "Name a Cyton's port and seat under [emg], or choose a lower profile.".to_owned(),
            ),
            false => (
                problem("its factors do not usually reach it"),
                "Lower its threshold, allow more factors, or use the default matchers.".to_owned(),
            ),
        })
    }

    /// Someone who has enrolled `factors`, with every sensor working as configured.
    pub fn fully_equipped(&self, factors: &[Factor]) -> Usable {
        Usable { tone: true, recall: Bits::CAP, channels: self.emg.channels.len(), ..Usable::only(factors) }
    }
}

fn unknown(clause: &Clause, exists: impl Fn(Name) -> bool) -> Vec<(String, String)> {
    let missing = |names: &[String], kind, name: fn(&str) -> Name, effect| {
        let missing = names.iter().filter(|text| !exists(name(text)));
        missing
            .map(|text| {
                (format!("there is no {kind} called {text:?}{effect}"), "Check its spelling.".to_owned())
            })
            .collect::<Vec<_>>()
    };
    let mut found = [
        missing(&clause.users, "user", |text| Name::User(text), ""),
        missing(
            &clause.groups,
            "group",
            |text| Name::Group(text),
            ", so Tacit is off for all whom it might cover",
        ),
        missing(&clause.seats, "seat", |text| Name::Seat(text), ""),
    ]
    .concat();
    // One rule often names every locker there is, so some are expected to be missing.
    if !clause.services.iter().any(|service| exists(Name::Service(service))) {
        let problem = format!("PAM has no file for {}", clause.services.join(" or "));
        found.push((problem, "Name each service as its file in /etc/pam.d is named.".to_owned()));
    }
    found
}

/// The services for which `earlier` clauses take every request that this one would.
fn hidden(clause: &Clause, earlier: &[Clause]) -> Option<(String, String)> {
    let within = |these: &[String], those: &[String]| these.iter().all(|name| those.contains(name));
    let hides = |other: &&Clause| {
        let has_its_people = !clause.is_for_everyone()
            && within(&clause.users, &other.users)
            && within(&clause.groups, &other.groups);
        (other.is_for_everyone() || has_its_people)
            && (other.seats.is_empty() || (!clause.seats.is_empty() && within(&clause.seats, &other.seats)))
    };
    let hider = |service| {
        Some((service, earlier.iter().filter(hides).find(|other| other.services.contains(service))?))
    };
    let mut hidden: Vec<_> = clause.services.iter().filter_map(hider).collect();
    if hidden.len() < clause.services.len() && clause.is_for_everyone() && clause.seats.is_empty() {
        // That is how a drop-in overrides a general rule.
        hidden.retain(|(_, other)| other.place.file == clause.place.file);
    }
    let services: Vec<_> = hidden.iter().map(|(service, _)| service.as_str()).collect();
    Some((
        format!(
            "this rule never applies to {}, since the one at {} comes first",
            services.join(" or "),
            hidden.first()?.1.place
        ),
        "Put the narrower rule earlier in its file, or in a later file.".to_owned(),
    ))
}
