//! A report's figures as one page that needs no script and no other file.

mod chart;
mod combined;
mod corpora;
mod learning;
mod parts;
mod plots;
pub mod words;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::parts::name;
use super::{
    fit::FEWEST_PEOPLE,
    folds::FOLDS,
    survey::{
        Survey,
        people::{FEWEST_RESAMPLED, RESAMPLES},
        scorer::Constants,
    },
};

const CHART_STYLE: &str = include_str!("chart.css");
const STYLE: &str = include_str!("page.css");

pub fn page(survey: &Survey) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "Tacit: measured accuracy" }
                style { (PreEscaped(CHART_STYLE)) (PreEscaped(STYLE)) }
            }
            body { main {
                h1 { "Measured accuracy" }
                @if survey.corpora.is_empty() {
                    p { (words::NO_RATES) }
                } @else {
                    (introduction(survey))
                    (combined::sums(&survey.sums))
                    (combined::profiles(&survey.profiles))
                    (corpora::sections(&survey.corpora))
                    (learning::section(&survey.learning))
                }
                footer { "Tacit " (env!("CARGO_PKG_VERSION")) ". With " code { "--json" } ", the same command prints these figures." }
            } }
        }
    };
    page.into_string()
}

/// The page's first plot, as an SVG file.
pub fn plot(survey: &Survey) -> String {
    combined::tradeoff(&survey.sums, Some(CHART_STYLE)).into_string() + "\n"
}

fn introduction(survey: &Survey) -> Markup {
    let corpora = |constants| {
        let all = survey.corpora.iter().filter(|it| it.leads && !it.altered && it.constants == constants);
        let mut names: Vec<_> = all.map(|it| (it.factor, &it.corpus)).collect();
        names.dedup();
        (!names.is_empty()).then(|| {
            html! {
                @for (place, (factor, corpus)) in names.iter().enumerate() {
                    @if place > 0 { ", " } (name(corpus)) " (" (factor) ")"
                }
            }
        })
    };
    html! {
        p {
            "Every impostor is another person who knows the secret. FAR is the share of impostors' tries that are \
            accepted, and FRR the share of owners' that are rejected. Evidence is in bits, and Tacit's "
            strong { "promise" } " is that impostors' mean of 2" sup { "bits" } " is at most 1."
        }
        ul {
            @if let Some(names) = corpora(Constants::InFolds) { li {
                strong { "In folds, so on people that no constant saw: " } (names) ". The shipped constants come \
                from corpora of these names. So their people are dealt into " (FOLDS) " folds, and each try is \
                scored by a model and a calibration that were fitted anew without either of its two people. The \
                matchers' design was still chosen on these corpora."
            } }
            @if let Some(names) = corpora(Constants::ShippedUnseen) { li {
                strong { "As shipped, on people that no constant saw: " } (names) ". That is judged by the names of \
                their folders, which are not those of the public corpora that the constants come from."
            } }
            @if let Some(names) = corpora(Constants::ShippedSeen) { li {
                strong.broken { "As shipped, on people that the constants may have seen: " } (names) ". The \
                constants come from corpora of these names, so their figures are not held out, and may be no guide to others. A \
                report on a whole folder measures such corpora in folds, given " (FEWEST_PEOPLE) " people or more."
            } }
            li {
                "A range under a figure is its 95% confidence interval, from " (RESAMPLES) " seeded resamples of the \
                people. There is none with fewer than " (FEWEST_RESAMPLED) " people."
            }
            li { "“Later” tries are from a session in which their maker did not enrol. The rest are from the same sitting." }
        }
    }
}
