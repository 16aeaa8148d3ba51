//! The pattern: its shape is the secret, and the way that it is drawn is the evidence.

mod dots;
mod drawn;
mod enrolment;
mod geometry;
mod guessable;
mod matcher;
mod motion;
mod paper;
mod path;
mod shape;
mod stroke;
mod template;

pub use dots::{Dots, DotsError};
pub use drawn::Drawn;
pub use enrolment::{Enrolment, EnrolmentError, Hint, Offer};
pub use matcher::Matcher;
pub use stroke::{Sample, Stroke, StrokeError};
pub use template::{Template, TemplateError};
