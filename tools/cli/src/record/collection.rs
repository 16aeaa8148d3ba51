//! A folder of recordings, `FACTOR/SUBJECT/SESSION-NUMBER.ENDING`, with a manifest for each factor. It is only ever
//! added to.

use std::{
    collections::BTreeMap,
    fs::{DirBuilder, File},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, fchown, lchown},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use tacit_factors::Factor;
use tacit_protocol::Recorded;
use tacit_sensors::{file::read_text, table};

use super::files;

pub const FACTORS: [Factor; 3] = [Factor::Pattern, Factor::Emg, Factor::Voice];
const COLUMNS: [&str; 7] = ["subject", "secret", "session", "role", "path", "live", "echo"];

pub struct Labels<'a> {
    pub subject: &'a str,
    pub secret: &'a str,
    pub syllable: &'a str,
    pub probes_only: bool,
}

pub struct Collection<'a> {
    folder: &'a Path,
    labels: Labels<'a>,
    session: String,
    /// How many more takes each factor enrols from.
    to_enrol: BTreeMap<Factor, usize>,
    /// Of the last take, which is the same for every factor.
    number: usize,
}

impl<'a> Collection<'a> {
    /// Fails now, before anyone draws, if the folder cannot be added to.
    pub fn open(folder: &'a Path, labels: Labels<'a>, session: Option<&str>) -> Result<Self> {
        let (mut to_enrol, mut sessions) = (BTreeMap::new(), Vec::new());
        for factor in FACTORS {
            let rows = rows(&manifest(folder, factor))?;
            let theirs = rows.iter().filter(|[subject, ..]| subject == labels.subject);
            sessions.extend(theirs.clone().map(|[_, _, session, ..]| session.clone()));
            let enrolled = theirs
                .filter(|[_, secret, _, role, ..]| secret == labels.secret_of(factor) && role == "enrol");
            // As many as a real enrolment has.
            let wanted: usize = if factor == Factor::Voice { 5 } else { 10 };
            to_enrol
                .insert(factor, if labels.probes_only { 0 } else { wanted.saturating_sub(enrolled.count()) });
        }
        let unused = (1u32..).map(|number| number.to_string()).find(|number| !sessions.contains(number));
        let session = session.map(str::to_owned).or(unused).unwrap_or_default();
        make_folder(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(Self { folder, labels, session, to_enrol, number: 0 })
    }

    pub fn session(&self) -> &str {
        &self.session
    }

    /// A row is written after its file, so a manifest never names one that is missing.
    pub fn add(&mut self, recorded: Recorded) -> Result<()> {
        let (files, subject) = (files::of(&recorded)?, self.labels.subject);
        let name = |number: usize, ending| format!("{subject}/{}-{number:03}.{ending}", self.session);
        let place = |factor: Factor, name: &str| self.folder.join(factor.name()).join(name);
        let is_free = |&number: &usize| {
            files.iter().all(|(factor, ending, _)| !place(*factor, &name(number, *ending)).exists())
        };
        self.number = (self.number + 1..).find(is_free).unwrap_or_default();
        for (factor, ending, bytes) in &files {
            let name = name(self.number, *ending);
            let path = place(*factor, &name);
            make_folder(path.parent().unwrap_or(self.folder))
                .and_then(|()| create(&path)?.write_all(bytes))
                .with_context(|| format!("cannot write {}", path.display()))?;

            let to_enrol = self.to_enrol.entry(*factor).or_default();
            let role = if *to_enrol > 0 { "enrol" } else { "probe" };
            *to_enrol = to_enrol.saturating_sub(1);
            let echo = recorded.live.zip(recorded.echo.as_deref()).filter(|_| *factor == Factor::Voice);
            let (live, echo) = echo.map_or(("", ""), |(live, echo)| (if live { "yes" } else { "no" }, echo));
            let manifest = manifest(self.folder, *factor);
            append(
                &manifest,
                [subject, self.labels.secret_of(*factor), &self.session, role, &name, live, echo],
            )
            .with_context(|| format!("cannot add to {}", manifest.display()))?;
        }
        Ok(())
    }
}

impl Labels<'_> {
    fn secret_of(&self, factor: Factor) -> &str {
        if factor == Factor::Voice { self.syllable } else { self.secret }
    }
}

fn manifest(folder: &Path, factor: Factor) -> PathBuf {
    folder.join(factor.name()).join("manifest.csv")
}

fn rows(manifest: &Path) -> Result<Vec<[String; 7]>> {
    if !manifest.exists() {
        return Ok(Vec::new());
    }
    let text = read_text(manifest)?;
    ensure!(
        text.lines().next() == Some(&COLUMNS.join(",")),
        "{}: rows can be added only below the header {}. Restore that, or record into another folder",
        manifest.display(),
        COLUMNS.join(",")
    );
    let rows = table::rows(&text, COLUMNS).with_context(|| manifest.display().to_string())?;
    Ok(rows.into_iter().map(|row| row.cells).collect())
}

fn append(manifest: &Path, row: [&str; 7]) -> Result<()> {
    let mut table = csv::Writer::from_writer(Vec::new());
    let mut file = if manifest.exists() {
        let mut file = File::options().append(true).open(manifest)?;
        // An editor may have dropped it.
        if !read_text(manifest)?.ends_with('\n') {
            file.write_all(b"\n")?;
        }
        file
    } else {
        table.write_record(COLUMNS)?;
        create(manifest)?
    };
    table.write_record(row)?;
    Ok(file.write_all(&table.into_inner()?)?)
}

/// The recordings are secrets, so only whoever ran sudo may read them.
fn create(path: &Path) -> io::Result<File> {
    let file = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    fchown(&file, invoker("SUDO_UID"), invoker("SUDO_GID")).map(|()| file)
}

fn make_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() || folder.as_os_str().is_empty() {
        return Ok(());
    }
    folder.parent().map_or(Ok(()), make_folder)?;
    DirBuilder::new().mode(0o700).create(folder)?;
    lchown(folder, invoker("SUDO_UID"), invoker("SUDO_GID"))
}

fn invoker(variable: &str) -> Option<u32> {
    std::env::var(variable).ok()?.parse().ok()
}
