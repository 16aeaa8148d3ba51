//! Watches the list of local accounts, to know that someone has been on it all along, or has left it.

use std::{
    collections::BTreeSet,
    fs::File,
    io::{self, Read},
    os::fd::AsFd,
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use nix::sys::inotify::{AddWatchFlags as Event, InitFlags, Inotify};
use tokio::io::{Interest, unix::AsyncFd};

use super::marks::{Version, version};

/// Older ones are forgotten, which can only bring a doubt.
const MOST_VERSIONS: usize = 1000;

pub struct Roll {
    list: PathBuf,
    events: Option<Inotify>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// One after another, with none missed and the same names. The last is the present one.
    versions: Vec<Version>,
    names: BTreeSet<String>,
    /// Not yet collected.
    left: Vec<String>,
}

impl Roll {
    pub(super) fn new(list: PathBuf) -> Self {
        let events = Inotify::init(InitFlags::IN_NONBLOCK | InitFlags::IN_CLOEXEC).ok();
        // The kernel merges like events in a row, and a rename's first half keeps them apart.
        let watch = |events: &Inotify| {
            list.parent()
                .is_some_and(|folder| events.add_watch(folder, Event::IN_MOVE | Event::IN_MODIFY).is_ok())
        };
        let roll = Self { events: events.filter(watch), list, seen: Mutex::default() };
        roll.read(&mut roll.seen.lock().unwrap_or_else(PoisonError::into_inner), false);
        roll
    }

    pub fn lists(&self, name: &str) -> bool {
        self.now(|seen| seen.names.contains(name))
    }

    /// Whether nobody can have been deleted or added between these two versions.
    pub fn is_unbroken(&self, earlier: Version, later: Version) -> bool {
        earlier == later
            || self.now(|seen| seen.versions.contains(&earlier) && seen.versions.contains(&later))
    }

    /// Who has been seen to leave since this was last asked.
    pub fn take_leavers(&self) -> Vec<String> {
        self.now(|seen| std::mem::take(&mut seen.left))
    }

    /// Waits until the list is no longer the version `last`, and makes that the present one. An error if it cannot be
    /// watched.
    pub async fn changed(&self, last: &mut Option<Version>) -> io::Result<()> {
        let events = self.events.as_ref().ok_or(io::ErrorKind::Unsupported)?.as_fd();
        #[allow(unsafe_code)]
        // SAFETY: the descriptor is borrowed, so it stays open for as long as it is registered.
        let events = unsafe { AsyncFd::register_with_interest(events, Interest::READABLE) }
            .map_err(|error| error.into_parts().1)?;
        loop {
            let present = self.now(|seen| seen.versions.last().copied());
            if std::mem::replace(last, present) != present {
                return Ok(());
            }
            events.readable().await?.clear_ready();
        }
    }

    fn now<T>(&self, look: impl FnOnce(&mut Seen) -> T) -> T {
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        // A change that comes while the list is being read may be the one that was read.
        let mut is_first = true;
        while let changes @ 1.. = self.changes() {
            self.read(&mut seen, changes == 1 && is_first);
            is_first = false;
        }
        look(&mut seen)
    }

    /// What is written in place, or lost, may be any number of changes.
    fn changes(&self) -> usize {
        let events = std::iter::from_fn(|| self.events.as_ref()?.read_events().ok()).flatten();
        let weigh = |event: nix::sys::inotify::InotifyEvent| match event.name {
            Some(name) if Some(&*name) != self.list.file_name() => 0,
            _ if event.mask == Event::IN_MOVED_TO => 1,
            _ => 2,
        };
        events.map(weigh).sum()
    }

    fn read(&self, seen: &mut Seen, is_next: bool) {
        let mut bytes = Vec::new();
        let found =
            File::open(&self.list).and_then(|mut file| file.read_to_end(&mut bytes).and(file.metadata()));
        let text = String::from_utf8_lossy(&bytes);
        let names =
            BTreeSet::from_iter(text.lines().filter_map(|line| Some(line.split_once(':')?.0.to_owned())));
        let left = Vec::from_iter(seen.names.difference(&names).cloned());
        if !is_next || names != seen.names || seen.versions.len() >= MOST_VERSIONS {
            seen.versions.clear();
        }
        // A file that is being written in place may be read half done.
        seen.left.extend(left.into_iter().filter(|_| is_next && found.is_ok()));
        seen.versions.extend(found.as_ref().map(version));
        seen.names = names;
    }
}
