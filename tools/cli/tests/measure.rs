//! `tacit eval` and `tacit fit`, run as a person runs them.

#[path = "../../../agent/factors/tests/pattern/hand.rs"]
mod hand;

use std::{
    fmt::Write,
    fs,
    process::{Command, Output},
};

use hand::Hand;
use serde_json::{Value, json};
use tacit_factors::pattern::{Matcher, Sample, Template};
use tempfile::TempDir;

const HEADER: &str = "subject,secret,session,role,path\n";
const DOTS: &[u8] = &[2, 7, 5, 3, 6, 8];
const EVAL: &[&str] = &["eval", "pattern", "manifest.csv", "--scores", "scores.csv"];

/// A folder of strokes and their manifest.
struct Corpus(TempDir);

impl Corpus {
    fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Five takes and two probes from each simulated person.
    fn of(people: u64) -> Self {
        let (corpus, mut manifest) = (Self::empty(), HEADER.to_owned());
        for person in 0..people {
            for (number, stroke) in Hand::new(person).takes(DOTS, 7).iter().enumerate() {
                let role = if number < 5 { "enrol" } else { "probe" };
                corpus.write_stroke(&format!("{person}-{number}.csv"), stroke.samples());
                writeln!(manifest, "p{person},zigzag,1,{role},{person}-{number}.csv").unwrap();
            }
        }
        corpus.write("manifest.csv", &manifest);
        corpus
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn write_stroke(&self, name: &str, samples: &[Sample]) {
        let rows: String = samples.iter().map(|at| format!("{},{},{}\n", at.t_ms, at.x, at.y)).collect();
        self.write(name, &format!("t_ms,x,y\n{rows}"));
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit_manifest(&self, from: &str, to: &str) {
        self.write("manifest.csv", &self.read("manifest.csv").replace(from, to));
    }

    fn run(&self, arguments: &[&str]) -> Output {
        Command::new(env!("CARGO_BIN_EXE_tacit")).args(arguments).current_dir(&self.0).output().unwrap()
    }

    fn report(&self, arguments: &[&str]) -> Value {
        let output = self.run(&[arguments, &["--json"]].concat());
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }

    fn refusal(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }

    fn scores(&self) -> String {
        self.report(EVAL);
        self.read("scores.csv")
    }
}

#[test]
fn each_enrolment_meets_each_probe_with_the_agents_own_evidence() {
    let corpus = Corpus::of(3);
    for &matcher in Matcher::ALL {
        let report = corpus.report(&[EVAL, &["--matcher", matcher.name()]].concat());
        let mut expected = "model_subject,secret,probe_path,score\n".to_owned();
        for model in 0..3 {
            let template = Template::derive(&Hand::new(model).takes(DOTS, 5), matcher).unwrap();
            for (person, number) in (0..3).flat_map(|person| [(person, 5), (person, 6)]) {
                let bits = template.evidence(&Hand::new(person).takes(DOTS, 7)[number]).unwrap().get();
                writeln!(expected, "p{model},zigzag,{person}-{number}.csv,{bits:.6}").unwrap();
            }
        }
        assert_eq!(corpus.read("scores.csv"), expected);
        assert_eq!(report["same_sitting"]["genuine_trials"], 6);
        assert_eq!(report["same_sitting"]["impostor_trials"], 12);
        assert_eq!(report["shape"]["owners_passed"], json!({ "count": 6, "of": 6 }));
    }
    let text = String::from_utf8(corpus.run(EVAL).stdout).unwrap();
    assert!(text.contains("same sitting: 6 genuine, 12 impostor trials, EER 0.00%"), "{text}");
}

#[test]
fn the_secret_is_only_a_label_and_any_name_comes_back_whole() {
    let corpus = Corpus::of(2);
    let plain = corpus.scores();
    for label in ["14789", "\"Zoë's \"\"Z\"\", twice\""] {
        corpus.edit_manifest("zigzag", label);
        assert_eq!(corpus.scores(), plain.replace("zigzag", label));
        corpus.edit_manifest(label, "zigzag");
    }
}

#[test]
fn a_manifest_from_a_spreadsheet_scores_the_same() {
    let corpus = Corpus::of(2);
    let plain = corpus.scores();
    let rows = corpus.read("manifest.csv").replace("subject", "Subject").replace("probe", "Probe");
    corpus
        .write("manifest.csv", &format!("\u{feff}Strokes\n\n{rows}").replace(',', ";").replace('\n', "\r\n"));
    assert_eq!(corpus.scores(), plain);
}

#[test]
fn probes_from_another_session_are_reported_apart() {
    let corpus = Corpus::of(2);
    corpus.edit_manifest("1,probe,0-6", "2,probe,0-6");
    let report = corpus.report(EVAL);
    assert_eq!(report["same_sitting"]["genuine_trials"], 3);
    assert_eq!(report["later_sitting"]["genuine_trials"], 1);
}

#[test]
fn what_is_unusable_is_named_and_gets_an_empty_score() {
    let corpus = Corpus::of(3);
    corpus.edit_manifest("probe,0-5.csv", "probe,lost.csv");
    corpus.write("0-6.csv", "t_ms,x,y\n0,1,1\n50,1,1\n");
    corpus.write("2-0.csv", "t_ms,x,y\n0,1,1\n50,1,1\n");
    let errors = String::from_utf8(corpus.run(EVAL).stderr).unwrap();
    assert!(errors.contains("line 7: left out: lost.csv: No such file"), "{errors}");
    assert!(errors.contains("p2 cannot enrol zigzag: take 1 does not move"), "{errors}");
    let scores = corpus.read("scores.csv");
    assert_eq!(scores.lines().count(), 1 + 18);
    for row in scores.lines().skip(1) {
        let is_unusable = row.starts_with("p2") || row.contains("lost") || row.contains("0-6");
        assert_eq!(row.ends_with(','), is_unusable, "{row}");
    }
}

#[test]
fn a_bad_manifest_is_refused_by_line_and_leaves_the_old_scores() {
    let corpus = Corpus::empty();
    corpus.write("scores.csv", "old");
    for (rows, cause) in [
        ("", "no row has the role enrol"),
        ("a,z,1,enrol,a.csv\na,y,1,probe,b.csv", "no probe row has the secret of an enrol row"),
        ("a,z,1,enrol,a.csv\na,z,1,test,b.csv", "line 3: the role is \"test\""),
        (",z,1,enrol,a.csv", "line 2: the subject is empty"),
        ("=1+1,z,1,enrol,a.csv", "line 2: a spreadsheet would run the subject \"=1+1\""),
        ("a,z,1,enrol,@a.csv", "line 2: a spreadsheet would run the path"),
        ("a,z\x1b[2J,1,enrol,a.csv", "line 2: the secret \"z\\u{1b}[2J\" holds a control character"),
        ("a,z,1", "line 2 has 3 cells"),
        ("a,z,1,enrol,a.csv\na,z,1,probe,b.csv", "no probe could be scored"),
    ] {
        corpus.write("manifest.csv", &format!("{HEADER}{rows}"));
        let error = corpus.refusal(EVAL);
        assert!(error.contains(&format!("manifest.csv: {cause}")), "{error}");
        assert_eq!(corpus.read("scores.csv"), "old");
    }
}

#[test]
fn the_scores_never_replace_an_input_and_may_go_down_a_pipe() {
    let corpus = Corpus::of(2);
    let to = |path| [&EVAL[..4], &[path]].concat();
    for input in ["./manifest.csv", "1-6.csv"] {
        assert!(corpus.refusal(&to(input)).contains("Give --scores another name"));
    }
    assert!(
        corpus.refusal(&to("nowhere/scores.csv")).contains("cannot write the scores to nowhere/scores.csv")
    );
    assert!(corpus.run(&to("/dev/stdout")).stdout.starts_with(corpus.scores().as_bytes()));
}

#[test]
fn a_fit_measures_every_trial_in_folds_or_says_that_it_cannot() {
    let fit = ["fit", "pattern", "manifest.csv"];
    let motion = &Corpus::of(10).report(&fit)["matchers"][0];
    assert_eq!(motion["shipped"], json!(Matcher::Motion.calibration()));
    assert!(motion["fitted"]["weights"][0].as_f64().unwrap() < 0.0, "distance from the takes counts against");
    assert_eq!(motion["held_out"][0]["same_sitting"]["impostor_trials"], 180);
    assert_eq!(Corpus::of(2).report(&fit)["matchers"][0]["held_out"], Value::Null);
    assert!(Corpus::of(1).refusal(&fit).contains("nothing to fit"));
}

const FIT_OWN: &[&str] = &["fit", "pattern", "manifest.csv", "--out", "own.toml"];

#[test]
fn a_site_s_own_fit_is_a_drop_in_that_eval_scores_with() {
    let corpus = Corpus::of(20);
    let fitted = corpus.report(FIT_OWN)["matchers"][0]["fitted"].take();
    let own = tacit_policy::Config::parse(&[("own.toml".into(), corpus.read("own.toml"))]).unwrap().pattern;
    assert_eq!(json!(own.calibration()), fitted);
    assert_ne!(own.forecast(), &Matcher::Motion.shipped().forecast);

    let eval = [EVAL, &["--calibration", "own.toml"]].concat();
    corpus.report(&eval);
    let strokes = Hand::new(0).takes(DOTS, 6);
    let template =
        Template::derive(&strokes[..5], Matcher::Motion).unwrap().with_calibration(own.calibration());
    let scores = corpus.read("scores.csv");
    let first: f64 = scores.lines().nth(1).unwrap().rsplit(',').next().unwrap().parse().unwrap();
    assert!((first - template.evidence(&strokes[5]).unwrap().get()).abs() < 0.01);
    assert_ne!(scores, corpus.scores());

    corpus.write("own.toml", &corpus.read("own.toml").replace("edition = \"", "edition = \"0"));
    assert!(
        corpus.refusal(&eval).contains("own.toml:3: this fit was made for the scores of another release")
    );
    corpus.write("own.toml", "[voice]");
    assert!(corpus.refusal(&eval).contains("holds no fit for the pattern"));
}

#[test]
fn too_few_people_write_no_fit_and_leave_the_last_one() {
    let corpus = Corpus::of(16);
    corpus.write("own.toml", "# kept");
    assert!(corpus.refusal(FIT_OWN).contains("these recordings make 240. Record at least 17 people"));
    assert_eq!(corpus.read("own.toml"), "# kept");
    assert!(corpus.refusal(&[&FIT_OWN[..4], &["manifest.csv"]].concat()).contains("Give --out another name"));
}

#[test]
fn a_fit_that_breaks_the_promise_on_unseen_people_is_not_written() {
    let corpus = Corpus::of(17);
    // One person under two names, which fall in one fold, is a perfect impostor that their fit has not seen.
    for (number, stroke) in Hand::new(0).takes(DOTS, 14).iter().skip(7).enumerate() {
        corpus.write_stroke(&format!("13-{number}.csv"), stroke.samples());
    }
    assert!(corpus.refusal(FIT_OWN).contains("check that nobody has two names"));
    assert!(!corpus.0.path().join("own.toml").exists());
}

/// `DATA=DIR cargo test -p tacit --test measure -- --ignored --nocapture`
mod on_real_people {
    use std::{collections::BTreeMap, env, path::PathBuf};

    use fastrand::Rng;
    use tacit_sensors::{file, table};

    use super::{hand::normal, *};

    type Change = fn(&mut Vec<Sample>, &mut Rng);

    fn manifests() -> Vec<PathBuf> {
        let data = PathBuf::from(env::var_os("DATA").expect("DATA names the unpacked corpora"));
        let corpora = ["finger-shapes", "grid-fitted", "pen-polylines"];
        corpora
            .map(|name| data.join("pattern").join(name).join("manifest.csv").canonicalize().unwrap())
            .to_vec()
    }

    /// Prints the mean rates, with strokes of one role changed and `team` people enrolled as one, and returns
    /// the worst promise and the owners' mean rejection rate at 0 bits.
    fn measure(label: &str, changed_role: &str, change: Change, team: usize) -> (f64, f64) {
        let (mut random, mut rates) = (Rng::with_seed(1), Vec::new());
        for manifest in manifests() {
            let text = file::read_text(&manifest).unwrap();
            let (corpus, mut turns, mut rows) = (Corpus::empty(), BTreeMap::new(), Vec::new());
            let mut people = BTreeMap::new();
            for row in table::rows(&text, ["subject", "secret", "role", "path"]).unwrap() {
                let [subject, secret, role, path] = row.cells;
                let mut samples =
                    file::read_stroke(&manifest.with_file_name(path)).unwrap().samples().to_vec();
                if role == changed_role {
                    change(&mut samples, &mut random);
                }
                corpus.write_stroke(&format!("{}.csv", row.line), &samples);
                let count = people.len();
                let name = *people.entry(subject.clone()).or_insert(count / team);
                let turn = *turns.entry((subject, secret.clone())).and_modify(|turn| *turn += 1).or_insert(0);
                rows.push((turn, format!("team{name},{secret},1,{role},{}.csv\n", row.line)));
            }
            rows.sort();
            corpus
                .write("manifest.csv", &rows.into_iter().fold(HEADER.to_owned(), |all, (_, row)| all + &row));
            rates.push(corpus.report(EVAL)["same_sitting"].take());
        }
        let each = |key| rates.iter().map(move |rates| rates.pointer(key).unwrap().as_f64().unwrap());
        let [equal, accepted, rejected] =
            ["/equal_error_rate", "/thresholds/0/false_accept_rate", "/thresholds/0/false_reject_rate"]
                .map(|key| 100.0 * each(key).sum::<f64>() / 3.0);
        let promise = each("/promise").fold(0.0, f64::max);
        println!(
            "{label:32} EER {equal:4.1}%  FAR {accepted:4.1}%  FRR {rejected:4.1}%  promise {promise:.2}"
        );
        (promise, rejected)
    }

    fn report_at(samples: &mut Vec<Sample>, hertz: f32) {
        let mut reports = vec![samples[0]];
        for pair in samples.windows(2) {
            let (from, to) = (pair[0], pair[1]);
            while let Some(t_ms) = Some(reports.len() as f32 * 1000.0 / hertz).filter(|&time| time <= to.t_ms)
            {
                let share = (t_ms - from.t_ms) / (to.t_ms - from.t_ms);
                reports.push(Sample {
                    t_ms,
                    x: from.x + (to.x - from.x) * share,
                    y: from.y + (to.y - from.y) * share,
                    ..from
                });
            }
        }
        *samples = reports;
    }

    fn jitter(samples: &mut [Sample], size: f32, random: &mut Rng) {
        samples
            .iter_mut()
            .for_each(|at| (at.x, at.y) = (at.x + size * normal(random), at.y + size * normal(random)));
    }

    fn rest(samples: &mut Vec<Sample>, random: &mut Rng) {
        let mut resting = |at: Sample, step_ms: f32| {
            let mut rest: Vec<_> = (1..random.u8(..80))
                .map(|n| Sample { t_ms: at.t_ms + step_ms * f32::from(n), ..at })
                .collect();
            jitter(&mut rest, 0.001, random);
            rest
        };
        samples.extend([resting(samples[0], -10.0), resting(samples[samples.len() - 1], 10.0)].concat());
        samples.sort_by(|a, b| a.t_ms.total_cmp(&b.t_ms));
    }

    /// The speed swings by the share `swing` either way, about twice a second.
    fn stumble(samples: &mut [Sample], swing: f32, random: &mut Rng) {
        let (phase, radian_ms) = (6.3 * random.f32(), 60.0 + 60.0 * random.f32());
        samples.iter_mut().for_each(|at| at.t_ms += swing * radian_ms * (at.t_ms / radian_ms + phase).sin());
    }

    #[test]
    #[ignore = "needs the corpora"]
    fn a_fit_gives_the_shipped_constants() {
        let manifests = manifests();
        let paths = manifests.iter().map(|path| path.to_str().unwrap());
        let corpus = Corpus::empty();
        corpus.report(&["fit", "pattern", "--out", "fits.toml"].into_iter().chain(paths).collect::<Vec<_>>());
        assert_eq!(corpus.read("fits.toml"), include_str!("../../../agent/factors/src/pattern/fits.toml"));
    }

    #[test]
    #[ignore = "needs the corpora"]
    fn devices_and_rests_cost_the_owner_little_and_sloppiness_keeps_the_promise() {
        let (_, usual) = measure("as recorded", "", |_, _| (), 1);
        for (promise, rejected) in [
            measure("probes at 60 Hz", "probe", |samples, _| report_at(samples, 60.0), 1),
            measure("probes at 1000 Hz", "probe", |samples, _| report_at(samples, 1000.0), 1),
            measure("probes with rests", "probe", rest, 1),
        ] {
            assert!(promise <= 1.0 && rejected < usual + 3.0);
        }
        for (promise, _) in [
            measure(
                "probes with slight jitter",
                "probe",
                |samples, random| jitter(samples, 0.002, random),
                1,
            ),
            measure("probes with heavy jitter", "probe", |samples, random| jitter(samples, 0.01, random), 1),
            measure("probes that stumble", "probe", |samples, random| stumble(samples, 0.2, random), 1),
            measure("takes with heavy jitter", "enrol", |samples, random| jitter(samples, 0.01, random), 1),
            measure("takes that stumble", "enrol", |samples, random| stumble(samples, 0.2, random), 1),
            measure("takes by three people in turn", "", |_, _| (), 3),
        ] {
            assert!(promise <= 1.0);
        }
    }
}
