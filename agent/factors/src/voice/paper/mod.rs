//! The published method (ArtiLock): four formants, pitch and the tract's length, four features of the lips'
//! echo where there is a tone, and bagged trees.

mod echo;
mod trees;

use fastrand::Rng;
use trees::Forest;
use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{Constants, Utterance, Vowel, formants::Formants, frames::Frames, quantile};

pub(super) const SPEECH_FEATURES: usize = 6;
pub(super) const BACKGROUND_ROWS: usize = 512;
/// Added to the share of votes before its logarithm: one tree's.
const LEAST_VOTES: f32 = 0.02;

#[derive(ZeroizeOnDrop)]
pub(super) struct Features {
    speech: [f32; SPEECH_FEATURES],
    echo: Option<[f32; echo::FEATURES]>,
}

impl Features {
    fn of(utterance: &Utterance) -> &Self {
        utterance.paper.get_or_init(|| {
            let formants = Formants::of(&utterance.excerpt);
            let frames =
                Zeroizing::new(utterance.core.iter().map(|&frame| formants.at(frame)).collect::<Vec<_>>());
            let pitches =
                utterance.spectra.traits.iter().filter(|frame| frame.is_core).map(|frame| frame.f0_hz);
            let Vowel { f0_hz, formants_hz: [f1, f2, f3, f4], tract_cm } =
                Vowel::of(quantile(pitches, 0.5).unwrap_or(0.0), frames.iter());
            Self { speech: [f1, f2, f3, f4, f0_hz, tract_cm], echo: echo::features(&utterance.excerpt) }
        })
    }

    /// All ten, where there is a tone.
    fn with_echo(&self) -> Option<Zeroizing<Vec<f32>>> {
        self.echo.map(|echo| Zeroizing::new([&self.speech[..], &echo].concat()))
    }
}

/// The speech features of some of `examples`, of which there is at least one.
pub(super) fn background(mut examples: Vec<&Utterance>, random: &mut Rng) -> Frames {
    random.shuffle(&mut examples);
    let mut background = Frames::zeros(BACKGROUND_ROWS, SPEECH_FEATURES);
    for (row, example) in background.rows_mut().zip(examples.iter().cycle()) {
        row.copy_from_slice(&Features::of(example).speech);
    }
    background
}

pub(super) struct Model {
    speech: Forest,
    /// Where every take has a tone.
    with_echo: Option<Forest>,
}

impl Model {
    pub fn derive(takes: &[&Utterance], constants: &Constants) -> Self {
        let mut random = Rng::with_seed(0);
        let own: Vec<_> = takes.iter().map(|take| &Features::of(take).speech[..]).collect();
        let speech = Forest::grow(&own, &constants.background.rows().collect::<Vec<_>>(), &mut random);
        let own: Option<Vec<_>> = takes.iter().map(|take| Features::of(take).with_echo()).collect();
        let with_echo = own.map(|own| {
            let others =
                constants.background.rows().map(|speech| [speech, &echo::anybody(&mut random)].concat());
            let others: Vec<_> = others.collect();
            let own: Vec<_> = own.iter().map(|row| &row[..]).collect();
            Forest::grow(&own, &others.iter().map(Vec::as_slice).collect::<Vec<_>>(), &mut random)
        });
        Self { speech, with_echo }
    }

    /// The echo can only lower the votes, because no recordings of lips exist to calibrate it on.
    pub fn scores(&self, utterance: &Utterance) -> Vec<f64> {
        let features = Features::of(utterance);
        let with_echo = self.with_echo.as_ref().zip(features.with_echo());
        let votes = with_echo
            .map_or(1.0, |(forest, all)| forest.votes(&all))
            .min(self.speech.votes(&features.speech));
        vec![f64::from(votes + LEAST_VOTES).ln()]
    }
}
