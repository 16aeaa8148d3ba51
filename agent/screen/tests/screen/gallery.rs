use std::collections::HashSet;
use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::{Command, Output};

use crate::PROGRAM;

fn gallery(folder: &Path, size: &str) -> Output {
    Command::new(PROGRAM).env_clear().arg("--gallery").arg(folder).args(["--size", size]).output().unwrap()
}

#[test]
fn every_scene_is_a_different_picture_of_the_size_asked_for() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("not/yet");
    assert!(gallery(&folder, "480x800").status.success());
    let files = fs::read_dir(&folder).unwrap().map(|entry| fs::read(entry.unwrap().path()).unwrap());
    let pictures: HashSet<_> = files.collect();
    assert_eq!(pictures.len(), 38);
    for picture in pictures {
        assert_eq!(png::Decoder::new(Cursor::new(picture)).read_info().unwrap().info().size(), (480, 800));
    }
}

#[test]
fn a_bad_size_is_explained_and_nothing_is_written() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("scenes");
    for (size, advice) in [
        ("big", "such as 1920x1080"),
        ("800x", "such as 1920x1080"),
        ("0x0", "from 200 to 8192"),
        ("90000x480", "from 200 to 8192"),
    ] {
        let output = gallery(&folder, size);
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(advice),
            "{size}"
        );
        assert!(!folder.exists());
    }
}
