//! A stand-in for logind, with one seat.

use std::sync::{Arc, Mutex, MutexGuard};

use zbus::{Connection, DBusError, OwnedObjectPath, interface};

use crate::Password;

pub(crate) const PATH: &str = "/org/freedesktop/login1";
const SEAT: &str = "/org/freedesktop/login1/seat/seat0";
const ACTIVE: &str = "/org/freedesktop/login1/session/active";
const BEHIND: &str = "/org/freedesktop/login1/session/behind";
const CALLER: &str = "/org/freedesktop/login1/session/caller";

/// What the stand-ins say of the machine.
#[derive(Clone)]
pub struct Machine {
    /// The session in front at the seat.
    pub active: Option<Session>,
    /// The session that every caller is said to be in.
    pub caller: Option<Session>,
    /// One that is at the seat, but not in front.
    pub behind: Option<Session>,
    pub lid_shut: bool,
    pub going_to_sleep: bool,
    pub polkit: Password,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Session {
    pub uid: u32,
    pub user: String,
    /// Over SSH, and so at no seat.
    pub remote: bool,
    pub greeter: bool,
    /// Logged out, with a process left over.
    pub closing: bool,
}

#[derive(Clone)]
pub(crate) struct Shared(pub(crate) Arc<Mutex<Machine>>);

impl Shared {
    pub(crate) fn get(&self) -> MutexGuard<'_, Machine> {
        self.0.lock().expect("no holder panics")
    }
}

pub(crate) async fn serve(bus: &Connection, machine: &Shared) -> zbus::Result<()> {
    let objects = bus.object_server();
    objects.at(PATH, Manager(machine.clone())).await?;
    objects.at(SEAT, Seat(machine.clone())).await?;
    objects.at(ACTIVE, SessionObject(machine.clone(), |machine| &machine.active)).await?;
    objects.at(BEHIND, SessionObject(machine.clone(), |machine| &machine.behind)).await?;
    objects.at(CALLER, SessionObject(machine.clone(), |machine| &machine.caller)).await?;
    bus.request_name("org.freedesktop.login1").await
}

#[derive(Debug, DBusError)]
#[zbus(prefix = "org.freedesktop.login1")]
#[allow(clippy::upper_case_acronyms, reason = "logind's spelling")]
enum LoginError {
    NoSessionForPID,
}

struct Manager(Shared);

#[interface(name = "org.freedesktop.login1.Manager")]
impl Manager {
    #[zbus(name = "GetSessionByPID")]
    fn session_by_pid(&self, _pid: u32) -> Result<OwnedObjectPath, LoginError> {
        self.0.get().caller.as_ref().map(|_| path(CALLER)).ok_or(LoginError::NoSessionForPID)
    }

    fn list_sessions(&self) -> Vec<(String, u32, String, String, OwnedObjectPath)> {
        let Machine { active, behind, .. } = self.0.get().clone();
        let listed = |(session, object): (Option<Session>, &str)| {
            session.map(|session| {
                (object.to_owned(), session.uid, session.user, "seat0".to_owned(), path(object))
            })
        };
        [(active, ACTIVE), (behind, BEHIND)].into_iter().filter_map(listed).collect()
    }

    fn list_seats(&self) -> Vec<(String, OwnedObjectPath)> {
        vec![link("seat0", SEAT, true)]
    }

    #[zbus(property)]
    fn lid_closed(&self) -> bool {
        self.0.get().lid_shut
    }

    #[zbus(property)]
    fn preparing_for_sleep(&self) -> bool {
        self.0.get().going_to_sleep
    }
}

struct Seat(Shared);

#[interface(name = "org.freedesktop.login1.Seat")]
impl Seat {
    #[zbus(property)]
    fn active_session(&self) -> (String, OwnedObjectPath) {
        link("active", ACTIVE, self.0.get().active.is_some())
    }
}

struct SessionObject(Shared, fn(&Machine) -> &Option<Session>);

impl SessionObject {
    fn get(&self) -> Session {
        self.1(&self.0.get()).clone().unwrap_or_default()
    }
}

#[interface(name = "org.freedesktop.login1.Session")]
impl SessionObject {
    #[zbus(property)]
    fn user(&self) -> (u32, OwnedObjectPath) {
        (self.get().uid, path("/org/freedesktop/login1/user/self"))
    }

    #[zbus(property)]
    fn name(&self) -> String {
        self.get().user
    }

    #[zbus(property)]
    fn seat(&self) -> (String, OwnedObjectPath) {
        link("seat0", SEAT, !self.get().remote)
    }

    #[zbus(property)]
    fn remote(&self) -> bool {
        self.get().remote
    }

    /// logind calls a session without a seat active too.
    #[zbus(property)]
    fn active(&self) -> bool {
        let session = self.get();
        session.remote || self.0.get().active == Some(session)
    }

    #[zbus(property)]
    fn state(&self) -> &str {
        match (self.get().closing, self.active()) {
            (true, _) => "closing",
            (false, true) => "active",
            (false, false) => "online",
        }
    }

    #[zbus(property)]
    fn class(&self) -> &str {
        if self.get().greeter { "greeter" } else { "user" }
    }
}

/// How logind refers to an object, or to none.
fn link(id: &str, object: &str, exists: bool) -> (String, OwnedObjectPath) {
    if exists { (id.to_owned(), path(object)) } else { (String::new(), path("/")) }
}

fn path(text: &str) -> OwnedObjectPath {
    text.try_into().expect("the paths here are valid")
}
