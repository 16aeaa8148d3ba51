//! `DATA` holds the corpora, and `CONDITIONS` what `tools/voice_conditions.py` made of them. Both are absolute.

use std::{env, fs, path::Path, process::Command};

#[test]
#[ignore = "needs the corpora"]
fn a_fit_gives_the_shipped_constants() {
    let folder = |name| env::var(name).unwrap_or_else(|_| panic!("{name} names a folder"));
    let manifest = |root: &str, within: &str, corpus: &str| {
        Path::new(root).join(within).join(corpus).join("manifest.csv")
    };
    let (data, conditions, written) =
        (folder("DATA"), folder("CONDITIONS"), tempfile::NamedTempFile::new().unwrap());
    let mut fit = Command::new(env!("CARGO_BIN_EXE_tacit"));
    fit.args(["fit", "voice", "--constants"]).arg(written.path());
    fit.args(["asc-mono", "asc-words", "fsgdd"].map(|corpus| manifest(&data, "voice", corpus)));
    for condition in ["eq", "noise", "mic", "room"] {
        fit.args(["asc-mono", "fsgdd"].map(|corpus| manifest(&conditions, condition, corpus)));
    }
    for corpus in ["asc-mono", "asc-words"] {
        fit.arg("--learn-from").arg(manifest(&data, "voice", corpus));
    }
    let fits = tempfile::NamedTempFile::new().unwrap();
    let output = fit.arg("--out").arg(fits.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(fs::read_to_string(fits).unwrap(), include_str!("../../../agent/factors/src/voice/fits.toml"));
    let shipped = include_bytes!("../../../agent/factors/src/voice/constants.bin");
    assert!(
        fs::read(written.path()).unwrap() == shipped,
        "a processor without AVX2 and FMA rounds otherwise"
    );
}
