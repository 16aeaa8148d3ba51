use super::*;

const ALICE: u32 = 1000;
const BOB: u32 = 1001;

fn session(uid: u32, seat: Option<&str>) -> Session {
    let user = if uid == ALICE { "alice" } else { "bob" }.to_owned();
    Session {
        uid,
        user,
        seat: seat.map(str::to_owned),
        tty: String::new(),
        remote: false,
        active: true,
        login_screen: false,
    }
}

fn at(uid: u32) -> Option<Session> {
    Some(session(uid, Some("seat0")))
}

fn greeter() -> Option<Session> {
    Some(Session { login_screen: true, ..session(120, Some("seat0")) })
}

/// A caller that asks about alice.
#[derive(Clone)]
struct Case {
    is_root: bool,
    real_uid: u32,
    session: Option<Session>,
    request: Request,
    other_users: bool,
}

fn service() -> Case {
    Case { is_root: true, real_uid: 0, session: None, request: Request::default(), other_users: false }
}

fn locker() -> Case {
    Case { is_root: false, real_uid: ALICE, ..service() }
}

fn su(real_uid: u32, session: Option<Session>) -> Case {
    Case { real_uid, session, ..service() }
}

/// sudo may have made itself root through and through by the time it asks.
fn sudo(invoker: &str) -> Case {
    Case { request: Request { remote_user: Some(invoker.to_owned()), ..Request::default() }, ..service() }
}

impl Case {
    fn among(&self, actives: &[Option<Session>]) -> Result<String, Turned> {
        let seats: Vec<_> = (0..)
            .zip(actives)
            .map(|(n, active)| Seat { id: format!("seat{n}"), active: active.clone() })
            .collect();
        let alice = Account::former("alice".to_owned(), ALICE);
        self.origin(seats).admit(&alice, |_| self.other_users).map(|caller| caller.seat)
    }

    fn origin(&self, seats: Vec<Seat>) -> Origin<'_> {
        let Self { is_root, real_uid, .. } = *self;
        Origin { is_root, real_uid, session: self.session.clone(), seats, request: &self.request }
    }

    fn passes(&self, active: Option<Session>) -> bool {
        self.among(&[active]).is_ok()
    }
}

#[test]
fn the_owner_of_the_seat_is_admitted_with_or_without_a_session() {
    for case in [su(ALICE, at(ALICE)), su(ALICE, None), sudo("alice"), sudo("root"), locker(), service()] {
        assert!(case.passes(at(ALICE)));
        assert!(!case.passes(at(BOB)));
    }
}

#[test]
fn another_user_cannot_ask_about_the_owner_from_the_background() {
    for case in [su(BOB, at(BOB)), su(BOB, None), su(0, at(BOB)), sudo("bob")] {
        assert!(!case.passes(at(ALICE)));
        assert!(!Case { other_users: true, ..case }.passes(at(ALICE)));
    }
}

#[test]
fn the_person_at_the_seat_may_ask_about_another_only_where_a_rule_allows() {
    for case in [su(BOB, at(BOB)), su(0, at(BOB)), su(BOB, None), sudo("bob")] {
        assert!(!case.passes(at(BOB)));
        assert!(Case { other_users: true, ..case }.passes(at(BOB)));
    }
    for case in [service(), sudo("alice"), locker()] {
        assert!(!Case { other_users: true, ..case }.passes(at(BOB)));
    }
}

#[test]
fn only_login_programs_may_ask_at_a_login_screen() {
    for screen in [None, greeter()] {
        assert!(service().passes(screen.clone()));
        assert!(su(0, greeter()).passes(screen.clone()));
        assert!(su(0, at(ALICE)).passes(screen.clone()));
        for case in [
            su(ALICE, None),
            su(BOB, None),
            su(0, at(BOB)),
            su(ALICE, at(ALICE)),
            Case { session: at(ALICE), ..sudo("alice") },
            sudo("alice"),
            locker(),
            su(120, greeter()),
        ] {
            assert!(!Case { other_users: true, ..case }.passes(screen.clone()));
        }
    }
}

#[test]
fn a_session_without_a_seat_is_not_at_one() {
    assert_eq!(su(ALICE, Some(session(ALICE, None))).among(&[at(ALICE)]), Err(Turned::NotAtSeat));
}

#[test]
fn remote_callers_are_turned_away() {
    let from = |host: &str, case| Case {
        request: Request { remote_host: Some(host.to_owned()), ..Request::default() },
        ..case
    };
    let on = |tty: &str| Case {
        request: Request { tty: Some(tty.to_owned()), ..Request::default() },
        ..service()
    };
    let over_ssh = su(ALICE, Some(Session { remote: true, ..session(ALICE, None) }));
    for case in
        [over_ssh, from("example.org", locker()), from("localhost", service()), on("/dev/ttyS0"), on("hvc0")]
    {
        assert_eq!(case.among(&[at(ALICE)]), Err(Turned::Remote));
    }
    for case in [from("localhost", locker()), on("/dev/tty2"), on("/dev/pts/3"), on(":0")] {
        assert!(case.passes(at(ALICE)));
    }
}

#[test]
fn a_caller_gets_its_own_seat_or_else_the_users() {
    let seats = [greeter(), Some(session(ALICE, Some("seat1")))];
    assert_eq!(service().among(&seats).unwrap(), "seat1");
    assert_eq!(su(0, greeter()).among(&seats).unwrap(), "seat0");
    assert_eq!(su(ALICE, at(ALICE)).among(&seats), Err(Turned::NotAtSeat));
}

#[test]
fn a_waiver_takes_only_a_login_program_at_its_word_and_guesses_no_seat() {
    let naming_a_host = |case: Case| Case {
        request: Request { remote_host: Some("box".to_owned()), ..case.request.clone() },
        ..case
    };
    let over_ssh = su(ALICE, Some(Session { remote: true, ..session(ALICE, None) }));
    let on_serial = su(ALICE, Some(Session { tty: "ttyS0".to_owned(), ..session(ALICE, None) }));
    for case in [over_ssh, on_serial, naming_a_host(service())] {
        assert!(case.origin(Vec::new()).is_surely_remote());
    }
    for case in [
        sudo("alice"),
        Case { session: at(ALICE), ..sudo("alice") },
        su(0, at(ALICE)),
        su(ALICE, Some(session(ALICE, None))),
        locker(),
    ] {
        assert!(!naming_a_host(case).origin(Vec::new()).is_surely_remote());
    }
    let seats = || vec![Seat { id: "seat0".to_owned(), active: at(ALICE) }];
    assert_eq!(su(ALICE, at(ALICE)).origin(seats()).sure_seat(), Some("seat0"));
    assert_eq!(service().origin(seats()).sure_seat(), None);
}
