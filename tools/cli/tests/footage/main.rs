//! Photos, video and cameras, through `tacit inspect` and `tacit eval recall`. Every picture is generated.

mod card;
mod photos;
mod scenes;
mod video;

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use serde_json::Value;

fn tacit() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tacit"));
    command.env("TZ", "UTC").arg("--json");
    command
}

fn inspect(file: &Path) -> Value {
    let output = tacit().arg("inspect").arg(file).output().unwrap();
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.success(), report["error"].is_null(), "{report}");
    report
}

#[derive(Debug, PartialEq, serde::Deserialize)]
struct Row {
    file: String,
    scene: Option<usize>,
    select: u8,
    order: u8,
}

struct Evaluation {
    summary: Value,
    rows: Vec<Row>,
}

fn eval(folder: &Path, options: &[&str]) -> Evaluation {
    let out = tempfile::NamedTempFile::new().unwrap();
    let mut command = tacit();
    let output = command.args(["eval", "recall"]).arg(folder).arg("--scenes").arg(out.path()).args(options);
    let output = String::from_utf8(output.output().unwrap().stdout).unwrap();
    let rows =
        csv::Reader::from_reader(&fs::read(out).unwrap()[..]).deserialize().map(Result::unwrap).collect();
    Evaluation { summary: serde_json::from_str(output.lines().next().unwrap()).unwrap(), rows }
}

impl Evaluation {
    /// Asserts that these files were skipped, for these causes, and no others.
    #[track_caller]
    fn skipped(&self, expected: &[(&str, &str)]) {
        let skipped = self.summary["skipped"].as_array().unwrap();
        for (file, cause) in expected {
            let text = |it: &Value, key: &str| it[key].as_str().unwrap().to_owned();
            let found = skipped
                .iter()
                .any(|it| text(it, "file").ends_with(file) && text(it, "cause").contains(cause));
            assert!(found, "{file}: {cause}, in {skipped:#?}");
        }
        assert_eq!(skipped.len(), expected.len(), "{skipped:#?}");
    }

    /// The files of each scene, in the order of the scenes.
    fn scenes(&self) -> Vec<Vec<&str>> {
        let numbers: BTreeSet<_> = self.rows.iter().filter_map(|row| row.scene).collect();
        let files =
            |number| self.rows.iter().filter(|row| row.scene == Some(number)).map(|row| &*row.file).collect();
        numbers.into_iter().map(files).collect()
    }
}
