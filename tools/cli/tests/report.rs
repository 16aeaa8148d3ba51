//! `tacit eval --report`, run as a person runs it, on simulated people.

#[path = "../../../agent/factors/tests/emg/arm.rs"]
#[allow(dead_code)]
mod arm;
#[path = "../../../agent/factors/tests/pattern/hand.rs"]
mod hand;
#[path = "../../../agent/factors/tests/voice/mouth.rs"]
#[allow(dead_code)]
mod mouth;

use std::{
    fmt::Write,
    fs,
    process::{Command, Output},
};

use serde_json::{Value, json};
use tacit_sensors::cyton::gui_text;
use tempfile::TempDir;

const TAKES: usize = 5;
const PROBES: usize = 4;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// The last two of each person's probes are from a later sitting, if it is their forearm.
    fn with(self, corpus: &str, people: u8) -> Self {
        let (folder, mut manifest) =
            (self.0.path().join(corpus), "subject,secret,session,role,path\n".to_owned());
        fs::create_dir_all(&folder).unwrap();
        for person in 0..people {
            let (mut hand, mut mouth) = (hand::Hand::new(person.into()), mouth::Mouth::new(person));
            let forearms =
                corpus.starts_with("emg").then(|| arm::Arm::new(person.into(), 8, 250).takes(TAKES + PROBES));
            for number in 0..TAKES + PROBES {
                let (ending, bytes) = match &forearms {
                    Some(takes) => ("txt", gui_text(&takes[number]).into_bytes()),
                    None if corpus.starts_with("voice") => {
                        ("wav", wave(mouth.say(mouth::AH, 16_000).samples()))
                    }
                    None => ("csv", stroke(&mut hand)),
                };
                fs::write(folder.join(format!("{person}-{number}.{ending}")), bytes).unwrap();
                let role = if number < TAKES { "enrol" } else { "probe" };
                let session = 1 + usize::from(forearms.is_some() && number >= TAKES + 2);
                writeln!(manifest, "p{person},zigzag,{session},{role},{person}-{number}.{ending}").unwrap();
            }
        }
        fs::write(folder.join("manifest.csv"), manifest).unwrap();
        self
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit(&self, name: &str, edit: impl Fn(String) -> String) {
        fs::write(self.0.path().join(name), edit(self.read(name))).unwrap();
    }

    fn eval(&self, arguments: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tacit"));
        command.arg("eval").args(arguments.split(' ')).current_dir(&self.0).output().unwrap()
    }

    fn figures(&self, arguments: &str) -> Value {
        let output = self.eval(&format!("{arguments} --json"));
        assert!(output.status.success(), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

fn stroke(hand: &mut hand::Hand) -> Vec<u8> {
    let takes = hand.takes(&[2, 7, 5, 3, 6, 8], 1);
    let rows = takes[0].samples().iter().map(|at| format!("{},{},{}\n", at.t_ms, at.x, at.y));
    format!("t_ms,x,y\n{}", rows.collect::<String>()).into_bytes()
}

fn wave(samples: &[f32]) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Float;
    let spec = hound::WavSpec { channels: 1, sample_rate: 16_000, bits_per_sample: 32, sample_format };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    samples.iter().for_each(|&sample| writer.write_sample(sample).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn column(rows: &Value, key: &str) -> Value {
    rows.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

#[test]
fn one_corpus_gets_the_plain_commands_scores_and_rates_with_the_papers_beside_them() {
    let folder = Folder::new().with("emg", 4);
    let command = "emg emg/manifest.csv --channels 1,5 --matcher paper-lof";
    let plain = folder.figures(&format!("{command} --scores plain.csv"));
    let corpora = &folder.figures(&format!("{command} --scores both.csv --report page.html"))["corpora"];
    assert_eq!(folder.read("both.csv"), folder.read("plain.csv"));
    assert_eq!(
        column(corpora, "matcher"),
        json!(["paper-lof", "paper-lof", "synergy", "synergy", "paper-ocsvm", "paper-ocsvm"])
    );
    for (figures, sitting) in [(&corpora[0], "same_sitting"), (&corpora[1], "later_sitting")] {
        assert_eq!(figures["equal_error_rate"]["value"], plain[sitting]["equal_error_rate"]);
        assert_eq!(figures["thresholds"], plain[sitting]["thresholds"]);
        assert_eq!(column(&figures["by_takes"], "takes"), json!([2, 3, 5]));
    }
    assert!(folder.read("page.html").contains("Every grant needs a pattern"));
}

#[test]
fn a_folder_gets_every_combination_and_the_same_page_each_time() {
    let folder = Folder::new().with("pattern", 4).with("emg/lab", 4).with("voice", 2);
    let figures = folder.figures(". --report page.html --plot plot.svg");
    let page = folder.read("page.html");
    // Seven sets of factors, and the four with a forearm again in the later sitting.
    assert_eq!(figures["sums"].as_array().unwrap().len(), 7 + 4);
    let profiles = [&["quick"][..], &["standard"; 6], &["strict"; 6]].concat();
    assert_eq!(column(&figures["profiles"], "profile"), json!(profiles));
    assert_eq!(column(&figures["learning"], "factor"), json!(["pattern", "emg"]));
    assert!(page.contains("virtual people") && page.contains("As shipped, on people that no constant saw"));
    for foreign in ["<script", "href=", "src=", "url(", "NaN", "inf,"] {
        assert!(!page.contains(foreign), "{foreign}");
    }
    assert!(folder.read("plot.svg").contains("pattern + emg (later) + voice"));
    let brief = String::from_utf8(folder.eval(". --report again.html").stdout).unwrap();
    assert!(brief.contains("standard with pattern + voice: FAR "), "{brief}");
    assert!(folder.read("again.html") == page);
}

#[test]
fn a_corpus_that_the_constants_come_from_is_measured_in_folds_or_marked() {
    let folder = Folder::new().with("pattern/finger-shapes", 10).with("pattern/ours", 2);
    let constants = |arguments: &str| {
        let figures = folder.figures(&format!("{arguments} --report page.html"));
        let marked = folder.read("page.html").contains("may have seen");
        assert_eq!(figures["sums"][0]["held_out"], !marked);
        (column(&figures["corpora"], "constants"), marked)
    };
    let unseen = "shipped_unseen";
    assert_eq!(constants("."), (json!(["in_folds", "in_folds", unseen, unseen]), false));
    assert_eq!(constants(". --shipped"), (json!(["shipped_seen", "shipped_seen", unseen, unseen]), true));
    assert!(constants("pattern pattern/finger-shapes/manifest.csv").1);
    folder.edit("pattern/finger-shapes/manifest.csv", |text| text.replace("p9,", "p8,"));
    assert!(constants(".").1);
}

#[test]
fn altered_copies_are_listed_and_make_no_virtual_people() {
    let folder = Folder::new().with("pattern/ours", 3).with("harder/pattern/shaky/ours", 4);
    let (plain, both) =
        (folder.figures(". --report a.html"), folder.figures(". --report a.html --altered harder"));
    assert_eq!(column(&both["corpora"], "corpus"), json!(["ours", "ours", "ours, shaky"]));
    assert_eq!(both["sums"][0]["curve"], plain["sums"][0]["curve"]);
}

#[test]
fn names_stay_text() {
    let corpus = "pattern/<img src=x onerror=alert(1)>\u{1b}[2J";
    let folder = Folder::new().with(corpus, 2);
    let names = ["\"</td><script>alert(\"\"1\"\")</script>\",", "&amp;\u{202e}<!--,"];
    folder.edit(&format!("{corpus}/manifest.csv"), |text| {
        text.replace("p0,", names[0]).replace("p1,", names[1])
    });
    let output = folder.eval(". --report page.html --plot plot.svg");
    assert!(output.status.success() && !output.stdout.contains(&0x1b), "{output:?}");
    let (page, plot) = (folder.read("page.html"), folder.read("plot.svg"));
    assert!(page.contains("<bdi>&lt;/td&gt;&lt;script&gt;alert(&quot;1&quot;)&lt;/script&gt;</bdi>"));
    assert!(page.contains("<bdi>&amp;amp;\u{202e}&lt;!--</bdi>"));
    assert!(page.contains("<bdi>&lt;img src=x onerror=alert(1)&gt;\u{fffd}[2J</bdi>"));
    assert!(!["<script", "<img", "<!--"].iter().any(|markup| page.contains(markup) || plot.contains(markup)));
}

#[test]
fn owners_teach_their_templates_and_a_refused_try_or_one_intrusion_does_not() {
    let folder = Folder::new().with("pattern", 4).with("emg", 4);
    let learning = &folder.figures(". --report page.html")["learning"];
    let [enrolled, _, learnt] =
        [0, 1, 2].map(|at| learning[0]["owners"][0]["mean_bits"][at].as_f64().unwrap());
    assert!(learning[0]["owners"][0]["learnt"].as_f64() > Some(0.5) && learnt >= enrolled, "{learning}");
    let once = &learning[0]["intrusions"][0];
    assert_eq!((&once["acceptances"], &once["mean_gain"]), (&json!(1), &json!(0.0)));

    // With every stroke lost, no attempt is granted, however good the forearm.
    folder.edit("pattern/manifest.csv", |text| {
        text.replace("probe,", "probe,lost-") + "p9,zigzag,1,probe,0-0.csv\n"
    });
    let forearm = &folder.figures(". --report page.html")["learning"][1]["owners"][0];
    assert_eq!((&forearm["learnt"], &forearm["false_reject_rate"]), (&json!(0.0), &json!([1.0, 1.0, 1.0])));
}

#[test]
fn one_person_alone_gets_a_page_that_says_what_is_missing() {
    let folder = Folder::new().with("pattern", 1);
    assert!(
        String::from_utf8(folder.eval(". --report page.html").stdout).unwrap().contains("No error rates")
    );
    assert!(folder.read("page.html").contains("No error rates"));
}

#[test]
fn a_bad_command_names_its_fault_and_overwrites_nothing() {
    let folder = Folder::new().with("pattern", 2);
    let manifest = folder.read("pattern/manifest.csv");
    for (arguments, fault) in [
        (". --report pattern/manifest.csv", "Give --report another name"),
        (". --report a.html --plot pattern/0-0.csv", "Give --plot another name"),
        (". --report a.html --plot ./a.html", "is given twice"),
        (". --report missing/a.html", "Make its folder first"),
        (". --report pattern", "is a folder"),
        (". --report a.html --scores a.csv", "are for one corpus"),
        (". --report a.html --altered pattern", "no altered corpus here"),
        ("./pattern --report a.html", "no corpus here"),
        ("pattern/manifest.csv --report a.html", "is not a folder"),
        ("pattern --report a.html", "no manifest follows"),
        ("gait pattern/manifest.csv --report a.html", "no factor called"),
        ("pattern pattern/manifest.csv", "--scores"),
    ] {
        let output = folder.eval(arguments);
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(fault), "{arguments}: {output:?}");
    }
    assert!(folder.read("pattern/manifest.csv") == manifest && !folder.0.path().join("a.html").exists());
}
