use fastrand::Rng;
use tacit_factors::pattern::{Matcher, Sample, Stroke, Template, TemplateError};

use crate::{
    SECRET, altered,
    hand::{Hand, normal},
    placed, ruled, slowed,
};

/// The owner's template, and a further stroke of theirs.
fn owner(matcher: Matcher) -> (Template, Stroke) {
    let mut hand = Hand::new(1);
    (Template::derive(&hand.takes(SECRET, 10), matcher).unwrap(), hand.draw(SECRET))
}

fn bits(template: &Template, stroke: &Stroke) -> f64 {
    template.evidence(stroke).unwrap().get()
}

fn watchers() -> impl Iterator<Item = Stroke> {
    (100..140).map(|seed| Hand::new(seed).draw(SECRET))
}

/// The same movement, as a device that reports every `period_ms` sees it.
fn reported(stroke: &Stroke, period_ms: f32) -> Stroke {
    let samples = stroke.samples();
    let reports = (0..=(stroke.duration_ms() / period_ms) as u16).map(|report| {
        let t_ms = f32::from(report) * period_ms;
        let after = samples.partition_point(|sample| sample.t_ms < t_ms).clamp(1, samples.len() - 1);
        let (from, to) = (samples[after - 1], samples[after]);
        let share = (t_ms - from.t_ms) / (to.t_ms - from.t_ms);
        Sample { t_ms, x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share, ..from }
    });
    Stroke::new(reports.collect()).unwrap()
}

#[test]
fn every_matcher_puts_the_owner_above_nearly_all_who_know_the_dots() {
    for &matcher in Matcher::ALL {
        let (template, own) = owner(matcher);
        assert!(bits(&template, &own) > -1.0, "{matcher}");
        let higher = watchers().filter(|stroke| bits(&template, stroke) > bits(&template, &own));
        assert!(higher.count() <= 1, "{matcher}");
    }
}

#[test]
fn place_and_size_change_nothing() {
    for &matcher in Matcher::ALL {
        let (template, own) = owner(matcher);
        let moved = placed(&own, [300.0, 300.0], -50.0);
        assert!((bits(&template, &own) - bits(&template, &moved)).abs() < 0.05, "{matcher}");
    }
}

#[test]
fn the_reporting_rate_changes_little() {
    let (template, own) = owner(Matcher::Motion);
    for period_ms in [1000.0 / 60.0, 1.0, own.duration_ms() / (Stroke::MAX_SAMPLES - 1) as f32] {
        let change = bits(&template, &reported(&own, period_ms)) - bits(&template, &own);
        assert!(change.abs() < 0.6, "{period_ms} ms: {change}");
    }
}

#[test]
fn resting_at_either_end_changes_nothing() {
    let (template, own) = owner(Matcher::Motion);
    let mut samples = own.samples().to_vec();
    samples.insert(0, Sample { t_ms: -900.0, ..samples[0] });
    samples.push(Sample { t_ms: own.duration_ms() + 2000.0, ..samples[samples.len() - 1] });
    assert!((bits(&template, &Stroke::new(samples).unwrap()) - bits(&template, &own)).abs() < 0.01);
}

#[test]
fn the_right_motion_at_the_wrong_pace_loses_evidence() {
    let (template, own) = owner(Matcher::Motion);
    assert!(bits(&template, &own) > 4.0);
    for factor in [0.4, 2.5] {
        assert!(bits(&template, &slowed(&own, factor)) < bits(&template, &own) - 3.0, "{factor}");
    }
}

#[test]
fn jitter_earns_an_impostor_nothing() {
    let (template, _) = owner(Matcher::Motion);
    let mut random = Rng::with_seed(1);
    let mut mean_bits = |jitter: f32| {
        let mut shake = |value: f32| value + jitter * normal(&mut random);
        let shaken =
            watchers().map(|stroke| altered(&stroke, |at| Sample { x: shake(at.x), y: shake(at.y), ..at }));
        shaken.map(|stroke| bits(&template, &stroke)).sum::<f64>() / 40.0
    };
    let steady = mean_bits(0.0);
    assert!([0.003, 0.01, 0.03].into_iter().all(|jitter| mean_bits(jitter) < steady));
}

#[test]
fn sloppy_takes_earn_an_impostor_nothing() {
    let mut random = Rng::with_seed(1);
    let sloppy = |take: &Stroke| {
        let (phase, pace) = (6.0 * random.f32(), 0.6 + random.f32());
        altered(take, |at| Sample { t_ms: pace * (at.t_ms + 50.0 * (at.t_ms / 60.0 + phase).sin()), ..at })
    };
    let takes: Vec<_> = Hand::new(1).takes(SECRET, 10).iter().map(sloppy).collect();
    let template = Template::derive(&takes, Matcher::Motion).unwrap();
    assert!(watchers().map(|stroke| bits(&template, &stroke).exp2()).sum::<f64>() / 40.0 < 1.0);
}

#[test]
fn identical_takes_give_finite_evidence() {
    let take = Hand::new(1).draw(SECRET);
    for &matcher in Matcher::ALL {
        let template = Template::derive(&vec![take.clone(); 5], matcher).unwrap();
        assert!(watchers().all(|stroke| bits(&template, &stroke) < bits(&template, &take).min(0.0)));
    }
}

#[test]
fn only_the_newest_ten_takes_count() {
    let (template, own) = owner(Matcher::Motion);
    let takes = [Hand::new(2).takes(SECRET, 20), Hand::new(1).takes(SECRET, 10)].concat();
    assert_eq!(Template::derive(&takes, Matcher::Motion).unwrap().evidence(&own), template.evidence(&own));
}

#[test]
fn a_stroke_that_does_not_move_or_takes_no_time_is_unusable() {
    let (template, own) = owner(Matcher::Motion);
    let derive = |takes: &[Stroke]| Template::derive(takes, Matcher::Motion).err();
    for unusable in [ruled(&[[0.5, 0.5], [0.5, 0.5]]), slowed(&own, 0.0)] {
        assert_eq!(template.evidence(&unusable), None);
        assert!(!template.has_shape_of(&unusable));
        assert_eq!(derive(&[own.clone(), unusable]), Some(TemplateError::UnusableTake(2)));
    }
    assert_eq!(derive(&[own]), Some(TemplateError::TooFewTakes(1)));
}

#[test]
fn a_matcher_is_chosen_by_name() {
    assert_eq!(
        ["default", "Motion", "paper"].map(|name| name.parse().ok()),
        [Matcher::Motion, Matcher::Motion, Matcher::Paper].map(Some)
    );
    let error = "best".parse::<Matcher>().unwrap_err().to_string();
    assert!(error.ends_with("called \"best\". It has: default, motion, paper"), "{error}");
}
