use std::time::SystemTime;

use tacit_policy::{Config, UnixTime};
use tacit_protocol::Error;
use tacit_sensors::cyton::Known;
use tokio::{sync::watch, task::spawn_blocking};
use zbus::Connection;

use crate::{
    accounts::{Account, Accounts},
    configuration::LoadError,
    display::Display,
    forearm::LastForearm,
    logind::Logind,
    polkit::Polkit,
    quota::Quota,
    seats::Seats,
    store::Store,
    voice::TonePause,
};

/// The bus lets the agent await 128 replies in all, and each call awaits up to two at a time.
const CALLS_PER_USER: usize = 8;

/// What every call shares. It all runs on one thread, so a read and a write with no `await` between them are atomic.
pub struct Agent {
    pub config: Result<Config, LoadError>,
    pub accounts: Accounts,
    pub store: Store,
    pub logind: Logind,
    pub polkit: Polkit,
    pub seats: Seats,
    pub display: Display,
    /// What the last start of the Cyton learnt, which spares the next a reset.
    pub cyton: watch::Sender<Option<Known>>,
    pub last_forearm: LastForearm,
    pub tone_pause: TonePause,
    /// Of calls by users other than root.
    pub calls: Quota,
}

impl Agent {
    pub fn new(
        bus: &Connection,
        config: Result<Config, LoadError>,
        accounts: Accounts,
        store: Store,
    ) -> Self {
        Self {
            config,
            accounts,
            store,
            logind: Logind::new(bus),
            polkit: Polkit::new(bus),
            seats: Seats::new(),
            display: Display::default(),
            cyton: watch::Sender::new(None),
            last_forearm: LastForearm::default(),
            tone_pause: TonePause::default(),
            calls: Quota::new(CALLS_PER_USER),
        }
    }

    pub fn config(&self) -> Result<&Config, Error> {
        self.config
            .as_ref()
            .map_err(|error| Error::Unavailable(format!("Tacit's configuration has an error. {error}")))
    }

    pub async fn account(&self, name: &str) -> Result<Account, Error> {
        let account = self.accounts.find(name).await.map_err(unavailable)?;
        account.ok_or_else(|| Error::Invalid(format!("There is no user called {name:?}.")))
    }
}

pub fn now() -> UnixTime {
    UnixTime(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs()))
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
