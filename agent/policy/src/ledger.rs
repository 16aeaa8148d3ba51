//! A user's failed tries, and whether they may have another.

use serde::{Deserialize, Serialize};
use tacit_factors::Bits;

use crate::{Door, Grant, Lockout, Now, Off, Plan, UnixTime};

/// A clock that is set back further than this cannot say how old the last password is.
const CLOCK_SLACK_S: u64 = 300;
/// No password ends a second factor's run, so after this long any grant does. It may be of a profile that is gone.
const FORGET_AFTER_S: u64 = 24 * 3600;
const DOORS: [Door; 3] = [Door::Root, Door::Own, Door::SecondFactor];

/// The store keeps this, so its layout is part of the store's format. It is followed there by zeros, so a new field
/// goes at the end, and must be content to start as zero. The default has seen no password.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// By [`Door`], as are the rest.
    runs: [Run; 3],
    /// A bit for each factor that a try in the run required.
    required: [u8; 3],
    since_password: [SincePassword; 3],
}

/// Failures in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Run {
    failures: u32,
    /// The highest threshold among them.
    hardest: Option<Bits>,
    last_failure: UnixTime,
    last_password: Option<UnixTime>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SincePassword {
    failures: u32,
    /// In which it was typed.
    boot: Option<u64>,
}

impl Ledger {
    /// With every door open, as after an enrolment or root's reset.
    pub fn armed(now: Now) -> Self {
        let mut ledger = Self::default();
        DOORS.into_iter().for_each(|door| ledger.arm(door, now));
        ledger
    }

    /// The tries that are left before `door` shuts.
    pub fn tries_left(&self, door: Door, lockout: &Lockout, now: Now) -> Result<u32, Off> {
        let (run, since) = (self.runs[door as usize], self.since_password[door as usize]);
        let left = lockout.tries.saturating_sub(run.failures);
        if door == Door::SecondFactor {
            return run
                .wait(lockout, now.time)
                .map_or(Ok(left.max(1)), |seconds| Err(Off::Waiting { seconds }));
        }
        let hours = lockout.password_every_hours;
        let is_recent = |UnixTime(then)| {
            let due = then.saturating_add(u64::from(hours) * 3600);
            (then.saturating_sub(CLOCK_SLACK_S)..due).contains(&now.time.0)
        };
        match (left, lockout.total_failures.saturating_sub(since.failures)) {
            (0, _) => Err(Off::Failures(lockout.tries)),
            (_, 0) => Err(Off::TotalFailures(lockout.total_failures)),
            _ if !run.last_password.is_some_and(is_recent) => Err(Off::PasswordDue { hours }),
            _ if lockout.password_after_boot && (now.boot.is_none() || since.boot != now.boot) => {
                Err(Off::Boot)
            }
            (left, in_all) => Ok(left.min(in_all)),
        }
    }

    /// A caller behind `door` says that its stack accepted a typed password.
    pub fn note_password(&mut self, door: Door, now: Now) {
        let doors: &[Door] = match door {
            Door::Root => &[Door::Root, Door::Own],
            Door::Own => &[Door::Own],
            Door::SecondFactor => &[],
        };
        doors.iter().for_each(|&door| self.arm(door, now));
    }

    /// Counts a try as failed, in advance.
    pub fn charge(&self, door: Door, plan: &Plan, lockout: &Lockout, now: Now) -> Result<Charge, Off> {
        self.tries_left(door, lockout, now)?;
        let required = plan.required.iter().fold(0, |set, &factor| set | 1 << factor as u8);
        let (mut charged, mut refunded) = (self.clone(), self.clone());
        for door in DOORS {
            let (index, run) = (door as usize, self.runs[door as usize]);
            let hardest = run.hardest.map_or(plan.threshold, |hardest| hardest.at_least(plan.threshold));
            charged.runs[index] = Run {
                failures: run.failures.saturating_add(1),
                hardest: Some(hardest),
                last_failure: now.time,
                ..run
            };
            charged.required[index] |= required;
            charged.since_password[index].failures = self.since_password[index].failures.saturating_add(1);
            // A grant neither opens a shut door nor forgives failures under a harder profile. Otherwise a
            // guesser could buy tries at one service with wins at another.
            let is_hardest = hardest == plan.threshold && charged.required[index] == required;
            let is_old =
                door == Door::SecondFactor && now.time.0.saturating_sub(run.last_failure.0) > FORGET_AFTER_S;
            if self.tries_left(door, lockout, now).is_ok() && (is_hardest || is_old) {
                (refunded.runs[index], refunded.required[index]) =
                    (Run { failures: 0, hardest: None, ..run }, 0);
            }
        }
        // Tries without end would let a guesser wait for the luck that a lesson needs. A threshold below zero gives
        // those, and so does a door that its own callers can re-arm, once root's has shut.
        let is_root_shut = matches!(
            self.tries_left(Door::Root, lockout, now),
            Err(Off::Failures(_) | Off::TotalFailures(_))
        );
        let may_teach = plan.threshold >= Bits::ZERO && !(door == Door::Own && is_root_shut);
        Ok(Charge(ChargedTry { plan: plan.clone(), may_teach, charged, refunded }))
    }

    /// Ends the run of failures, unless something else has changed the ledger since the try was charged.
    pub fn refund(&mut self, grant: &Grant) {
        if *self == grant.charged.charged {
            self.clone_from(&grant.charged.refunded);
        }
    }

    fn arm(&mut self, door: Door, now: Now) {
        self.runs[door as usize] = Run { last_password: Some(now.time), ..Run::default() };
        self.required[door as usize] = 0;
        self.since_password[door as usize] = SincePassword { failures: 0, boot: now.boot };
    }
}

impl Run {
    /// A clock that was set back ends the wait, which might otherwise last for years. The next try restarts it.
    fn wait(self, lockout: &Lockout, now: UnixTime) -> Option<u64> {
        let waited = now.0.checked_sub(self.last_failure.0)?;
        lockout.wait_after(self.failures)?.checked_sub(waited).filter(|&left| left > 0)
    }
}

/// A charge that is not on disk yet.
pub struct Charge(ChargedTry);

/// Proof that a try is on disk, and the only way to a [`Grant`].
pub struct ChargedTry {
    pub(crate) plan: Plan,
    pub(crate) may_teach: bool,
    charged: Ledger,
    refunded: Ledger,
}

impl Charge {
    /// `write` must not succeed until the ledger that it is given would survive a power cut.
    pub async fn commit<E, F>(self, write: impl FnOnce(Ledger) -> F) -> Result<ChargedTry, E>
    where
        F: Future<Output = Result<(), E>>,
    {
        write(self.0.charged.clone()).await.map(|()| self.0)
    }
}
