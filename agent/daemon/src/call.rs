//! One method call: who made it, by the bus's word, and how to reach them.

use std::{fs, io};

use tacit_protocol::{Error, NAME, PATH, Prompt};
use tokio::sync::Mutex;
use zbus::{Connection, fdo::ConnectionCredentials, message::Header, names::OwnedUniqueName};
use zbus_polkit::policykit1::Subject;

use crate::{
    accounts::Account,
    agent::unavailable,
    seats::{Seats, Upsets},
};

const BUS: &str = "org.freedesktop.DBus";

pub struct Call {
    bus: Connection,
    sender: OwnedUniqueName,
    /// For polkit: by bus name, since a process id can be reused.
    pub subject: Subject,
    /// Effective: `su` and `sudo` arrive as root, whoever ran them.
    pub uid: u32,
    pub pid: u32,
    upsets: Mutex<Upsets>,
}

impl Call {
    pub async fn identify(bus: &Connection, header: &Header<'_>, seats: &Seats) -> Result<Self, Error> {
        let sender: OwnedUniqueName = header.sender().ok_or(zbus::Error::MissingField)?.to_owned().into();
        // In this order no departure is missed: the bus has no credentials for a caller that has already left.
        let upsets = Mutex::new(seats.upsets());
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
        let subject = Subject::new_for_message_header(header).map_err(unavailable)?;
        Ok(Self { bus: bus.clone(), sender, subject, uid, pid, upsets })
    }

    pub fn is_root(&self) -> bool {
        self.uid == 0
    }

    /// Root may ask about anyone, and others only about themselves.
    pub fn may_ask_about(&self, account: &Account) -> bool {
        self.is_root() || self.uid == account.uid
    }

    /// Who ran the caller, which for a setuid program is not who it runs as.
    pub fn real_uid(&self) -> io::Result<u32> {
        if !self.is_root() {
            return Ok(self.uid);
        }
        // The process chooses its name, which need not be UTF-8. The kernel escapes line ends in it.
        let status = fs::read(format!("/proc/{}/status", self.pid))?;
        let status = String::from_utf8_lossy(&status);
        let uid = status
            .lines()
            .find_map(|line| line.strip_prefix("Uid:")?.split_whitespace().next()?.parse().ok());
        uid.ok_or(io::ErrorKind::InvalidData.into())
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

    pub async fn show(&self, prompt: Prompt) {
        // A caller that cannot be reached has left, which ends the call anyway.
        _ = self.bus.emit_signal(Some(self.sender.as_str()), PATH, NAME, "Prompt", &(prompt,)).await;
    }
}
