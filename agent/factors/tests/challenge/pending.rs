use super::*;

fn owner() -> (Owner, Rng) {
    (Owner::of(&album(12, 12), &Format::ALL), Rng::with_seed(6))
}

#[test]
fn no_more_pictures_are_used_than_the_shortfall_needs() {
    let (owner, mut random) = owner();
    let used = |needed| pictures(&owner.clone().draw(needed, &mut random).unwrap()).len();
    assert_eq!([0.5, 1.0, 2.0, 3.0, 5.0, 8.0].map(used), [1, 2, 3, 4, 5, 9]);
    assert_eq!(owner.most(), 8.0);
}

#[test]
fn too_few_scenes_or_too_little_time_give_no_challenge_and_use_nothing() {
    let (mut scant, mut random) = (Owner::of(&album(1, 3), &Format::ALL), Rng::with_seed(7));
    assert!(scant.most() < 2.0 && scant.draw(2.0, &mut random).is_none());
    let (mut hurried, dice) = (owner().0, Dice::new(&[0; Dice::BYTES]));
    let wanted = (bits(3.0), Duration::from_secs(5));
    assert!(hurried.asked.draw(&hurried.pool, &hurried.settings, TODAY, wanted, dice).is_none());
    assert!(scant.asked == Asked::default() && hurried.asked == Asked::default());
}

#[test]
fn a_smaller_shortfall_meets_the_same_challenge_and_a_larger_one_adds_to_it() {
    let (mut owner, mut random) = owner();
    let first = owner.draw(3.0, &mut random).unwrap();
    assert!(owner.draw(0.5, &mut random).unwrap() == first);
    let longer = owner.draw(6.0, &mut random).unwrap();
    assert!(longer.rounds().starts_with(first.rounds()) && longer.worth() >= bits(6.0));
}

#[test]
fn an_answer_that_was_begun_is_never_asked_for_again_and_nothing_easier_follows() {
    let (mut owner, mut random) = owner();
    let first = owner.draw(3.0, &mut random).unwrap();
    owner.asked.withdraw();
    let second = owner.draw(0.5, &mut random).unwrap();
    assert!(second.worth() >= first.worth());
    assert!(pictures(&second).iter().all(|id| !pictures(&first).contains(id)));
    owner.asked.settle();
    assert_eq!(pictures(&owner.draw(0.5, &mut random).unwrap()).len(), 1);
}

#[test]
fn a_challenge_outlives_the_day_while_it_is_fair_and_is_then_replaced_by_one_as_hard() {
    let mut random = Rng::with_seed(8);
    let mut album = album(0, 8);
    let mut owner = Owner::of(&album, &Format::ALL);
    let first = owner.draw(3.0, &mut random).unwrap();
    owner.today = Day(TODAY.0 + 1);
    for index in 0..8 {
        album.merge(scene(owner.today, 600 + 6 * index, 2000 + index as u64), &mut owner.asked);
    }
    owner.pool = album.pool(&owner.asked);

    let mut patient = Owner { settings: Settings::default(), ..owner.clone() };
    assert!(patient.draw(0.5, &mut random).unwrap() == first);
    let second = owner.draw(0.5, &mut random).unwrap();
    assert!(second.rounds()[0].period.day() == owner.today && second.worth() >= first.worth());
}

#[test]
fn more_footage_of_the_time_in_question_withdraws_the_challenge() {
    let (mut owner, mut random) = owner();
    let (mut album, first) = (album(12, 12), owner.draw(3.0, &mut random).unwrap());
    album.merge(Scene { end: moment(TODAY, 700), ..scene(TODAY, 666, 1011) }, &mut owner.asked);
    album.merge(scene(TODAY, 900, 3000), &mut owner.asked);
    assert!(owner.draw(0.5, &mut random).unwrap() == first);
    album.merge(scene(TODAY, 500, 3001), &mut owner.asked);
    let second = owner.draw(0.5, &mut random).unwrap();
    assert!(second != first && second.worth() >= first.worth());
}
