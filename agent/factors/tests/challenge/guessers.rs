//! The promise: whatever a guesser has seen, their mean of 2^bits is at most 1.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// Even and lopsided, ample and scant.
const POOLS: [(u64, u64); 4] = [(12, 12), (2, 9), (9, 3), (3, 4)];

fn answer_of(challenge: &Challenge) -> Vec<Vec<u8>> {
    let sorted = |(round, marks): (&Round, Marks)| {
        let mut marked = marks.marked().to_vec();
        marked.sort_by_key(|&choice| if round.format == Format::Select { choice } else { 0 });
        marked
    };
    challenge.rounds().iter().zip(right_answer(challenge)).map(sorted).collect()
}

/// The best that anyone can do who knows all but which picture is which: always give the commonest answer.
#[track_caller]
fn assert_no_answer_is_commoner_than_claimed(challenges: &[Challenge]) {
    let mut counts = BTreeMap::<_, f64>::new();
    challenges.iter().for_each(|challenge| *counts.entry(answer_of(challenge)).or_default() += 1.0);
    let (best, worth) = (counts.values().copied().fold(0.0, f64::max), challenges[0].worth());
    assert!(challenges.iter().all(|challenge| challenge.worth() == worth));
    let chance = best / challenges.len() as f64;
    let mean = chance * worth.get().exp2() + (1.0 - chance) * Bits::FLOOR.get().exp2();
    assert!(mean <= 1.0, "the best guess wins {chance}, for {worth}");
}

#[test]
fn the_best_fixed_guess_wins_no_more_often_than_the_evidence_claims() {
    let (mut random, mut tried) = (Rng::with_seed(1), 0);
    for (yesterday, today) in POOLS {
        let album = album(yesterday, today);
        for format in Format::ALL {
            let owner = Owner::of(&album, &[format]);
            for needed in [0.0, 2.0, 4.0].into_iter().filter(|&needed| owner.most() > needed) {
                let challenges: Vec<_> =
                    (0..1500).map(|_| owner.clone().draw(needed, &mut random).unwrap()).collect();
                assert!(challenges[0].worth().get() >= needed);
                assert_eq!(challenges[0].evidence(&right_answer(&challenges[0])), challenges[0].worth());
                assert_no_answer_is_commoner_than_claimed(&challenges);
                tried += 1;
            }
        }
    }
    assert!(tried >= 30, "only {tried} pools and formats gave a challenge");
}

fn guess(round: &Round, random: &mut Rng) -> Marks {
    loop {
        let mut choices: Vec<_> = (0..round.pictures().len().max(2)).collect();
        random.shuffle(&mut choices);
        choices.retain(|_| round.format != Format::Select || random.bool());
        let marks = marks(round, choices);
        if marks.is_complete() {
            return marks;
        }
    }
}

/// The mean of 2^bits over many owners, for a guesser who has first done `prepare`.
fn mean_ratio(owner: &Owner, prepare: impl Fn(&mut Owner, &mut Rng)) -> f64 {
    const OWNERS: u32 = 600;
    let mut random = Rng::with_seed(2);
    let ratio = |_| {
        let mut owner = owner.clone();
        prepare(&mut owner, &mut random);
        let challenge = owner.draw(2.0, &mut random).unwrap();
        let guessed: Vec<_> = challenge.rounds().iter().map(|round| guess(round, &mut random)).collect();
        challenge.evidence(&guessed).get().exp2()
    };
    (0..OWNERS).map(ratio).sum::<f64>() / f64::from(OWNERS)
}

#[test]
fn a_random_guesser_and_one_who_only_requests_keep_the_promise() {
    let album = album(8, 8);
    for format in Format::ALL {
        let owner = Owner::of(&album, &[format]);
        let requests = |owner: &mut Owner, random: &mut Rng| {
            let first = owner.draw(2.0, random);
            assert!((0..10).all(|_| owner.draw(2.0, random) == first));
        };
        for mean in [mean_ratio(&owner, |_, _| {}), mean_ratio(&owner, requests)] {
            assert!((0.2..=1.0).contains(&mean), "{format:?}: {mean}");
        }
    }
}

#[test]
fn ten_watched_answers_teach_nothing_of_the_eleventh() {
    let album = album(16, 30);
    for format in Format::ALL {
        let owner = Owner::of(&album, &[format]);
        let watch = |owner: &mut Owner, random: &mut Rng| {
            let mut seen = BTreeSet::new();
            for _ in 0..10 {
                // Short ones, so that the pool lasts.
                let formats = std::mem::replace(&mut owner.settings.formats, vec![Format::YesNo]);
                seen.extend(pictures(&owner.draw(0.0, random).unwrap()));
                owner.settings.formats = formats;
                owner.asked.settle();
            }
            assert!(pictures(&owner.draw(2.0, random).unwrap()).iter().all(|id| !seen.contains(id)));
        };
        let mean = mean_ratio(&owner, watch);
        assert!((0.2..=1.0).contains(&mean), "{format:?}: {mean}");
    }
}

#[test]
fn rounds_that_are_added_tell_nothing_of_the_pending_ones() {
    let (owner, mut random) = (Owner::of(&album(7, 7), &[Format::Select]), Rng::with_seed(3));
    let mut mosts = BTreeSet::new();
    let extend = |_| {
        let mut owner = owner.clone();
        owner.draw(2.5, &mut random).unwrap();
        mosts.insert((owner.most().to_bits(), owner.pictures_left()));
        owner.draw(4.0, &mut random).unwrap()
    };
    let challenges: Vec<_> = (0..2000).map(extend).collect();
    assert_eq!((mosts.len(), challenges[0].rounds().len()), (1, 2));
    assert_no_answer_is_commoner_than_claimed(&challenges);
}

#[test]
fn only_the_exact_answer_to_every_round_counts() {
    let mut random = Rng::with_seed(4);
    let challenge = Owner::of(&album(8, 8), &[Format::YesNo]).draw(3.0, &mut random).unwrap();
    let mut answer = right_answer(&challenge);
    assert_eq!(answer.len(), 5);
    for given in 0..answer.len() {
        assert_eq!(challenge.evidence(&answer[..given]), Bits::FLOOR);
    }
    let other = 1 - answer[4].marked()[0];
    answer[4].toggle(other);
    assert_eq!(challenge.evidence(&answer), Bits::FLOOR);
}

#[test]
fn an_order_of_four_is_worth_less_than_the_papers_informed_attackers_allow() {
    let challenge = Owner::of(&album(0, 4), &Format::ALL).draw(3.0, &mut Rng::with_seed(5)).unwrap();
    assert_eq!(challenge.rounds()[0].format, Format::Order);
    assert!((3.3..10.7f64.log2()).contains(&challenge.worth().get()));
}
