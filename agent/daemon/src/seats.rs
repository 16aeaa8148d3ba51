//! One request to a seat at a time, and the events that end a request early.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use futures_util::StreamExt;
use tacit_protocol::{Answer, Error, Outcome};
use tokio::{
    sync::{Notify, broadcast},
    time::Instant,
};
use zbus::{Connection, MessageStream, Proxy};

use crate::{
    agent::{Agent, unavailable},
    call::Call,
    holds::{Ending, Holds, Wait},
    logind,
};

/// Departures that a call may fall behind on before it is ended for fear of having missed its own.
const UPSET_BACKLOG: usize = 1024;

pub struct Seats {
    states: Mutex<HashMap<String, State>>,
    upsets: broadcast::Sender<Upset>,
    sleep_announced: AtomicBool,
}

#[derive(Default)]
struct State {
    /// Wakes whoever holds the seat.
    holder: Option<Arc<Notify>>,
    holds: Holds,
}

#[derive(Clone)]
enum Upset {
    Left(Arc<str>),
    Sleep,
    Reload,
}

pub struct Upsets(broadcast::Receiver<Upset>);

impl Seats {
    pub fn new() -> Self {
        Self {
            states: Mutex::default(),
            upsets: broadcast::Sender::new(UPSET_BACKLOG),
            sleep_announced: AtomicBool::new(false),
        }
    }

    /// Subscribes, and returns the future that passes on departures and sleep until the bus goes.
    pub async fn watch(&self, bus: &Connection) -> zbus::Result<impl Future<Output = ()>> {
        let rule = "type='signal',sender='org.freedesktop.DBus',member='NameOwnerChanged',arg2=''";
        let mut departures = MessageStream::for_match_rule(rule, bus, None).await?;
        let manager = Proxy::new_owned(bus.clone(), logind::NAME, logind::PATH, logind::MANAGER).await?;
        let mut sleeps = manager.receive_signal("PrepareForSleep").await?;
        Ok(async move {
            loop {
                let upset = tokio::select! {
                    departure = departures.next() => {
                        let Some(Ok(signal)) = departure else { return };
                        signal.body().deserialize().ok().map(|(name, _, _): (&str, &str, &str)| Upset::Left(name.into()))
                    }
                    Some(signal) = sleeps.next() => {
                        let sleeping = matches!(signal.body().deserialize(), Ok(true));
                        self.sleep_announced.store(sleeping, Relaxed);
                        sleeping.then_some(Upset::Sleep)
                    }
                };
                // Sending fails when no call is under way.
                _ = upset.map(|upset| self.upsets.send(upset));
            }
        })
    }

    /// It stays true if logind restarts before it announces the waking.
    pub fn sleep_was_announced(&self) -> bool {
        self.sleep_announced.load(Relaxed)
    }

    /// Ends every request that is under way before it takes another step, so none sees two policies.
    pub fn announce_reload(&self) {
        _ = self.upsets.send(Upset::Reload);
    }

    pub fn upsets(&self) -> Upsets {
        Upsets(self.upsets.subscribe())
    }

    pub fn check_not_paused(&self, seat: &str) -> Result<(), Error> {
        self.states().get(seat).map_or(Ok(()), |state| state.holds.check(Instant::now()).map_err(unavailable))
    }

    pub fn end_pauses(&self) {
        self.states().values_mut().for_each(|state| state.holds = Holds::default());
    }

    fn claim<'a>(&'a self, seat: &'a str) -> Option<Claim<'a>> {
        let mut states = self.states();
        let state = states.entry(seat.to_owned()).or_default();
        if let Some(holder) = &state.holder {
            holder.notify_one();
            state.holds.pause(Wait::Collision, Instant::now());
            return None;
        }
        Some(Claim { seats: self, seat, rival: state.holder.insert(Arc::default()).clone() })
    }

    fn states(&self) -> MutexGuard<'_, HashMap<String, State>> {
        self.states.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Agent {
    /// Runs `work` with the seat to itself. A second request ends both, since nobody can tell which of them the
    /// next stroke is meant for.
    pub async fn alone_at<T>(
        &self,
        seat: &str,
        call: &Call,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        let claim = self.seats.claim(seat).ok_or_else(collision)?;
        let result = tokio::select! {
            biased;
            () = claim.rival.notified() => Err(collision()),
            result = call.attend(work) => result,
        };
        drop(claim);
        self.display.given_back(seat).await;
        result
    }

    /// The same, for a request that any program can make, and so only within the seat's limits.
    pub async fn answer_at(
        &self,
        seat: &str,
        call: &Call,
        work: impl Future<Output = Result<Answer, Error>>,
    ) -> Result<Answer, Error> {
        self.seats.check_not_paused(seat)?;
        let mut hold = Hold { seats: &self.seats, seat, start: Instant::now(), ending: Ending::Unanswered };
        let noted = async move {
            let result = work.await;
            hold.end(match &result {
                Ok(Answer { outcome: Outcome::Granted | Outcome::Verified, .. }) => Ending::Granted,
                Ok(_) => Ending::Judged,
                Err(Error::Cancelled(_)) => Ending::Cancelled,
                Err(_) => Ending::Unanswered,
            });
            result
        };
        self.alone_at(seat, call, noted).await
    }
}

/// Counts against the seat however the request ends, and before the next can be let in.
struct Hold<'a> {
    seats: &'a Seats,
    seat: &'a str,
    start: Instant,
    ending: Ending,
}

impl Hold<'_> {
    fn end(&mut self, ending: Ending) {
        self.ending = ending;
    }
}

impl Drop for Hold<'_> {
    fn drop(&mut self) {
        self.seats.states().entry(self.seat.to_owned()).or_default().holds.note(
            self.ending,
            self.start.elapsed(),
            Instant::now(),
        );
    }
}

fn collision() -> Error {
    Error::Refused(
        "Two programs asked Tacit at once, so it refused both. Check what else is waiting.".to_owned(),
    )
}

struct Claim<'a> {
    seats: &'a Seats,
    seat: &'a str,
    rival: Arc<Notify>,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.seats.states().entry(self.seat.to_owned()).or_default().holder = None;
    }
}

impl Upsets {
    /// Waits for something that ends `sender`'s call.
    pub async fn next_for(&mut self, sender: &str) -> Error {
        loop {
            match self.0.recv().await {
                Ok(Upset::Left(name)) if *name != *sender => {}
                Ok(Upset::Left(_)) => return unavailable("The caller left."),
                Ok(Upset::Sleep) => return going_to_sleep(),
                Ok(Upset::Reload) => return unavailable("Tacit's policy has just changed. Try again."),
                Err(_) => return unavailable("The bus is too busy."),
            }
        }
    }
}

pub fn going_to_sleep() -> Error {
    unavailable("The machine is going to sleep.")
}
