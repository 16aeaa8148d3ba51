//! What `Explain` returns, as JSON. Rates are shares of 1, among tries with the right dots.

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Explanation {
    pub user: String,
    pub service: String,
    pub seat: String,
    /// The file and line of the first rule that covers the request.
    pub rule: Option<String>,
    /// `None` where no rule covers it, or the rule turns Tacit off.
    pub profile: Option<Profile>,
    /// Why no attempt could start now.
    pub unavailable: Option<String>,
    /// `None` where the user's factors do not meet the profile.
    pub attempt: Option<Attempt>,
    pub lockout: Lockout,
    /// Whether a `second-factor` line would let the password alone pass, at this seat.
    pub second_factor_waived: bool,
    pub second_factor_waived_if_remote: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Profile {
    pub name: String,
    pub bits: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Attempt {
    pub steps: Vec<Step>,
    pub screen: bool,
    pub time_limit_s: u64,
    /// How often the owner should pass, in the sitting of the enrolment.
    pub owner: f64,
    pub owner_later: Option<f64>,
    /// Of someone who knows the dots, as measured.
    pub impostor: Chances,
    /// The same, as promised.
    pub impostor_at_most: Chances,
    /// With a recording of the owner's voice too, where that earns anything.
    pub with_recording: Option<Chances>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Step {
    pub factor: String,
    pub required: bool,
    pub with_the_stroke: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Chances {
    pub each_try: f64,
    pub before_lockout: f64,
    /// For someone who comes back after each grant to the owner, until a password falls due.
    pub between_passwords: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Lockout {
    pub tries: u32,
    pub total_failures: u32,
    pub password_every_hours: u32,
    pub password_after_boot: bool,
    pub password_at_first_login: bool,
    /// These two are for a second factor.
    pub first_wait_s: u32,
    pub longest_wait_s: u32,
}
