use std::path::Path;

use super::Report;

pub(super) fn inspect(path: &Path) -> anyhow::Result<Report> {
    anyhow::bail!("{}: Tacit does not read sound files", path.to_string_lossy().escape_debug())
}
