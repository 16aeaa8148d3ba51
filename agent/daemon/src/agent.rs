use std::{sync::LazyLock, time::SystemTime};

use ring::rand::{SecureRandom, SystemRandom};
use tacit_policy::{Now, UnixTime};
use tacit_protocol::Error;
use tacit_sensors::cyton::Known;
use tokio::{sync::watch, task::spawn_blocking};
use zbus::Connection;

use crate::{
    accounts::{Account, Accounts, Roll},
    audit::Audit,
    display::Display,
    forearm::{LastForearm, LastPrints},
    learn::Lessons,
    logind::Logind,
    policy::Policy,
    polkit::Polkit,
    quota::Quota,
    recall::OnShow,
    seats::Seats,
    store::Store,
    voice::TonePause,
};

/// The bus lets the agent await 128 replies in all, and each call awaits up to two at a time.
const CALLS_PER_USER: usize = 8;

/// What every call shares. It all runs on one thread, so a read and a write with no `await` between them are atomic.
pub struct Agent {
    pub policy: Policy,
    pub accounts: Accounts,
    pub roll: Roll,
    pub store: Store,
    pub audit: Audit,
    pub logind: Logind,
    pub polkit: Polkit,
    pub seats: Seats,
    pub display: Display,
    /// What the last start of the Cyton learnt, which spares the next a reset.
    pub cyton: watch::Sender<Option<Known>>,
    pub last_forearm: LastForearm,
    pub last_prints: LastPrints,
    pub lessons: Lessons,
    pub on_show: OnShow,
    pub tone_pause: TonePause,
    /// Of calls by users other than root.
    pub calls: Quota,
}

impl Agent {
    pub fn new(bus: &Connection, policy: Policy, accounts: Accounts, store: Store) -> Self {
        Self {
            policy,
            roll: accounts.roll(),
            accounts,
            store,
            audit: Audit::default(),
            logind: Logind::new(bus),
            polkit: Polkit::new(bus),
            seats: Seats::new(),
            display: Display::default(),
            cyton: watch::Sender::new(None),
            last_forearm: LastForearm::default(),
            last_prints: LastPrints::default(),
            lessons: Lessons::new(),
            on_show: OnShow::default(),
            tone_pause: TonePause::default(),
            calls: Quota::new(CALLS_PER_USER),
        }
    }

    pub async fn account(&self, name: &str) -> Result<Account, Error> {
        let account = self.accounts.find(name).await.map_err(unavailable)?;
        account.ok_or_else(|| Error::Invalid(format!("There is no user called {name:?}.")))
    }
}

pub fn now() -> Now {
    static BOOT: LazyLock<Option<u64>> = LazyLock::new(|| {
        let id = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
        Some(u128::from_str_radix(&id.trim().replace('-', ""), 16).ok()? as u64)
    });
    Now { time: UnixTime(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs())), boot: *BOOT }
}

pub fn unavailable(cause: impl ToString) -> Error {
    Error::Unavailable(cause.to_string())
}

/// The sentence in an error.
pub fn sentence(error: &Error) -> String {
    zbus::DBusError::description(error).map_or_else(|| error.to_string(), str::to_owned)
}

/// For templates and speech, which take milliseconds. It starts at once, and the agent's own thread keeps answering.
pub fn in_background<In: Send + 'static, Out: Send + 'static>(
    input: In,
    work: impl FnOnce(In) -> Out + Send + 'static,
) -> impl Future<Output = Result<Out, Error>> {
    let task = spawn_blocking(move || work(input));
    async { task.await.map_err(unavailable) }
}

pub fn random<const N: usize>() -> Result<[u8; N], Error> {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).map_err(|_| unavailable("The kernel gives no random numbers."))?;
    Ok(bytes)
}
