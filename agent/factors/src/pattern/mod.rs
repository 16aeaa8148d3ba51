//! The pattern: its shape is the secret, and the way that it is drawn is the evidence.

mod dots;
mod enrolment;
mod guessable;
mod matcher;
mod motion;
mod paper;
mod path;
mod shape;
mod stroke;
mod template;

pub use dots::{Dots, DotsError};
pub use enrolment::{Enrolment, EnrolmentError, Hint, Offer};
pub use matcher::{Matcher, UnknownMatcher};
pub use stroke::{Sample, Stroke, StrokeError};
pub use template::{Template, TemplateError};

use crate::Bits;

pub(crate) const USUAL_EVIDENCE: Bits = Bits::ZERO;
