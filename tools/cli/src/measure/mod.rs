//! Measuring the matchers on recordings: `tacit eval` and `tacit fit`. Neither needs the agent or root.

mod corpus;
mod eval;
mod fit;
mod folds;
mod manifest;
mod report;
mod scores;

pub use eval::{EvalArgs, eval};
pub use fit::{FitArgs, fit};
