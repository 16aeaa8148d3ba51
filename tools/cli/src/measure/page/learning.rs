//! The section on templates that follow their owner.

use maud::{Markup, html};

use super::{
    parts::{name, optional, promise, table, text},
    words::{hundredths, percent, sitting},
};
use crate::measure::survey::{owners::PROFILE, replay::Replay};

pub fn section(replays: &[Replay]) -> Markup {
    let corpus = |it: &Replay| html! { (name(&it.corpus)) " (" (it.factor) ")" };
    let owners = replays.iter().flat_map(|it| {
        it.owners.iter().map(move |tries| {
            let outcomes = tries.false_reject_rate.iter().zip(tries.mean_bits);
            let outcomes =
                outcomes.map(|(&rate, bits)| html! { (percent(rate)) small { (hundredths(bits)) " bits" } });
            let sitting = text(sitting(tries.later_sitting));
            [vec![corpus(it), sitting, text(tries.tries), text(percent(tries.learnt))], outcomes.collect()]
                .concat()
        })
    });
    let promises = replays.iter().map(|it| {
        vec![corpus(it), optional(it.promise_enrolled, promise), optional(it.promise_learnt, promise)]
    });
    let intrusions = replays.iter().flat_map(|it| {
        it.intrusions.iter().map(move |case| {
            vec![
                corpus(it),
                text(if case.after_owners_tries { "the owner's tries" } else { "the enrolment" }),
                text(case.acceptances),
                text(format!("{} of {}", case.learnt, case.intruders)),
                text(hundredths(case.mean_gain)),
                optional(case.mean_gain_where_learnt, |bits| text(hundredths(bits))),
            ]
        })
    });
    html! {
        h2 #learning { "Templates that follow their owner" }
        @if replays.is_empty() {
            p { "Only a granted attempt teaches anything. Every grant needs a pattern, and this report has no tries of one." }
        } @else {
            p {
                "Each owner's tries are replayed in the order of the manifest, with any other factors of this report \
                drawn from virtual people, and " code { (PROFILE) } " deciding which are granted. The voice learns \
                nothing. Each cell has the FRR of whole attempts, over this factor's mean evidence. “Carried over” \
                uses only what was learnt in earlier sittings, so it stands for the first try of a day."
            }
            (table(&["Corpus", "Sitting", "Tries", "Learnt", "Enrolment alone", "Carried over", "Learning"], 2, owners))
            h3 { "The promise, once the owners have taught their templates" }
            (table(&["Corpus", "Enrolment alone", "After learning"], 1, promises))
            h3 { "An impostor who is accepted" }
            p {
                "Every impostor's best takes are granted by force, with all the support that other factors could \
                give, and are learnt if the rule lets them be. The gain is in bits, on his other tries."
            }
            (table(&["Corpus", "After", "Times accepted", "Learnt each time", "Mean gain", "Where learnt"], 2, intrusions))
        }
    }
}
