use super::{Analysis, Doubt, Fault, Layout, Matcher, Population, Take, activity::Usual, paper, synergy};
use crate::{Bits, Calibration};

/// What the enrolment takes say about a forearm. It is a secret.
pub struct Template {
    layout: Layout,
    matcher: Matcher,
    calibration: Calibration,
    usual: Usual,
    model: Model,
}

enum Model {
    Synergy(synergy::Model),
    Paper(paper::Model),
}

/// What a take from working electrodes says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Evidence {
    /// Before the cap. With a doubt it is at most [`Doubt::ceiling`].
    pub bits: Bits,
    pub doubt: Option<Doubt>,
}

impl Template {
    /// With fewer, nothing shows how much the owner varies.
    const FEWEST_TAKES: usize = 2;
    /// Three sittings' worth.
    pub const MOST_TAKES: usize = 30;

    /// `takes` come from one sitting or several, oldest first. The newest thirty are used.
    pub fn derive(takes: &[Take], matcher: Matcher) -> Result<Self, TemplateError> {
        let older = takes.len().saturating_sub(Self::MOST_TAKES);
        let analyse = |(take, number)| {
            Analysis::of(take, matcher).map_err(|fault| TemplateError::UnusableTake(number, fault))
        };
        let analyses = takes.iter().zip(1..).skip(older).map(analyse).collect::<Result<Vec<_>, _>>()?;
        Self::of(&analyses.iter().collect::<Vec<_>>(), None)
    }

    /// The same from takes already analysed, for measuring. `population` stands in for the shipped one.
    ///
    /// # Panics
    /// If the takes were analysed for different matchers, or `population` is for another number of channels.
    pub fn of(takes: &[&Analysis], population: Option<&Population>) -> Result<Self, TemplateError> {
        if takes.len() < Self::FEWEST_TAKES {
            return Err(TemplateError::TooFewTakes(takes.len()));
        }
        let takes = &takes[takes.len().saturating_sub(Self::MOST_TAKES)..];
        let (layout, matcher) = (takes[0].layout.clone(), takes[0].matcher);
        assert!(takes.iter().all(|take| take.matcher == matcher), "the takes are for different matchers");
        if let Some(other) = takes.iter().find(|take| take.layout != layout) {
            return Err(TemplateError::MixedLayouts(layout, other.layout.clone()));
        }
        let features: Vec<_> = takes.iter().map(|take| &take.features[..]).collect();
        let model = match matcher {
            Matcher::Synergy => {
                let shipped = || Population::shipped(layout.channels.len());
                Model::Synergy(synergy::Model::derive(takes, population.cloned().unwrap_or_else(shipped)))
            }
            Matcher::PaperOcsvm => Model::Paper(paper::Model::support_vectors(&features)),
            Matcher::PaperLof => Model::Paper(paper::Model::outlier_factor(&features)),
        };
        let activities: Vec<_> = takes.iter().map(|take| &take.activity).collect();
        let calibration = matcher.calibration(layout.channels.len());
        Ok(Self { layout, matcher, calibration, usual: Usual::of(&activities), model })
    }

    /// In place of the shipped one. It must have been fitted for the same matcher and number of channels.
    #[must_use]
    pub fn with_calibration(self, calibration: &Calibration) -> Self {
        Self { calibration: calibration.clone(), ..self }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether `take` is a replay is another question: see [`Fingerprint`](super::Fingerprint).
    pub fn evidence(&self, take: &Take) -> Result<Evidence, Fault> {
        self.check_layout(take.signal.layout())?;
        let (scores, doubt) = self.scores(&Analysis::of(take, self.matcher)?)?;
        let bits = self.calibration.bits(&scores).ok_or(Fault::OutOfRange)?;
        Ok(Evidence { bits: doubt.map(Doubt::ceiling).filter(|&most| most < bits).unwrap_or(bits), doubt })
    }

    /// What [`Matcher::calibration`] turns into evidence, for fitting it, and any doubt that limits that.
    ///
    /// # Panics
    /// If `probe` was analysed for another matcher.
    pub fn scores(&self, probe: &Analysis) -> Result<(Vec<f64>, Option<Doubt>), Fault> {
        assert_eq!(probe.matcher, self.matcher, "the probe is for another matcher");
        self.check_layout(&probe.layout)?;
        let scores = match &self.model {
            Model::Synergy(model) => model.scores(probe),
            Model::Paper(model) => vec![model.score(&probe.features)],
        };
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(Fault::OutOfRange);
        }
        Ok((scores, probe.activity.doubt_beside(&self.usual, &self.layout.channels)))
    }

    fn check_layout(&self, found: &Layout) -> Result<(), Fault> {
        if *found == self.layout {
            return Ok(());
        }
        Err(Fault::Mismatch { enrolled: self.layout.clone(), found: found.clone() })
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("a template needs at least {fewest} takes, not {0}", fewest = Template::FEWEST_TAKES)]
    TooFewTakes(usize),
    #[error("take {0} is unusable. {1}")]
    UnusableTake(usize, Fault),
    #[error("some takes have {0} and others {1}")]
    MixedLayouts(Layout, Layout),
}
