//! When Tacit turns itself off.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lockout {
    /// Failures in a row.
    pub tries: u32,
    /// Failures since the last password, whatever was granted between them.
    pub total_failures: u32,
    pub password_every_hours: u32,
    pub password_after_boot: bool,
    pub password_at_first_login: bool,
    /// For a second factor, after `tries` failures. It doubles with each further one.
    pub first_wait_s: u32,
    pub longest_wait_s: u32,
}

/// Seconds since 1970. The wall clock is the only one that survives a restart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnixTime(pub u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Now {
    pub time: UnixTime,
    /// Differs from boot to boot. `None` if the kernel does not say.
    pub boot: Option<u64>,
}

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Off {
    #[error("Tacit is off after {}, until you type your password.", count(*.0, "failed try", "failed tries"))]
    Failures(u32),
    #[error("Tacit needs your password after {} in all.", count(*.0, "failed try", "failed tries"))]
    TotalFailures(u32),
    #[error("Tacit needs your password once every {}.", count(*.hours, "hour", "hours"))]
    PasswordDue { hours: u32 },
    #[error("Tacit needs your password once after each restart.")]
    Boot,
    #[error("Your first login needs your password.")]
    FirstLogin,
    #[error("Too many failed tries. Tacit is off for {seconds} more seconds.")]
    Waiting { seconds: u64 },
}

impl Default for Lockout {
    fn default() -> Self {
        Self {
            // This and the first wait are NIST SP 800-63B's.
            tries: 5,
            // An owner's grants would otherwise give a guesser four new tries each, without end.
            total_failures: 20,
            // Android's limit for its strongest class of biometrics.
            password_every_hours: 72,
            password_after_boot: false,
            password_at_first_login: false,
            first_wait_s: 30,
            longest_wait_s: 3600,
        }
    }
}

impl Lockout {
    /// Whether a user with no session yet must type the password at a login screen.
    pub fn guards_first_login(&self, door: Door) -> bool {
        self.password_at_first_login && door != Door::SecondFactor
    }

    /// In seconds, after that many failures in a row at a second factor.
    pub(crate) fn wait_after(&self, failures: u32) -> Option<u64> {
        let doublings = failures.checked_sub(self.tries)?;
        Some(self.first_wait_s.saturating_mul(2u32.saturating_pow(doublings)).min(self.longest_wait_s).into())
    }
}

fn count(number: u32, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
