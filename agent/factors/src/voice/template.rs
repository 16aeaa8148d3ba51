use std::sync::Arc;

use super::{
    Constants, Flaw, Matcher, Sound, Take, Utterance,
    gate::Gist,
    harmonics::Pulse,
    paper,
    timbre::{self, mixture::Explained},
    track::Track,
    views::{TRACT, VIEWS, see},
};
use crate::{Bits, Calibration};

/// What the enrolment takes say about a syllable and its owner. It is a secret.
pub struct Template {
    constants: Arc<Constants>,
    track: Track,
    gist: Gist,
    pulse: Pulse,
    /// The takes' own tracks.
    pub(super) takes: Vec<Track>,
    calibration: Calibration,
    model: Model,
}

enum Model {
    Timbre(timbre::Model),
    Paper(paper::Model),
}

/// What a template makes of an utterance.
pub struct Scores {
    /// What [`Matcher::calibration`] turns into evidence.
    pub values: Vec<f64>,
    /// The most that it may earn, if it is not the syllable at all.
    pub ceiling: Option<Bits>,
}

impl Template {
    /// With fewer, nothing shows how much the owner varies.
    const FEWEST_TAKES: usize = 2;
    /// Each further take would widen what passes.
    const MOST_TAKES: usize = 10;

    /// `takes` are of one syllable, oldest first. The newest ten that can be analysed are used.
    pub fn derive(takes: &[Take], matcher: Matcher) -> Result<Self, TemplateError> {
        let utterances: Vec<_> = takes.iter().filter_map(|take| take.utterance().ok()).collect();
        Self::derive_with(&utterances.iter().collect::<Vec<_>>(), matcher, Constants::shipped())
    }

    /// The same from takes that are already analysed, under any constants, for measuring.
    pub fn derive_with(
        takes: &[&Utterance],
        matcher: Matcher,
        constants: &Arc<Constants>,
    ) -> Result<Self, TemplateError> {
        if takes.len() < Self::FEWEST_TAKES {
            return Err(TemplateError::TooFewTakes(takes.len()));
        }
        let takes = &takes[takes.len().saturating_sub(Self::MOST_TAKES)..];
        let probes: Vec<_> = takes.iter().map(|take| Probe::of(take, constants)).collect();

        let tracks: Vec<_> = probes.iter().map(|probe| &probe.track).collect();
        let track = Track::average(&tracks);
        let model = match matcher {
            Matcher::Timbre => Model::Timbre(timbre::Model::derive(takes, &probes, &track, constants)),
            Matcher::Paper => Model::Paper(paper::Model::derive(takes, constants)),
        };
        let gist = Gist::average(&probes.iter().map(|probe| &probe.gist).collect::<Vec<_>>());
        let pulse = Pulse::derive(&takes.iter().map(|take| &take.phases).collect::<Vec<_>>());
        let takes = tracks.into_iter().cloned().collect();
        Ok(Self {
            constants: Arc::clone(constants),
            track,
            gist,
            pulse,
            takes,
            calibration: matcher.calibration(),
            model,
        })
    }

    /// In place of the shipped one. It must have been fitted for the same matcher.
    #[must_use]
    pub fn with_calibration(self, calibration: &Calibration) -> Self {
        Self { calibration: calibration.clone(), ..self }
    }

    /// What the speech says, as if liveness had passed, before the cap.
    pub fn evidence(&self, sound: &Sound) -> Result<Bits, Flaw> {
        Utterance::of(sound).map(|utterance| self.weigh(&utterance))
    }

    /// [`Self::evidence`], for a sound that is already analysed.
    pub fn weigh(&self, utterance: &Utterance) -> Bits {
        let Scores { values, ceiling, .. } = self.scores(utterance);
        let bits = self.calibration.bits(&values).unwrap_or(REFUSAL);
        ceiling.filter(|&ceiling| ceiling < bits).unwrap_or(bits)
    }

    /// For fitting the calibration.
    pub fn scores(&self, utterance: &Utterance) -> Scores {
        let probe = Probe::of(utterance, &self.constants);
        let (distance, pulse) = (self.track.distance(&probe.track), self.pulse.likeness(&utterance.phases));
        let values = match &self.model {
            Model::Timbre(model) => model.scores(&probe, distance, pulse),
            Model::Paper(model) => model.scores(utterance),
        };
        Scores { values, ceiling: (!self.gist.admits(&probe.gist, distance, pulse)).then_some(Bits::ZERO) }
    }

    pub(super) fn distance(&self, utterance: &Utterance) -> f32 {
        self.track.distance(&Probe::of(utterance, &self.constants).track)
    }
}

/// All that one factor can count against a try.
pub(super) const REFUSAL: Bits = Bits::new(-Bits::CAP.get()).unwrap();

/// An utterance in the light of some constants: all the work that does not depend on a template.
pub(super) struct Probe {
    pub explained: [Explained; VIEWS.len()],
    pub track: Track,
    gist: Gist,
    pub noisiness: f32,
}

impl Probe {
    pub fn of(utterance: &Utterance, constants: &Arc<Constants>) -> Arc<Self> {
        let analyse = || {
            let seen: [_; VIEWS.len()] = std::array::from_fn(|view| see(&utterance.spectra, view));
            Arc::new(Self {
                explained: std::array::from_fn(|view| constants.mixtures[view].explain(&seen[view])),
                track: Track(seen[TRACT].times(constants.metric.view())),
                gist: Gist::of(&utterance.spectra, &seen),
                noisiness: timbre::noisiness(&utterance.spectra),
            })
        };
        let is_shipped = Arc::ptr_eq(constants, Constants::shipped());
        if is_shipped { Arc::clone(utterance.probe.get_or_init(analyse)) } else { analyse() }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("a template needs at least {fewest} usable takes, not {0}", fewest = Template::FEWEST_TAKES)]
    TooFewTakes(usize),
}
