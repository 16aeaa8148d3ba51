//! `tacit eval emg` and `tacit fit emg`, run as a person runs them.

#[path = "../../../agent/factors/tests/emg/arm.rs"]
mod arm;

use std::{
    fmt::Write,
    fs,
    process::{Command, Output},
};

use arm::{Arm, altered};
use serde_json::{Value, json};
use tacit_factors::emg::{Matcher, Take, Template};
use tacit_sensors::file;
use tempfile::TempDir;

const EVAL: &[&str] = &["eval", "emg", "manifest.csv", "--scores", "scores.csv"];
const FIT: &[&str] = &["fit", "emg", "manifest.csv"];

/// Five takes and two probes from each simulated person.
struct Corpus(TempDir);

impl Corpus {
    fn of(people: u64, channels: u8) -> Self {
        let (corpus, mut manifest) =
            (Self(TempDir::new().unwrap()), "subject,secret,session,role,path\n".to_owned());
        for person in 0..people {
            for (number, take) in Arm::new(person, channels, 250).takes(7).iter().enumerate() {
                let role = if number < 5 { "enrol" } else { "probe" };
                corpus.write(person, number, take);
                writeln!(manifest, "p{person},zigzag,1,{role},{person}-{number}.txt").unwrap();
            }
        }
        fs::write(corpus.0.path().join("manifest.csv"), manifest).unwrap();
        corpus
    }

    fn write(&self, person: u64, number: usize, take: &Take) {
        let channels = take.signal.layout().channels.len();
        let mut text =
            format!("%OpenBCI Raw EXG Data\n%Number of channels = {channels}\n%Sample Rate = 250 Hz\n");
        for (index, sample) in take.signal.microvolts().chunks(channels).enumerate() {
            let cells: Vec<_> = sample.iter().map(|value| format!("{value:.2}")).collect();
            writeln!(text, "{}, {}", index % 256, cells.join(", ")).unwrap();
        }
        fs::write(self.0.path().join(format!("{person}-{number}.txt")), text).unwrap();
    }

    fn take(&self, person: u64, number: usize, channels: &[u8]) -> Take {
        let signal = file::read_emg(&self.0.path().join(format!("{person}-{number}.txt"))).unwrap();
        Take { signal: signal.select(channels).unwrap(), stroke: None }
    }

    fn scores(&self) -> String {
        fs::read_to_string(self.0.path().join("scores.csv")).unwrap()
    }

    fn run(&self, command: &[&str], options: &[&str]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_tacit"))
            .args(command)
            .args(options)
            .current_dir(&self.0)
            .output()
            .unwrap()
    }

    fn report(&self, command: &[&str], options: &[&str]) -> Value {
        let output = self.run(command, &[options, &["--json"]].concat());
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn refusal(&self, command: &[&str], options: &[&str]) -> String {
        let output = self.run(command, options);
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

#[test]
fn each_enrolment_meets_each_probe_with_the_agents_own_evidence() {
    let corpus = Corpus::of(2, 4);
    for &matcher in Matcher::ALL {
        for (options, channels) in [(&[][..], &[1, 2, 3, 4][..]), (&["--channels", "3,1"], &[3, 1])] {
            corpus.report(EVAL, &[options, &["--matcher", matcher.name()]].concat());
            let mut expected = "model_subject,secret,probe_path,score\n".to_owned();
            for model in 0..2 {
                let takes: Vec<_> = (0..5).map(|number| corpus.take(model, number, channels)).collect();
                let template = Template::derive(&takes, matcher).unwrap();
                for (person, number) in [(0, 5), (0, 6), (1, 5), (1, 6)] {
                    let bits = template.evidence(&corpus.take(person, number, channels)).unwrap().bits.get();
                    writeln!(expected, "p{model},zigzag,{person}-{number}.txt,{bits:.6}").unwrap();
                }
            }
            assert_eq!(corpus.scores(), expected);
        }
    }
}

#[test]
fn a_faulty_probe_is_empty_and_a_resting_one_is_refused() {
    let corpus = Corpus::of(2, 4);
    let mut arm = Arm::new(0, 4, 250);
    corpus.write(0, 5, &altered(&arm.stroke(1.0, 1.0), |_, channel, value| value * channel as f32));
    corpus.write(0, 6, &arm.stroke(1.0, 0.0));
    let errors = String::from_utf8(corpus.run(EVAL, &[]).stderr).unwrap();
    assert!(errors.contains("line 7: left out: 0-5.txt: Channel 1 is flat"), "{errors}");
    assert!(corpus.scores().contains("p0,zigzag,0-5.txt,\np0,zigzag,0-6.txt,-"), "{}", corpus.scores());
    let report = corpus.report(EVAL, &[]);
    assert_eq!((&report["unusable"], &report["owners_gated"]), (&json!(2), &json!(1)));
}

#[test]
fn options_that_cannot_be_met_are_refused() {
    let corpus = Corpus::of(2, 2);
    assert!(corpus.refusal(EVAL, &["--channels", "3"]).contains("the recording has no channel 3"));
    assert!(corpus.refusal(EVAL, &["--channels", "1,1"]).contains("names a channel twice"));
    assert!(corpus.refusal(EVAL, &["--matcher", "paper"]).contains("paper-ocsvm, paper-lof"));
    assert!(
        corpus
            .refusal(&["eval", "pattern"], &[&EVAL[2..], &["--channels", "1"]].concat())
            .contains("only emg")
    );
    assert!(corpus.refusal(FIT, &["--learn-from", "other.csv"]).contains("not one of the manifests"));
    assert!(corpus.refusal(FIT, &["--constants", "0-0.txt"]).contains("Give --constants another name"));
    assert!(corpus.refusal(FIT, &["--constants", "model.bin"]).contains("the recordings have 2 channels"));
    assert!(corpus.refusal(FIT, &[]).contains("cannot learn a model with two folds of people left out"));
}

#[test]
fn a_fit_learns_and_measures_each_number_of_channels_in_folds() {
    let report = Corpus::of(10, 2).report(FIT, &[]);
    for channels in 1..=2 {
        let synergy = &report["layouts"][channels - 1]["matchers"][0];
        assert_eq!(synergy["shipped"], json!(Matcher::Synergy.calibration(channels)));
        let rates = &synergy["held_out"][0]["same_sitting"];
        assert_eq!(rates["impostor_trials"], 180);
        assert!(rates["equal_error_rate"].as_f64().unwrap() < 0.35, "{rates}");
    }
}

#[test]
fn a_site_s_own_fit_is_for_the_shipped_population() {
    let corpus = Corpus::of(20, 2);
    let fitted = corpus.report(FIT, &["--out", "own.toml"])["layouts"][1]["matchers"][0]["fitted"].take();
    let own = fs::read_to_string(corpus.0.path().join("own.toml")).unwrap();
    let files = [("own.toml", own), ("wiring.toml", "[emg]\nchannels = [3, 7]".into())];
    let config = tacit_policy::Config::parse(&files.map(|(name, text)| (name.to_owned(), text))).unwrap();
    assert_eq!(json!(config.emg.calibration(2)), fitted);
    let rates = corpus.report(EVAL, &["--calibration", "own.toml"])["same_sitting"].take();
    assert!(rates["promise"].as_f64().unwrap() <= 0.65 && rates["cllr"].as_f64().unwrap() < 0.5, "{rates}");
    let relearnt = corpus.refusal(FIT, &["--out", "own.toml", "--learn-from", "manifest.csv"]);
    assert!(relearnt.contains("the agent uses the shipped model"));
}
