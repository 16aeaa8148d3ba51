//! The corpora of a report, and which of them the shipped constants have seen.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tacit_factors::Factor;

use super::Study;
use crate::measure::{emg, manifest::Manifest, pattern, voice};

type Measure = fn(&mut Study) -> Result<()>;

/// The factors that are measured on manifests, in the order of an attempt, and how.
pub const FACTORS: [(Factor, Measure); 3] =
    [(Factor::Pattern, pattern::study), (Factor::Emg, emg::study), (Factor::Voice, voice::study)];
const MANIFEST: &str = "manifest.csv";

/// The public corpora that the shipped constants come from, by the name of their folder.
const FITTED_ON: [(Factor, &str, Part); 8] = [
    (Factor::Pattern, "finger-shapes", Part::Calibration),
    (Factor::Pattern, "grid-fitted", Part::Calibration),
    (Factor::Pattern, "pen-polylines", Part::Calibration),
    (Factor::Emg, "myodisco", Part::Calibration),
    (Factor::Emg, "myoreadings", Part::Model),
    (Factor::Voice, "asc-mono", Part::Model),
    (Factor::Voice, "asc-words", Part::Model),
    (Factor::Voice, "fsgdd", Part::Calibration),
];

/// A corpus's part in the shipped constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    None,
    Calibration,
    /// The calibration too.
    Model,
}

pub struct Source {
    pub factor: Factor,
    /// Without control characters.
    pub name: String,
    pub manifest: Manifest,
    pub part: Part,
    /// A copy of another corpus under a harder condition. It makes no virtual people.
    pub is_altered: bool,
}

impl Source {
    pub fn of(factor: Factor, manifest: Manifest) -> Result<Self> {
        let path = std::path::absolute(&manifest.path)?;
        let name = Some(name(path.parent().unwrap_or(&path))).filter(|name| !name.is_empty());
        let name = name.unwrap_or_else(|| factor.name().to_owned());
        let fitted = FITTED_ON.iter().find(|&&(of, corpus, _)| of == factor && corpus == name);
        let part = fitted.map_or(Part::None, |&(.., part)| part);
        Ok(Self { factor, name, manifest, part, is_altered: false })
    }

    /// From `folder/FACTOR/manifest.csv` and `folder/FACTOR/CORPUS/manifest.csv`.
    pub fn all_in(folder: &Path) -> Result<Vec<Self>> {
        let mut sources = Vec::new();
        for (factor, _) in FACTORS {
            let own = folder.join(factor.name());
            for corpus in [own.clone()].into_iter().chain(folders_in(&own)?) {
                sources.extend(Self::in_folder(factor, &corpus)?);
            }
        }
        ensure!(
            !sources.is_empty(),
            "{}: no corpus here. Lay them out as FACTOR/{MANIFEST} or FACTOR/CORPUS/{MANIFEST}, where \
             FACTOR is pattern, emg or voice",
            folder.display()
        );
        Ok(sources)
    }

    /// From `folder/FACTOR/CONDITION/CORPUS/manifest.csv`.
    pub fn altered_in(folder: &Path) -> Result<Vec<Self>> {
        let mut sources = Vec::new();
        for (factor, _) in FACTORS {
            for condition in folders_in(&folder.join(factor.name()))? {
                for corpus in folders_in(&condition)? {
                    sources.extend(Self::in_folder(factor, &corpus)?.map(|source| Self {
                        name: format!("{}, {}", source.name, name(&condition)),
                        part: if source.part == Part::None { Part::None } else { Part::Calibration },
                        is_altered: true,
                        ..source
                    }));
                }
            }
        }
        ensure!(
            !sources.is_empty(),
            "{}: no altered corpus here. Lay them out as FACTOR/CONDITION/CORPUS/{MANIFEST}",
            folder.display()
        );
        Ok(sources)
    }

    fn in_folder(factor: Factor, folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(MANIFEST);
        path.exists().then(|| Self::of(factor, Manifest::read(&path)?)).transpose()
    }
}

fn name(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().replace(char::is_control, "\u{fffd}")
}

/// In the order of their names, without hidden ones. None if `folder` is not there.
fn folders_in(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let listed = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = listed.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| path.is_dir() && !name(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}
