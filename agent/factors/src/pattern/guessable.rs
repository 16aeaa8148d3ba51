//! The shapes that people try first. Each also stands for its turns, its mirror images and its reverse.

use std::sync::LazyLock;

use zeroize::Zeroizing;

use super::{Dots, dots::centre, geometry::Point, shape::Outline};

/// Corners as dot numbers.
const ON_THE_GRID: &[&str] = &[
    "131", "191", // a line, there and back
    "179", "183", "137", "138", // L, V, 7
    "1793", "1379", "3974", "1937", // U and C, Z and N, J, X
    "71539", "71839", "72839", "314697", // M and W, S and 2
    "71364", "317964", "317965", // P, 6 and 9, G
    "17931", "217932", "17932", "21793", // squares and O
    "42684", "4268", "7297", "2792", "1791", "7917", // diamonds and triangles
];
/// Letters as they are written where no grid is shown. Each point is a digit across and a digit down.
const HANDWRITTEN: &[&str] = &[
    "80 40 11 02 24 75 97 79 39 08", // S
    "92 70 30 02 24 75 97 79 29 07", // S with curled ends
    "81 50 11 04 17 58 87",          // C and U
    "40 11 04 17 48 77 84 71 40",    // O from the top
    "71 40 11 04 17 48 77 84 71",    // O from a shoulder
    "08 20 45 60 88",                // M and W with sloping legs
    "08 20 48 60 88",                // the same, to full depth
    "08 02 10 21 45 61 70 82 88",    // M with round shoulders
];
/// How near a figure a stroke must keep to be that figure, in the units of [`Outline::is_within`]. Real
/// people's squares and letters are mostly this near.
const TOLERANCE: f32 = 0.3;
/// What drawing by hand may take off a pattern's own distance from a figure.
const HAND: f32 = 0.12;

static OUTLINES: LazyLock<Vec<Outline>> = LazyLock::new(|| {
    let dot = |digit: u8| centre(digit - b'0');
    let point = |digits: &str| [0, 1].map(|axis| f32::from(digits.as_bytes()[axis] - b'0'));
    let on_the_grid = ON_THE_GRID.iter().map(|figure| figure.bytes().map(dot).collect());
    let handwritten = HANDWRITTEN.iter().map(|figure| figure.split(' ').map(point).collect());
    on_the_grid.chain(handwritten).flat_map(variants).collect()
});

pub(super) fn is_guessable(outline: &Outline) -> bool {
    is_near_a_figure(outline, TOLERANCE)
}

pub(super) fn may_be_refused(dots: &Dots) -> bool {
    let corners = Zeroizing::new(dots.centres().collect::<Vec<_>>());
    is_near_a_figure(&Outline::through(&corners), TOLERANCE + HAND)
}

fn is_near_a_figure(outline: &Outline, tolerance: f32) -> bool {
    OUTLINES.iter().any(|figure| outline.is_within(tolerance, figure))
}

fn variants(figure: Vec<Point>) -> impl Iterator<Item = Outline> {
    (0..16).map(move |variant| {
        let [flip_x, flip_y, swap, reverse] = [1, 2, 4, 8].map(|bit| variant & bit != 0);
        let place = |&[x, y]: &Point| {
            let [x, y] = [if flip_x { -x } else { x }, if flip_y { -y } else { y }];
            if swap { [y, x] } else { [x, y] }
        };
        let mut corners: Vec<_> = figure.iter().map(place).collect();
        if reverse {
            corners.reverse();
        }
        Outline::through(&corners)
    })
}
