//! How figures and their labels are written.

use crate::measure::survey::{pool::Member, scorer::Constants};

pub const NO_RATES: &str = "No error rates: they need probes by an enrolled subject and by someone else.";

/// With two significant digits at least, down to a thousandth of a percent.
pub fn percent(share: f64) -> String {
    let decimals = match 100.0 * share {
        0.0 => 0,
        ..0.0005 => return "<0.001%".to_owned(),
        ..0.0995 => 3,
        ..0.995 => 2,
        _ => 1,
    };
    format!("{:.decimals$}%", 100.0 * share)
}

/// For a rate that was chosen and not measured.
pub fn round_percent(share: f64) -> String {
    format!("{}%", (100.0 * share) as f32)
}

pub fn hundredths(value: f64) -> String {
    format!("{value:.2}")
}

pub fn sitting(later: bool) -> &'static str {
    if later { "later" } else { "same" }
}

pub fn factors(members: &[Member]) -> String {
    let name = |member: &Member| [member.factor, if member.later_sitting { " (later)" } else { "" }].concat();
    members.iter().map(name).collect::<Vec<_>>().join(" + ")
}

pub fn constants(constants: Constants) -> &'static str {
    match constants {
        Constants::InFolds => "in folds",
        Constants::ShippedUnseen => "as shipped",
        Constants::ShippedSeen => "as shipped, perhaps on people it has seen",
    }
}
