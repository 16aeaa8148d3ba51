//! The voice on real people's recordings. `DATA` is the absolute path of the folder that holds `voice`.

#[path = "../../../agent/factors/tests/voice/noises.rs"]
mod noises;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use fastrand::Rng;
use rayon::prelude::*;
use tacit_factors::{
    Bits,
    voice::{Enrolment, Matcher, Offer, Repertoire, Sound, Take, Template, Utterance},
};
use tacit_sensors::sound_file::read_sound;

const CORPORA: [&str; 3] = ["asc-mono", "asc-words", "fsgdd"];

/// One person's recordings of one word.
#[derive(Default)]
struct Word {
    enrol: Vec<Sound>,
    probe: Vec<Sound>,
}

/// For each corpus, each person's words.
static PEOPLE: LazyLock<[Vec<Vec<Word>>; 3]> = LazyLock::new(|| {
    CORPORA.map(|corpus| {
        let mut people = BTreeMap::<_, BTreeMap<_, Word>>::new();
        let manifest = fs::read_to_string(folder(corpus).join("manifest.csv")).unwrap();
        for row in manifest.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>()) {
            let word = people.entry(row[0]).or_default().entry(row[1]).or_default();
            let sound = read_sound(&folder(corpus).join(row[4])).unwrap();
            if row[3] == "enrol" { &mut word.enrol } else { &mut word.probe }.push(sound);
        }
        people.into_values().map(|words| words.into_values().collect()).collect()
    })
});

fn folder(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("DATA").expect("DATA names the corpora's folder")).join("voice").join(name)
}

fn template(sounds: &[Sound], matcher: Matcher) -> Template {
    Template::derive(&sounds.iter().flat_map(Take::of).collect::<Vec<_>>(), matcher).unwrap()
}

/// Prints it too.
fn share(what: &str, outcomes: &[bool]) -> f64 {
    let count = outcomes.iter().filter(|&&outcome| outcome).count();
    println!("{what}: {count} of {}", outcomes.len());
    count as f64 / outcomes.len() as f64
}

#[test]
#[ignore = "needs the corpora"]
fn nearly_all_owners_enrol_in_five_takes() {
    for (corpus, people) in CORPORA.iter().zip(&*PEOPLE) {
        let (mut complete, mut odd_kept) = (Vec::new(), Vec::new());
        for words in people {
            for (word, other) in words.iter().zip(words.iter().cycle().skip(1)) {
                let mut enrolment = Enrolment::new();
                word.enrol.iter().for_each(|sound| _ = enrolment.offer(sound));
                complete.push(enrolment.is_complete());
                odd_kept.push(enrolment.offer(&other.probe[0]) == Ok(Offer::Kept));
            }
        }
        assert!(share(&format!("{corpus}: enrolments complete after five takes"), &complete) > 0.9);
        share(&format!("{corpus}: another word kept"), &odd_kept);
    }
}

#[test]
#[ignore = "needs the corpora"]
fn another_word_from_the_owner_fails_where_both_are_enrolled() {
    for (corpus, people) in CORPORA.iter().zip(&*PEOPLE) {
        let [mut lost, mut among, mut alone] = [(); 3].map(|()| Vec::new());
        for words in people {
            let templates = || words.iter().map(|word| template(&word.enrol, Matcher::default()));
            let (repertoire, singles): (Repertoire, Vec<_>) = (templates().collect(), templates().collect());
            for (said, word) in words.iter().enumerate() {
                for utterance in word.probe.iter().flat_map(Utterance::of) {
                    for (asked, single) in singles.iter().enumerate() {
                        let passes = [repertoire.weigh(asked, &utterance), single.weigh(&utterance)];
                        let [in_repertoire, singly] = passes.map(|bits| bits > Bits::ZERO);
                        if asked == said {
                            lost.push(singly && !in_repertoire);
                        } else {
                            among.push(in_repertoire);
                            alone.push(singly);
                        }
                    }
                }
            }
        }
        assert!(share(&format!("{corpus}: right word refused as another"), &lost) < 0.01);
        assert!(share(&format!("{corpus}: another enrolled word above 0 bits"), &among) < 0.002);
        share(&format!("{corpus}: a word that is not enrolled above 0 bits"), &alone);
    }
}

#[test]
#[ignore = "needs the corpora"]
fn a_word_enrolled_twice_is_noticed_and_a_new_one_is_let_in() {
    for (corpus, people) in CORPORA.iter().zip(&*PEOPLE) {
        let (mut same, mut different) = (Vec::new(), Vec::new());
        for words in people {
            let again: Vec<_> = words.iter().map(|word| template(&word.probe, Matcher::default())).collect();
            for (known, word) in words.iter().enumerate() {
                let repertoire = Repertoire::new(vec![template(&word.enrol, Matcher::default())]);
                for (new, template) in again.iter().enumerate() {
                    if new == known { &mut same } else { &mut different }
                        .push(repertoire.too_like(template).is_some());
                }
            }
        }
        assert!(share(&format!("{corpus}: the same word too like"), &same) > 0.9);
        assert!(share(&format!("{corpus}: another word too like"), &different) < 0.05);
    }
}

#[test]
#[ignore = "needs the corpora"]
fn what_is_not_speech_all_but_never_earns_anything() {
    let mut random = Rng::with_seed(7);
    let generated =
        noises::KINDS.map(|kind| (kind.0, (0..200).map(|_| noises::make(kind, &mut random)).collect()));
    let recorded = ["noise", "ultrasound"].map(|name| {
        let paths = fs::read_dir(folder(name)).unwrap().map(|entry| entry.unwrap().path());
        let sounds =
            paths.filter(|path| path.extension().unwrap() == "flac").map(|path| read_sound(&path).unwrap());
        (name, sounds.flat_map(|sound| whole_and_in_bursts(&sound)).collect::<Vec<_>>())
    });
    let words: Vec<_> = PEOPLE.iter().flatten().flatten().collect();
    let templates =
        Matcher::ALL.iter().map(|&matcher| words.iter().map(|word| template(&word.enrol, matcher)).collect());
    let templates: Vec<Vec<_>> = templates.collect();
    let mut positive = Vec::new();
    for (kind, sounds) in generated.iter().chain(&recorded) {
        let heard: Vec<_> = sounds.iter().flat_map(Utterance::of).collect();
        print!("{kind}: {} of {} weighed", heard.len(), sounds.len());
        for (matcher, templates) in Matcher::ALL.iter().zip(&templates).filter(|_| !heard.is_empty()) {
            let pairs = templates
                .par_iter()
                .flat_map_iter(|template| heard.iter().map(|heard| template.weigh(heard).get()));
            let bits: Vec<_> = pairs.collect();
            positive.extend(bits.iter().map(|&bits| bits > 0.0));
            print!("; {matcher} at most {:.1} bits", bits.iter().copied().fold(f64::MIN, f64::max));
        }
        println!();
    }
    // A few generated buzzes are vowels in all but name.
    assert!(share("above 0 bits", &positive) < 2e-5);
}

/// Each second of it as it is, and then swelling for as long as a syllable.
fn whole_and_in_bursts(sound: &Sound) -> Vec<Sound> {
    let second = sound.rate_hz() as usize;
    let pieces = sound.samples().chunks_exact(second).flat_map(|piece| {
        let swell = |at: usize| (-((at as f32 / second as f32 - 0.5) / 0.15).powi(4)).exp();
        [piece.to_vec(), piece.iter().enumerate().map(|(at, sample)| sample * swell(at)).collect()]
    });
    pieces.map(|piece| Sound::new(sound.rate_hz(), piece).unwrap()).collect()
}
