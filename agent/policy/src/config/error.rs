use std::ops::RangeInclusive;

use toml::Spanned;

use crate::Place;

/// Or a warning.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {problem}. {suggestion}")]
pub struct ConfigError {
    pub place: Place,
    pub problem: String,
    pub suggestion: String,
}

/// What it takes to place an error in a file.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) file: &'a str,
    /// The offset of each line feed.
    pub(super) line_ends: &'a [usize],
}

impl Source<'_> {
    pub(super) fn error<T>(
        self,
        at: &Spanned<T>,
        problem: impl Into<String>,
        suggestion: impl Into<String>,
    ) -> ConfigError {
        self.error_at(at.span().start, problem.into(), suggestion.into())
    }

    /// serde's errors are only text, with the names that it found and expected between backticks.
    pub(super) fn syntax_error(self, error: &toml::de::Error) -> ConfigError {
        let message = error.message().trim_end_matches('.');
        let mut names = message.split('`').skip(1).step_by(2);
        let (problem, suggestion) =
            if let Some(key) = names.next().filter(|_| message.starts_with("unknown field")) {
                (format!("there is no key called {key:?} here"), nearest(key, names))
            } else {
                let suggestion = match message {
                    _ if message.starts_with("missing field") => "Add it to this table.",
                    _ if message.starts_with("duplicate key") => {
                        "Keep one. Each rule and device starts with [[double brackets]]."
                    }
                    _ if message.ends_with("a sequence") => {
                        "Write a list as [\"one\", \"two\"], and a rule or device as [[rule]] or [[device]]."
                    }
                    _ => "Text goes in \"straight quotes\"; numbers, true and false go without.",
                };
                (message.replace(char::is_control, " "), suggestion.to_owned())
            };
        self.error_at(error.span().map_or(0, |span| span.start), problem, suggestion)
    }

    fn error_at(self, offset: usize, problem: String, suggestion: String) -> ConfigError {
        ConfigError { place: self.place(offset), problem, suggestion }
    }

    pub(super) fn place(self, offset: usize) -> Place {
        Place { file: self.file.to_owned(), line: 1 + self.line_ends.partition_point(|&end| end < offset) }
    }

    /// A whole number, if `key` was given.
    pub(super) fn bounded(
        self,
        key: &str,
        value: &Option<Spanned<i64>>,
        range: RangeInclusive<u32>,
    ) -> Result<Option<u32>, ConfigError> {
        let Some(value) = value else { return Ok(None) };
        let number = u32::try_from(*value.get_ref()).ok().filter(|number| range.contains(number));
        let advice = || format!("Give {} to {}.", range.start(), range.end());
        number.map(Some).ok_or_else(|| self.error(value, format!("{key} is out of range"), advice()))
    }
}

/// Suggests the name that `typed` was probably meant to be, or lists them all.
pub(super) fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    /// The likeness above which clap, too, suggests a name.
    const ALIKE: f64 = 0.7;
    let known: Vec<_> = known.collect();
    let typed = typed.to_lowercase();
    let scored = known.iter().map(|name| (strsim::jaro(&typed, name), name));
    match scored.filter(|&(likeness, _)| likeness > ALIKE).max_by(|one, other| one.0.total_cmp(&other.0)) {
        Some((_, name)) => format!("Did you mean {name}?"),
        None => format!("Use one of: {}.", known.join(", ")),
    }
}
