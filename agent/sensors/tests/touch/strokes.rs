//! What else is on the surface while a finger draws.

use std::time::Duration;

use tacit_sensors::touch::{Decoder, Traced, Tracer, Transform, evemu::Parser};

use crate::script::*;

#[test]
fn a_resting_thumb_and_a_passing_palm_leave_the_stroke_alone() {
    let mut script = Script::type_b();
    script.abs(SLOT, 1).abs(ID, 1).at((950, 950)).sync();
    script.finger(|script, step| match step {
        5 => _ = script.abs(SLOT, 2).abs(ID, 2).abs(TOOL, 2).at((500, 900)),
        15 => _ = script.abs(SLOT, 2).abs(ID, -1),
        _ => {}
    });
    assert_eq!(script.stroke(), expected());
}

#[test]
fn a_finger_that_turns_into_a_palm_draws_nothing() {
    let mut script = Script::type_b();
    script.finger(|script, step| _ = (step == 20).then(|| script.abs(TOOL, 2)));
    assert!(script.refusal().contains("palm"));
    assert!(script.read().contacts[0].palm);
}

#[test]
fn a_second_finger_spoils_a_stroke_only_where_the_pad_cannot_tell_them_apart() {
    let second = |script: &mut Script, step| {
        _ = (step == 9 || step == 12).then(|| script.key(BTN_DOUBLETAP, i32::from(step == 9)))
    };
    let semi_mt = || Script::device(8, &[SLOT, MT_X, MT_Y, ID], &[BTN_TOUCH]);
    assert!(semi_mt().finger(second).refusal().contains("second finger"));
    assert_eq!(semi_mt().finger(|_, _| {}).stroke(), expected());
    assert_eq!(Script::type_b().finger(second).stroke(), expected());
}

#[test]
fn a_finger_that_is_given_a_new_tracking_id_is_still_one_stroke() {
    let mut script = Script::type_b();
    script.abs(ID, 1).draw(|script, step, point| {
        match step {
            12 => script.abs(SLOT, 1).abs(ID, 2),
            15 => script.abs(SLOT, 0).abs(ID, -1).abs(SLOT, 1),
            _ => script,
        }
        .at(point);
    });
    assert_eq!(script.abs(ID, -1).sync().stroke(), expected());
    assert_eq!(script.read().contacts.len(), 2);
}

#[test]
fn lost_events_spoil_that_stroke_and_not_the_next() {
    let mut script = Script::type_b();
    script.finger(|script, step| _ = (step == 10).then(|| script.event(0, 3, 0).at((999, 999))));
    assert!(script.refusal().contains("lost"));
    assert_eq!(script.finger(|_, _| {}).stroke(), expected());
    assert_eq!(script.read().tally.unwrap().syn_dropped, 1);
}

#[test]
fn a_silent_finger_is_held_still_and_not_interpolated() {
    let stroke = Script::type_b().finger(|script, step| _ = (step == 11).then(|| script.wait(500))).stroke();
    assert_eq!(stroke[10..13], [[100, 700, 100], [594, 700, 100], [610, 640, 160]]);
}

#[test]
fn a_tap_is_no_stroke() {
    assert!(Script::type_b().abs(ID, 1).at((5, 5)).sync().abs(ID, -1).sync().refusal().contains("too short"));
}

#[test]
fn a_touch_that_never_ends_stops_growing() {
    let mut script = Script::type_b();
    script.abs(ID, 1);
    (0..1000).for_each(|_| _ = script.draw(|script, _, point| _ = script.at(point)));
    assert!(script.abs(ID, -1).sync().refusal().contains("too long"));
}

#[test]
fn any_stream_of_events_is_decoded_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(3);
    let codes =
        [0, 1, 2, 3, PRESSURE, SLOT, MT_X, MT_Y, TOOL, ID, DISTANCE, BTN_LEFT, BTN_TOUCH, BTN_DOUBLETAP];
    for round in 0..200 {
        let mut script = Script::device(
            random.u8(..),
            [&[SLOT, MT_X, MT_Y][..], &[MT_X, MT_Y], &[ABS_X, ABS_Y]][round % 3],
            &[BTN_TOUCH],
        );
        for _ in 0..500 {
            let value = [random.i32(-1..3), random.i32(0..1000), random.i32(..)][random.usize(..3)];
            script.event(random.u16(..4), codes[random.usize(..codes.len())], value).wait(random.i64(0..20));
        }
        let recording = script.sync().read();
        assert!(recording.contacts.iter().all(|contact| contact.duration_ms >= 0.0));
        assert!(recording.into_strokes().into_iter().flatten().all(|stroke| stroke.is_deliberate()));
    }
}

#[test]
fn a_finger_that_is_back_within_the_tolerance_has_not_lifted() {
    let strokes = |gap_ms, tolerance_ms| {
        let mut script = Script::type_b();
        script.finger(|_, _| {}).wait(gap_ms).finger(|_, _| {});
        let mut parser = Parser::default();
        let events: Vec<_> = script.text.lines().filter_map(|line| parser.line(line).unwrap()).collect();
        let mut decoder = Decoder::new(parser.description()).unwrap();
        let mut tracer =
            Tracer::new(parser.description(), Transform::IDENTITY, Duration::from_millis(tolerance_ms))
                .unwrap();
        events
            .into_iter()
            .for_each(|event| decoder.push(event).iter().for_each(|report| tracer.push(report)));
        assert_eq!(tracer.is_waiting(), tolerance_ms > 0);
        tracer.stop_waiting();
        let duration =
            |traced| if let Traced::Stroke(stroke, _) = traced { stroke.duration_ms() } else { 0.0 };
        std::iter::from_fn(|| tracer.pop()).map(duration).collect::<Vec<_>>()
    };
    assert_eq!(strokes(200, 300), [830.0]);
    assert_eq!(strokes(400, 300), [310.0, 310.0]);
    assert_eq!(strokes(0, 0), [310.0, 310.0]);
}
