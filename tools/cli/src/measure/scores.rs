//! The scores file.

use std::{
    fs::{self, Permissions},
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use tacit_factors::Bits;

use super::{corpus::Trial, manifest::Manifest};

pub fn refuse_an_input(path: &Path, option: &str, manifest: &Manifest) -> Result<()> {
    let Ok(target) = path.canonicalize() else { return Ok(()) };
    let mut inputs =
        manifest.entries.iter().map(|entry| manifest.locate(entry)).chain([manifest.path.clone()]);
    ensure!(
        !inputs.any(|input| input.canonicalize().is_ok_and(|input| input == target)),
        "{} is the manifest or one of its recordings. Give {option} another name",
        path.display()
    );
    Ok(())
}

/// `evidence` goes one to a trial.
pub fn write(path: &Path, trials: &[Trial], evidence: &[Option<Bits>]) -> Result<()> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["model_subject", "secret", "probe_path", "score"])?;
    for (trial, bits) in trials.iter().zip(evidence) {
        let score = bits.map(|bits| format!("{:.6}", bits.get())).unwrap_or_default();
        table.write_record([trial.model_subject, &trial.probe.secret, &trial.probe.path, &score])?;
    }
    replace(path, &table.into_inner()?)
        .with_context(|| format!("cannot write the scores to {}", path.display()))
}

/// Leaves a file whole or as it was. A link is followed, and a pipe or a device is written to.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return fs::write(path, bytes);
    }
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new("."));
    // As for any new file, the umask narrows this.
    let mut draft =
        tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(&target)?;
    Ok(())
}
