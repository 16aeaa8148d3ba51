//! Decides whether a request comes from the person at a seat. It trusts the bus, the kernel and logind. What the
//! caller says of itself can only count against it.

mod process;

use tacit_protocol::{Error, Request};

use self::process::Process;
pub use self::process::{command_line, describe};
use crate::{
    accounts::Account,
    agent::{Agent, unavailable},
    call::Call,
    logind::{Seat, Session},
    seats::going_to_sleep,
};

/// Proof that a request was made at this seat, by or for the person who is there.
#[derive(Debug, PartialEq, Eq)]
pub struct LocalCaller {
    seat: String,
    at_login_screen: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Turned {
    #[error("The request comes from another machine.")]
    Remote,
    #[error("The request does not come from whoever is using a seat.")]
    NotAtSeat,
}

/// What is known of a caller.
pub struct Origin<'a> {
    is_root: bool,
    real_uid: u32,
    session: Option<Session>,
    /// Those that it might be at.
    seats: Vec<Seat>,
    request: &'a Request,
}

impl LocalCaller {
    pub fn seat(&self) -> &str {
        &self.seat
    }

    pub fn is_at_login_screen(&self) -> bool {
        self.at_login_screen
    }
}

impl Agent {
    pub async fn origin<'a>(&self, call: &Call, request: &'a Request) -> Result<Origin<'a>, Error> {
        let Process { pid, real_uid } = Process::behind(call)
            .map_err(|error| unavailable(format!("The caller's process cannot be read: {error}.")))?;
        if self.seats.sleep_was_announced() && self.logind.is_going_to_sleep().await.map_err(unavailable)? {
            return Err(going_to_sleep());
        }
        let session = self.logind.session_of(pid).await.map_err(unavailable)?;
        let mut seats = match &session {
            Some(session @ Session { active: true, seat: Some(id), .. }) => {
                vec![Seat { id: id.clone(), active: Some(session.clone()) }]
            }
            _ => self.logind.seats().await.map_err(unavailable)?,
        };
        for seat in seats.iter_mut().filter(|seat| seat.active.is_none()) {
            seat.active = self.display.covered(&seat.id);
        }
        Ok(Origin { is_root: call.is_root(), real_uid, session, seats, request })
    }
}

impl Origin<'_> {
    /// `other_users` says whether the rule for a seat lets the person there ask about someone else.
    pub fn admit(
        &self,
        account: &Account,
        other_users: impl Fn(&str) -> bool,
    ) -> Result<LocalCaller, Turned> {
        if self.is_remote() {
            return Err(Turned::Remote);
        }
        let mut within_reach = self
            .seats
            .iter()
            .filter(|seat| self.session.as_ref().is_none_or(|own| own.seat.as_ref() == Some(&seat.id)));
        let occupied = |seat: &&Seat| {
            seat.active.as_ref().is_some_and(|active| self.is_run_by(active, account, other_users(&seat.id)))
        };
        let greeting = |seat: &&Seat| {
            seat.active.as_ref().is_none_or(|active| active.login_screen) && self.is_a_greeter(account)
        };
        let seat = within_reach
            .clone()
            .find(occupied)
            .or_else(|| within_reach.find(greeting))
            .ok_or(Turned::NotAtSeat)?;
        Ok(LocalCaller { seat: seat.id.clone(), at_login_screen: !occupied(&seat) })
    }

    /// For waiving a second factor, where a guess would count in the caller's favour: only a session names a seat.
    pub fn sure_seat(&self) -> Option<&str> {
        self.session.as_ref()?.seat.as_deref()
    }

    /// Likewise. Only the system's own login programs, such as sshd, are taken at their word.
    pub fn is_surely_remote(&self) -> bool {
        let is_believed = self.real_uid == 0 && self.invoker().is_none() && self.sure_seat().is_none();
        self.session.as_ref().is_some_and(|session| session.remote || is_serial_line(&session.tty))
            || (is_believed && self.is_remote())
    }

    fn is_remote(&self) -> bool {
        // xsecurelock, which runs as the user, says "localhost". From root that is sshd at the end of a tunnel.
        let host =
            self.request.remote_host.as_deref().is_some_and(|host| self.is_root || host != "localhost");
        host || self.request.tty.as_deref().is_some_and(is_serial_line)
            || self.session.as_ref().is_some_and(|session| session.remote)
    }

    /// Whether everyone who can be seen behind the caller is the person in the seat's `active` session.
    fn is_run_by(&self, active: &Session, account: &Account, other_users: bool) -> bool {
        // Without a session or a user behind it, the caller is a system service, which speaks for no third person.
        let is_theirs =
            self.session.is_some() || self.real_uid == active.uid || self.invoker() == Some(&active.user);
        !active.login_screen
            && (active.uid == account.uid || (other_users && is_theirs))
            && self.session.as_ref().is_none_or(|own| own.uid == active.uid)
            && [0, active.uid].contains(&self.real_uid)
            && self.invoker().is_none_or(|name| [&active.user, &account.name, "root"].contains(&name))
    }

    /// Only the system's own login programs may ask at a login screen. A user's sudo or su may not. GDM asks
    /// from inside the session that the user is switching back to.
    fn is_a_greeter(&self, account: &Account) -> bool {
        self.real_uid == 0
            && self.invoker().is_none()
            && self.session.as_ref().is_none_or(|own| own.login_screen || own.uid == account.uid)
    }

    fn invoker(&self) -> Option<&str> {
        self.request.remote_user.as_deref()
    }
}

pub fn seat_taken() -> Error {
    unavailable("Someone else took the seat.")
}

/// Virtual terminals are `tty` and a number; `ttyS0`, `ttyUSB0` and `hvc0` lead elsewhere.
fn is_serial_line(tty: &str) -> bool {
    let name = tty.trim_start_matches("/dev/");
    name.starts_with("hvc")
        || name.strip_prefix("tty").is_some_and(|rest| rest.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests;
