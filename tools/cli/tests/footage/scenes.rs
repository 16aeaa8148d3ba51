use std::collections::BTreeSet;

use exif::{Tag, Value};

use crate::{
    Evaluation, Row,
    card::{Card, Image, at, place},
    eval,
};

/// Places 1 and 2 are seen on both days, and 3 twice on the first.
const FIRST: [u64; 6] = [1, 3, 4, 2, 3, 5];
const SECOND: [u64; 6] = [6, 2, 7, 8, 1, 9];

fn places(evaluation: &Evaluation, offered: fn(&Row) -> u8) -> BTreeSet<u64> {
    let rows = evaluation.rows.iter().filter(|row| offered(row) == 1);
    rows.map(|row| row.file.split('-').nth(2).unwrap().parse().unwrap()).collect()
}

fn two_days(second: &[u64], photo: impl Fn(u64, usize) -> Image, options: &[&str]) -> Evaluation {
    let card = Card::new();
    card.walk(6, &FIRST, place);
    card.walk(7, second, photo);
    eval(card.path(), options)
}

#[test]
fn each_visit_is_a_scene_and_only_places_that_do_not_recur_are_offered() {
    let evaluation = two_days(&SECOND, place, &[]);
    let scenes = evaluation.scenes();
    assert_eq!(scenes.len(), 12);
    assert!(scenes.iter().all(|files| files.iter().all(|file| file[..5] == files[0][..5])));
    let (select, order) = (places(&evaluation, |row| row.select), places(&evaluation, |row| row.order));
    assert!(select.len() >= 4 && select.is_disjoint(&[1, 2].into()), "{select:?}");
    assert!(order.len() >= 2 && order.is_disjoint(&[1, 2, 3].into()), "{order:?}");
}

#[test]
fn a_place_is_known_again_in_other_light_and_from_one_side() {
    let lights: [fn([f32; 3]) -> [f32; 3]; 4] = [
        |pixel| pixel.map(|value| 0.35 * value),
        |[red, green, blue]| [red, 0.7 * green, 0.3 * blue],
        |[red, green, blue]| [blue, red, green],
        |pixel| pixel.map(|value| 255.0 - value),
    ];
    for light in lights {
        let evaluation = two_days(&SECOND, |seed, step| place(seed, 20 + step).lit(light), &[]);
        let offered = places(&evaluation, |row| row.select);
        assert!(offered.len() >= 4 && offered.is_disjoint(&[1, 2].into()), "{offered:?}");
    }
}

#[test]
fn the_same_round_on_both_days_offers_nothing() {
    let evaluation = two_days(&FIRST, |seed, step| place(seed, 10 + step), &[]);
    assert_eq!(places(&evaluation, |row| row.select + row.order), [].into());
}

#[test]
fn the_day_is_not_asked_where_colour_would_tell_it_or_there_is_only_one() {
    let grey = |seed, step| place(seed, step).lit(|pixel| [pixel.iter().sum::<f32>() / 3.0; 3]);
    for evaluation in [two_days(&SECOND, grey, &[]), two_days(&[], place, &[])] {
        assert_eq!(places(&evaluation, |row| row.select), [].into());
        assert!(!places(&evaluation, |row| row.order).is_empty());
    }
}

#[test]
fn a_dark_or_blank_scene_is_not_shown() {
    let photo = |seed, step| match seed {
        6 => place(seed, step).lit(|pixel| pixel.map(|value| value / 12.0)),
        7 => place(seed, step).lit(|_| [200.0, 180.0, 150.0]),
        _ => place(seed, step),
    };
    let offered = places(&two_days(&SECOND, photo, &[]), |row| row.select);
    assert!(!offered.is_empty() && offered.is_disjoint(&[6, 7].into()), "{offered:?}");
}

#[test]
fn a_photo_is_turned_upright_in_all_eight_orientations() {
    let card = Card::new();
    card.walk(6, &[1, 2, 3, 4, 5, 6, 7, 8, 9], place);
    for orientation in 1..=8_u16 {
        let Image { size: (width, height), pixels } = place(orientation.into(), 0);
        let size = if orientation > 4 { (height, width) } else { (width, height) };
        // The standard says where the first stored row and column belong.
        let upright = |column: usize, row: usize| match orientation {
            1 => (column, row),
            2 => (width - 1 - column, row),
            3 => (width - 1 - column, height - 1 - row),
            4 => (column, height - 1 - row),
            5 => (row, column),
            6 => (width - 1 - row, column),
            7 => (width - 1 - row, height - 1 - column),
            _ => (row, height - 1 - column),
        };
        let stored =
            (0..pixels.len()).map(|at| upright(at % size.0, at / size.0)).map(|(x, y)| pixels[y * width + x]);
        let stored = Image { size, pixels: stored.collect() };
        for step in 0..6 {
            let fields = [
                at(7, 6 * usize::from(orientation) + step),
                (Tag::Orientation, Value::Short(vec![orientation])),
            ];
            card.write(&format!("7-0-{orientation}-{step}.png"), stored.png(&fields));
        }
    }
    assert_eq!(places(&eval(card.path(), &[]), |row| row.select), [9].into());
}

#[test]
fn a_long_day_is_cut_at_the_same_places_across_windows() {
    let card = Card::new();
    let images = [1, 2, 3].map(|seed| place(seed, 0));
    for tick in 0..1100 {
        card.write(&format!("{tick:04}.png"), images[tick / 100 % 3].png(&[at(6, tick)]));
    }
    assert_eq!(eval(card.path(), &[]).scenes().iter().map(Vec::len).collect::<Vec<_>>(), [100; 11]);
}

#[test]
fn the_papers_method_keeps_half_the_frames_and_cuts_at_half_their_steps() {
    // Of 72 frames, 36 are kept. Their 35 steps give 17 cuts, and the night may add one.
    let scenes = two_days(&SECOND, place, &["--method", "paper"]).scenes().len();
    assert!((18..=19).contains(&scenes), "{scenes}");
}
