use super::{
    Matcher, Stroke, motion, paper,
    path::Path,
    shape::{self, Outline},
};
use crate::Bits;

/// What the enrolment takes say about a pattern and its owner. It is a secret.
pub struct Template {
    outlines: Vec<Outline>,
    model: Model,
}

enum Model {
    Motion(motion::Model),
    Paper(paper::Model),
}

impl Template {
    /// With fewer, nothing shows how much the owner varies.
    const FEWEST_TAKES: usize = 2;

    pub fn derive(takes: &[Stroke], matcher: Matcher) -> Result<Self, TemplateError> {
        if takes.len() < Self::FEWEST_TAKES {
            return Err(TemplateError::TooFewTakes(takes.len()));
        }
        let path = |(take, number)| Path::of(take).ok_or(TemplateError::UnusableTake(number));
        let paths = takes.iter().zip(1..).map(path).collect::<Result<Vec<_>, _>>()?;
        let model = match matcher {
            Matcher::Motion => Model::Motion(motion::Model::derive(&paths)),
            Matcher::Paper => Model::Paper(paper::Model::derive(takes, &paths)),
        };
        Ok(Self { outlines: paths.iter().map(|path| Outline::through(&path.points)).collect(), model })
    }

    /// Whether `stroke` shows the right dots, wherever and however large it was drawn.
    pub fn has_shape_of(&self, stroke: &Stroke) -> bool {
        Path::of(stroke).is_some_and(|path| {
            let outline = Outline::through(&path.points);
            self.outlines.iter().any(|take| take.gap(&outline) < shape::TOLERANCE)
        })
    }

    /// What the way that `stroke` was drawn says, given that its shape is right, before the cap. `None` if
    /// it does not move or takes no time.
    pub fn evidence(&self, stroke: &Stroke) -> Option<Bits> {
        let path = Path::of(stroke)?;
        match &self.model {
            Model::Motion(model) => motion::CALIBRATION.bits(&model.scores(&path)),
            Model::Paper(model) => paper::CALIBRATION.bits(&model.scores(&path)),
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("a template needs at least {fewest} takes, not {0}", fewest = Template::FEWEST_TAKES)]
    TooFewTakes(usize),
    #[error("take {0} does not move or takes no time")]
    UnusableTake(usize),
}
