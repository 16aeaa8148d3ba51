//! A user's failed tries, and whether they may have another.

use serde::{Deserialize, Serialize};
use tacit_factors::Bits;

use crate::{Grant, Plan};

const TRIES: u32 = 5;
/// Android's limit for its strongest class of biometrics.
const PASSWORD_DUE_S: u64 = 72 * 3600;
/// A clock that is set back further than this cannot say how old the last password is.
const CLOCK_SLACK_S: u64 = 300;
/// NIST SP 800-63B's wait after five failures. It doubles with each further one.
const FIRST_WAIT_S: u64 = 30;
const LONGEST_WAIT_S: u64 = 3600;

/// Seconds since 1970. The wall clock is the only one that survives a restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnixTime(pub u64);

/// Callers differ in what may re-arm them, so each kind has its own count. A try counts against all three: no
/// door gives guesses that the others do not see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    /// sudo, login and other callers that run as root. Only root's word re-arms it.
    Root,
    /// Lockers and other callers that run as the user, and could therefore lie about a password.
    Own,
    /// Tacit beside the password. Only time re-arms it.
    SecondFactor,
}

const DOORS: [Door; 3] = [Door::Root, Door::Own, Door::SecondFactor];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Off {
    #[error("Tacit is off after {TRIES} failed tries, until you type your password.")]
    Failures,
    #[error("Tacit needs your password once every {} hours.", PASSWORD_DUE_S / 3600)]
    PasswordDue,
    #[error("Too many failed tries. Tacit is off for {seconds} more seconds.")]
    Waiting { seconds: u64 },
}

/// The store keeps this, so its layout is part of the store's format. The default has seen no password.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// By [`Door`].
    counts: [Count; 3],
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Count {
    failures: u32,
    /// The highest threshold among those failures.
    hardest: Option<Bits>,
    last_failure: UnixTime,
    last_password: Option<UnixTime>,
}

impl Ledger {
    /// With every door open, as after an enrolment or root's reset.
    pub fn armed(now: UnixTime) -> Self {
        Self { counts: [Count::armed(now); 3] }
    }

    /// The tries that are left before `door` shuts.
    pub fn tries_left(&self, door: Door, now: UnixTime) -> Result<u32, Off> {
        let count = self.counts[door as usize];
        let left = TRIES.saturating_sub(count.failures);
        if door == Door::SecondFactor {
            return count.wait(now).map_or(Ok(left.max(1)), |seconds| Err(Off::Waiting { seconds }));
        }
        let recent = |UnixTime(then)| {
            (then.saturating_sub(CLOCK_SLACK_S)..then.saturating_add(PASSWORD_DUE_S)).contains(&now.0)
        };
        match left {
            0 => Err(Off::Failures),
            _ if count.last_password.is_some_and(recent) => Ok(left),
            _ => Err(Off::PasswordDue),
        }
    }

    /// A caller behind `door` says that its stack accepted a typed password.
    pub fn note_password(&mut self, door: Door, now: UnixTime) {
        let doors: &[Door] = match door {
            Door::Root => &[Door::Root, Door::Own],
            Door::Own => &[Door::Own],
            Door::SecondFactor => &[],
        };
        doors.iter().for_each(|&door| self.counts[door as usize] = Count::armed(now));
    }

    /// Counts a try as failed, in advance.
    pub fn charge(&self, door: Door, plan: &Plan, now: UnixTime) -> Result<Charge, Off> {
        self.tries_left(door, now)?;
        let (mut charged, mut refunded) = (self.clone(), self.clone());
        for door in DOORS {
            let count = self.counts[door as usize];
            let outranked = count.hardest.is_some_and(|hardest| hardest > plan.threshold);
            charged.counts[door as usize] = Count {
                failures: count.failures.saturating_add(1),
                hardest: if outranked { count.hardest } else { Some(plan.threshold) },
                last_failure: now,
                ..count
            };
            // A grant neither opens a shut door nor forgives failures under a harder profile. Otherwise a
            // guesser could buy tries at one service with wins at another.
            if self.tries_left(door, now).is_ok() && !outranked {
                refunded.counts[door as usize] = Count { failures: 0, hardest: None, ..count };
            }
        }
        Ok(Charge(ChargedTry { plan: plan.clone(), charged, refunded }))
    }

    /// Ends the run of failures, unless something else has changed the ledger since the try was charged.
    pub fn refund(&mut self, grant: &Grant) {
        if *self == grant.0.charged {
            self.clone_from(&grant.0.refunded);
        }
    }
}

impl Count {
    fn armed(now: UnixTime) -> Self {
        Self { last_password: Some(now), ..Self::default() }
    }

    /// A clock that was set back ends the wait, which might otherwise last for years. The next try restarts it.
    fn wait(self, now: UnixTime) -> Option<u64> {
        let doublings = self.failures.checked_sub(TRIES)?;
        let wait = FIRST_WAIT_S.saturating_mul(2u64.saturating_pow(doublings)).min(LONGEST_WAIT_S);
        wait.checked_sub(now.0.checked_sub(self.last_failure.0)?).filter(|&left| left > 0)
    }
}

/// A charge that is not on disk yet.
pub struct Charge(ChargedTry);

/// Proof that a try is on disk, and the only way to a [`Grant`].
pub struct ChargedTry {
    pub(crate) plan: Plan,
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
