//! The private screen: a virtual terminal and a display, above whatever is running.
//!
//! One thread owns them from start to end, since a mode set can block for longer than the agent may be silent.
//! Nothing that happens to a call can then leave them taken.

mod examine;
mod output;
mod owner;
mod renderer;
mod scanout;
mod sys;
mod terminal;

use std::{
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc,
    },
    time::Duration,
};

pub use output::Wish;
use tacit_policy::DisplaySetting;
use tacit_protocol::Error;
use tacit_screen::{Finger, Scene, wire::Panel};
pub use terminal::{block_release_signal, recover};
use tokio::{
    sync::{Mutex as AsyncMutex, oneshot},
    time::timeout,
};

use self::owner::{Command, Owner};
use crate::{
    agent::{Agent, unavailable},
    logind::Session,
};

/// The only seat with virtual terminals.
const SEAT: &str = "seat0";
const SCREEN_USER: &str = "tacit-screen";
/// For the last screen to be given back.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Display {
    /// Held by the owning thread.
    in_use: Arc<AsyncMutex<()>>,
    /// While the screen is up: whose session it covers. logind sees only an empty terminal.
    covered: Arc<Mutex<Option<Session>>>,
    /// The last screen's terminal is being kept for someone else, so nobody should wait for it.
    handed_over: Arc<AtomicBool>,
}

/// Dropping it gives the display back.
pub struct Screen {
    pub panel: Panel,
    commands: mpsc::Sender<Command>,
    ended: oneshot::Receiver<Result<(), Error>>,
    handed_over: Arc<AtomicBool>,
}

impl Agent {
    pub fn could_take_screen(&self, seat: &str) -> bool {
        seat == SEAT && self.config().is_ok_and(|config| config.display != DisplaySetting::None)
    }

    /// `scene` is given the session that is being covered.
    pub async fn take_screen(
        &self,
        seat: &str,
        wish: Wish,
        scene: impl FnOnce(Option<&Session>) -> Scene,
    ) -> Result<Screen, Error> {
        if !self.could_take_screen(seat) {
            return Err(unavailable("There is no display that Tacit may use at this seat."));
        }
        let in_use = timeout(PATIENCE, self.display.in_use.clone().lock_owned()).await;
        let in_use =
            in_use.map_err(|_| unavailable("The display has not come back from the last attempt."))?;
        let uid = match nix::unistd::geteuid().is_root() {
            true => Some(self.account(SCREEN_USER).await?.uid),
            false => None,
        };
        let session = self.logind.active_at(seat).await.map_err(unavailable)?;
        let file: Option<PathBuf> = match &self.config()?.display {
            DisplaySetting::File(path) => Some(path.clone()),
            _ => None,
        };
        let (commands, inbox) = mpsc::channel();
        let (announce, taken) = oneshot::channel();
        let (end, ended) = oneshot::channel();
        let (logind, runtime) = (self.logind.clone(), tokio::runtime::Handle::current());
        let owner = Owner {
            wish,
            file,
            uid,
            scene: scene(session.as_ref()),
            covered: session.clone(),
            inbox,
            logind,
            runtime,
        };

        *lock(&self.display.covered) = session;
        self.display.handed_over.store(false, Relaxed);
        let (covered, lock_of_display) = (self.display.covered.clone(), self.display.in_use.clone());
        let run = move || {
            let late = owner.run(announce, end);
            *lock(&covered) = None;
            drop(in_use);
            _ = late.map(|late| late.undo(|| lock_of_display.try_lock().ok()));
        };
        std::thread::Builder::new().spawn(run).map_err(unavailable)?;
        match taken.await {
            Ok(panel) => Ok(Screen { panel, commands, ended, handed_over: self.display.handed_over.clone() }),
            Err(_) => Err(ended.await.ok().and_then(Result::err).unwrap_or_else(gone)),
        }
    }
}

impl Display {
    /// The session that would be in front at `seat` if the screen were not.
    pub fn covered(&self, seat: &str) -> Option<Session> {
        lock(&self.covered).clone().filter(|_| seat == SEAT)
    }

    /// Waits until a screen that has been dropped is given back, so that the caller's next prompt can be seen.
    pub async fn given_back(&self, seat: &str) {
        if seat == SEAT && !self.handed_over.load(Relaxed) {
            _ = timeout(PATIENCE, self.in_use.lock()).await;
        }
    }
}

impl Screen {
    /// Must be called several times a second. The owning thread gives the display back if the agent falls silent.
    pub fn show(&self, scene: Option<Scene>, finger: Finger) {
        _ = self.commands.send(Command::Show(scene.map(Box::new), finger));
    }

    /// Why the screen went by itself. Safe to cancel, and not to be called again once it has returned.
    pub async fn ended(&mut self) -> Error {
        (&mut self.ended).await.ok().and_then(Result::err).unwrap_or_else(gone)
    }

    /// Leaves the last scene up for `pause`. The future, which need not be awaited, is `Ok` if nobody has cancelled.
    ///
    /// With `hand_over`, the terminal is then kept until someone asks for it. GDM resets its prompt when its session
    /// returns, so it must have its answer first.
    pub fn close(self, pause: Duration, hand_over: bool) -> impl Future<Output = Result<(), Error>> {
        _ = self.commands.send(Command::Close { pause, hand_over });
        async move {
            self.ended.await.map_err(|_| gone())??;
            self.handed_over.store(hand_over, Relaxed);
            Ok(())
        }
    }
}

fn gone() -> Error {
    unavailable("The screen has gone.")
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
