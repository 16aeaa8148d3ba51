use std::{fmt, time::Duration};

use crate::Profile;

/// What applies to one service and user.
#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub profile: Profile,
    /// Whoever owns the seat may ask about another user, as with `su`.
    pub other_users: bool,
    /// How long the agent waits for a stroke.
    pub time_limit: Duration,
    /// A finger that is back within this time has not lifted.
    pub lift_tolerance: Duration,
    /// Whether the screen shows the stroke.
    pub trail: bool,
    /// Whether a sound marks each step of an attempt. `None` marks only a call to speak that may go unseen.
    pub cues: Option<bool>,
    /// `None` leaves it to the kind of service.
    pub(crate) screen: Option<bool>,
}

impl Rule {
    pub fn with(profile: Profile) -> Self {
        Self {
            time_limit: profile.time_limit,
            profile,
            other_users: false,
            lift_tolerance: Duration::ZERO,
            trail: true,
            cues: None,
            screen: None,
        }
    }

    /// Taking the display interrupts a running desktop's sound, so by default only a way in takes it.
    pub fn wants_screen(&self, service: &str) -> bool {
        self.profile.needs_screen || self.screen.unwrap_or(ServiceKind::of(service) == ServiceKind::Entry)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServiceKind {
    /// Runs a command as someone else.
    Command,
    Polkit,
    /// A login screen or a locker.
    Entry,
}

impl ServiceKind {
    pub fn of(service: &str) -> Self {
        match service.to_ascii_lowercase().as_str() {
            "sudo" | "sudo-i" | "su" | "su-l" | "doas" => Self::Command,
            "polkit-1" => Self::Polkit,
            _ => Self::Entry,
        }
    }
}

/// One `[[rule]]`: whom it covers, and what they get.
#[derive(Clone, Debug)]
pub struct Clause {
    pub place: Place,
    /// In lower case, as libpam gives them.
    pub(crate) services: Vec<String>,
    /// With neither users nor groups, it covers everyone.
    pub(crate) users: Vec<String>,
    pub(crate) groups: Vec<String>,
    /// With none, it covers every seat, and callers who are at none.
    pub(crate) seats: Vec<String>,
    /// `None` turns Tacit off.
    pub rule: Option<Rule>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

/// The user whom a request is about.
#[derive(Clone, Debug, Default)]
pub struct Person {
    pub name: String,
    /// At least those of their groups that a rule names.
    pub groups: Vec<String>,
    /// Those that could not be looked up. A directory that is down looks just like a group that does not exist.
    pub unknown_groups: Vec<String>,
}

impl Clause {
    /// At some seat, and counting a group that is in doubt as theirs.
    pub(crate) fn could_cover(&self, service: &str, person: &Person) -> bool {
        self.is_for_service(service) && (self.surely_names(person) || self.doubt(person).is_some())
    }

    /// A group that could not be looked up, where that leaves it open whether this covers the person.
    pub fn doubt(&self, person: &Person) -> Option<&str> {
        let unknown = self.groups.iter().find(|group| person.unknown_groups.contains(group));
        unknown.filter(|_| !self.surely_names(person)).map(String::as_str)
    }

    pub(crate) fn is_for_service(&self, service: &str) -> bool {
        self.services.iter().any(|named| named.eq_ignore_ascii_case(service))
    }

    pub(crate) fn is_for_seat(&self, seat: Option<&str>) -> bool {
        self.seats.is_empty() || self.seats.iter().any(|named| Some(named.as_str()) == seat)
    }

    fn surely_names(&self, person: &Person) -> bool {
        self.is_for_everyone()
            || self.users.contains(&person.name)
            || self.groups.iter().any(|group| person.groups.contains(group))
    }

    pub(crate) fn is_for_everyone(&self) -> bool {
        self.users.is_empty() && self.groups.is_empty()
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
