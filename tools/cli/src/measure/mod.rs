//! Measuring the matchers on recordings: `tacit eval` and `tacit fit`. Neither needs the agent or root.

mod corpus;
mod emg;
mod eval;
mod fit;
mod folds;
mod manifest;
mod method;
mod page;
mod pattern;
mod recall;
mod report;
mod scores;
mod survey;
mod voice;
mod write_up;

pub use corpus::progress;
pub use eval::{EvalArgs, eval};
pub use fit::{FitArgs, fit};
pub use recall::Eval;
