use tacit_factors::emg::{Analysis, Fault, Matcher, Signal, Take, Template, TemplateError};

use crate::{
    arm::{Arm, altered, normal},
    hum,
};

fn bits(template: &Template, take: &Take) -> f64 {
    template.evidence(take).unwrap().bits.get()
}

fn mean_bits(template: &Template, takes: &[Take]) -> f64 {
    takes.iter().map(|take| bits(template, take)).sum::<f64>() / takes.len() as f64
}

#[test]
fn the_owner_earns_more_than_others_under_every_matcher_layout_and_rate() {
    for (channels, rate_hz) in (1..=8).zip([200, 250, 500, 255].into_iter().cycle()) {
        let mut owner = Arm::new(1, channels, rate_hz);
        let (takes, probes) = (owner.takes(10), owner.takes(4));
        let others: Vec<_> = (2..8).flat_map(|seed| Arm::new(seed, channels, rate_hz).takes(1)).collect();
        for &matcher in Matcher::ALL {
            let template = Template::derive(&takes, matcher).unwrap();
            assert!(
                mean_bits(&template, &probes) > mean_bits(&template, &others),
                "{matcher}, {channels} channels"
            );
        }
    }
}

#[test]
fn arms_unlike_any_in_the_population_still_keep_the_promise() {
    // Every arm is wired with two leads reversed, through an amplifier that dulls the high notes.
    let rewired = |seed| {
        let rewire = |take: &Take| {
            let mut held = [0.0; 8];
            altered(take, |_, channel, value| {
                held[channel] = 0.7 * held[channel] + value * if channel % 4 == 0 { -1.0 } else { 1.0 };
                held[channel]
            })
        };
        Arm::new(seed, 8, 250).takes(6).iter().map(rewire).collect::<Vec<_>>()
    };
    let template = Template::derive(&rewired(0), Matcher::default()).unwrap();
    let odds = (1..9).flat_map(rewired).map(|take| bits(&template, &take).exp2());
    assert!(odds.sum::<f64>() / 48.0 <= 1.0);
}

#[test]
fn gain_and_offset_change_nothing_and_drift_and_hum_little() {
    let mut arm = Arm::new(1, 8, 250);
    let (takes, probe) = (arm.takes(10), arm.stroke(1.05, 1.0));
    let template = Template::derive(&takes, Matcher::default()).unwrap();
    let usual = bits(&template, &probe);
    assert!(usual > 2.0, "{usual}");
    let loud = |take: &Take| altered(take, |_, _, value| 10.0 * value + 20_000.0);
    let loud_template =
        Template::derive(&takes.iter().map(loud).collect::<Vec<_>>(), Matcher::default()).unwrap();
    for (template, probe) in
        [(&template, &loud(&probe)), (&loud_template, &probe), (&loud_template, &loud(&probe))]
    {
        assert!((bits(template, probe) - usual).abs() < 0.01);
    }
    for hertz in [50.0, 49.8, 60.0, 60.3] {
        let spoilt =
            altered(&probe, |seconds, _, value| value + 800.0 * seconds + 50.0 * hum(hertz, seconds));
        assert!(
            (bits(&template, &spoilt) - usual).abs() < 1.5,
            "{hertz} Hz: {} for {usual}",
            bits(&template, &spoilt)
        );
    }
}

#[test]
fn takes_from_files_serve_strokes_of_any_usual_length() {
    let mut arm = Arm::new(1, 8, 250);
    let files: Vec<_> = arm.takes(10).into_iter().map(|take| Take { stroke: None, ..take }).collect();
    let template = Template::derive(&files, Matcher::default()).unwrap();
    assert!(bits(&template, &arm.stroke(1.05, 1.0)) > 2.0);
    for seconds in [0.4, 4.0] {
        let own = template.evidence(&arm.stroke(seconds, 1.0)).unwrap();
        assert_eq!(own.doubt, None);
        assert!(own.bits.get() > bits(&template, &Arm::new(2, 8, 250).stroke(seconds, 1.0)));
    }
}

#[test]
fn a_second_sitting_helps_and_the_oldest_takes_drop_out() {
    let refitted = |takes: Vec<Take>| -> Vec<_> {
        takes
            .iter()
            .map(|take| altered(take, |_, channel, value| value * [0.3, 1.0, 3.0][channel % 3]))
            .collect()
    };
    let mut arm = Arm::new(1, 8, 250);
    let (first, second, probes) = (arm.takes(10), refitted(arm.takes(30)), refitted(arm.takes(3)));
    let after = |takes: &[&[Take]]| {
        mean_bits(&Template::derive(&takes.concat(), Matcher::default()).unwrap(), &probes)
    };
    assert!(after(&[&first, &second[..5]]) > after(&[&first]));
    assert_eq!(after(&[&first, &second]), after(&[&second]));
}

#[test]
fn a_template_is_bound_to_its_channels_and_rate() {
    let takes = Arm::new(1, 4, 250).takes(3);
    let template = Template::derive(&takes, Matcher::default()).unwrap();
    let reordered = Take { signal: takes[0].signal.select(&[2, 1, 3, 4]).unwrap(), stroke: None };
    for other in [Arm::new(1, 4, 200).stroke(1.0, 1.0), Arm::new(1, 3, 250).stroke(1.0, 1.0), reordered] {
        let (enrolled, found) = (template.layout().clone(), other.signal.layout().clone());
        assert_eq!(template.evidence(&other), Err(Fault::Mismatch { enrolled, found }));
        let mixed = Template::derive(&[&takes[..], &[other]].concat(), Matcher::default());
        assert!(matches!(mixed, Err(TemplateError::MixedLayouts(..))));
    }
}

#[test]
fn what_cannot_make_a_template_says_why() {
    let error = |takes: Vec<Take>| Template::derive(&takes, Matcher::default()).err().unwrap();
    assert_eq!(error(Arm::new(1, 8, 250).takes(1)), TemplateError::TooFewTakes(1));
    assert_eq!(error(Arm::new(1, 8, 125).takes(2)), TemplateError::UnusableTake(1, Fault::TooSlow(125)));
    assert_eq!(
        error(Arm::new(1, 9, 250).takes(2)),
        TemplateError::UnusableTake(1, Fault::TooManyChannels(9))
    );
    assert!(
        "nearest".parse::<Matcher>().unwrap_err().to_string().ends_with("synergy, paper-ocsvm, paper-lof")
    );
}

#[test]
fn copies_of_one_take_let_nobody_else_in() {
    let copies = vec![Arm::new(1, 8, 250).stroke(1.0, 1.0); 5];
    for &matcher in Matcher::ALL {
        let template = Template::derive(&copies, matcher).unwrap();
        assert!(bits(&template, &Arm::new(2, 8, 250).stroke(1.0, 1.0)) < 0.0, "{matcher}");
    }
}

#[test]
fn a_long_pause_in_every_stroke_does_not_make_arms_alike() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut paused = |take: &Take| {
        let (mut values, stroke) = (take.signal.microvolts().to_vec(), take.stroke.clone().unwrap());
        values.extend((0..8 * 750).map(|_| 2.0 * normal(&mut random)));
        let signal = Signal::new(take.signal.layout().clone(), take.signal.full_scale_uv(), values).unwrap();
        Take { stroke: Some(stroke.start..signal.samples() - 40), signal }
    };
    let takes = Arm::new(1, 8, 250).takes(10);
    let others: Vec<_> = (2..12).flat_map(|seed| Arm::new(seed, 8, 250).takes(1)).collect();
    let evidence = |takes: &[Take], others: &[Take]| {
        mean_bits(&Template::derive(takes, Matcher::default()).unwrap(), others)
    };
    let [paused_takes, paused_others] =
        [&takes, &others].map(|all| all.iter().map(&mut paused).collect::<Vec<_>>());
    let gain = evidence(&paused_takes, &paused_others) - evidence(&takes, &others);
    assert!(gain < 0.5, "{gain} bits");
}

#[test]
fn flat_takes_do_not_make_arms_alike() {
    // Every channel is steady and as loud as the rest, so all that is left of a course is the same for everyone.
    let steady = |seed, seconds| {
        let take = Arm::new(seed, 8, 250).stroke(seconds, 0.0);
        Analysis::of(&Take { stroke: None, ..take }, Matcher::Synergy).unwrap()
    };
    let course = |template: &Template, probe| template.scores(&probe).unwrap().0[1];
    let takes: Vec<_> = (0..10).map(|seed| steady(seed, 8.0)).collect();
    let flat = Template::of(&takes.iter().collect::<Vec<_>>(), None).unwrap();
    let mut arm = Arm::new(1, 8, 250);
    let lively = Template::derive(&arm.takes(10), Matcher::Synergy).unwrap();
    let own = course(&lively, Analysis::of(&arm.stroke(1.05, 1.0), Matcher::Synergy).unwrap());
    assert!(course(&flat, steady(10, 8.0)) > own + 0.5);
}
