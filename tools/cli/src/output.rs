//! Standard output, where a closed pipe is an error to return and not a panic.

use std::{
    fmt::Display,
    io::{self, Write},
};

use serde::Serialize;

use crate::{Global, exit::Exit};

pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// An indented line of a report.
pub fn row(label: &str, text: &str) -> io::Result<()> {
    line(format!("  {label:<9}{text}"))
}

pub fn json(value: &impl Serialize) -> io::Result<()> {
    line(serde_json::to_string(value)?)
}

/// The agent's sentence on what it did.
pub fn done(message: &str, global: &Global) -> anyhow::Result<Exit> {
    if global.json { json(&serde_json::json!({ "message": message })) } else { line(message) }?;
    Ok(Exit::Done)
}

/// Text from a file or a device, which must not steer the terminal.
pub fn harmless(text: &str) -> String {
    let shown = |letter: char| match letter {
        '"' | '\'' | '\\' => letter.to_string(),
        _ => letter.escape_debug().to_string(),
    };
    text.chars().map(shown).collect()
}
