use fastrand::Rng;
use tacit_factors::emg::{
    Contact, Doubt, Evidence, Fault, Matcher, Signal, Take, Template, levels, railed_channels,
};

use crate::{
    arm::{Arm, altered, normal},
    cropped, hum,
};

const FULL_SCALE: f32 = Signal::DEFAULT_FULL_SCALE_UV;

fn enrolled(matcher: Matcher) -> (Arm, Template) {
    let mut arm = Arm::new(1, 8, 250);
    let template = Template::derive(&arm.takes(10), matcher).unwrap();
    (arm, template)
}

fn square(hertz: f32, seconds: f32) -> f32 {
    if (hertz * seconds).fract() < 0.5 { 1.0 } else { -1.0 }
}

#[test]
fn a_resting_arm_is_refused_under_every_matcher_live_or_from_a_file() {
    for &matcher in Matcher::ALL {
        let (mut arm, template) = enrolled(matcher);
        let rest = arm.stroke(1.05, 0.0);
        for take in [Take { stroke: None, ..rest.clone() }, rest] {
            let Evidence { bits, doubt } = template.evidence(&take).unwrap();
            assert!(doubt == Some(Doubt::Resting) && bits <= Doubt::Resting.ceiling());
        }
    }
}

#[test]
fn activity_beside_the_stroke_is_refused_and_an_impostor_keeps_the_worse_score() {
    let (mut arm, template) = enrolled(Matcher::default());
    for stroke in [0..80, 30..60] {
        let mistimed = |take| template.evidence(&Take { stroke: Some(stroke.clone()), ..take }).unwrap();
        let own = mistimed(arm.stroke(1.05, 1.0));
        assert_eq!(own, Evidence { bits: Doubt::OutOfStep.ceiling(), doubt: Some(Doubt::OutOfStep) });
        let other = Arm::new(2, 8, 250).stroke(1.05, 1.0);
        let in_step = template.evidence(&other).unwrap().bits;
        assert!(in_step < Doubt::OutOfStep.ceiling() && mistimed(other).bits < Doubt::OutOfStep.ceiling());
    }
}

#[test]
fn one_bad_channel_among_eight_is_named() {
    let (mut arm, template) = enrolled(Matcher::default());
    let (take, mut random) = (arm.stroke(1.05, 1.0), Rng::with_seed(1));
    let mut fault = |bad: fn(f32, f32, f32) -> f32| {
        let spoilt =
            altered(
                &take,
                |seconds, channel, value| {
                    if channel == 2 { bad(seconds, value, normal(&mut random)) } else { value }
                },
            );
        template.evidence(&spoilt).err()
    };
    assert_eq!(fault(|_, _, _| FULL_SCALE), Some(Fault::Railed(3)));
    assert_eq!(fault(|_, value, _| FULL_SCALE.copysign(value)), Some(Fault::Railed(3)));
    assert_eq!(
        fault(|seconds, value, _| if seconds > 1.4 { -FULL_SCALE } else { value }),
        Some(Fault::Railed(3))
    );
    assert_eq!(fault(|_, _, _| 0.0), Some(Fault::Flat(3)));
    assert_eq!(fault(|seconds, value, _| if seconds > 0.7 { 50.0 } else { value }), Some(Fault::Flat(3)));
    assert_eq!(fault(|_, _, noise| 20.0 + 0.14 * noise), Some(Fault::Flat(3)));
    assert_eq!(fault(|seconds, _, noise| 1875.0 * square(1.0, seconds) + noise), Some(Fault::TestSignal(3)));
    assert_eq!(fault(|seconds, _, noise| 1e3 * hum(50.0, seconds) + noise), Some(Fault::Hum));
}

#[test]
fn a_channel_that_has_lost_its_muscle_earns_nothing() {
    let (mut arm, template) = enrolled(Matcher::default());
    let (take, mut random) = (arm.stroke(1.05, 1.0), Rng::with_seed(1));
    for (dead, hum_uv) in (0..8).zip([0.0, 30.0].into_iter().cycle()) {
        let spoilt = altered(&take, |seconds, channel, value| {
            if channel == dead { normal(&mut random) + hum_uv * hum(60.0, seconds) } else { value }
        });
        assert!(
            template.evidence(&spoilt).map_or(0.0, |evidence| evidence.bits.get()) <= 0.0,
            "channel {dead}"
        );
    }
}

#[test]
fn hum_alone_and_the_boards_own_signals_are_faults() {
    let (mut arm, template) = enrolled(Matcher::default());
    let rest = arm.stroke(1.05, 0.0);
    let fault = |signal: &dyn Fn(f32, f32) -> f32| {
        template.evidence(&altered(&rest, |seconds, _, noise| signal(seconds, noise))).err()
    };
    for hertz in [50.0, 50.1, 59.9, 60.0] {
        for noise_gain in [0.0, 1.0] {
            assert_eq!(
                fault(&|seconds, noise| 40.0 * hum(hertz, seconds) + noise_gain * noise),
                Some(Fault::Hum)
            );
        }
    }
    for (hertz, size) in [(0.98, 1875.0), (1.95, 3750.0)] {
        assert_eq!(
            fault(&|seconds, noise| size * square(hertz, seconds) + noise),
            Some(Fault::TestSignal(1))
        );
    }
    assert_eq!(fault(&|_, noise| 1875.0 + 0.06 * noise), Some(Fault::Flat(1)));
    assert_eq!(fault(&|_, _| 0.0), Some(Fault::Flat(1)));
}

#[test]
fn odd_lengths_strokes_and_values_are_faults_not_panics() {
    let (mut arm, template) = enrolled(Matcher::default());
    let take = arm.stroke(1.05, 1.0);
    for samples in [1, 2, 39, 99] {
        assert_eq!(template.evidence(&cropped(&take, 0..samples)), Err(Fault::TooShort));
    }
    for (start, end) in [(0, 0), (300, 100), (900, usize::MAX)] {
        assert_eq!(
            template.evidence(&Take { stroke: Some(start..end), ..take.clone() }),
            Err(Fault::TooShort)
        );
    }
    assert!(template.evidence(&Take { stroke: Some(100..usize::MAX), ..take.clone() }).is_ok());
    assert!(
        template
            .evidence(&altered(&take, |seconds, _, value| if seconds == 1.0 { 3e38 } else { value }))
            .is_err()
    );
}

#[test]
fn the_electrode_check_measures_microvolts_and_mains() {
    let take = altered(&Arm::new(1, 4, 250).stroke(1.05, 0.0), |seconds, channel, value| {
        let tone = |hertz: f32| 2_f32.sqrt() * (std::f32::consts::TAU * hertz * seconds).sin();
        [9e3 + 50.0 * tone(37.0), 30.0 * tone(77.0) + 30.0 * tone(50.0), FULL_SCALE.copysign(value), 0.0]
            [channel]
    });
    let [muscle, humming, railed, off] = levels(&take.signal).unwrap()[..] else { panic!("four channels") };
    assert!((muscle.rms_uv - 50.0).abs() < 1.0 && muscle.mains_share < 0.01, "{muscle:?}");
    assert!((humming.rms_uv - 30.0).abs() < 1.0 && (humming.mains_share - 0.5).abs() < 0.02, "{humming:?}");
    let contacts = [muscle, humming, railed, off].map(|level| level.contact);
    assert_eq!(contacts, [Contact::Live, Contact::Live, Contact::Railed, Contact::Flat]);
    assert_eq!(railed_channels(&take.signal), [3, 4]);
}
