//! The module's three calls. No runtime or connection outlives the module's own call, so none survives into a fork.

use std::{
    fmt, io,
    path::PathBuf,
    time::{Duration, Instant},
};

use tacit_protocol::{Answer, Client, ClientError, Prompt, Request, options::Options};
use tokio::runtime::Runtime;

use crate::interrupt::Interrupt;

/// The longest silence from the agent that is put up with.
const PATIENCE: Duration = Duration::from_millis(400);
/// The most that the calls before and after a typed password take together. The promise is half a second.
const PASSWORD_DELAY: Duration = Duration::from_millis(450);

/// A locker that already holds the answer can go on with the same connection. After a person's pause, the agent or
/// the bus may have been restarted.
const STILL_FRESH: Duration = Duration::from_millis(100);

pub enum Failure {
    Agent(ClientError),
    Runtime(io::Error),
    TimedOut,
    Interrupted,
}

// The connection is dropped before the runtime that it lives on.
#[derive(Default)]
pub struct Link {
    checked: Option<(Client, Instant)>,
    runtime: Option<Runtime>,
}

impl Link {
    pub fn check(&mut self, options: &Options, request: &Request) -> Result<Answer, Failure> {
        let (client, answer) = self.run(PATIENCE, async {
            let mut client = Client::connect(options.bus.as_deref(), PATIENCE).await?;
            let answer = client.check(request).await?;
            Ok((client, answer))
        })?;
        self.checked = Some((client, Instant::now()));
        Ok(answer)
    }

    /// Consumes the link, since hanging up is what cancels an attempt.
    pub fn authenticate(
        mut self,
        options: &Options,
        request: &Request,
        show: impl FnMut(Prompt),
    ) -> Result<Answer, Failure> {
        let fresh = self.checked.take().filter(|(_, when)| when.elapsed() < STILL_FRESH);
        self.run(options.timeout, async {
            let interrupt = Interrupt::watch().map_err(Failure::Runtime)?;
            let attempt = async {
                let mut client = match fresh {
                    Some((client, _)) => client,
                    None => Client::connect(options.bus.as_deref(), PATIENCE).await?,
                };
                client.authenticate(request, show).await
            };
            tokio::select! {
                biased;
                () = interrupt.arrives() => Err(Failure::Interrupted),
                answer = attempt => Ok(answer?),
            }
        })
    }

    fn run<T>(
        &mut self,
        deadline: Duration,
        call: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let runtime = match &mut self.runtime {
            Some(runtime) => runtime,
            none => none.insert(
                tokio::runtime::Builder::new_current_thread()
                    .enable_io()
                    .enable_time()
                    .build()
                    .map_err(Failure::Runtime)?,
            ),
        };
        runtime.block_on(async { tokio::time::timeout(deadline, call).await.map_err(|_| Failure::TimedOut)? })
    }
}

/// What to tell the agent if the stack accepts a typed password.
pub struct PasswordReport {
    bus: Option<PathBuf>,
    user: String,
    time_left: Duration,
}

impl PasswordReport {
    /// `spent` is how long this password has already been kept waiting.
    pub fn new(options: &Options, request: &Request, spent: Duration) -> Self {
        Self {
            bus: options.bus.clone(),
            user: request.user.clone(),
            time_left: PASSWORD_DELAY.saturating_sub(spent),
        }
    }

    pub fn user(&self) -> &str {
        &self.user
    }

    pub fn send(&self) -> Result<(), Failure> {
        Link::default().run(self.time_left, async {
            Ok(Client::connect(self.bus.as_deref(), self.time_left)
                .await?
                .password_accepted(&self.user)
                .await?)
        })
    }
}

impl From<ClientError> for Failure {
    fn from(error: ClientError) -> Self {
        Self::Agent(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Agent(error) => error.fmt(f),
            Self::Runtime(error) => write!(f, "Cannot wait for the agent: {error}."),
            Self::TimedOut => f.write_str("The agent gave no answer in time."),
            Self::Interrupted => f.write_str("Cancelled by Ctrl-C."),
        }
    }
}
