//! Recordings as people save, cut and mistake them.

use tacit_sensors::file::{MAX_TEXT_BYTES, read_stroke};

use crate::script::Script;

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Vec<[f32; 3]>, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    let stroke = read_stroke(&folder.path().join(name)).map_err(|error| error.to_string())?;
    Ok(stroke.samples().iter().map(|sample| [sample.t_ms, sample.x, sample.y]).collect())
}

fn evemu() -> String {
    Script::type_b().finger(|_, _| {}).text.clone()
}

#[test]
fn a_byte_order_mark_line_ends_and_the_names_case_change_nothing() {
    for (name, text) in [("a.evemu", evemu()), ("a.csv", "t_ms,x,y\n0,0.5,1\n8,0.25,2\n".to_owned())] {
        let clean = read(name, &text).unwrap();
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(
            read(&name.to_uppercase(), format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"))).unwrap(),
            clean
        );
        assert_eq!(read(name, utf16).unwrap(), clean);
    }
}

#[test]
fn times_that_count_from_1970_keep_their_milliseconds() {
    assert_eq!(
        read("a.csv", "t_ms,x,y\n1800000000001,1,2\n1800000000009,3,4").unwrap(),
        [[0.0, 1.0, 2.0], [8.0, 3.0, 4.0]]
    );
}

#[test]
fn a_recording_that_is_cut_anywhere_is_refused() {
    let text = evemu();
    let last_value = text.trim_end().rfind(' ').unwrap();
    for length in (0..=last_value).step_by(7) {
        assert!(
            tacit_sensors::touch::Recording::from_evemu(&text[..length])
                .and_then(|recording| recording.into_stroke())
                .is_err(),
            "{length}"
        );
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let text = evemu();
    let before = |marker: &str| text[..text.find(marker).unwrap()].to_owned();
    for (name, content, cause) in [
        ("a.evemu", before("0035 0400"), "is cut short or damaged"),
        ("a.evemu", before("E: 0.100000 0000"), "ends in the middle of a frame"),
        ("a.evemu", before("E: 0.100000"), "never lifts"),
        ("a.evemu", before("E: "), "no events"),
        ("a.evemu", text.repeat(2), "second recording"),
        ("a.evemu", "Input driver version is 1.0.1\n".to_owned(), "line 1 is not from evemu-record"),
        (
            "a.evemu",
            "N: Keyboard\nE: 0.000000 0000 0000 0000\n".to_owned(),
            "does not describe a touchscreen",
        ),
        ("a.evemu", Script::type_b().finger(|_, _| {}).finger(|_, _| {}).text.clone(), "2 strokes"),
        ("a.evtest", text.clone(), "does not read this kind of file"),
        ("a.csv", text.clone(), "no row names the columns t_ms,x,y"),
        ("a.csv", "t_ms,x,y\n".to_owned(), "no samples"),
        ("a.csv", "t_ms,x,y\n0,1,2\n5,1".to_owned(), "line 3 has 2 cells"),
        ("a.csv", "t_ms;x;y\n0;0,5;2\n".to_owned(), "line 2: x is \"0,5\""),
        ("a.csv", "t_ms,x,y\n0,NaN,2\n".to_owned(), "line 2: x is \"NaN\""),
        ("a.csv", "t_ms,x,y\n0,1e99,2\n".to_owned(), "not finite"),
        ("a.csv", "t_ms,x,y\n9,1,2\n5,1,2\n".to_owned(), "line 3: the time runs backwards"),
    ] {
        let error = read(name, content).unwrap_err();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
    assert!(read("a.csv", b"\x89PNG\xff").unwrap_err().contains("not UTF-8"));
    assert!(
        read("a.csv", vec![b' '; MAX_TEXT_BYTES as usize + 1]).unwrap_err().contains("larger than 64 MiB")
    );
}
