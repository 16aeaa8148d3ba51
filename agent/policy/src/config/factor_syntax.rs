//! Each factor's table as it is written, before its values are checked.

use std::path::PathBuf;

use serde::Deserialize;
use tacit_factors::Fit;
use toml::Spanned;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [pattern] table")]
pub(super) struct Pattern {
    pub(super) matcher: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) fit: Vec<Spanned<Fit>>,
    pub(super) allow_guessable: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [emg] table")]
pub(super) struct Emg {
    pub(super) matcher: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) fit: Vec<Spanned<Fit>>,
    pub(super) port: Option<Spanned<PathBuf>>,
    pub(super) allow_virtual: Option<bool>,
    pub(super) channels: Option<Spanned<Vec<i64>>>,
    pub(super) gain: Option<Spanned<i64>>,
    pub(super) seat: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [voice] table")]
pub(super) struct Voice {
    pub(super) matcher: Option<Spanned<String>>,
    #[serde(default)]
    pub(super) fit: Vec<Spanned<Fit>>,
    pub(super) bits_without_liveness: Option<Spanned<f64>>,
    pub(super) socket: Option<Spanned<PathBuf>>,
}
