//! `tacit inspect` on EMG files.

use std::{fs, process::Command};

use serde_json::{Value, json};

const TEXT: &str = "\
%OpenBCI Raw EXG Data
%Number of channels = 3
%Sample Rate = 250 Hz
0, 10.5, 187500.00, 0.00
1, 20.5, -187500.00, 0.00
";

/// The exit status and the standard output.
fn inspect(options: &[&str], files: &[(&str, &[u8])]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tacit"));
    command.current_dir(&folder).arg("inspect").args(options);
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
        command.arg(name);
    }
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

fn objects(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn text_is_described_under_either_name_and_a_bad_file_stops_nothing() {
    let text = TEXT.as_bytes();
    let files = [("a.txt", text), ("b.txt", b"Dear diary"), ("c.csv", text), ("d.edf", text)];
    let (status, output) = inspect(&["--json"], &files);
    let objects = objects(&output);
    for (index, name) in [(0, "a.txt"), (2, "c.csv")] {
        let expected = json!({
            "file": name, "rate_hz": 250, "channels": 3, "samples": 2, "mean_uv": [15.5, 0.0, 0.0], "railed": [2, 3]
        });
        assert_eq!(objects[index], expected);
    }
    assert!(objects[1]["error"].as_str().unwrap().starts_with("b.txt: no line gives the sample rate"));
    assert!(objects[3]["error"].as_str().unwrap().contains("EMG (.txt, .csv, .cyton)"));
    assert_eq!(status, Some(2));
}

#[test]
fn serial_bytes_count_the_packets_that_came_and_those_that_did_not() {
    let packet = |counter: u8| [&[0xA0, counter, 0x00, 0x11, 0x7A][..], &[counter; 27], &[0xC1]].concat();
    let bytes =
        [b"OpenBCI V3$$$".to_vec(), packet(0), packet(1), packet(2)[..9].to_vec(), packet(3), packet(4)];
    let (status, output) = inspect(&["--json"], &[("a.cyton", &bytes.concat())]);
    let object = &objects(&output)[0];
    assert_eq!([&object["samples"], &object["lost"], &object["railed"]], [&json!(4), &json!(1), &json!([1])]);
    assert!((object["mean_uv"][0].as_f64().unwrap() - 100.0017).abs() < 1e-4 && status == Some(0));
}

#[test]
fn a_person_reads_a_line_for_each_channel() {
    let (_, output) = inspect(&[], &[("a.txt", TEXT.as_bytes())]);
    assert!(output.contains("channel 1: mean 15.50 µV\n  channel 2: mean 0.00 µV, railed\n"), "{output}");
}
