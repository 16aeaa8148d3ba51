//! A second factor shuts out whoever cannot meet it, so someone must be left who can undo it.

use tacit_protocol::{ClientError, Error, report::Prospect};

use crate::{Global, agent};

/// A line for each person whom it would shut out. An error unless an administrator would get in.
pub fn shut_out(service: &str, profile: Option<&str>, global: &Global) -> anyhow::Result<Vec<String>> {
    let prospects = agent::prospects("", service, profile.unwrap_or_default(), global)?;
    let describe = |Prospect { user, is_waived, odds, .. }: &Prospect| {
        let why = odds.as_ref().err().filter(|_| !is_waived)?;
        Some(format!("  {} would be shut out of {service}. {why}", user.escape_debug()))
    };
    let lines = Vec::from_iter(prospects.iter().filter_map(describe));
    if !prospects.iter().any(|one| one.is_administrator && one.has_passed && one.odds.is_ok()) {
        let refusal = format!(
            "Tacit cannot be a second factor for {service} until an administrator has enrolled, can meet its profile \
             and has passed once. Run: sudo tacit setup"
        );
        return Err(ClientError::Agent(Error::Unavailable([vec![refusal], lines].concat().join("\n"))).into());
    }
    Ok(lines)
}
