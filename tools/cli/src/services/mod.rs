//! `tacit enable` and `tacit disable`.

mod change;
pub mod disable;
mod drop_ins;
pub mod enable;
mod notes;
mod second_factor;

pub use notes::needs_password_for;
use serde_json::json;

use self::change::Change;
use crate::{Global, exit::Exit, output};

fn report(changes: &[Change], notes: &[String], dry_run: bool, global: &Global) -> anyhow::Result<Exit> {
    if global.json {
        let files = changes
            .iter()
            .map(|change| json!({ "path": change.path.to_string_lossy(), "diff": change.diff() }));
        let files = Vec::from_iter(files);
        output::json(
            &json!({ "changed": !changes.is_empty(), "dry_run": dry_run, "files": files, "notes": notes }),
        )?;
        return Ok(Exit::Done);
    }
    changes.iter().try_for_each(|change| output::line(change.diff()))?;
    notes.iter().try_for_each(output::line)?;
    match (changes, dry_run) {
        ([], _) => output::line("Nothing needed changing.")?,
        (_, true) => output::line("That was a dry run: nothing has changed.")?,
        _ => {}
    }
    Ok(Exit::Done)
}
