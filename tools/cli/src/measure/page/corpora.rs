//! The sections on each factor's own corpora.

use maud::{Markup, html};
use tacit_factors::Bits;

use super::{
    chart::Style,
    parts::{estimate, estimated_promise, figure, name, table, text},
    plots::{self, Curve},
    words::{constants, hundredths, percent, sitting},
};
use crate::measure::survey::corpora::{CorpusFigures, PaperMeasures, Person};

pub fn sections(all: &[CorpusFigures]) -> Markup {
    html! {
        h2 #corpora { "Each corpus, with the papers' methods" }
        p {
            "These are real people. EER is the equal error rate. Cllr is the cost of the evidence as a likelihood \
            ratio: 0 is perfect and 1 is useless. A try with no finite score is a refusal. The papers' own measures \
            are taken at 0 bits, where each method stands once it is calibrated to keep the promise: HTER is the mean \
            of FAR and FRR, F1 has the impostors as its positives, and accuracy is the share of all tries that are \
            judged rightly. The last two flatter, since most tries are impostors'."
        }
        @for figures in all.chunk_by(|one, other| one.factor == other.factor) { (factor(figures)) }
    }
}

fn factor(all: &[CorpusFigures]) -> Markup {
    let beside = |lead: &CorpusFigures| {
        Vec::from_iter(
            all.iter().filter(|it| it.corpus == lead.corpus && it.later_sitting == lead.later_sitting),
        )
    };
    let sittings: Vec<_> = all.iter().filter(|it| it.leads).map(beside).collect();
    let rows = sittings.iter().flatten().map(|it| {
        let [two, four] = [1, 2]
            .map(|at| it.thresholds[at])
            .map(|at| text(format!("{}, {}", percent(at.false_accept_rate), percent(at.false_reject_rate))));
        vec![
            html! { @if it.leads { (name(&it.corpus)) small { (sitting(it.later_sitting)) " sitting" } } },
            html! { (it.matcher) small { (constants(it.constants)) } },
            estimate(it.equal_error_rate, percent),
            estimate(it.cllr, hundredths),
            estimated_promise(it.promise),
            two,
            four,
        ]
    });
    html! {
        h3 { "Factor: " (all[0].factor) }
        (table(&["Corpus", "Matcher", "EER", "Cllr", "Promise", "FAR, FRR at 2 bits", "At 4 bits"], 2, rows))
        @for matchers in sittings.iter().filter(|matchers| !matchers[0].altered) { (corpus(matchers)) }
    }
}

/// `matchers` start with the chosen one.
fn corpus(matchers: &[&CorpusFigures]) -> Markup {
    let lead = matchers[0];
    let curves = matchers.iter().enumerate().map(|(colour, it)| Curve {
        label: it.matcher.to_owned(),
        colour,
        style: if it.leads { Style::Solid } else { Style::Dashed },
        points: &it.curve,
    });
    let curves: Vec<_> = curves.collect();
    let by_takes =
        matchers.iter().flat_map(|it| it.by_takes.iter().map(|measures| measures_row(it.matcher, measures)));
    let worst = [("Most often rejected", &lead.most_rejected), ("Best imitated", &lead.most_imitated)];
    let worst =
        worst.into_iter().flat_map(|(why, people)| people.iter().map(move |person| person_row(why, person)));
    html! {
        h4 { (name(&lead.corpus)) ", " (sitting(lead.later_sitting)) " sitting" }
        p {
            (lead.people) " people, " (lead.genuine_trials) " owners' tries and " (lead.impostor_trials)
            " impostors'. Without a score: " (lead.unusable) ". The scores and the worst served are those of "
            code { (lead.matcher) } "."
        }
        div.plots {
            (figure("DET curves", plots::tradeoff(&curves, None)))
            (figure("Scores", plots::histogram(lead)))
            (figure("Promised and measured false accepts", plots::promised(&curves, Bits::CAP.get())))
        }
        div.pair {
            div {
                h5 { "The papers' measures, by takes in the enrolment" }
                (table(&["Matcher", "Takes", "EER", "FAR", "FRR", "HTER", "F1", "Accuracy"], 1, by_takes))
            }
            div {
                h5 { "The worst served, at 0 bits" }
                (table(&["Who", "Person", "Own tries", "FRR", "FAR", "Promise"], 2, worst))
                p.note { "The promise is a mean over everyone, so it can be over 1 for a person with a look-alike." }
            }
        }
    }
}

fn measures_row(matcher: &str, it: &PaperMeasures) -> Vec<Markup> {
    let rates = [it.equal_error_rate, it.false_accept_rate, it.false_reject_rate, it.half_total_error_rate];
    let last = [text(format!("{:.3}", it.f1)), text(percent(it.accuracy))];
    [&[text(matcher), text(it.takes)][..], &rates.map(percent).map(text), &last].concat()
}

fn person_row(why: &str, person: &Person) -> Vec<Markup> {
    let [rejected, accepted] = [person.false_reject_rate, person.false_accept_rate].map(percent).map(text);
    vec![
        text(why),
        name(&person.name),
        text(person.genuine_trials),
        rejected,
        accepted,
        text(hundredths(person.promise)),
    ]
}
