//! systemd's watchdog, for as long as the agent holds something that the person needs back. An agent that hangs
//! then is killed, which releases its grabs and runs the display's recovery. An idle one need never wake.

use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use sd_notify::NotifyState;
use tokio::sync::Notify;

const LIMIT: Duration = Duration::from_millis(1500);
/// Longer than the display's thread ever waits for a frame or for logind.
const DISPLAY_LIMIT: Duration = Duration::from_secs(3);

struct State {
    leases: usize,
    /// When the display's thread last showed life, while it holds the terminal.
    display_beat: Option<Instant>,
}

static STATE: Mutex<State> = Mutex::new(State { leases: 0, display_beat: None });
static ARMED: Notify = Notify::const_new();

/// The watchdog runs while any of these exists.
pub struct Lease {
    for_display: bool,
}

impl Lease {
    pub fn for_devices() -> Self {
        Self::new(false)
    }

    /// Its thread must call [`display_beat`] for as long as it lasts.
    pub fn for_display() -> Self {
        state().display_beat = Some(Instant::now());
        Self::new(true)
    }

    fn new(for_display: bool) -> Self {
        let mut state = state();
        state.leases += 1;
        if state.leases == 1 {
            notify(NotifyState::WatchdogUsec(LIMIT.as_micros() as u32));
            ARMED.notify_one();
        }
        Self { for_display }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let mut state = state();
        state.leases -= 1;
        state.display_beat.take_if(|_| self.for_display);
        if state.leases == 0 {
            notify(NotifyState::WatchdogUsec(0));
        }
    }
}

pub fn display_beat() {
    state().display_beat.iter_mut().for_each(|beat| *beat = Instant::now());
}

/// Runs on the agent's own thread, so that both threads must be alive for the watchdog to be fed.
pub async fn feed() {
    loop {
        ARMED.notified().await;
        while state().leases > 0 {
            if state().display_beat.is_none_or(|beat| beat.elapsed() < DISPLAY_LIMIT) {
                notify(NotifyState::Watchdog);
            }
            tokio::time::sleep(LIMIT / 8).await;
        }
    }
}

/// Outside systemd there is nobody to tell.
fn notify(message: NotifyState) {
    _ = sd_notify::notify(&[message]);
}

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}
