//! The OpenBCI GUI's text, as each generation writes it and as people save, cut and mistake it.

use fastrand::Rng;
use tacit_factors::emg::Signal;
use tacit_sensors::{
    cyton::Recording,
    file::{Kind, kind, read_emg},
};

const OLD: &str = "%OpenBCI Raw EEG Data\n%\n%Sample Rate = 250.0 Hz\n%First Column = SampleIndex\n";
const NEW: &str = "%OpenBCI Raw EXG Data\n%Number of channels = 8\n%Sample Rate = 250 Hz\n%Board = Cyton\n";

fn read(name: &str, bytes: impl AsRef<[u8]>) -> Result<Signal, String> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    read_emg(&folder.path().join(name)).map_err(|error| error.to_string())
}

/// Three samples, in which a value tells its sample and channel.
fn values(channels: usize) -> Vec<f32> {
    (0..3 * channels).map(|index| index as f32 * 1000.25 - 2000.0).collect()
}

fn rows(channels: usize, tail: &str) -> String {
    let cells = |sample: &[f32]| sample.iter().map(|value| format!(", {value:.2}")).collect::<String>();
    values(channels)
        .chunks(channels)
        .zip(0..)
        .map(|(row, index)| format!("{index}{}{tail}\n", cells(row)))
        .collect()
}

fn names() -> String {
    format!(
        "Sample Index{}, Timestamp\n",
        (0..8).map(|index| format!(", EXG Channel {index}")).collect::<String>()
    )
}

fn newest() -> String {
    [NEW, &names(), &rows(8, ", 1557936053329")].concat()
}

#[test]
fn every_generation_gives_the_same_samples() {
    let sd_card = "%OBCI SD Convert - 2017\n%Sample Rate = 250.0 Hz\n".to_owned();
    for text in [
        [OLD, &rows(8, "")].concat(),
        [OLD, &rows(8, ", 0.07, 0.42, 0.27")].concat(),
        [OLD, &rows(8, ", 0.040, 0.420, 0.238, 12:00:53.329, 1557936053329")].concat(),
        [OLD, &rows(8, ", 0.040, 0.420, 0.238").replace('.', ",")].concat(),
        [NEW, &["0.0"; 13].join(","), "\n", &rows(8, ", 0.040,0.0, 1557936053329, 12:00:53.329")].concat(),
        sd_card + &rows(8, "").replacen('\n', ", 0.1, 0.2, 0.3\n", 1),
        newest(),
    ] {
        let signal = read("a.txt", &text).unwrap();
        assert_eq!((signal.layout().rate_hz, signal.microvolts()), (250, &values(8)[..]), "{text}");
    }
}

#[test]
fn a_daisy_and_a_ganglion_are_told_by_their_width() {
    for (channels, rate) in [(16, "125"), (4, "200")] {
        let signal =
            read("a.txt", OLD.replace("250", rate) + &rows(channels, ", 0, 0, 0, 12:00:53.329")).unwrap();
        assert_eq!((signal.layout().channels.len(), signal.microvolts()), (channels, &values(channels)[..]));
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = newest();
    let quote = |line: &str| format!("\"{}\"\n", line.replace(", ", "\",\"").replace('.', ","));
    let reverse = |line: &str| line.rsplit(", ").collect::<Vec<_>>().join(",") + "\n";
    for saved in [
        format!("\u{feff}{}", text.replace('\n', "\r\n\r\n")),
        text.replace('\n', "\r"),
        text.trim_end().to_uppercase(),
        text.replace(", ", "\t"),
        text.replace(", ", ";").replace('.', ",").replace('\n', ";;\n;;;\n"),
        text.lines().map(quote).collect(),
        text.lines().map(reverse).collect(),
        format!("Left arm, 2\n\n{text}% done\n"),
        format!("{text}3, 12.5, -"),
    ] {
        assert_eq!(read("A.CSV", &saved).unwrap().microvolts(), values(8), "{saved}");
    }
}

#[test]
fn a_csv_is_told_from_a_stroke_by_its_header() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.csv");
    for (text, expected) in [(newest(), Kind::Emg), ("% mine\nt_ms,x,y\n0,1,2\n".to_owned(), Kind::Touch)] {
        std::fs::write(&path, text).unwrap();
        assert_eq!(kind(&path).unwrap(), expected);
    }
}

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let text = newest();
    for (name, content, cause) in [
        ("a.bdf", text.clone(), "EMG is a .txt or .csv file"),
        ("a.cyton", text.clone(), "no Cyton packets"),
        ("a.txt", String::new(), "no line gives the sample rate"),
        ("a.csv", "t_ms,x,y\n0,1,2\n".to_owned(), "no line gives the sample rate"),
        ("a.txt", NEW.to_owned(), "no samples"),
        ("a.txt", text.replace("250 Hz", "0 Hz"), "line 3: \"0 Hz\" is not a sample rate"),
        ("a.txt", text.replace("= 8", "= 16"), "has 16 channels, but its header names 8"),
        ("a.txt", text.replace("Channel 3", "Channel 2"), "two columns called EXG Channel 2"),
        ("a.txt", text.replace("-999.75", "NaN"), "line 6: channel 2 is \"NaN\""),
        ("a.txt", text.replace("-999.75", "1e99"), "line 6: channel 2 is \"1e99\""),
        ("a.txt", text.replace(", 7002.25", ""), "line 7 has 9 cells where 10"),
        ("a.txt", text.replace(", ", ",").replace('.', ","), "line 6 has 18 cells where 10"),
        ("a.txt", text.replace(", ", ";").replace("7002.25", "7,002"), "line 7: the numbers have both"),
        ("a.txt", text.repeat(2), "line 11 begins a second recording"),
        ("a.txt", [OLD, &rows(6, "")].concat(), "7 columns do not show how many are channels"),
    ] {
        let error = read(name, content).err().unwrap();
        assert!(error.contains(name) && error.contains(cause), "{cause}: {error}");
    }
}

#[test]
fn a_file_that_is_cut_anywhere_gives_its_whole_rows_or_is_refused() {
    let text = newest();
    let read = (0..text.len()).filter_map(|length| Recording::from_gui_text(&text[..length]).ok());
    let lengths = read.map(|Recording { signal, .. }| {
        assert!(values(8).starts_with(signal.microvolts()));
        signal.samples()
    });
    assert_eq!(lengths.max(), Some(3));
}

#[test]
fn numbers_read_as_the_standard_library_reads_them() {
    let random = &mut Rng::with_seed(1);
    let mut number =
        || format!("{:.*}", random.usize(..12), (random.f64() - 0.5) * 10_f64.powi(random.i32(-3..9)));
    let cells: Vec<_> = (0..80_000).map(|_| number()).collect();
    let rows: String = cells.chunks(8).map(|row| format!("0, {}\n", row.join(", "))).collect();
    let expected: Vec<f32> = cells.iter().map(|cell| cell.parse().unwrap()).collect();
    assert!(Recording::from_gui_text(&[OLD, &rows].concat()).unwrap().signal.microvolts() == expected);
}

#[test]
fn one_wrong_letter_changes_at_most_one_value_or_is_refused() {
    let (text, start) = (newest(), NEW.len() + names().len());
    for seed in 0..20_000 {
        let (random, mut damaged) = (&mut Rng::with_seed(seed), text.clone());
        let at = random.usize(start..text.trim_end().rfind('\n').unwrap());
        damaged.replace_range(
            at..=at,
            &random.choice(",;.-\"\n\t e5µ".chars().collect::<Vec<_>>()).unwrap().to_string(),
        );
        if let Ok(Recording { signal, .. }) = Recording::from_gui_text(&damaged) {
            let changed = signal.microvolts().iter().zip(values(8)).filter(|(got, sent)| *got != sent);
            assert!(signal.samples() == 3 && changed.count() <= 1, "{damaged}");
        }
    }
}
