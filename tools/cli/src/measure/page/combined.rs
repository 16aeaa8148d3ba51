//! The sections on factors in combination.

use maud::{Markup, html};
use tacit_factors::Factor;

use super::{
    chart::Style,
    parts::{estimate, estimated_promise, figure, name, optional, promise, table, text},
    plots::{self, Curve},
    words::{factors, percent, round_percent},
};
use crate::measure::survey::{
    attempts::Attempts,
    pool::Member,
    sums::{FALSE_ACCEPT_RATES, Operating, Sum},
};

/// The highest threshold that is plotted.
const MOST_BITS: f64 = 12.0;

/// Of the sums that an attempt can have: those with the first factor.
pub fn tradeoff(sums: &[Sum], style: Option<&str>) -> Markup {
    let possible = sums.iter().filter(|sum| sum.factors[0].factor == sums[0].factors[0].factor);
    plots::tradeoff(&curves(possible, sums), style)
}

pub fn sums(sums: &[Sum]) -> Markup {
    let at_rates = FALSE_ACCEPT_RATES.map(|rate| format!("FRR at FAR {}", round_percent(rate)));
    let row = |sum: &Sum, show: fn(&Operating) -> Markup| {
        let at = |rate| sum.at_false_accept_rates.iter().find(|at| at.false_accept_rate == rate);
        let rates = FALSE_ACCEPT_RATES.map(|rate| optional(at(rate), show));
        Vec::from_iter([label(&sum.factors, sum.held_out)].into_iter().chain(rates))
    };
    let pooled = sums.iter().map(|sum| {
        [row(sum, |at| estimate(at.false_reject_rate, percent)), vec![estimated_promise(sum.promise)]]
            .concat()
    });
    let hardest = sums.iter().map(|sum| {
        row(sum, |at| html! { (percent(at.hardest_false_reject_rate)) small { (name(&at.hardest_corpora.join(", "))) } })
    });
    let headings = ["Factors", &at_rates[0], &at_rates[1], &at_rates[2], "Promise"];
    html! {
        h2 #sums { "The factors, alone and added up" }
        @if sums.iter().any(|sum| sum.factors.len() > 1) { p {
            "Every figure for several factors is for " strong { "virtual people" } ", who take each factor from a \
            different real person. That treats the factors as independent. If the same people are weak in two of \
            them, or an impostor who is close in one is close in another, real rates are worse. Nothing is \
            sampled: every combination of real tries counts, with the evidence rounded to an eighth of a bit."
        } }
        p {
            "Each corpus counts alike. Every factor is asked for and capped at 8 bits, and a try with no finite \
            score is a refusal. A dash stands for a rate that there are too few impostors' tries to show."
        }
        div.plots {
            (figure("DET curves: lower and further left is better", tradeoff(sums, None)))
            (figure("Promised and measured false accepts", plots::promised(&curves(sums.iter(), sums), MOST_BITS)))
        }
        (table(&headings, 1, pooled))
        details {
            summary { "On the hardest corpus of each factor, with a threshold of their own" }
            (table(&headings[..4], 1, hardest))
        }
    }
}

pub fn profiles(profiles: &[Attempts]) -> Markup {
    let labels = |it: &Attempts| {
        vec![text(format!("{}, {} bits", it.profile, it.threshold_bits)), label(&it.factors, it.held_out)]
    };
    let promised = |it: &Attempts| text(percent((-it.threshold_bits).exp2()));
    let rows = profiles.iter().map(|it| {
        let has_voice = it.factors.iter().any(|member| member.factor == Factor::Voice.name());
        let figures = vec![
            promised(it),
            estimate(it.false_accept_rate, percent),
            estimate(it.false_reject_rate, percent),
            optional(has_voice.then_some(it.voice_asked), |share| text(percent(share))),
            estimated_promise(it.promise),
        ];
        [labels(it), figures].concat()
    });
    let withholding = profiles.iter().flat_map(|it| {
        it.withholding.iter().map(move |case| {
            let rate = text(percent(case.false_accept_rate));
            [labels(it), vec![text(case.withheld.join(" and ")), promised(it), rate, promise(case.promise)]]
                .concat()
        })
    });
    let withholding: Vec<_> = withholding.collect();
    html! {
        h2 #profiles { "Under the shipped profiles" }
        @if profiles.is_empty() {
            p { "Every grant needs a pattern, and this report has no tries of one." }
        } @else {
            p {
                "The policy's own code decides each attempt. It holds back one bit of the forearm's evidence, counts \
                a factor that gave nothing as 0 bits, and asks for the voice only while that could change the \
                verdict. The dots are right and the voice is live. A profile is listed with every set of the factors \
                that it uses, even one too weak for Tacit to offer it."
            }
            (table(&["Profile", "Factors", "FAR promised", "FAR", "FRR", "Owners asked to speak", "Promise"], 2, rows))
        }
        @if !withholding.is_empty() {
            h3 { "An impostor who withholds a factor" }
            p { "He unplugs it or keeps silent, so that it adds 0 bits where it would have counted against him." }
            (table(&["Profile", "Factors", "Withheld", "FAR promised", "FAR", "Promise"], 3, withholding))
        }
    }
}

fn label(members: &[Member], held_out: bool) -> Markup {
    html! { (factors(members)) @if !held_out { small.broken { "not held out" } } }
}

/// A set of factors has one colour in every plot, and dashes for a later sitting.
fn curves<'a>(shown: impl Iterator<Item = &'a Sum>, all: &[Sum]) -> Vec<Curve<'a>> {
    let set = |sum: &Sum| Vec::from_iter(sum.factors.iter().map(|member| member.factor));
    let mut sets: Vec<_> = all.iter().map(set).collect();
    sets.dedup();
    let curve = |sum: &'a Sum| Curve {
        label: factors(&sum.factors),
        colour: sets.iter().take_while(|&other| *other != set(sum)).count(),
        style: if sum.factors.iter().any(|member| member.later_sitting) {
            Style::Dashed
        } else {
            Style::Solid
        },
        points: &sum.curve,
    };
    shown.map(curve).collect()
}
