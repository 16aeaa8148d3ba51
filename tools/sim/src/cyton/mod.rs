//! A simulated OpenBCI Cyton with its dongle, and the forearm that it is wired to.

mod amplifier;
mod conditions;
mod firmware;
mod forearm;
mod line;
mod rig;

use std::{
    io::{self, Read, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    path::Path,
    sync::{Arc, Mutex, MutexGuard},
    thread::{self, JoinHandle},
    time::Duration,
};

pub use amplifier::{Channel, Input};
pub use conditions::{Conditions, Contact, Dongle, Electrodes};
pub use firmware::Registers;
pub use forearm::{Act, Forearm};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use tacit_sensors::cyton::now;

use self::{line::Line, rig::Rig};

/// How soon a quick person touches down, once asked.
const REACTION: Duration = Duration::from_millis(500);

/// Times are those of [`now`]. Dropping it unplugs it.
pub struct Cyton {
    shared: Arc<Mutex<Shared>>,
    /// A byte wakes the thread, and shutting it down ends the thread.
    bell: UnixStream,
    thread: Option<JoinHandle<()>>,
}

struct Shared {
    rig: Rig,
    line: Option<Arc<Line>>,
}

impl Cyton {
    /// Switched on, unpaced, and not yet plugged in. The seed fixes the electrodes' offsets and noise.
    pub fn new(seed: u64) -> io::Result<Self> {
        let shared = Arc::new(Mutex::new(Shared { rig: Rig::new(seed), line: None }));
        let ((bell, rung), served) = (UnixStream::pair()?, shared.clone());
        let thread = thread::Builder::new().name("cyton".to_owned()).spawn(move || serve(&served, rung))?;
        Ok(Self { shared, bell, thread: Some(thread) })
    }

    /// On a new pty, with a link to it at `path`.
    pub fn plug(&self, path: &Path) -> io::Result<()> {
        self.unplug();
        Line::pty(path).map(|line| self.change(|shared| shared.connect(Some(line))))
    }

    /// On a socket, such as that of QEMU's `usb-serial`.
    pub fn plug_socket(&self, socket: UnixStream) -> io::Result<()> {
        Line::socket(socket).map(|line| self.change(|shared| shared.connect(Some(line))))
    }

    /// The board has its own battery, and goes on as it was.
    pub fn unplug(&self) {
        self.change(|shared| shared.connect(None));
    }

    pub fn alter(&self, change: impl FnOnce(&mut Conditions)) {
        self.change(|shared| shared.rig.alter(change));
    }

    /// As if another program had sent `commands` and read the replies.
    pub fn tamper(&self, commands: &[u8]) {
        self.change(|shared| shared.rig.tamper(commands, now()));
    }

    pub fn registers(&self) -> Registers {
        self.change(|shared| shared.rig.registers().clone())
    }

    /// Plays `act` as soon as a quick person would, and returns the time of its touch-down. An unpaced
    /// board sends all of it at once, ahead of the clock, as soon as it is streaming.
    pub fn perform(&self, act: Act) -> Duration {
        self.change(|shared| {
            let touch_down = shared.rig.sent_until().max(now()) + REACTION;
            shared.rig.perform(act, touch_down);
            touch_down
        })
    }

    pub fn perform_at(&self, act: Act, touch_down: Duration) {
        self.change(|shared| shared.rig.perform(act, touch_down));
    }

    /// Commands that were sent before this call are obeyed before it.
    fn change<T>(&self, change: impl FnOnce(&mut Shared) -> T) -> T {
        let mut shared = lock(&self.shared);
        shared.step();
        let result = change(&mut shared);
        drop(shared);
        _ = (&self.bell).write(&[0]);
        result
    }
}

impl Drop for Cyton {
    fn drop(&mut self) {
        self.unplug();
        _ = self.bell.shutdown(std::net::Shutdown::Both);
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn connect(&mut self, line: Option<Line>) {
        if let Some(old) = std::mem::replace(&mut self.line, line.map(Arc::new)) {
            old.remove_link();
        }
        self.rig.hang_up();
    }

    fn step(&mut self) {
        let line = self.line.clone();
        let heard = line.as_ref().map_or(Ok(Vec::new()), |line| line.receive());
        self.rig.step(heard.as_deref().unwrap_or_default(), now());
        let sent = line.is_some_and(|line| line.send(&mut self.rig.output).is_ok());
        if heard.is_err() || !sent || self.rig.take_pull() {
            self.connect(None);
        }
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().expect("no holder panics")
}

fn serve(shared: &Mutex<Shared>, mut bell: UnixStream) {
    loop {
        let mut state = lock(shared);
        state.step();
        let (line, due) = (state.line.clone(), state.rig.next_due());
        let room = if state.rig.output.is_empty() { PollFlags::empty() } else { PollFlags::POLLOUT };
        drop(state);

        let mut waits = vec![PollFd::new(bell.as_fd(), PollFlags::POLLIN)];
        waits.extend(line.as_ref().map(|line| PollFd::new(line.as_fd(), PollFlags::POLLIN | room)));
        let milliseconds = due.map(|due| due.saturating_sub(now()).as_micros().div_ceil(1000));
        _ = poll(
            &mut waits,
            PollTimeout::from(milliseconds.map(|wait| u16::try_from(wait).unwrap_or(u16::MAX))),
        );
        if waits[0].any() == Some(true) && bell.read(&mut [0; 64]).is_ok_and(|read| read == 0) {
            return;
        }
    }
}
