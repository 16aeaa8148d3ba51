//! Choosing among a factor's matchers by name.

use std::fmt::Display;

use crate::Factor;

#[derive(Debug, thiserror::Error)]
#[error("the {factor} has no matcher called {name:?}. It has: default, {}", known.join(", "))]
pub struct UnknownMatcher {
    factor: Factor,
    name: String,
    known: Vec<String>,
}

pub fn named<Matcher: Copy + Default + Display>(
    name: &str,
    factor: Factor,
    all: &[Matcher],
) -> Result<Matcher, UnknownMatcher> {
    let known: Vec<_> = all.iter().map(Matcher::to_string).collect();
    match known.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(index) => Ok(all[index]),
        None if name.eq_ignore_ascii_case("default") => Ok(Matcher::default()),
        None => Err(UnknownMatcher { factor, name: name.to_owned(), known }),
    }
}
