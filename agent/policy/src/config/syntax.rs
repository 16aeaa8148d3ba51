//! One file as it is written, before its values are checked.

use std::{collections::BTreeMap, path::PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::factor_syntax::{Emg, Pattern, Voice};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
    pub(super) rule: Vec<Spanned<Rule>>,
    pub(super) profile: BTreeMap<Spanned<String>, Profile>,
    pub(super) lockout: Lockout,
    pub(super) second_factor: SecondFactor,
    pub(super) learning: Learning,
    pub(super) pattern: Pattern,
    pub(super) emg: Emg,
    pub(super) voice: Voice,
    pub(super) recall: Recall,
    pub(super) screen: Screen,
    pub(super) device: Vec<Device>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[rule]] table")]
pub(super) struct Rule {
    pub(super) services: Spanned<Vec<String>>,
    pub(super) users: Option<Spanned<Vec<String>>>,
    pub(super) groups: Option<Spanned<Vec<String>>>,
    pub(super) seats: Option<Spanned<Vec<String>>>,
    pub(super) profile: Spanned<String>,
    #[serde(default)]
    pub(super) other_users: bool,
    pub(super) time_limit: Option<Spanned<i64>>,
    pub(super) lift_tolerance_ms: Option<Spanned<i64>>,
    pub(super) trail: Option<bool>,
    pub(super) cues: Option<bool>,
    pub(super) screen: Option<Spanned<bool>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [profile.NAME] table")]
pub(super) struct Profile {
    pub(super) bits: Option<Spanned<f64>>,
    pub(super) one_in: Option<Spanned<f64>>,
    pub(super) factors: Option<Spanned<Vec<Spanned<String>>>>,
    pub(super) required: Option<Spanned<Vec<Spanned<String>>>>,
    pub(super) time_limit: Option<Spanned<i64>>,
    #[serde(default)]
    pub(super) screen: bool,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [lockout] table")]
pub(super) struct Lockout {
    pub(super) tries: Option<Spanned<i64>>,
    pub(super) total_failures: Option<Spanned<i64>>,
    pub(super) password_every_hours: Option<Spanned<i64>>,
    pub(super) password_after_boot: Option<bool>,
    pub(super) password_at_first_login: Option<bool>,
    pub(super) first_wait: Option<Spanned<i64>>,
    pub(super) longest_wait: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [learning] table")]
pub(super) struct Learning {
    pub(super) factors: Option<Spanned<Vec<Spanned<String>>>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [second_factor] table")]
pub(super) struct SecondFactor {
    pub(super) unenrolled: Option<Spanned<String>>,
    pub(super) exempt: Option<Spanned<String>>,
    pub(super) remote: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [recall] table")]
pub(super) struct Recall {
    pub(super) formats: Option<Spanned<Vec<Spanned<String>>>>,
    pub(super) days: Option<Spanned<i64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[device]] table")]
pub(super) struct Device {
    pub(super) name: String,
    pub(super) ignore: Option<bool>,
    pub(super) allow_virtual: Option<bool>,
    pub(super) socket: Option<Spanned<PathBuf>>,
    pub(super) built_in: Option<bool>,
    pub(super) output: Option<String>,
    pub(super) calibration: Option<Spanned<Vec<f32>>>,
    pub(super) rotate: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [screen] table")]
pub(super) struct Screen {
    pub(super) display: Option<Spanned<String>>,
}
