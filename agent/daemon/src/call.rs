//! One method call: who made it, by the bus's word, and how to reach them.

use std::sync::{MutexGuard, PoisonError};

use tacit_protocol::{Error, Level, NAME, PATH, Prompt, Recorded};
use tokio::sync::Mutex;
use zbus::{Connection, fdo::ConnectionCredentials, message::Header, names::OwnedUniqueName};
use zbus_polkit::policykit1::Subject;

use crate::{
    accounts::Account,
    agent::{Agent, unavailable},
    audit::Trail,
    memory,
    quota::Ticket,
    seats::Upsets,
};

const BUS: &str = "org.freedesktop.DBus";

/// From users other than root, who send only names. Replies quote them, and the bus hangs up on an agent whose reply
/// is too large.
const MAX_BYTES: u32 = 64 << 10;

pub struct Call {
    bus: Connection,
    sender: OwnedUniqueName,
    /// For polkit: by bus name, since a process id can be reused.
    pub subject: Subject,
    /// Effective: `su` and `sudo` arrive as root, whoever ran them.
    pub uid: u32,
    pub pid: u32,
    upsets: Mutex<Upsets>,
    trail: std::sync::Mutex<Trail>,
    _ticket: Option<Ticket>,
}

impl Call {
    pub async fn identify(bus: &Connection, header: &Header<'_>, agent: &Agent) -> Result<Self, Error> {
        let sender: OwnedUniqueName = header.sender().ok_or(zbus::Error::MissingField)?.to_owned().into();
        // In this order no departure is missed: the bus has no credentials for a caller that has already left.
        let upsets = Mutex::new(agent.seats.upsets());
        let reply = bus
            .call_method(
                Some(BUS),
                "/org/freedesktop/DBus",
                Some(BUS),
                "GetConnectionCredentials",
                &(&sender,),
            )
            .await?;
        let credentials: ConnectionCredentials = reply.body().deserialize()?;
        let (Some(uid), Some(pid @ 1..)) = (credentials.unix_user_id(), credentials.process_id()) else {
            return Err(unavailable("The bus cannot say who is asking."));
        };
        if uid != 0 && header.primary().body_len() > MAX_BYTES {
            return Err(Error::Invalid(format!("A call may be at most {MAX_BYTES} bytes.")));
        }
        let crowded = || unavailable("This user has too many calls under way.");
        let _ticket = (uid != 0).then(|| agent.calls.take(uid).ok_or_else(crowded)).transpose()?;
        let subject = Subject::new_for_message_header(header).map_err(unavailable)?;
        Ok(Self { bus: bus.clone(), sender, subject, uid, pid, upsets, trail: Default::default(), _ticket })
    }

    pub fn is_root(&self) -> bool {
        self.uid == 0
    }

    pub fn require_root(&self, verb: &str) -> Result<(), Error> {
        let denied = || Error::Denied(format!("Only root may {verb}. Run the command with sudo."));
        self.is_root().then_some(()).ok_or_else(denied)
    }

    /// What the audit trail will say of this call.
    pub fn trail(&self) -> MutexGuard<'_, Trail> {
        self.trail.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds a sentence to the trail's reason.
    pub fn note(&self, reason: impl ToString) {
        self.trail().reasons.push(reason.to_string());
    }

    /// Root may ask about anyone, and others only about themselves.
    pub fn may_ask_about(&self, account: &Account) -> bool {
        self.is_root() || self.uid == account.uid
    }

    /// Runs `work` unless the caller leaves or the machine goes to sleep first.
    pub async fn attend<T>(&self, work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
        let mut upsets = self.upsets.lock().await;
        tokio::select! {
            biased;
            upset = upsets.next_for(&self.sender) => Err(upset),
            result = work => result,
        }
    }

    pub async fn say(&self, text: impl ToString) {
        self.show(Prompt { text: text.to_string(), done: 0, wanted: 0 }).await;
    }

    pub async fn send(&self, recorded: Recorded) -> Result<(), Error> {
        Ok(self.bus.emit_signal(Some(self.sender.as_str()), PATH, NAME, "Recorded", &(recorded,)).await?)
    }

    pub async fn show_levels(&self, levels: Vec<Level>) {
        _ = self.bus.emit_signal(Some(self.sender.as_str()), PATH, NAME, "Levels", &(levels,)).await;
    }

    pub async fn show(&self, prompt: Prompt) {
        // A caller that cannot be reached has left, which ends the call anyway.
        _ = self.bus.emit_signal(Some(self.sender.as_str()), PATH, NAME, "Prompt", &(prompt,)).await;
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        memory::note_use();
    }
}
