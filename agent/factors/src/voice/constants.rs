//! What the matchers know of voices in general.
//!
//! The shipped constants were learnt from part of the Arabic Speech Commands Dataset, by A. Ghandoura,
//! F. Hjabo and O. Al Dakkak (2021), under CC BY 4.0. `docs/accuracy/voice.md` gives the command.

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use fastrand::Rng;
use ndarray::{Array2, Axis, Slice, concatenate};

use super::{
    Utterance, degrade,
    frames::Frames,
    paper,
    timbre::mixture::{COMPONENTS, Mixture, term_count},
    track::{self, Track},
    views::{TRACT, VIEWS, see},
};

/// A mixture learns from about this many frames, evenly spread. Neighbours say much the same.
const MOST_FRAMES: usize = 24_000;
/// A degraded copy's weight in the metric, against the recording's own. Chosen by measuring.
const DEGRADED_WEIGHT: f32 = 0.7;

static SHIPPED: LazyLock<Arc<Constants>> =
    LazyLock::new(|| Arc::new(Constants::read(include_bytes!("constants.bin"))));

pub struct Constants {
    /// Anybody's frames, in each view.
    pub(super) mixtures: [Mixture; VIEWS.len()],
    /// From the vocal tract's view to the space of tracks.
    pub(super) metric: Frames,
    /// Other people's vowels, for the paper's trees.
    pub(super) background: Frames,
}

/// A recording to learn from.
pub struct Example<'a> {
    pub person: &'a str,
    pub word: &'a str,
    pub utterance: &'a Utterance,
}

impl Constants {
    pub fn shipped() -> &'static Arc<Self> {
        &SHIPPED
    }

    /// The same examples in the same order give the same constants.
    pub fn learn(examples: &[Example]) -> Result<Self, TooFewExamples> {
        let mut random = Rng::with_seed(0);
        let seen = examples.iter().map(|Example { utterance, .. }| {
            let degraded = degrade::elsewhere(&utterance.spectra, &mut random);
            std::array::from_fn(|view| {
                [&utterance.spectra, &degraded].map(|spectra| Track(see(spectra, view)))
            })
        });
        let seen: Vec<[_; VIEWS.len()]> = seen.collect();
        let tracts: Vec<_> = seen.iter().map(|views| &views[TRACT]).collect();
        let metric = learn_metric(examples, &tracts, &mut random).ok_or(TooFewExamples)?;
        let mixtures = std::array::from_fn(|view| {
            let all: Vec<_> =
                seen.iter().flat_map(|views| &views[view]).map(|track| track.0.view()).collect();
            let all = concatenate(Axis(0), &all).expect("there are examples, of one width");
            let spread = Slice::new(0, None, all.nrows().div_ceil(MOST_FRAMES) as isize);
            Mixture::learn(all.slice_axis(Axis(0), spread), &mut random)
        });
        let background =
            paper::background(examples.iter().map(|example| example.utterance).collect(), &mut random);
        Ok(Self { mixtures, metric, background })
    }

    /// Each table's rows in turn, as little-endian `f32`.
    pub fn to_bytes(&self) -> Vec<u8> {
        let tables = self.mixtures.iter().map(|mixture| &mixture.0).chain([&self.metric, &self.background]);
        tables.flat_map(|table| table.values.iter()).flat_map(|value| value.to_le_bytes()).collect()
    }

    fn read(bytes: &[u8]) -> Self {
        let mut values = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes);
        let mut table = |rows, width| {
            let mut table = Frames::zeros(rows, width);
            table.values.fill_with(|| values.next().expect("the file holds every table"));
            table
        };
        Self {
            mixtures: VIEWS.each_ref().map(|view| Mixture(table(COMPONENTS, term_count(view.width())))),
            metric: table(VIEWS[TRACT].width(), VIEWS[TRACT].width()),
            background: table(paper::BACKGROUND_ROWS, paper::SPEECH_FEATURES),
        }
    }
}

/// Pairs each example with the same word from the same person, and from another.
fn learn_metric(examples: &[Example], tracks: &[&[Track; 2]], random: &mut Rng) -> Option<Frames> {
    let mut words = BTreeMap::<_, Vec<_>>::new();
    examples.iter().enumerate().for_each(|(at, example)| words.entry(example.word).or_default().push(at));
    let mut scatters = [(); 2].map(|()| Array2::zeros([VIEWS[TRACT].width(); 2]));
    let mut pairs = 0.0;
    for (at, example) in examples.iter().enumerate() {
        let others = words[example.word].iter().copied().filter(|&other| other != at);
        let (own, foreign): (Vec<_>, _) = others.partition(|&other| examples[other].person == example.person);
        if own.is_empty() || foreign.is_empty() {
            continue;
        }
        for (scatter, partners) in scatters.iter_mut().zip([own, foreign]) {
            let [clean, degraded] = tracks[partners[random.u32(..partners.len() as u32) as usize]];
            scatter.scaled_add(1.0 - DEGRADED_WEIGHT, &tracks[at][0].scatter(clean));
            scatter.scaled_add(DEGRADED_WEIGHT, &tracks[at][0].scatter(degraded));
        }
        pairs += 1.0;
    }
    let [same, different] = scatters.map(|scatter| scatter / pairs);
    (pairs > 0.0).then(|| track::metric(same.view(), different.view()))?
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("learning needs a word that at least two people each say several times")]
pub struct TooFewExamples;
