//! The figures for virtual people, against going through every combination of tries one by one.

use fastrand::Rng;
use tacit_factors::{Bits, Factor};
use tacit_policy::Profile;

use super::{
    attempts::Attempts,
    corpora::CorpusFigures,
    people::{People, Try},
    pool::Pool,
    scorer::Constants,
    sources::Source,
    study::Scored,
    sums::Sum,
};
use crate::measure::manifest::{Entry, Manifest, Role};

const FACTORS: [Factor; 3] = [Factor::Pattern, Factor::Emg, Factor::Voice];
const PEOPLE: usize = 8;

fn source(factor: Factor) -> Source {
    let entry = |person| {
        let (subject, secret, session, path) = (format!("p{person}"), "z".into(), "1".into(), String::new());
        Entry { line: 0, subject, secret, session, role: Role::Probe, path }
    };
    Source::of(
        factor,
        Manifest { path: "lab/manifest.csv".into(), entries: (0..PEOPLE).map(entry).collect() },
    )
    .unwrap()
}

/// Owners make five tries and impostors one. The scores overlap, pass the caps, and are sometimes missing.
fn scored<'m>(source: &'m Source, people: &'m People) -> Scored<'m> {
    let mut random = Rng::with_seed(source.factor as u64);
    let pairs = (0..PEOPLE).flat_map(|owner| (0..PEOPLE).chain([owner; 4]).map(move |by| (owner, by)));
    let tries = pairs.map(|(owner, by)| {
        let bits = if owner == by { 3.0 } else { -3.0 } + 10.0 * (random.f64() - random.f64());
        Try { owner, by, secret: "z", later: false, bits: Bits::new(bits).filter(|_| random.u8(..20) > 0) }
    });
    let (tries, constants) = (tries.collect(), Constants::ShippedUnseen);
    Scored {
        source,
        people,
        matcher: "any",
        leads: true,
        constants,
        takes: 5,
        tries,
        with_fewer_takes: Vec::new(),
    }
}

fn with_scored(check: impl Fn(&[Scored])) {
    let sources = FACTORS.map(source);
    let people = sources.each_ref().map(|source| People::of(&[source], source.factor as u64));
    check(&[0, 1, 2].map(|at| scored(&sources[at], &people[at])));
}

/// The mean over every virtual try of one side.
fn mean(scored: &[Scored], genuine: bool, of: impl Fn([Option<Bits>; 3]) -> f64) -> f64 {
    let side =
        |at: usize| Vec::from_iter(scored[at].tries.iter().filter(|tried| tried.is_genuine() == genuine));
    let ([patterns, forearms, voices], mut total) = ([0, 1, 2].map(side), 0.0);
    for (pattern, forearm) in patterns.iter().flat_map(|pattern| forearms.iter().map(move |it| (pattern, it)))
    {
        total += voices.iter().map(|voice| of([pattern.bits, forearm.bits, voice.bits])).sum::<f64>();
    }
    total / (patterns.len() * forearms.len() * voices.len()) as f64
}

#[track_caller]
fn assert_near(found: f64, expected: f64) {
    assert!(expected > 0.0 && (found / expected - 1.0).abs() < 0.02, "{found}, not {expected}");
}

#[test]
fn a_profiles_rates_are_those_of_replaying_every_attempt() {
    with_scored(|scored| {
        let (pools, [quick, standard, _]) = (Pool::all(scored), Profile::shipped());
        let pools = Vec::from_iter(&pools);
        assert!(Attempts::of(&quick, &pools).is_none() && Attempts::of(&standard, &pools[1..]).is_none());
        let (found, plan) = (Attempts::of(&standard, &pools).unwrap(), standard.plan_with(&FACTORS));
        let replay = |said: [Option<Bits>; 3]| plan.replay(|factor| said[factor as usize]);
        let asks_for_voice = |said: [Option<Bits>; 3]| {
            let mut asked = false;
            plan.replay(|factor| {
                asked |= factor == Factor::Voice;
                said[factor as usize]
            });
            f64::from(asked)
        };
        assert_near(
            found.false_accept_rate.value,
            mean(scored, false, |said| f64::from(replay(said).passed)),
        );
        assert_near(
            found.false_reject_rate.value,
            mean(scored, true, |said| f64::from(!replay(said).passed)),
        );
        assert_near(found.promise.value, mean(scored, false, |said| replay(said).total.get().exp2()));
        assert_near(found.voice_asked, mean(scored, true, asks_for_voice));
        let unplugged =
            mean(scored, false, |[pattern, _, voice]| f64::from(replay([pattern, None, voice]).passed));
        assert_eq!(found.withholding[0].withheld, ["emg"]);
        assert_near(found.withholding[0].false_accept_rate, unplugged);
        let [low, high] = found.false_reject_rate.interval.unwrap();
        assert!(low < found.false_reject_rate.value && found.false_reject_rate.value < high);
    });
}

#[test]
fn a_sums_rates_are_those_of_adding_up_every_try_and_a_missing_score_refuses() {
    with_scored(|scored| {
        let found = Sum::of(&Vec::from_iter(&Pool::all(scored)));
        let sum = |said: [Option<Bits>; 3]| {
            said.map(|bits| bits.map_or(f64::NEG_INFINITY, |bits| bits.capped().get()))
        };
        let sum = |said| sum(said).iter().sum::<f64>();
        assert_near(found.promise.value, mean(scored, false, |said| sum(said).exp2()));
        assert_eq!(found.at_false_accept_rates.len(), 3);
        for at in &found.at_false_accept_rates {
            let accepted = |margin: f64| mean(scored, false, |said| f64::from(sum(said) >= at.bits + margin));
            assert!(accepted(0.1) <= at.false_accept_rate && at.false_accept_rate <= accepted(-0.1));
            assert_near(
                at.false_reject_rate.value,
                mean(scored, true, |said| f64::from(sum(said) < at.bits)),
            );
        }
        // One factor's 56 impostors show none of these rates.
        assert!(Sum::of(&[&Pool::all(scored)[0]]).at_false_accept_rates.is_empty());
    });
}

#[test]
fn the_papers_measures_and_the_worst_served_follow_from_a_worked_table() {
    with_scored(|scored| {
        // Owners: three accepted and one refused. Impostors: one accepted and five refused.
        let table = [(0, 0, 1.0), (0, 0, 2.0), (1, 1, 0.0), (1, 1, f64::NAN), (0, 1, 3.0)];
        let tries = table.into_iter().chain([(1, 0, -1.0); 5]);
        let tries = tries.map(|(owner, by, bits)| Try {
            owner,
            by,
            secret: "z",
            later: false,
            bits: Bits::new(bits),
        });
        let figures = CorpusFigures::of(&scored[0], false, tries.collect()).unwrap();
        let measures = &figures.by_takes[0];
        assert_near(measures.half_total_error_rate, (1.0 / 4.0 + 1.0 / 6.0) / 2.0);
        assert_near(measures.f1, 10.0 / 12.0);
        assert_near(measures.accuracy, 8.0 / 10.0);
        assert_eq!([&figures.most_rejected[0].name, &figures.most_imitated[0].name], ["p1", "p0"]);
        assert_eq!((figures.unusable, figures.owners_histogram[0]), (1, 0.25));
        assert!(figures.equal_error_rate.interval.is_none());
    });
}
