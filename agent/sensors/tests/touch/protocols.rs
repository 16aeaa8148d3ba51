//! The same movement gives the same stroke, however the device reports it.

use tacit_sensors::touch::Protocol;

use crate::script::*;

fn assert_reads(script: &Script, protocol: Protocol) {
    assert_eq!(script.read().tally.unwrap().protocol, protocol);
    assert_eq!(script.stroke(), expected());
}

#[test]
fn type_b_ignores_its_single_touch_copies() {
    assert_reads(
        Script::type_b().finger(|script, _| _ = script.abs(ABS_X, 5).abs(ABS_Y, 5)),
        Protocol::TypeB,
    );
}

#[test]
fn a_new_contact_inherits_the_position_that_its_slot_last_had() {
    let mut script = Script::type_b();
    script.abs(ID, 1).at((100, 100)).sync().abs(ID, -1).sync().abs(ID, 2);
    script.draw(|script, step, point| _ = (step > 0).then(|| script.at(point))).abs(ID, -1).sync();
    assert_reads(&script, Protocol::TypeB);
}

#[test]
fn type_a_follows_a_finger_whichever_order_the_contacts_come_in() {
    let mut script = Script::device(0, &[MT_X, MT_Y], &[]);
    script.draw(|script, step, point| {
        let mut contacts = [point, (990, 990)];
        contacts.rotate_left(step % 2);
        contacts.into_iter().for_each(|contact| _ = script.at(contact).event(0, 2, 0));
    });
    script.at((990, 990)).event(0, 2, 0).sync().event(0, 2, 0).sync();
    assert_reads(&script, Protocol::TypeA);
    assert_eq!(script.read().contacts.len(), 2);
}

#[test]
fn a_pen_draws_only_while_its_tip_touches() {
    let mut script = Script::device(0, &[ABS_X, ABS_Y, PRESSURE], &[BTN_PEN, BTN_TOUCH]);
    script.key(BTN_PEN, 1).abs(ABS_X, 900).abs(ABS_Y, 900).sync().key(BTN_TOUCH, 1).abs(PRESSURE, 500);
    script.draw(|script, _, (x, y)| _ = script.abs(ABS_X, x).abs(ABS_Y, y));
    script.key(BTN_TOUCH, 0).sync().abs(ABS_X, 900).sync();
    assert_reads(&script, Protocol::Single);
    assert_eq!(script.read().into_stroke().ok().unwrap().samples()[3].pressure, 0.5);
}

#[test]
fn a_mouse_draws_while_its_button_is_held() {
    let mut script = Script::device(0, &[], &[BTN_LEFT]);
    script.text += "B: 02 03 00\n";
    let mut last = (500, 500);
    script.key(BTN_LEFT, 1).draw(|script, _, (x, y)| {
        script.event(2, 0, x - last.0).event(2, 1, y - last.1);
        last = (x, y);
    });
    script.key(BTN_LEFT, 0).sync().event(2, 0, 300).sync();
    assert_reads(&script, Protocol::Mouse);
}

#[test]
fn every_form_of_lift_ends_the_stroke() {
    for (keys, down, up) in
        [(&[BTN_TOUCH][..], (1, BTN_TOUCH, 1), (3, PRESSURE, 0)), (&[], (3, PRESSURE, 40), (3, PRESSURE, 0))]
    {
        let mut script = Script::device(0, &[ABS_X, ABS_Y, PRESSURE], keys);
        script
            .abs(PRESSURE, 40)
            .event(down.0, down.1, down.2)
            .draw(|script, _, (x, y)| _ = script.abs(ABS_X, x).abs(ABS_Y, y));
        assert_reads(script.event(up.0, up.1, up.2).sync(), Protocol::Single);
    }
    for up in [(1, BTN_TOUCH, 0), (3, DISTANCE, 1), (3, ID, -1)] {
        let mut script = Script::type_b();
        script.abs(ID, 1).key(BTN_TOUCH, 1).draw(|script, _, point| _ = script.at(point));
        assert_reads(script.event(up.0, up.1, up.2).sync(), Protocol::TypeB);
    }
}

#[test]
fn a_contact_lasts_from_its_first_frame_to_the_frame_that_lacks_it() {
    let contacts = Script::type_b().finger(|_, _| {}).read().contacts;
    assert_eq!(contacts.len(), 1);
    assert_eq!(
        (contacts[0].start, contacts[0].end, contacts[0].duration_ms),
        ([100.0, 100.0], [400.0, 700.0], 310.0)
    );
}
