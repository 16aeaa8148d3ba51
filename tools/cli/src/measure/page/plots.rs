//! The three kinds of plot.

use maud::Markup;
use tacit_factors::{Bits, ThresholdRates};

use super::{
    chart::{Axis, Line, Style, chart},
    words::round_percent,
};
use crate::measure::survey::corpora::{BINS_PER_BIT, CorpusFigures};

pub struct Curve<'a> {
    pub label: String,
    pub colour: usize,
    pub style: Style,
    pub points: &'a [ThresholdRates],
}

/// A DET plot.
pub fn tradeoff(curves: &[Curve], style: Option<&str>) -> Markup {
    let axis = |title, ends, ticks: &[f64]| Axis {
        title,
        ends,
        ticks: ticks.to_vec(),
        label: round_percent,
        scale: deviate,
    };
    let axes = [
        axis("Impostors accepted (FAR)", [2e-5, 0.6], &[1e-4, 1e-3, 0.01, 0.05, 0.2, 0.4, 0.6]),
        axis(
            "Owners rejected (FRR)",
            [0.002, 0.95],
            &[0.002, 0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95],
        ),
    ];
    let lines = lines(curves, |at| [at.false_accept_rate, at.false_reject_rate]);
    chart("Owners rejected against impostors accepted", axes, &lines, style)
}

/// The share of impostors who reach each threshold, up to `most_bits`, under the share that is promised.
pub fn promised(curves: &[Curve], most_bits: f64) -> Markup {
    let ticks = vec![1e-5, 1e-4, 1e-3, 0.01, 0.1, 1.0];
    let accepted = Axis {
        title: "Impostors accepted (FAR)",
        ends: [1e-5, 1.0],
        ticks,
        label: round_percent,
        scale: f64::log10,
    };
    let mut lines = lines(curves, |at| [at.bits, at.false_accept_rate]);
    let points = [0.0, most_bits].map(|bits| [bits, (-bits).exp2()]).to_vec();
    lines.push(Line { label: "promised: at most".to_owned(), colour: 0, style: Style::Guide, points });
    chart(
        "Promised and measured false accepts",
        [bits("Threshold, in bits", 0.0, most_bits), accepted],
        &lines,
        None,
    )
}

pub fn histogram(figures: &CorpusFigures) -> Markup {
    let sides = [("owners", &figures.owners_histogram), ("impostors", &figures.impostors_histogram)];
    let edge = |bin: usize| Bits::FLOOR.get() + bin as f64 / BINS_PER_BIT;
    let lines = sides.into_iter().enumerate().map(|(colour, (label, shares))| {
        let tops =
            shares.iter().enumerate().flat_map(|(bin, &share)| [[edge(bin), share], [edge(bin + 1), share]]);
        let points = [[edge(0), 0.0]].into_iter().chain(tops).chain([[edge(shares.len()), 0.0]]).collect();
        Line { label: label.to_owned(), colour, style: Style::Filled, points }
    });
    // The tries beyond either cap pile up there, and would flatten the rest on an even scale.
    let ticks = vec![0.0, 0.01, 0.05, 0.1, 0.25, 0.5, 1.0];
    let shares =
        Axis { title: "Share of tries", ends: [0.0, 1.0], ticks, label: round_percent, scale: f64::sqrt };
    let evidence = bits("Capped evidence, in bits", Bits::FLOOR.get(), Bits::CAP.get());
    chart("Owners' and impostors' evidence", [evidence, shares], &Vec::from_iter(lines), None)
}

fn lines(curves: &[Curve], point: fn(&ThresholdRates) -> [f64; 2]) -> Vec<Line> {
    let line = |&Curve { ref label, colour, style, points }: &Curve| Line {
        label: label.clone(),
        colour,
        style,
        points: points.iter().map(point).collect(),
    };
    curves.iter().map(line).collect()
}

fn bits(title: &'static str, least: f64, most: f64) -> Axis {
    let ticks = (least as i32..=most as i32).step_by(2).map(f64::from).collect();
    Axis { title, ends: [least, most], ticks, label: |bits| bits.to_string(), scale: |bits| bits }
}

/// Nearly in proportion to the normal deviate (Tukey's lambda), on which normal scores give straight lines.
fn deviate(share: f64) -> f64 {
    share.powf(0.14) - (1.0 - share).powf(0.14)
}
