use super::*;

fn bits(bits: f64) -> Bits {
    Bits::new(bits).unwrap()
}

fn after_stroke(right_dots: bool, stroke: Option<f64>, threshold: f64) -> Tally {
    let plan = Plan {
        threshold: bits(threshold),
        factors: Factor::ALL.to_vec(),
        tone: true,
        without_liveness: Bits::ZERO,
    };
    let mut tally = Tally { charged: None, plan, right_dots, by_factor: BTreeMap::new() };
    stroke.into_iter().for_each(|stroke| tally.add(Factor::Pattern, bits(stroke)));
    tally
}

fn passes(tally: &Tally) -> bool {
    tally.judge() == Judgement::Passed
}

#[test]
fn a_pass_needs_the_dots_a_scored_stroke_and_the_threshold() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1000 {
        let [stroke, forearm, threshold] = [(); 3].map(|()| random.f64() * 16.0 - 8.0);
        let passes = |right_dots, stroke| {
            let mut tally = after_stroke(right_dots, stroke, threshold);
            tally.add_forearm(bits(forearm + 1.0));
            passes(&tally)
        };
        assert_eq!(passes(true, Some(stroke)), stroke + forearm >= threshold);
        assert!(!passes(false, Some(stroke)) && !passes(true, None));
    }
    assert!(passes(&after_stroke(true, Some(0.0), 0.0)));
    assert!(after_stroke(true, Some(8.0), 0.0).verdict().is_none(), "a rehearsal grants");
}

#[test]
fn one_factor_counts_for_at_most_eight_bits_either_way() {
    assert!(passes(&after_stroke(true, Some(100.0), 8.0)));
    assert!(!passes(&after_stroke(true, Some(100.0), 8.1)));
    assert!(passes(&after_stroke(true, Some(-100.0), -8.0)));
}

#[test]
fn a_forearm_gives_up_a_bit_for_hardware_that_its_calibration_has_not_met() {
    let mut tally = after_stroke(true, Some(0.0), 4.0);
    tally.add_forearm(bits(4.5));
    assert_eq!(tally.by_factor[&Factor::Emg], bits(3.5));
}

#[test]
fn a_factor_counts_once_and_only_if_planned() {
    let mut tally = after_stroke(true, Some(0.0), 4.0);
    tally.add_forearm(bits(3.0));
    tally.add_forearm(bits(8.0));
    assert!(!passes(&tally));

    let mut tally = after_stroke(true, Some(0.0), 4.0);
    tally.plan.factors = vec![Factor::Pattern];
    tally.add_forearm(bits(8.0));
    assert!(!passes(&tally) && !tally.wants_voice());
}

#[test]
fn a_voice_without_liveness_counts_only_against_or_as_far_as_allowed() {
    let total = |allowed, voice| {
        let mut tally = after_stroke(true, Some(0.0), 4.0);
        tally.plan.without_liveness = bits(allowed);
        tally.add_voice(bits(voice), None);
        tally.by_factor[&Factor::Voice].get()
    };
    assert_eq!([total(0.0, 7.0), total(0.0, -3.0), total(5.0, 7.0), total(5.0, 2.0)], [0.0, -3.0, 5.0, 2.0]);
}

#[test]
fn the_voice_is_wanted_only_while_it_could_decide() {
    let wanted = |right_dots, stroke| after_stroke(right_dots, stroke, 4.0).wants_voice();
    assert!(wanted(true, Some(3.9)) && wanted(true, Some(-4.0)));
    assert!(!wanted(true, Some(4.0)) && !wanted(true, Some(-4.1)));
    assert!(!wanted(false, Some(3.0)) && !wanted(true, None));

    let mut toneless = after_stroke(true, Some(-2.0), 4.0);
    (toneless.plan.tone, toneless.plan.without_liveness) = (false, bits(5.0));
    assert!(!toneless.wants_voice());
}
