//! Questions for a person, where there is one.

use std::io::{self, IsTerminal, stdin};

pub fn is_attended() -> bool {
    stdin().is_terminal()
}

/// One of `choices`, which may be cut short. Enter alone, or the end of input, gives the last.
pub fn choose<'a>(question: &str, choices: &[&'a str]) -> io::Result<&'a str> {
    loop {
        eprint!("{question} [{}] ", choices.join("/"));
        let answer = stdin().lines().next().transpose()?.unwrap_or_default().trim().to_lowercase();
        if let Some(choice) = choices.iter().rev().find(|choice| choice.starts_with(&answer)) {
            return Ok(choice);
        }
    }
}

/// Enter alone says no.
pub fn agrees(question: &str) -> io::Result<bool> {
    Ok(choose(question, &["yes", "no"])? == "yes")
}
