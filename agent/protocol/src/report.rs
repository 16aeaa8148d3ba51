//! What `Status`, `Devices`, `Health` and `Prospects` return, as JSON, so that a field can be added without a new interface.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Status {
    /// The agent's.
    #[serde(default)]
    pub version: String,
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
    /// No account has this name and uid.
    #[serde(default)]
    pub orphan: bool,
    pub enrolments: Vec<Enrolment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recall: Option<Recall>,
    /// `None` unless enrolled.
    pub lockout: Option<Lockout>,
    pub services: Vec<Service>,
    /// Whether the enrolment can meet each.
    #[serde(default)]
    pub profiles: BTreeMap<String, bool>,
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

#[derive(Debug, Serialize, Deserialize)]
pub struct Health {
    pub key: KeyPlace,
    /// Or not needed yet.
    pub key_is_sound: bool,
    /// Another build has been installed since the agent started.
    pub is_replaced: bool,
    pub findings: Vec<Finding>,
}

#[derive(Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum KeyPlace {
    NoneYet,
    Tpm,
    File,
    /// With the reason why the TPM is not used.
    FileBesideTpm(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub check: String,
    pub problem: String,
    pub fix: String,
}

/// How one user would fare at a service.
#[derive(Debug, Serialize, Deserialize)]
pub struct Prospect {
    pub user: String,
    pub is_administrator: bool,
    /// An attempt or a verification, since the pattern was enrolled.
    pub has_passed: bool,
    /// A `second-factor` line would let the password alone pass.
    pub is_waived: bool,
    /// The chance in one try of the owner, and of someone who knows the dots; or why no attempt could start.
    pub odds: Result<(f64, f64), String>,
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

impl Finding {
    pub fn new(check: &str, problem: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { check: check.to_owned(), problem: problem.into(), fix: fix.into() }
    }

    /// From an error that gives its cause in a first sentence, and the next step in the rest.
    pub fn from_sentences(check: &str, text: &str) -> Self {
        let is_in_quotes = |end: usize| text[..end].matches('"').count() % 2 == 1;
        match text.match_indices(". ").find(|&(end, _)| !is_in_quotes(end)) {
            Some((end, _)) => Self::new(check, &text[..=end], &text[end + 2..]),
            None => Self::new(check, text, "Put that right, and run: sudo tacit doctor"),
        }
    }
}
