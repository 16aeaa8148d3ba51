use tacit_factors::recall::challenge::Merged;

use super::*;

#[test]
fn the_same_footage_adds_nothing_however_it_is_cut_or_dated() {
    let (mut album, mut asked) = (album(0, 4), Asked::default());
    let longer = Scene { end: moment(TODAY, 640), picture: Some(PictureId(1)), ..scene(TODAY, 618, 1003) };
    let shifted = Scene { picture: scene(TODAY, 600, 1000).picture, ..scene(TODAY, 900, 1000) };
    assert_eq!(album.merge(scene(TODAY, 603, 1000), &mut asked), Merged::Known);
    assert_eq!(Owner::of(&album, &[Format::Order]).pictures_left(), 4);
    for again in [scene(TODAY, 600, 1000), longer.clone(), longer, shifted] {
        assert_eq!(album.merge(again, &mut asked), Merged::Known);
    }
    assert_eq!(album.cards().count(), 4);
    assert_eq!(album.merge(scene(TODAY, 1000, 1004), &mut asked), Merged::New);
}

#[test]
fn a_shown_scene_stays_retired_when_all_is_forgotten_and_imported_again() {
    let mut owner = Owner::of(&album(0, 6), &Format::ALL);
    let shown = pictures(&owner.draw(3.0, &mut Rng::with_seed(9)).unwrap());
    owner.asked.settle();
    owner.asked.expire(&owner.settings, TODAY);
    let mut again = Album::default();
    (0..6).for_each(|index| {
        _ = again.merge(scene(TODAY, 600 + 6 * index, 1000 + index as u64), &mut owner.asked)
    });
    assert!(again.cards().count() == 2 && again.cards().all(|card| !shown.contains(&card.id)));
}

#[test]
fn a_place_is_asked_about_once_however_often_it_was_visited() {
    let mut album = album(3, 3);
    let before = Owner::of(&album, &[Format::Select]).pictures_left();
    album.merge(scene(TODAY, 630, 1000), &mut Asked::default());
    assert_eq!((before, Owner::of(&album, &[Format::Select]).pictures_left()), (6, 6));
}

#[test]
fn an_evening_is_not_set_beside_a_morning() {
    let mut album = album(0, 4);
    (0..4).for_each(|index| {
        _ = album.merge(scene(YESTERDAY, 1200 + 6 * index, index as u64), &mut Asked::default())
    });
    assert_eq!(Owner::of(&album, &[Format::Select, Format::YesNo]).most(), 0.0);
}

#[test]
fn a_reviewed_picture_is_set_only_beside_those_first_reviewed_with_it() {
    // Each review is of an album of its own, as after `forget`.
    let most = |reviews: &[Album], format| {
        let (whole, mut asked) = (album(4, 4), Asked::default());
        reviews.iter().for_each(|reviewed| asked.note_review(reviewed.cards()));
        Owner { pool: whole.pool(&asked), ..Owner::of(&whole, &[format]) }.most()
    };
    assert!(most(&[album(4, 4)], Format::Select) > 3.0);
    for reviews in [&[album(4, 0)][..], &[album(0, 4)], &[album(4, 0), album(4, 4)]] {
        assert!(most(reviews, Format::Select) == 0.0 && most(reviews, Format::Order) > 3.0);
    }
}

#[test]
fn a_place_is_asked_about_once_in_all_the_days_that_are_kept() {
    let pictures = |place_two_days_ago| {
        let mut album = album(3, 3);
        for (index, place) in [500, 501, place_two_days_ago].into_iter().enumerate() {
            album.merge(scene(Day(TODAY.0 - 2), 600 + 6 * index as i64, place), &mut Asked::default());
        }
        let settings = Settings { formats: vec![Format::Select], days: 3 };
        Owner { settings, ..Owner::of(&album, &[]) }.pictures_left()
    };
    assert_eq!([pictures(502), pictures(1000)], [9, 8]);
}

#[test]
fn the_quota_spares_a_pending_challenges_pictures() {
    let mut album = album(0, 4);
    let mut owner = Owner::of(&album, &[Format::Order]);
    let (pending, one) = (pictures(&owner.draw(3.0, &mut Rng::with_seed(1)).unwrap()), scene(TODAY, 0, 0));
    for minute in 700..900 {
        let (start, picture) = (moment(TODAY, minute), Some(PictureId(minute as u64)));
        album.merge(Scene { start, end: start, picture, ..one.clone() }, &mut owner.asked);
    }
    album.tidy(YESTERDAY, &owner.asked);
    assert_eq!(album.cards().count(), Album::MOST_PICTURES);
    assert!(pending.iter().all(|&id| album.cards().any(|card| card.id == id)));
}

#[test]
fn old_scenes_expire_and_the_quota_keeps_the_newest_pictures() {
    let (mut album, asked) = (album(3, 0), Asked::default());
    let one = scene(TODAY, 0, 0);
    for minute in 300..500 {
        let (start, picture) = (moment(TODAY, minute), Some(PictureId(minute as u64)));
        album.merge(Scene { start, end: start, picture, ..one.clone() }, &mut Asked::default());
    }
    album.tidy(YESTERDAY, &asked);
    assert!(album.cards().map(|card| card.id.0).eq(500 - Album::MOST_PICTURES as u64..500));
    album.tidy(Day(TODAY.0 + 1), &asked);
    assert_eq!(album.pool(&asked).periods().count(), 0);
}
