use futures_util::FutureExt;
use tacit_factors::{
    Factor,
    pattern::{Dots, Matcher, Sample, Stroke, Template},
};
use tacit_policy::{ChargedTry, Config, Door, Ledger, Lockout, Now, Off, Person, Plan, UnixTime};

const START: u64 = 1_800_000_000;
const HOUR: u64 = 3600;
const DOORS: [Door; 3] = [Door::Root, Door::Own, Door::SecondFactor];
const SHUT: Result<u32, Off> = Err(Off::Failures(5));
const DUE: Result<u32, Off> = Err(Off::PasswordDue { hours: 72 });

fn at(time: u64) -> Now {
    Now { time: UnixTime(time), boot: Some(1) }
}

fn stroke(dots: &[u8], ms_per_step: f32) -> Stroke {
    let centres: Vec<_> = Dots::new(dots).unwrap().centres().collect();
    let points = centres.windows(2).flat_map(|ends| {
        (0..=20)
            .map(|step| {
                [0, 1].map(|axis| ends[0][axis] + (ends[1][axis] - ends[0][axis]) * step as f32 / 20.0)
            })
            .collect::<Vec<_>>()
    });
    Stroke::new(
        (0..)
            .zip(points)
            .map(|(n, [x, y])| Sample { t_ms: n as f32 * ms_per_step, x, y, pressure: 0.0 })
            .collect(),
    )
    .unwrap()
}

fn plan(profile: &str) -> Plan {
    let text = format!("[profile.p]\n{profile}\n[[rule]]\nservices = ['s']\nprofile = 'p'");
    let config = Config::parse(&[(String::new(), text)]).unwrap();
    config.rule_for("s", &Person::default(), "seat0").unwrap().profile.plan_with(Factor::ALL)
}

/// A ledger with its clock. The dots alone decide under a threshold of -8 bits.
struct User {
    ledger: Ledger,
    lockout: Lockout,
    now: u64,
    boot: Option<u64>,
    template: Template,
}

impl User {
    const DOTS: [u8; 6] = [2, 7, 6, 1, 8, 3];

    fn new() -> Self {
        let takes = [9.0, 10.0, 11.0, 12.0, 13.0].map(|pace| stroke(&Self::DOTS, pace));
        Self {
            ledger: Ledger::armed(at(START)),
            lockout: Lockout::default(),
            now: START,
            boot: Some(1),
            template: Template::derive(&takes, Matcher::default()).unwrap(),
        }
    }

    fn now(&self) -> Now {
        Now { boot: self.boot, ..at(self.now) }
    }

    fn charge(&mut self, door: Door, bits: f64) -> Result<ChargedTry, Off> {
        self.charge_under(door, &format!("bits = {bits}"))
    }

    fn charge_under(&mut self, door: Door, profile: &str) -> Result<ChargedTry, Off> {
        let charge = self.ledger.charge(door, &plan(profile), &self.lockout, self.now())?;
        let write = |charged| {
            self.ledger = charged;
            async { Ok::<_, Off>(()) }
        };
        charge.commit(write).now_or_never().unwrap()
    }

    fn fail(&mut self, door: Door, times: usize) {
        for _ in 0..times {
            let charged = self.charge(door, -8.0).unwrap();
            assert!(
                charged.compare(&self.template, &stroke(&[1, 2, 3, 6, 9], 10.0).into()).verdict().is_none()
            );
        }
    }

    fn pass(&mut self, door: Door) {
        let grant = self
            .charge(door, -8.0)
            .unwrap()
            .compare(&self.template, &stroke(&Self::DOTS, 10.0).into())
            .verdict();
        self.ledger.refund(&grant.unwrap());
    }

    fn password(&mut self, door: Door) {
        self.ledger.note_password(door, self.now());
    }

    fn left(&self) -> [Result<u32, Off>; 3] {
        DOORS.map(|door| self.ledger.tries_left(door, &self.lockout, self.now()))
    }
}

#[test]
fn five_failures_in_a_row_shut_every_door() {
    for door in DOORS {
        let mut user = User::new();
        user.fail(door, 4);
        assert_eq!(user.left(), [Ok(1); 3]);
        user.pass(door);
        assert_eq!(user.left(), [Ok(5); 3]);
        user.fail(door, 5);
        assert_eq!(user.left(), [SHUT, SHUT, Err(Off::Waiting { seconds: 30 })]);
        assert!(user.charge(door, -8.0).is_err());
    }
}

#[test]
fn a_try_that_never_reaches_a_verdict_stays_charged() {
    let mut user = User::new();
    drop(user.charge(Door::Root, 0.0));
    assert_eq!(user.left(), [Ok(4); 3]);
}

#[test]
fn a_charge_that_cannot_be_written_gives_no_try() {
    let charge = Ledger::armed(at(START))
        .charge(Door::Root, &plan("bits = 0"), &Lockout::default(), at(START))
        .unwrap();
    assert_eq!(
        charge.commit(|_| async { Err("disk full") }).now_or_never().unwrap().err(),
        Some("disk full")
    );
}

#[test]
fn a_password_rearms_only_what_its_reporter_is_trusted_with() {
    let waiting = Err(Off::Waiting { seconds: 30 });
    for (door, expected) in [
        (Door::Root, [Ok(5), Ok(5), waiting]),
        (Door::Own, [SHUT, Ok(5), waiting]),
        (Door::SecondFactor, [SHUT, SHUT, waiting]),
    ] {
        let mut user = User::new();
        user.fail(Door::Own, 5);
        user.password(door);
        assert_eq!(user.left(), expected);
    }
}

#[test]
fn a_grant_at_one_door_does_not_open_another() {
    let mut user = User::new();
    user.fail(Door::Own, 5);
    user.password(Door::Own);
    user.pass(Door::Own);
    assert_eq!(user.left(), [SHUT, Ok(5), Err(Off::Waiting { seconds: 30 })]);
}

#[test]
fn a_grant_under_an_easy_profile_does_not_forgive_failures_under_a_hard_one() {
    let mut user = User::new();
    (0..3).for_each(|_| drop(user.charge(Door::Root, 0.0)));
    user.pass(Door::Root);
    assert_eq!(user.left(), [Ok(2); 3]);
}

#[test]
fn a_grant_does_not_erase_a_try_that_was_charged_meanwhile() {
    let mut user = User::new();
    let charged = user.charge(Door::Root, -8.0).unwrap();
    user.fail(Door::Root, 1);
    user.ledger
        .refund(&charged.compare(&user.template, &stroke(&User::DOTS, 10.0).into()).verdict().unwrap());
    assert_eq!(user.left(), [Ok(3); 3]);
}

#[test]
fn a_password_falls_due_after_72_hours_however_many_grants_there_were() {
    let mut user = User::new();
    user.now = START + 72 * HOUR - 1;
    user.pass(Door::Root);
    user.now += 1;
    assert_eq!(user.left(), [DUE, DUE, Ok(5)]);
    user.password(Door::Root);
    assert_eq!(user.left(), [Ok(5); 3]);
}

#[test]
fn a_clock_that_is_set_back_makes_a_password_due_but_never_lengthens_a_wait() {
    let mut user = User::new();
    user.now = START - 60;
    assert_eq!(user.left(), [Ok(5); 3]);
    user.fail(Door::SecondFactor, 5);
    user.password(Door::Root);
    user.now = START - 1000 * HOUR;
    assert_eq!(user.left(), [DUE, DUE, Ok(1)]);
}

#[test]
fn a_ledger_that_has_seen_no_password_asks_for_one() {
    let user = User { ledger: Ledger::default(), ..User::new() };
    assert_eq!(user.left(), [DUE, DUE, Ok(5)]);
}

#[test]
fn the_second_factors_wait_doubles_up_to_an_hour() {
    let mut user = User::new();
    user.fail(Door::SecondFactor, 5);
    for seconds in [30, 60, 120, 240, 480, 960, 1920].into_iter().chain([HOUR; 70]) {
        assert_eq!(user.left()[2], Err(Off::Waiting { seconds }));
        user.now += seconds - 1;
        assert_eq!(user.left()[2], Err(Off::Waiting { seconds: 1 }));
        user.now += 1;
        user.fail(Door::SecondFactor, 1);
    }
    user.now += HOUR;
    user.pass(Door::SecondFactor);
    assert_eq!(user.left()[2], Ok(5));
}

#[test]
fn nothing_short_of_roots_word_reopens_roots_door() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..50 {
        let mut user = User::new();
        let mut shut = false;
        for _ in 0..40 {
            let door = DOORS[random.usize(..3)];
            match random.u8(..6) {
                0 => user.password(Door::Own),
                1 => user.now += random.u64(..HOUR),
                _ if user.left()[door as usize].is_err() => {}
                2 => user.pass(door),
                _ => user.fail(door, 1),
            }
            assert!(!shut || user.left()[0].is_err());
            shut = user.left()[0].is_err();
        }
    }
}

#[test]
fn an_owners_grants_do_not_give_a_guesser_tries_without_end() {
    let mut user = User::new();
    for _ in 0..4 {
        user.fail(Door::Root, 4);
        user.pass(Door::Own);
    }
    assert_eq!(user.left(), [Ok(4), Ok(4), Ok(5)]);
    user.fail(Door::Root, 3);
    user.pass(Door::Root);
    assert_eq!(user.left(), [Ok(1), Ok(1), Ok(5)], "the last try may still pass, and then does not count");
    user.fail(Door::Root, 1);
    assert_eq!(user.left(), [Err(Off::TotalFailures(20)), Err(Off::TotalFailures(20)), Ok(4)]);
    user.password(Door::Root);
    assert_eq!(user.left(), [Ok(5), Ok(5), Ok(4)]);
}

#[test]
fn a_grant_does_not_forgive_failures_that_required_another_factor() {
    let mut user = User::new();
    drop(user.charge_under(Door::Root, "bits = -8\nrequired = ['voice']"));
    user.pass(Door::Root);
    assert_eq!(user.left(), [Ok(4); 3]);
}

#[test]
fn a_restart_makes_a_password_due_only_if_the_policy_asks() {
    let mut user = User { boot: Some(2), ..User::new() };
    assert_eq!(user.left(), [Ok(5); 3]);
    user.lockout.password_after_boot = true;
    assert_eq!(user.left(), [Err(Off::Boot), Err(Off::Boot), Ok(5)]);
    user.password(Door::Root);
    assert_eq!(user.left(), [Ok(5); 3]);
    user.boot = None;
    user.password(Door::Root);
    assert_eq!(user.left()[0], Err(Off::Boot), "two unknown boots are not one");
}

#[test]
fn the_policy_sets_the_size_of_the_lockout_the_hours_and_the_waits() {
    let text = "[lockout]\ntries = 2\npassword_every_hours = 1\nfirst_wait = 5\nlongest_wait = 8";
    let lockout = Config::parse(&[(String::new(), text.to_owned())]).unwrap().lockout;
    let mut user = User { lockout, ..User::new() };
    user.now += HOUR;
    assert_eq!(user.left()[0].unwrap_err().to_string(), "Tacit needs your password once every 1 hour.");
    user.fail(Door::SecondFactor, 2);
    assert_eq!(user.left(), [Err(Off::Failures(2)), Err(Off::Failures(2)), Err(Off::Waiting { seconds: 5 })]);
    user.now += 5;
    user.fail(Door::SecondFactor, 1);
    assert_eq!(user.left()[2], Err(Off::Waiting { seconds: 8 }));
}

#[test]
fn a_second_factors_run_under_a_harder_profile_ends_with_any_grant_after_a_day() {
    let mut user = User::new();
    drop(user.charge(Door::SecondFactor, 6.0));
    drop(user.charge_under(Door::SecondFactor, "bits = 4\nrequired = ['voice']"));
    user.now += 24 * HOUR;
    user.pass(Door::SecondFactor);
    assert_eq!(user.left(), [Ok(3); 3]);
    user.now += 1;
    user.pass(Door::SecondFactor);
    assert_eq!(user.left(), [Ok(3), Ok(3), Ok(5)]);
}

#[test]
fn a_grant_teaches_only_where_tries_are_limited() {
    let teaches = |user: &mut User, door, bits| {
        let tally =
            user.charge(door, bits).unwrap().compare(&user.template, &stroke(&User::DOTS, 11.0).into());
        tally.verdict().unwrap().support_for(Factor::Pattern).is_some()
    };
    let mut user = User::new();
    assert!(teaches(&mut user, Door::Own, 0.0) && !teaches(&mut user, Door::Root, -1.0));
    user.fail(Door::Own, 3);
    user.password(Door::Own);
    assert!(!teaches(&mut user, Door::Own, 0.0));
    user.password(Door::Root);
    assert!(teaches(&mut user, Door::Own, 0.0));
}
