use super::{
    Dots, Drawn, Matcher, Stroke, motion, paper,
    path::Path,
    shape::{Outline, SAME_SHAPE},
};
use crate::{Bits, Calibration};

/// What the enrolment takes say about a pattern and its owner. It is a secret.
pub struct Template {
    dots: Option<Dots>,
    outlines: Vec<Outline>,
    calibration: Calibration,
    model: Model,
}

enum Model {
    Motion(motion::Model),
    Paper(paper::Model),
}

impl Template {
    /// With fewer, nothing shows how much the owner varies.
    const FEWEST_TAKES: usize = 2;
    /// The calibration and the shape's tolerance were measured with up to this many. Each further take
    /// would widen what passes.
    const MOST_TAKES: usize = 10;

    /// `takes` come from one device, oldest first. The newest ten are used.
    pub fn derive(takes: &[Stroke], matcher: Matcher) -> Result<Self, TemplateError> {
        if takes.len() < Self::FEWEST_TAKES {
            return Err(TemplateError::TooFewTakes(takes.len()));
        }
        let older = takes.len().saturating_sub(Self::MOST_TAKES);
        let takes = &takes[older..];
        let path = |(take, number)| Path::of(take).ok_or(TemplateError::UnusableTake(number));
        let paths = takes.iter().zip(older + 1..).map(path).collect::<Result<Vec<_>, _>>()?;
        let model = match matcher {
            Matcher::Motion => Model::Motion(motion::Model::derive(&paths)),
            Matcher::Paper => Model::Paper(paper::Model::derive(takes, &paths)),
        };
        Ok(Self {
            dots: None,
            outlines: paths.iter().map(Outline::of).collect(),
            calibration: matcher.calibration(),
            model,
        })
    }

    /// The dots, where they were chosen on a grid.
    #[must_use]
    pub fn with_dots(self, dots: Option<Dots>) -> Self {
        Self { dots, ..self }
    }

    /// In place of the shipped one. It must have been fitted for the same matcher.
    #[must_use]
    pub fn with_calibration(self, calibration: &Calibration) -> Self {
        Self { calibration: calibration.clone(), ..self }
    }

    /// On a grid the dots must be exactly right. Without one the shape must be.
    pub fn has_dots_of(&self, drawn: &Drawn) -> bool {
        if drawn.dots.is_some() { drawn.dots == self.dots } else { self.has_shape_of(&drawn.stroke) }
    }

    /// Whether `stroke` shows the right dots, wherever and however large it was drawn.
    pub fn has_shape_of(&self, stroke: &Stroke) -> bool {
        Path::of(stroke).is_some_and(|path| {
            let outline = Outline::of(&path);
            let is_like =
                |take: &Outline| outline.has_proportions_of(take) && outline.is_within(SAME_SHAPE, take);
            self.outlines.iter().any(is_like)
        })
    }

    /// What the way that `stroke` was drawn says, given that its shape is right, before the cap. `None` if
    /// it does not move or takes no time.
    pub fn evidence(&self, stroke: &Stroke) -> Option<Bits> {
        self.calibration.bits(&self.scores(stroke)?)
    }

    /// What [`Matcher::calibration`] turns into evidence, for fitting it.
    pub fn scores(&self, stroke: &Stroke) -> Option<Vec<f64>> {
        let path = Path::of(stroke)?;
        let scores = match &self.model {
            Model::Motion(model) => model.scores(&path),
            Model::Paper(model) => model.scores(&path),
        };
        scores.iter().all(|score| score.is_finite()).then_some(scores)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("a template needs at least {fewest} takes, not {0}", fewest = Template::FEWEST_TAKES)]
    TooFewTakes(usize),
    #[error("take {0} does not move or takes no time")]
    UnusableTake(usize),
}
