//! The shapes that people try first.

use std::sync::LazyLock;

use zeroize::Zeroizing;

use super::{
    Dots,
    dots::centre,
    path::{Point, distance},
    shape::Outline,
};

/// Corners as dot numbers. Each also stands for its turns, its mirror images and its reverse.
const FIGURES: &[&str] = &[
    "13", "19", "131", "191", // lines, there and back
    "179", "183", "137", "138", // L, V, 7
    "1793", "1379", "3974", "1937", // U and C, Z and N, J, X
    "71539", "71839", "72839", "314697", // M and W, S and 2
    "71364", "317964", "317965", // P, 6 and 9, G
    "17931", "217932", "17932", "21793", // squares and O
    "42684", "4268", "7297", "2792", "1791", "7917", // diamonds and triangles
];
/// How near a figure a stroke must keep to be that figure, as a share of its box.
const TOLERANCE: f32 = 0.17;
/// What drawing by hand adds to a pattern's own distance from a figure.
const HAND: f32 = 0.12;

static OUTLINES: LazyLock<Vec<Outline>> = LazyLock::new(|| {
    let variants = FIGURES.iter().flat_map(|figure| (0..16).map(move |variant| (figure, variant)));
    variants.map(|(figure, variant)| outline(figure, variant)).collect()
});

pub(super) fn is_guessable(outline: &Outline) -> bool {
    is_near_a_figure(outline, TOLERANCE)
}

pub(super) fn may_be_refused(dots: &Dots) -> bool {
    let corners = Zeroizing::new(dots.centres().collect::<Vec<_>>());
    is_near_a_figure(&Outline::through(&corners), TOLERANCE + HAND)
}

fn is_near_a_figure(outline: &Outline, tolerance: f32) -> bool {
    let starts_alike = |figure: &&Outline| distance(figure.0[0], outline.0[0]) < tolerance;
    OUTLINES.iter().filter(starts_alike).any(|figure| figure.gap(outline) < tolerance)
}

/// The bits of `variant` flip each axis, swap the axes and reverse the stroke.
fn outline(figure: &str, variant: u8) -> Outline {
    let place = |[x, y]: Point| {
        let [x, y] = [if variant & 1 == 0 { x } else { -x }, if variant & 2 == 0 { y } else { -y }];
        if variant & 4 == 0 { [x, y] } else { [y, x] }
    };
    let mut corners: Vec<_> = figure.bytes().map(|digit| place(centre(digit - b'0'))).collect();
    if variant & 8 != 0 {
        corners.reverse();
    }
    Outline::through(&corners)
}
