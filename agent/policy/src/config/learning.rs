//! `[learning]`.

use tacit_factors::{Factor, learning::most_learnt};

use super::{ConfigError, error::Source, profiles, syntax};

/// Those that can learn.
pub(super) fn all() -> Vec<Factor> {
    Factor::ALL.iter().copied().filter(|&factor| most_learnt(factor) > 0).collect()
}

pub(super) fn update(
    factors: &mut Vec<Factor>,
    source: Source,
    table: &syntax::Learning,
) -> Result<(), ConfigError> {
    let Some(list) = &table.factors else { return Ok(()) };
    *factors = profiles::factors(source, list)?;
    match factors.iter().find(|factor| !all().contains(factor)) {
        Some(factor) => Err(source.error(list, format!("{factor} cannot learn"), "Take it out of the list.")),
        None => Ok(()),
    }
}
