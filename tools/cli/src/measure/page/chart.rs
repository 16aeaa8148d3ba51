//! A plot of lines on two axes, as SVG.

use maud::{Markup, html};

const WIDTH: f64 = 400.0;
/// The frame's left, top, width and height.
const FRAME: [f64; 4] = [58.0, 10.0, 326.0, 240.0];
const LEGEND_TOP: f64 = 308.0;
const LEGEND_ROW: f64 = 18.0;
/// As many as the style sheet has.
const COLOURS: usize = 7;

pub struct Axis {
    pub title: &'static str,
    pub ends: [f64; 2],
    pub ticks: Vec<f64>,
    pub label: fn(f64) -> String,
    pub scale: fn(f64) -> f64,
}

pub struct Line {
    pub label: String,
    pub colour: usize,
    pub style: Style,
    pub points: Vec<[f64; 2]>,
}

#[derive(Clone, Copy)]
pub enum Style {
    Solid,
    Dashed,
    Filled,
    /// Not a measurement.
    Guide,
}

/// With `style`, it can be a file of its own.
pub fn chart(title: &str, [x, y]: [Axis; 2], lines: &[Line], style: Option<&str>) -> Markup {
    let [left, top, width, height] = FRAME;
    let (across, down) =
        (|value| tenths(width * x.share(value)), |value| tenths(height * (1.0 - y.share(value))));
    let points = |line: &Line| {
        line.points.iter().map(|&[x, y]| format!("{},{} ", across(x), down(y))).collect::<String>()
    };
    let whole = LEGEND_TOP + LEGEND_ROW * lines.len().div_ceil(2) as f64;
    html! {
        svg.chart xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (WIDTH) " " (whole) } role="img" {
            title { (title) }
            @if let Some(style) = style { style { (style) } rect.paper width=(WIDTH) height=(whole) {} }
            g transform={ "translate(" (left) " " (top) ")" } {
                @for &tick in &x.ticks {
                    path.grid d={ "M" (across(tick)) " 0v" (height) } {}
                    text x=(across(tick)) y=(height + 16.0) text-anchor="middle" { ((x.label)(tick)) }
                }
                @for &tick in &y.ticks {
                    path.grid d={ "M0 " (down(tick)) "h" (width) } {}
                    text x="-6" y=(down(tick) + 4.0) text-anchor="end" { ((y.label)(tick)) }
                }
                text x=(width / 2.0) y=(height + 35.0) text-anchor="middle" { (x.title) }
                text transform="rotate(-90)" x=(-height / 2.0) y="-46" text-anchor="middle" { (y.title) }
                // An inner picture cuts its lines off at its edges.
                svg width=(width) height=(height) {
                    @for line in lines { polyline class=(line.classes()) points=(points(line)) {} }
                }
            }
            @for (place, line) in lines.iter().enumerate() {
                @let [x, y] = [4.0 + WIDTH / 2.0 * (place % 2) as f64, LEGEND_TOP + LEGEND_ROW * (place / 2) as f64];
                path class=(line.classes()) d={ "M" (tenths(x)) " " (y) "h21" } {}
                text x=(tenths(x + 26.0)) y=(y + 4.0) { (line.label) }
            }
        }
    }
}

impl Axis {
    /// How far along it `value` lies. What is infinitely far is put just far.
    fn share(&self, value: f64) -> f64 {
        let [first, last, value] = [self.ends[0], self.ends[1], value].map(self.scale);
        ((value - first) / (last - first)).clamp(-10.0, 10.0)
    }
}

impl Line {
    fn classes(&self) -> String {
        let style = match self.style {
            Style::Solid => "",
            Style::Dashed => " dashed",
            Style::Filled => " filled",
            Style::Guide => " guide",
        };
        format!("line colour-{}{style}", self.colour % COLOURS)
    }
}

fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}
