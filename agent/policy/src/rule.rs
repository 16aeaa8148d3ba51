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
}

impl Rule {
    pub(crate) const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(15);

    pub fn with(profile: Profile) -> Self {
        Self { profile, other_users: false, time_limit: Self::DEFAULT_TIME_LIMIT }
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
