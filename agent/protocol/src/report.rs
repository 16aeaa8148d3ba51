//! What `Status` and `Devices` return, as JSON, so that a field can be added without a new interface.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    /// Why the agent's configuration is not in force.
    pub configuration_error: Option<String>,
    /// Why the last reload was refused, and an earlier policy is still in force.
    pub reload_error: Option<String>,
    pub users: Vec<User>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct User {
    pub name: String,
    pub uid: u32,
    pub enrolments: Vec<Enrolment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recall: Option<Recall>,
    /// `None` unless enrolled.
    pub lockout: Option<Lockout>,
    pub services: Vec<Service>,
    /// Anything that keeps Tacit, or one of its factors, from this user, such as a damaged file.
    pub problems: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Enrolment {
    pub factor: String,
    pub device: String,
    pub device_id: String,
    pub takes: usize,
    /// From granted attempts, beside those.
    #[serde(default)]
    pub learnt: usize,
    pub present: bool,
    /// Of a voice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub syllables: Option<usize>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Recall {
    /// Each day that there are scenes of, in words, the latest first.
    pub footage: Vec<String>,
    /// Those that may still be shown.
    pub pictures: usize,
    /// About how many those make.
    pub challenges: usize,
    /// What each of those is worth.
    pub bits_each: f64,
    /// Why recall is unavailable.
    pub problem: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Lockout {
    /// For sudo, login and other callers that run as root.
    pub root_callers: Standing,
    /// For lockers and other callers that run as the user.
    pub own_callers: Standing,
    pub second_factor: Standing,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standing {
    pub tries_left: u32,
    /// Why there are none.
    pub off: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Service {
    pub name: String,
    pub profile: String,
    /// Why the user's enrolment does not meet the profile.
    pub shortfall: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Device {
    pub id: String,
    pub name: String,
    pub kind: String,
    pub seat: String,
    pub built_in: bool,
    /// Why the agent would not use it now.
    pub unusable: Option<String>,
}

impl fmt::Display for Recall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        write!(f, "{} picture{} left, ", self.pictures, plural(self.pictures))?;
        match self.challenges {
            0 => write!(f, "too few for a challenge"),
            count => {
                write!(f, "enough for about {count} challenge{} of {:.1} bits", plural(count), self.bits_each)
            }
        }
    }
}
