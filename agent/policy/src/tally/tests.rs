use fastrand::Rng;

use super::*;
use crate::{Profile, Usable};

const MEASURED: [Factor; 3] = [Factor::Pattern, Factor::Emg, Factor::Voice];

fn bits(bits: f64) -> Bits {
    Bits::new(bits).unwrap()
}

fn plan(threshold: f64) -> Plan {
    Profile { factors: MEASURED.to_vec(), ..Profile::needing("any", bits(threshold)) }.plan_with(&MEASURED)
}

fn after_stroke(plan: Plan, right_dots: bool, stroke: Option<f64>) -> Tally {
    let mut sum = Sum::default();
    sum.hear(&plan, Factor::Pattern, stroke.map(bits));
    Tally { charged: None, plan, right_dots, sum, live: false }
}

fn passes(tally: &Tally) -> bool {
    tally.judge() == Judgement::Passed
}

/// Any profile that a file could define, with any of its factors missing.
fn any_plan(random: &mut Rng) -> Plan {
    let mut factors: Vec<_> =
        MEASURED.into_iter().filter(|&of| of == Factor::Pattern || random.u8(..4) > 0).collect();
    random.shuffle(&mut factors);
    let required =
        factors.iter().copied().filter(|&of| of != Factor::Pattern && random.u8(..4) == 0).collect();
    let present: Vec<_> = MEASURED.into_iter().filter(|_| random.u8(..8) > 0).collect();
    let profile = Profile {
        factors,
        required,
        without_liveness: bits(f64::from(random.u8(..=5))),
        ..Profile::needing("any", bits(random.f64() * 20.0 - 8.0))
    };
    profile.plan_for(&Usable { tone: random.bool(), ..Usable::only(&present) })
}

fn any_evidence(random: &mut Rng) -> [Option<Bits>; 3] {
    MEASURED.map(|_| (random.u8(..6) > 0).then(|| bits(random.f64() * 24.0 - 10.0)))
}

/// As the agent goes about it.
fn run(plan: &Plan, right_dots: bool, [stroke, forearm, voice]: [Option<Bits>; 3]) -> Tally {
    let mut tally = after_stroke(plan.clone(), right_dots, stroke.map(Bits::get));
    forearm.into_iter().for_each(|forearm| tally.add_forearm(forearm));
    while let Some(factor) = tally.next() {
        assert_eq!(factor, Factor::Voice);
        tally.sum.hear(plan, factor, voice);
    }
    tally
}

#[test]
fn no_policy_passes_wrong_dots_or_an_unscored_stroke() {
    let mut random = Rng::with_seed(1);
    for _ in 0..20_000 {
        let (plan, [stroke, forearm, voice]) = (any_plan(&mut random), any_evidence(&mut random));
        assert!(!passes(&run(&plan, false, [stroke, forearm, voice])));
        assert!(!passes(&run(&plan, true, [None, forearm, voice])));
    }
}

#[test]
fn every_pass_has_the_threshold_and_each_required_factor_behind_it() {
    let (mut random, mut passed) = (Rng::with_seed(2), 0);
    for _ in 0..20_000 {
        let (plan, said) = (any_plan(&mut random), any_evidence(&mut random));
        let tally = run(&plan, true, said);
        assert_eq!(passes(&tally), plan.replay(|factor| said[factor as usize]).passed);
        if passes(&tally) {
            passed += 1;
            let most = plan.factors().filter_map(|factor| said[factor as usize]);
            assert!(most.map(|bits| bits.at_least(Bits::ZERO)).sum::<Bits>() >= plan.threshold);
            let spoke = |&factor: &Factor| plan.uses(factor) && said[factor as usize] > Some(Bits::ZERO);
            assert!(plan.required.iter().all(spoke));
        }
    }
    assert!(passed > 4000, "{passed}");
}

#[test]
fn more_evidence_never_turns_a_pass_into_a_refusal() {
    let mut random = Rng::with_seed(3);
    for _ in 0..20_000 {
        let (plan, said) = (any_plan(&mut random), any_evidence(&mut random));
        let more = said.map(|said| said.map(|said| said + bits(random.f64() * f64::from(random.u8(..6)))));
        assert!(!passes(&run(&plan, true, said)) || passes(&run(&plan, true, more)));
    }
}

#[test]
fn stopping_early_refuses_nobody_whom_the_whole_sum_would_pass() {
    let mut random = Rng::with_seed(4);
    for _ in 0..20_000 {
        let (plan, said) = (any_plan(&mut random), any_evidence(&mut random));
        let mut whole = Sum::default();
        MEASURED.into_iter().for_each(|factor| whole.hear(&plan, factor, said[factor as usize]));
        assert!(!whole.passes(&plan) || passes(&run(&plan, true, said)));
    }
}

#[test]
fn withholding_any_factors_keeps_the_promise() {
    // The impostor's best case: each factor's mean of 2^bits is 1, and nearly all of it comes from one lucky score.
    let mut random = Rng::with_seed(5);
    for _ in 0..2000 {
        let plan = any_plan(&mut random);
        let lucky = MEASURED.map(|_| 0.5 + random.f64() * 7.5);
        let chance = lucky.map(|lucky| (1.0 - 1.0 / 256.0) / (lucky.exp2() - 1.0 / 256.0));
        let withheld = MEASURED.map(|factor| factor != Factor::Pattern && random.bool());
        let mut rate = 0.0;
        for luck in 0..8 {
            let is_lucky = |index: usize| luck >> index & 1 == 1;
            let said = |factor: Factor| {
                let index = factor as usize;
                (!withheld[index]).then(|| if is_lucky(index) { bits(lucky[index]) } else { Bits::FLOOR })
            };
            let weight =
                (0..3).map(|index| if is_lucky(index) { chance[index] } else { 1.0 - chance[index] });
            rate += f64::from(plan.replay(said).passed) * weight.product::<f64>();
        }
        assert!(rate <= (-plan.threshold.get()).exp2(), "{rate} under {plan:?}");
    }
}

#[test]
fn a_rehearsal_grants_nothing() {
    let tally = after_stroke(plan(0.0), true, Some(8.0));
    assert!(passes(&tally) && tally.verdict().is_none());
}

#[test]
fn one_factor_counts_for_at_most_eight_bits_either_way() {
    let passes = |stroke, threshold| passes(&after_stroke(plan(threshold), true, Some(stroke)));
    assert!(passes(100.0, 8.0) && !passes(100.0, 8.1) && passes(-100.0, -8.0) && passes(0.0, 0.0));
}

#[test]
fn a_forearm_gives_up_a_bit_for_hardware_that_its_calibration_has_not_met() {
    let mut tally = after_stroke(plan(4.0), true, Some(0.0));
    tally.add_forearm(bits(4.5));
    assert_eq!(tally.sum.from(Factor::Emg), Some(bits(3.5)));
}

#[test]
fn a_factor_counts_once_and_only_if_planned() {
    let mut tally = after_stroke(plan(4.0), true, Some(0.0));
    tally.add_forearm(bits(3.0));
    tally.add_forearm(bits(8.0));
    assert!(!passes(&tally));

    let mut tally = after_stroke(Profile::shipped()[1].plan_with(&[Factor::Pattern]), true, Some(0.0));
    tally.add_forearm(bits(8.0));
    assert!(!passes(&tally) && tally.next().is_none());
}

#[test]
fn a_voice_without_liveness_counts_only_against_or_as_far_as_allowed() {
    let total = |allowed, voice| {
        let mut tally = after_stroke(Plan { without_liveness: bits(allowed), ..plan(4.0) }, true, Some(0.0));
        tally.add_voice(bits(voice), None);
        tally.sum.total().get()
    };
    assert_eq!([total(0.0, 7.0), total(0.0, -3.0), total(5.0, 7.0), total(5.0, 2.0)], [0.0, -3.0, 5.0, 2.0]);
}

#[test]
fn the_voice_is_asked_for_only_while_it_could_decide() {
    let asked = |plan, right_dots, stroke| after_stroke(plan, right_dots, stroke).next().is_some();
    assert!(asked(plan(4.0), true, Some(3.9)) && asked(plan(4.0), true, Some(-4.0)));
    assert!(!asked(plan(4.0), true, Some(4.0)) && !asked(plan(4.0), true, Some(-4.1)));
    assert!(!asked(plan(4.0), false, Some(3.0)) && !asked(plan(4.0), true, None));

    let requiring = |factor| Plan { required: vec![factor], ..plan(4.0) };
    assert!(asked(requiring(Factor::Voice), true, Some(8.0)));
    assert!(
        !asked(requiring(Factor::Emg), true, Some(3.0)),
        "the forearm gave nothing, so no voice can help"
    );

    let toneless = Profile { without_liveness: bits(5.0), ..Profile::shipped()[1].clone() };
    assert!(!asked(toneless.plan_for(&Usable::only(&MEASURED)), true, Some(-2.0)));
}

#[test]
fn learning_raises_only_what_was_scored_and_within_the_cap() {
    let mut tally = after_stroke(plan(9.0), true, Some(1.0));
    tally.raise(Factor::Emg, bits(8.0));
    tally.raise(Factor::Pattern, bits(-3.0));
    assert_eq!(tally.sum.total(), bits(1.0));
    tally.raise(Factor::Pattern, bits(20.0));
    assert_eq!(tally.sum.total(), bits(8.0));
}

#[test]
fn a_score_that_is_not_finite_is_a_refusal_whatever_else_is_said() {
    let mut tally = after_stroke(plan(-8.0), true, Some(8.0));
    tally.spoil();
    tally.raise(Factor::Pattern, bits(8.0));
    assert!(!passes(&tally) && tally.next().is_none());
}
