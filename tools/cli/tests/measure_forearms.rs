//! The EMG matcher on real people's recordings, as they are and altered.
//!
//! `DATA=DIR cargo test --release -p tacit --test measure_forearms -- --ignored --nocapture`

use std::{
    collections::BTreeMap,
    env,
    f32::consts::TAU,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use fastrand::Rng;
use rayon::prelude::*;

use tacit_factors::{
    Bits, Rates, Trials,
    emg::{Analysis, Enrolment, Fingerprint, Matcher, Offer, Signal, Take, Template},
};
use tacit_sensors::{file, table};

const CORPORA: [&str; 2] = ["myodisco", "myoreadings"];

/// One subject's files of one secret, in the manifest's order.
#[derive(Clone, Default)]
struct Files {
    takes: Vec<Take>,
    same_sitting: Vec<Take>,
    later: Vec<Take>,
}

/// As [`alter`] takes it.
type Change = fn(usize, &[f32]) -> f32;

/// By secret and subject.
type Corpus = BTreeMap<(String, String), Files>;

fn manifest(corpus: &str) -> PathBuf {
    Path::new(&env::var_os("DATA").expect("DATA names the unpacked corpora"))
        .join("emg")
        .join(corpus)
        .join("manifest.csv")
}

fn read(path: &Path) -> Take {
    Take { signal: file::read_emg(path).unwrap(), stroke: None }
}

fn corpus(name: &str) -> Corpus {
    let (manifest, mut corpus) = (manifest(name), Corpus::new());
    let rows =
        table::rows(&file::read_text(&manifest).unwrap(), ["subject", "secret", "session", "role", "path"])
            .unwrap();
    let last_session = rows.iter().map(|row| row.cells[2].clone()).max().unwrap();
    for [subject, secret, session, role, path] in rows.into_iter().map(|row| row.cells) {
        let files = corpus.entry((secret, subject)).or_default();
        let probes = if session == last_session { &mut files.later } else { &mut files.same_sitting };
        if role == "enrol" { &mut files.takes } else { probes }.push(read(&manifest.with_file_name(path)));
    }
    corpus
}

/// `change` is given the index of a value, and all the values as they were.
fn alter(take: &mut Take, mut change: impl FnMut(usize, &[f32]) -> f32) {
    let (signal, values) = (&take.signal, take.signal.microvolts());
    let changed = (0..values.len()).map(|at| change(at, values)).collect();
    take.signal = Signal::new(signal.layout().clone(), signal.full_scale_uv(), changed).unwrap();
}

fn probes(files: &mut Files) -> impl Iterator<Item = &mut Take> {
    files.same_sitting.iter_mut().chain(&mut files.later)
}

fn alter_all(files: &mut Files, change: Change) {
    files.takes.iter_mut().for_each(|take| alter(take, change));
    probes(files).for_each(|take| alter(take, change));
}

/// The rates of both sittings together, after `change`.
fn measure(label: &str, corpus: &Corpus, change: impl Fn(&mut Files) + Sync) -> Rates {
    let matcher = Matcher::default();
    let people = corpus.par_iter().map(|((secret, subject), files)| {
        let mut files = files.clone();
        change(&mut files);
        let probes: Vec<_> = probes(&mut files).map(|probe| Analysis::of(probe, matcher).ok()).collect();
        (secret, subject, Template::derive(&files.takes, matcher).ok(), probes)
    });
    let (people, mut trials): (Vec<_>, _) = (people.collect(), Trials::default());
    for (secret, owner, template, _) in &people {
        for (_, subject, _, probes) in people.iter().filter(|other| other.0 == *secret) {
            let evidence = |probe: &Option<Analysis>| {
                let (scores, doubt) = template.as_ref()?.scores(probe.as_ref()?).ok()?;
                let bits = matcher.calibration(8).bits(&scores)?;
                Bits::new(bits.get().min(doubt.map_or(f64::INFINITY, |doubt| doubt.ceiling().get())))
            };
            probes.iter().for_each(|probe| trials.push(owner == subject, evidence(probe)));
        }
    }
    let rates = Rates::of(&trials).unwrap();
    let (at_two, promise) = (rates.thresholds[1], rates.promise);
    let [equal, accepted, rejected] =
        [rates.equal_error_rate, at_two.false_accept_rate, at_two.false_reject_rate].map(|rate| 100.0 * rate);
    println!(
        "  {label:34} EER {equal:4.1}%  at 2 bits FAR {accepted:5.2}% FRR {rejected:4.1}%  promise {promise:.2}"
    );
    rates
}

#[test]
#[ignore = "needs the corpora"]
fn gain_changes_nothing_and_other_wiring_keeps_the_promise() {
    let loud: Change = |at, values| 10.0 * values[at] + 20_000.0;
    let hum: Change = |at, values| {
        let phase = TAU * 50.05 * (at / 8) as f32 / 200.0;
        values[at] + 30.0 * phase.sin() + 6.0 * (3.0 * phase).sin()
    };
    let mut worst = [0.0; 2];
    for name in CORPORA {
        println!("{name}");
        let corpus = corpus(name);
        let usual = measure("as recorded", &corpus, |_| ()).thresholds[1];
        for rates in [
            measure("ten times, on 20 mV", &corpus, |files| alter_all(files, loud)),
            measure("the probes alone so", &corpus, |files| {
                probes(files).for_each(|probe| alter(probe, loud))
            }),
        ] {
            assert!((rates.thresholds[1].false_accept_rate - usual.false_accept_rate).abs() < 0.001);
            assert!((rates.thresholds[1].false_reject_rate - usual.false_reject_rate).abs() < 0.001);
        }
        // Keeps some of the first sitting's takes, adds some of the later one's, and tries the rest of that.
        let extended = |first: usize, second: usize| {
            move |files: &mut Files| {
                let half = files.later.len() / 2;
                files.takes.append(&mut files.same_sitting);
                files.takes.truncate(first);
                files.takes.extend(files.later.drain(..half).take(second));
            }
        };
        for rates in [
            measure("hum in the probes", &corpus, |files| probes(files).for_each(|probe| alter(probe, hum))),
            measure("five takes", &corpus, |files| files.takes.truncate(5)),
            measure("later: 10 takes", &corpus, extended(10, 0)),
            measure("later: 5, and 5 of that sitting", &corpus, extended(5, 5)),
            measure("later: 10, and 10 of that sitting", &corpus, extended(10, 10)),
            measure("later: 20, and 10 of that sitting", &corpus, extended(20, 10)),
        ] {
            worst[0] = rates.promise.max(worst[0]);
        }
        let hardware: [(_, Change); 7] = [
            ("slightly duller", |at, values| values[at] + 0.15 * values[at.saturating_sub(8)]),
            ("much duller", |at, values| values[at] + 0.7 * values[at.saturating_sub(8)]),
            ("slight crosstalk", |at, values| values[at] + 0.2 * values[at / 8 * 8 + (at + 1) % 8]),
            ("heavy crosstalk", |at, values| values[at] + 0.6 * values[at / 8 * 8 + (at + 1) % 8]),
            ("one pair of leads reversed", |at, values| if at % 8 == 2 { -values[at] } else { values[at] }),
            ("two channels swapped", |at, values| values[at / 8 * 8 + [0, 2, 1, 3, 4, 5, 6, 7][at % 8]]),
            ("channels in no order", |at, values| values[at / 8 * 8 + [0, 3, 1, 6, 2, 7, 4, 5][at % 8]]),
        ];
        for (label, change) in hardware {
            worst[1] = measure(label, &corpus, |files| alter_all(files, change)).promise.max(worst[1]);
        }
    }
    assert!(worst[0] <= 1.0 && worst[1] <= 1.0, "the worst promises are {worst:?}");
}

#[test]
#[ignore = "needs the corpora"]
fn resting_arms_and_dead_channels_rarely_earn_anything() {
    let (corpus, mut random) = (corpus("myodisco"), Rng::with_seed(1));
    let rest = fs::read_dir(manifest("myodisco").with_file_name("rest")).unwrap();
    let rest: Vec<_> = rest.map(|entry| entry.unwrap().path()).collect();
    let (mut resting, mut dead) = (Vec::new(), Vec::new());
    for ((_, subject), files) in &corpus {
        let template = Template::derive(&files.takes, Matcher::default()).unwrap();
        let bits = |take: &Take| template.evidence(take).map_or(0.0, |evidence| evidence.bits.get());
        let own = rest.iter().filter(|path| path.file_name().unwrap().to_str().unwrap().starts_with(subject));
        resting.extend(own.map(|path| bits(&read(path))));
        for (channel, mut probe) in (0..8).zip(files.same_sitting.clone()) {
            alter(&mut probe, |at, values| if at % 8 == channel { 3.0 * random.f32() } else { values[at] });
            dead.push(bits(&probe));
        }
    }
    for (label, bits) in [("resting arms", resting), ("owners with only noise on a channel", dead)] {
        let [some, one] =
            [f64::MIN_POSITIVE, 1.0].map(|least| bits.iter().filter(|&&bits| bits >= least).count());
        println!("{label}: of {}, {some} earn anything and {one} reach 1 bit", bits.len());
        assert!(20 * one <= bits.len());
    }
}

#[test]
#[ignore = "needs the corpora"]
fn real_takes_enrol_and_repeat_only_themselves() {
    for name in CORPORA {
        let (mut corpus, mut random) = (corpus(name), Rng::with_seed(1));
        let kept = corpus.values().flat_map(|files| {
            let mut enrolment = Enrolment::new(&[]);
            files.takes.iter().map(move |take| enrolment.offer(take.clone()) == Ok(Offer::Kept))
        });
        let kept: Vec<_> = kept.collect();
        let (offered, kept) = (kept.len(), kept.iter().filter(|&&kept| kept).count());
        let takes = corpus
            .values_mut()
            .flat_map(|files| [&files.takes[..], &files.same_sitting, &files.later].concat());
        let takes: Vec<_> = takes.collect();
        let prints: Vec<_> = takes.iter().map(Fingerprint::of).collect();
        let alarms =
            (0..prints.len()).into_par_iter().filter(|&at| prints[at].is_replay(&[], &prints[..at])).count();
        let missed = takes.iter().zip(&prints).filter(|&(take, print)| {
            let values = &take.signal.microvolts()[8 * random.usize(..80)..];
            let values = values.iter().map(|value| (0.7 * value + 500.0 + 2.0 * random.f32()).round());
            let signal =
                Signal::new(take.signal.layout().clone(), take.signal.full_scale_uv(), values.collect());
            !Fingerprint::of(&Take { signal: signal.unwrap(), stroke: None }).repeats(print)
        });
        let (missed, count) = (missed.count(), takes.len());
        println!(
            "{name}: {kept} of {offered} takes enrol. Of {count} files, {alarms} seem to repeat another,"
        );
        println!("  and {missed} are not known once cropped, scaled, offset, noisy and rounded");
        assert!(20 * kept >= 19 * offered && alarms == 0 && 100 * missed <= count);
    }
}

#[test]
#[ignore = "needs the corpora"]
fn a_fit_gives_the_shipped_constants() {
    let (written, [disco, readings]) = (tempfile::NamedTempFile::new().unwrap(), CORPORA.map(manifest));
    let mut fit = Command::new(env!("CARGO_BIN_EXE_tacit"));
    fit.args(["fit", "emg"]).args([&disco, &readings]).arg("--learn-from").arg(&readings);
    let fits = tempfile::NamedTempFile::new().unwrap();
    let output = fit.arg("--constants").arg(written.path()).arg("--out").arg(fits.path()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(fs::read_to_string(fits).unwrap(), include_str!("../../../agent/factors/src/emg/fits.toml"));
    assert!(
        fs::read(&written).unwrap()
            == include_bytes!("../../../agent/factors/src/emg/synergy/population.bin")
    );
}

#[test]
#[ignore = "needs the corpora"]
fn an_amplifiers_noise_round_and_within_the_stroke_keeps_the_promise() {
    for name in CORPORA {
        println!("{name}");
        let corpus = corpus(name);
        for (label, pause, size) in
            [("noise round the stroke", 0, 5.0), ("and 3 s within", 600, 5.0), ("fainter", 600, 1.4)]
        {
            let pad = |take: &mut Take| {
                let signal = &take.signal;
                let seed = signal.microvolts().iter().map(|value| value.abs()).sum::<f32>().to_bits();
                let mut random = Rng::with_seed(seed.into());
                let mut noise = |samples: usize| {
                    (0..8 * samples).map(|_| size * (random.f32() - 0.5) - 0.6).collect::<Vec<_>>()
                };
                let values = [noise(80), signal.microvolts().to_vec(), noise(pause + 30)].concat();
                take.stroke = Some(80..80 + signal.samples() + pause);
                take.signal = Signal::new(signal.layout().clone(), signal.full_scale_uv(), values).unwrap();
            };
            let rates = measure(label, &corpus, |files| {
                files.takes.iter_mut().for_each(pad);
                probes(files).for_each(pad);
            });
            assert!(rates.promise <= 1.0, "{name}, {label}");
        }
    }
}
