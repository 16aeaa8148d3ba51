//! The module's three calls. Each makes and drops its own runtime and connection, so none survives into a fork.

use std::{fmt, io, path::PathBuf, time::Duration};

use tacit_protocol::{Answer, Client, ClientError, Prompt, Request};

use crate::{interrupt::Interrupt, options::Options};

/// The longest silence from the agent that is put up with.
const PATIENCE: Duration = Duration::from_millis(400);
/// The most that the calls before and after a typed password take together. The promise is half a second.
const PASSWORD_DELAY: Duration = Duration::from_millis(450);

pub enum Failure {
    Agent(ClientError),
    Runtime(io::Error),
    TimedOut,
    Interrupted,
}

pub fn check(options: &Options, request: &Request) -> Result<Answer, Failure> {
    run(PATIENCE, async {
        Ok(Client::connect(options.bus.as_deref(), PATIENCE).await?.check(request).await?)
    })
}

pub fn authenticate(
    options: &Options,
    request: &Request,
    show: impl FnMut(Prompt),
) -> Result<Answer, Failure> {
    run(options.timeout, async {
        let interrupt = Interrupt::watch().map_err(Failure::Runtime)?;
        let attempt = async {
            Client::connect(options.bus.as_deref(), PATIENCE).await?.authenticate(request, show).await
        };
        tokio::select! {
            biased;
            () = interrupt.arrives() => Err(Failure::Interrupted),
            answer = attempt => Ok(answer?),
        }
    })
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
        run(self.time_left, async {
            Ok(Client::connect(self.bus.as_deref(), self.time_left)
                .await?
                .password_accepted(&self.user)
                .await?)
        })
    }
}

fn run<T>(deadline: Duration, call: impl Future<Output = Result<T, Failure>>) -> Result<T, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .enable_time()
        .build()
        .map_err(Failure::Runtime)?;
    runtime.block_on(async { tokio::time::timeout(deadline, call).await.map_err(|_| Failure::TimedOut)? })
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
