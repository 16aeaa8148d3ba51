//! The list of recordings to measure on.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tacit_sensors::{file, table};

const COLUMNS: [&str; 5] = ["subject", "secret", "session", "role", "path"];
/// A spreadsheet runs a cell that starts with one of these.
const FORMULA_SIGNS: [char; 4] = ['=', '+', '-', '@'];

/// At least one enrolment, with a probe of its secret.
pub struct Manifest {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub line: u64,
    pub subject: String,
    /// A label: it says only which probes meet which enrolments.
    pub secret: String,
    pub session: String,
    pub role: Role,
    /// As written, relative to the manifest.
    pub path: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Enrol,
    Probe,
}

impl Manifest {
    pub fn read(path: &Path) -> Result<Self> {
        let text = file::read_text(path)?;
        let entries = parse(&text).with_context(|| path.display().to_string())?;
        Ok(Self { path: path.to_owned(), entries })
    }

    pub fn locate(&self, entry: &Entry) -> PathBuf {
        self.path.with_file_name(&entry.path)
    }
}

fn parse(text: &str) -> Result<Vec<Entry>> {
    let rows = table::rows(text, COLUMNS)?.into_iter();
    let entries: Vec<_> = rows
        .map(|row| entry(row.line, row.cells).with_context(|| format!("line {}", row.line)))
        .collect::<Result<_>>()?;
    let with_role = |role| entries.iter().filter(move |entry| entry.role == role);
    ensure!(with_role(Role::Enrol).next().is_some(), "no row has the role enrol, so nobody can be enrolled");
    ensure!(
        with_role(Role::Probe).any(|probe| with_role(Role::Enrol).any(|take| take.secret == probe.secret)),
        "no probe row has the secret of an enrol row, so there is nothing to score"
    );
    Ok(entries)
}

fn entry(line: u64, cells: [String; 5]) -> Result<Entry> {
    let [subject, secret, session, role, path] = cells;
    // These three are copied into the scores.
    for (column, name) in [("subject", &subject), ("secret", &secret), ("path", &path)] {
        ensure!(!name.is_empty(), "the {column} is empty");
        ensure!(!name.contains(char::is_control), "the {column} {name:?} holds a control character");
        ensure!(
            !name.starts_with(FORMULA_SIGNS),
            "a spreadsheet would run the {column} {name:?} as a formula. Start it with a letter or a digit"
        );
    }
    let role = match role.to_ascii_lowercase().as_str() {
        "enrol" | "enroll" => Role::Enrol,
        "probe" => Role::Probe,
        _ => bail!("the role is {role:?}, but must be enrol or probe"),
    };
    Ok(Entry { line, subject, secret, session, role, path })
}
