//! The pieces that the page's sections share.

use maud::{Markup, html};

use super::words::hundredths;
use crate::measure::survey::people::Estimate;

/// The first `labels` columns are text, and the rest figures.
pub fn table(headings: &[&str], labels: usize, rows: impl IntoIterator<Item = Vec<Markup>>) -> Markup {
    html! {
        div.scrolls tabindex="0" { table {
            thead { tr { @for (column, heading) in headings.iter().enumerate() {
                th.figure[column >= labels] scope="col" { (heading) }
            } } }
            tbody { @for row in rows { tr { @for (column, cell) in row.iter().enumerate() {
                td.figure[column >= labels] { (cell) }
            } } } }
        } }
    }
}

pub fn figure(caption: &str, plot: Markup) -> Markup {
    html! { figure { figcaption { (caption) } (plot) } }
}

pub fn text(text: impl ToString) -> Markup {
    html! { (text.to_string()) }
}

/// Somebody else's text, whose writing direction must not reach the text round it.
pub fn name(name: &str) -> Markup {
    html! { bdi { (name) } }
}

pub fn optional<T>(figure: Option<T>, show: impl Fn(T) -> Markup) -> Markup {
    figure.map_or_else(|| text("–"), show)
}

pub fn estimate(estimate: Estimate, show: fn(f64) -> String) -> Markup {
    html! { (show(estimate.value)) (interval(estimate, show)) }
}

pub fn promise(promise: f64) -> Markup {
    html! { @if promise > 1.0 { strong.broken { (hundredths(promise)) " (over 1)" } } @else { (hundredths(promise)) } }
}

pub fn estimated_promise(estimate: Estimate) -> Markup {
    html! { (promise(estimate.value)) (interval(estimate, hundredths)) }
}

fn interval(estimate: Estimate, show: fn(f64) -> String) -> Markup {
    html! { @if let Some([low, high]) = estimate.interval { small { (show(low)) "\u{a0}to " (show(high)) } } }
}
