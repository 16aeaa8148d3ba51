//! `tacit export` and `tacit import`.

mod archive;
pub mod export;
pub mod import;

use std::path::Path;

use age::secrecy::SecretString;
use anyhow::{bail, ensure};
use serde_json::json;
use tacit_sensors::file::read_text;
use zeroize::Zeroizing;

use crate::{
    Global,
    exit::Exit,
    output::{self, harmless},
    terminal,
};

/// What became of the users.
#[derive(Default)]
struct Summary {
    users: Vec<String>,
    messages: Vec<String>,
    warnings: Vec<String>,
    errors: Vec<String>,
}

impl Summary {
    fn report(self, global: &Global) -> anyhow::Result<Exit> {
        let Self { users, messages, warnings, errors } = self;
        if global.json {
            output::json(&json!({ "users": users, "warnings": warnings, "errors": errors }))?;
        } else {
            messages.iter().try_for_each(|message| output::line(harmless(message)))?;
            warnings
                .iter()
                .try_for_each(|warning| output::line(format!("warning: {}", harmless(warning))))?;
        }
        errors.iter().for_each(|error| eprintln!("tacit: {}", harmless(error)));
        Ok(if errors.is_empty() { Exit::Done } else { Exit::Unavailable })
    }
}

/// The file's first line, or what is typed. `instead` is the option that needs none.
fn passphrase(file: Option<&Path>, is_new: bool, instead: &str) -> anyhow::Result<SecretString> {
    let text = Zeroizing::new(match file {
        Some(file) => read_text(file)?,
        None if !terminal::is_attended() => bail!("Without a terminal, give --passphrase-file or {instead}."),
        None => {
            let prompt = dialoguer::Password::new().with_prompt("The export's passphrase");
            if is_new { prompt.with_confirmation("Again", "They differ.") } else { prompt }.interact()?
        }
    });
    let line = text.lines().next().unwrap_or_default();
    ensure!(!line.is_empty(), "The passphrase is empty.");
    Ok(line.into())
}
