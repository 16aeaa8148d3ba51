//! `tacit inspect`, `eval voice` and `fit voice` on simulated speakers, and the form in which takes are kept.

#[path = "../../../agent/factors/tests/voice/mouth.rs"]
mod mouth;

use std::{fmt::Write, fs, path::Path, process::Command};

use mouth::{AH, Mouth};
use serde_json::{Value, json};
use tacit_factors::voice::{Matcher, Sound, Take, Template};
use tacit_sensors::sound_file::read_sound;
use tempfile::TempDir;

const EVAL: &[&str] = &["eval", "voice", "manifest.csv", "--scores", "scores.csv"];

fn write_wav(path: &Path, sound: &Sound) {
    let data: Vec<_> =
        sound.samples().iter().flat_map(|sample| ((sample * 32_768.0) as i16).to_le_bytes()).collect();
    let (size, rate_hz) = (data.len() as u32, sound.rate_hz());
    let words = |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    // One channel of PCM, and 16 bits in 2 bytes.
    let format = words(&[16, 0x1_0001, rate_hz, 2 * rate_hz, 0x10_0002]);
    let parts: [&[u8]; 7] =
        [b"RIFF", &words(&[36 + size]), b"WAVEfmt ", &format, b"data", &words(&[size]), &data];
    fs::write(path, parts.concat()).unwrap();
}

/// Each person's first `takes` files enrol, and one more is a probe.
fn corpus(people: u8, takes: usize) -> TempDir {
    let (folder, mut manifest) = (TempDir::new().unwrap(), "subject,secret,session,role,path\n".to_owned());
    for person in 0..people {
        let mut mouth = Mouth::new(person);
        // There are only eight mouths.
        mouth.scale *= 1.0 - 0.08 * f32::from(person / 8);
        for number in 0..=takes {
            write_wav(&folder.path().join(format!("{person}-{number}.wav")), &mouth.say(AH, 16_000));
            let role = if number < takes { "enrol" } else { "probe" };
            writeln!(manifest, "p{person},ah,1,{role},{person}-{number}.wav").unwrap();
        }
    }
    fs::write(folder.path().join("manifest.csv"), manifest).unwrap();
    folder
}

/// The exit status, each line of JSON, and stderr.
fn run(folder: &TempDir, arguments: &[&str]) -> (i32, Vec<Value>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tacit"));
    let output = command.arg("--json").args(arguments).current_dir(folder).output().unwrap();
    let lines =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().map(Result::unwrap).collect();
    (output.status.code().unwrap(), lines, String::from_utf8(output.stderr).unwrap())
}

fn scores(folder: &TempDir) -> Vec<Option<f64>> {
    let text = fs::read_to_string(folder.path().join("scores.csv")).unwrap();
    text.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().parse().ok()).collect()
}

#[test]
fn inspect_describes_a_vowel_and_silence_and_goes_on_past_a_bad_file() {
    let (folder, mut mouth) = (TempDir::new().unwrap(), Mouth::new(0));
    write_wav(&folder.path().join("ah.wav"), &mouth.say(AH, 48_000));
    write_wav(&folder.path().join("quiet.wav"), &Sound::new(16_000, vec![0.0; 800]).unwrap());
    fs::write(folder.path().join("bad.flac"), "fLaC and no more").unwrap();
    let (status, lines, _) = run(&folder, &["inspect", "bad.flac", "ah.wav", "quiet.wav"]);
    let [bad, vowel, quiet] = &lines[..] else { panic!("{lines:?}") };
    assert!(status == 2 && bad["error"].as_str().unwrap().contains("bad.flac"));
    let middle = &vowel["track"][50];
    assert_eq!(middle["t_s"], 0.5);
    for part in [vowel, middle] {
        let share = |found: &Value, expected: f32| found.as_f64().unwrap() / f64::from(expected) - 1.0;
        assert!(share(&part["f0_hz"], mouth.f0_hz).abs() < 0.03, "{}", part["f0_hz"]);
        assert!(share(&part["formants_hz"][1], AH[1] * mouth.scale).abs() < 0.05, "{}", part["formants_hz"]);
    }
    assert!((14.0..20.0).contains(&vowel["tract_cm"].as_f64().unwrap()));
    assert!(vowel["track"][5]["f0_hz"].is_null() && quiet["f0_hz"].is_null() && quiet["error"].is_null());
}

#[test]
fn eval_gives_the_evidence_that_the_agent_would_from_stored_takes() {
    let folder = corpus(3, 5);
    let sound = |person, number| read_sound(&folder.path().join(format!("{person}-{number}.wav"))).unwrap();
    for &matcher in Matcher::ALL {
        let (_, report, _) = run(&folder, &[EVAL, &["--matcher", matcher.name()]].concat());
        assert_eq!(report[0]["same_sitting"]["genuine_trials"], 3);
        for (model, scores) in scores(&folder).chunks(3).enumerate() {
            let takes: Vec<_> = (0..5).map(|number| Take::of(&sound(model, number)).unwrap()).collect();
            let template = Template::derive(&takes, matcher).unwrap();
            for (person, score) in scores.iter().enumerate() {
                let expected = template.evidence(&sound(person, 5)).unwrap().get();
                assert!((score.unwrap() - expected).abs() < 0.05, "{matcher}: {score:?} and {expected}");
            }
        }
    }
}

#[test]
fn a_silent_probe_has_no_score_and_is_named() {
    let folder = corpus(2, 2);
    write_wav(&folder.path().join("1-2.wav"), &Sound::new(16_000, vec![0.0; 8_000]).unwrap());
    let (status, _, complaints) = run(&folder, EVAL);
    assert!(status == 0 && complaints.contains("1-2.wav: The microphone heard nothing"), "{complaints}");
    assert_eq!(scores(&folder).iter().map(Option::is_some).collect::<Vec<_>>(), [true, false, true, false]);
}

#[test]
fn a_fit_writes_the_same_constants_each_time_and_gives_rates_in_folds() {
    let folder = corpus(5, 2);
    let [first, second] = ["first.bin", "second.bin"].map(|name| {
        let (status, report, complaints) =
            run(&folder, &["fit", "voice", "manifest.csv", "--constants", name]);
        assert_eq!(status, 0, "{complaints}");
        assert_eq!(report[0]["matchers"][0]["held_out"][0]["same_sitting"]["impostor_trials"], 20);
        fs::read(folder.path().join(name)).unwrap()
    });
    assert!(first == second);
    assert_eq!(first.len(), include_bytes!("../../../agent/factors/src/voice/constants.bin").len());
}

#[test]
fn a_site_s_own_fit_suits_the_shipped_model() {
    let folder = corpus(17, 3);
    let (status, _, complaints) = run(&folder, &["fit", "voice", "manifest.csv", "--out", "own.toml"]);
    assert_eq!(status, 0, "{complaints}");
    let (_, report, complaints) = run(&folder, &[EVAL, &["--calibration", "own.toml"]].concat());
    assert!(
        report[0]["same_sitting"]["promise"].as_f64().is_some_and(|promise| promise <= 0.65),
        "{complaints}"
    );
}

#[test]
fn a_fit_on_one_person_says_what_it_lacks() {
    let (status, report, _) = run(&corpus(1, 2), &["fit", "voice", "manifest.csv"]);
    assert!(status == 2 && report[0]["error"].as_str().unwrap().contains("two people"), "{report:?}");
}

#[test]
fn a_take_is_trimmed_comes_back_whole_and_is_checked_when_read() {
    let said = Mouth::new(0).say(AH, 48_000);
    let take = Take::of(&Sound::new(48_000, [&[0.0; 200_000], said.samples()].concat()).unwrap()).unwrap();
    let stored = serde_json::to_value(&take).unwrap();
    assert!(stored["samples"].as_array().unwrap().len() < 52_000);
    assert!(serde_json::from_value::<Take>(stored.clone()).unwrap() == take);
    let faults = [("rate_hz", json!(0)), ("step", json!(0.0)), ("step", json!(1e38)), ("samples", json!([]))];
    for (field, value) in faults.into_iter().chain([("samples", json!(vec![0; 150_000]))]) {
        let mut damaged = stored.clone();
        damaged[field] = value;
        assert!(serde_json::from_value::<Take>(damaged).is_err(), "{field}");
    }
}
