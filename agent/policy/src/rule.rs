use std::time::Duration;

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
    pub(crate) const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(15);

    pub fn with(profile: Profile) -> Self {
        Self {
            profile,
            other_users: false,
            time_limit: Self::DEFAULT_TIME_LIMIT,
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
pub(crate) struct Clause {
    /// In lower case, as libpam gives them.
    pub(crate) services: Vec<String>,
    /// `None` covers everyone.
    pub(crate) users: Option<Vec<String>>,
    /// `None` turns Tacit off.
    pub(crate) rule: Option<Rule>,
}

impl Clause {
    pub(crate) fn covers(&self, service: &str, user: &str) -> bool {
        self.services.iter().any(|named| named.eq_ignore_ascii_case(service))
            && self.users.as_ref().is_none_or(|users| users.iter().any(|named| named == user))
    }
}
