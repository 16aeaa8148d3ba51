use tacit_factors::pattern::{Dots, Matcher, Sample, Stroke, Template};

use crate::{SECRET, good_patterns, hand::Hand, placed, ruled};

fn template(dots: &[u8]) -> Template {
    Template::derive(&Hand::new(1).takes(dots, 10), Matcher::default()).unwrap()
}

#[test]
fn taps_nudges_and_swipes_are_not_deliberate() {
    for corners in [
        &[[0.5, 0.5]][..],
        &[[0.5, 0.5], [0.5, 0.5]],
        &[[0.5, 0.5], [0.51, 0.5], [0.51, 0.51]],
        &[[0.1, 0.2], [0.9, 0.7]],
        &[[0.1, 0.5], [0.5, 0.46], [0.9, 0.5]],
        &[[100.0, 100.0], [900.0, 400.0]],
    ] {
        assert!(!ruled(corners).is_deliberate(), "{corners:?}");
    }
}

#[test]
fn every_pattern_drawn_small_on_a_wide_pad_is_deliberate() {
    for dots in Dots::all() {
        let stroke = placed(&ruled(&dots.centres().collect::<Vec<_>>()), [0.09, 0.16], 0.4);
        assert!(stroke.is_deliberate(), "{:?}", dots.numbers());
    }
}

#[test]
fn the_shape_passes_anywhere_at_any_size_from_any_hand() {
    let template = template(SECRET);
    for (seed, size, corner) in [(2, [1.0, 1.0], 0.0), (3, [0.15, 0.18], 0.7), (4, [2400.0, 2000.0], -3000.0)]
    {
        assert!(template.has_shape_of(&placed(&Hand::new(seed).draw(SECRET), size, corner)), "{size:?}");
    }
}

#[test]
fn a_pattern_reversed_mirrored_cut_short_or_carried_on_is_another_shape() {
    let template = template(SECRET);
    for dots in
        [&[8, 6, 3, 5, 7, 2][..], &[2, 9, 5, 1, 4, 8], &SECRET[..5], &SECRET[1..], &[2, 7, 5, 3, 6, 8, 9]]
    {
        assert!(!template.has_shape_of(&Hand::new(1).draw(dots)), "{dots:?}");
    }
}

#[test]
fn a_pattern_that_stretches_to_the_same_outline_is_another_shape() {
    let (tall, square) = ([1, 2, 7, 8], [1, 2, 4, 5]);
    assert!(template(&tall).has_shape_of(&Hand::new(2).draw(&[2, 3, 8, 9])));
    assert!(!template(&tall).has_shape_of(&Hand::new(2).draw(&square)));
}

#[test]
fn random_patterns_pass_as_themselves_and_not_as_one_another() {
    let patterns = good_patterns(60);
    let strokes: Vec<_> = patterns.iter().map(|dots| Hand::new(2).draw(dots.numbers())).collect();
    for (index, dots) in patterns.iter().enumerate() {
        let template = template(dots.numbers());
        let passed: Vec<_> =
            (0..strokes.len()).filter(|&other| template.has_shape_of(&strokes[other])).collect();
        assert_eq!(passed, [index], "{:?}", dots.numbers());
    }
}

#[test]
fn no_scribble_passes_or_panics_whatever_its_numbers() {
    let takes = Hand::new(1).takes(SECRET, 5);
    let templates = Matcher::ALL.iter().map(|&matcher| (matcher, Template::derive(&takes, matcher).unwrap()));
    let mut random = fastrand::Rng::with_seed(1);
    let scales = [0.0, 1e-44, 1e-30, 1e-3, 1.0, 1e4, 1e30, f32::MAX];
    for (matcher, template) in templates {
        for _ in 0..600 {
            let [time, width, height] = [(); 3].map(|()| random.choice(scales).unwrap());
            let count = random.choice([1, 2, 3, 5, 40, 400_u16]).unwrap();
            let samples = (0..count).map(|report| Sample {
                t_ms: f32::from(report / 2) / f32::from(count) * time,
                x: (2.0 * random.f32() - 1.0) * width,
                y: (2.0 * random.f32() - 1.0) * height,
                pressure: 0.0,
            });
            let scribble = Stroke::new(samples.collect()).unwrap();
            assert!(!template.has_shape_of(&scribble));
            assert!(
                template.evidence(&scribble).is_none_or(|bits| matcher == Matcher::Paper || bits.get() < 0.0)
            );
            if let Ok(scribbled) = Template::derive(&[scribble.clone(), scribble.clone()], matcher) {
                assert!(!scribbled.has_shape_of(&takes[0]));
                scribbled.evidence(&scribble);
            }
        }
    }
}
