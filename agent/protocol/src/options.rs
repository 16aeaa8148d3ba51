//! The options on the module's line.

use std::{
    ffi::CStr,
    path::{Path, PathBuf},
    time::Duration,
};

use crate::{STATE, marker};

/// `login` ends the whole conversation after 60 seconds.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(45);

#[derive(Debug, PartialEq)]
pub struct Options {
    pub mode: Mode,
    pub trigger: Option<String>,
    pub timeout: Duration,
    pub bus: Option<PathBuf>,
    /// The store of the agent on `bus`.
    state: Option<PathBuf>,
    pub debug: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Enter,
    Now,
    SecondFactor,
}

impl Options {
    /// Anything unknown is an error: a misspelt `second-factor` must not run as something weaker.
    pub fn parse(arguments: &[&CStr]) -> Result<Self, String> {
        let mut options = Self {
            mode: Mode::Enter,
            trigger: None,
            timeout: DEFAULT_TIMEOUT,
            bus: None,
            state: None,
            debug: false,
        };
        let mut modes = Vec::new();
        for argument in arguments {
            let bad = || {
                format!(
                    "bad option {argument:?}; the options are start=enter, start=now, second-factor, trigger=TEXT, \
                     timeout=SECONDS (1 to 3600), bus=/PATH, state=/DIR and debug"
                )
            };
            let text = argument.to_str().map_err(|_| bad())?;
            match text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value))) {
                ("start", Some("enter")) => modes.push(Mode::Enter),
                ("start", Some("now")) => modes.push(Mode::Now),
                ("second-factor", None) => modes.push(Mode::SecondFactor),
                ("trigger", Some(text)) if !text.is_empty() => options.trigger = Some(text.to_owned()),
                ("timeout", Some(seconds)) => {
                    let seconds = seconds.parse().ok().filter(|seconds| (1..=3600).contains(seconds));
                    options.timeout = Duration::from_secs(seconds.ok_or_else(bad)?);
                }
                ("bus", Some(path)) if path.starts_with('/') => options.bus = Some(path.into()),
                ("state", Some(path)) if path.starts_with('/') => options.state = Some(path.into()),
                ("debug", None) => options.debug = true,
                _ => return Err(bad()),
            }
        }
        options.mode = match [Mode::Enter, Mode::Now, Mode::SecondFactor].map(|mode| modes.contains(&mode)) {
            [_, false, false] => Mode::Enter,
            [false, true, false] => Mode::Now,
            [false, _, true] => Mode::SecondFactor,
            _ => return Err("start=enter cannot be combined with start=now or second-factor".to_owned()),
        };
        Ok(options)
    }

    /// Whether the agent last found this user enrolled.
    pub fn was_enrolled(&self, user: &str) -> bool {
        let state = self.state.as_deref().or(self.bus.is_none().then_some(Path::new(STATE)));
        state.is_some_and(|state| marker::is_current(state, user))
    }

    pub fn prompt(&self) -> String {
        format!("Password (or {} for Tacit): ", self.trigger.as_deref().unwrap_or("Enter"))
    }

    /// Whether this answer to the prompt asks for Tacit.
    pub fn starts(&self, answer: &[u8]) -> bool {
        answer.is_empty() || self.trigger.as_ref().is_some_and(|trigger| trigger.as_bytes() == answer)
    }
}
