//! A connection to the agent that is safe inside a setuid process: it reads no environment, starts no thread, and
//! believes only the peer whose owner it has checked. Dropping it cancels the call under way.

use std::{
    os::fd::{BorrowedFd, OwnedFd},
    path::Path,
    time::Duration,
};

use futures_util::StreamExt;
use serde::{Serialize, de::DeserializeOwned};
use tokio::{
    net::UnixStream,
    time::{Instant, timeout, timeout_at},
};
use zbus::{
    Connection, DynamicType, Message, MessageStream, Type,
    connection::Builder,
    fdo::Error::{NameHasNoOwner, NoReply, ServiceUnknown},
    message,
};

use crate::{Answer, EnrollMode, Error, Level, NAME, PATH, Prompt, Recorded, Request, SYSTEM_BUS, Sitting};

const BUS: &str = "org.freedesktop.DBus";

pub struct Client {
    connection: Connection,
    messages: MessageStream,
    /// The agent's unique name, which unlike [`NAME`] cannot pass to another process.
    agent: String,
    patience: Duration,
}

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("The system bus cannot be reached: {0}.")]
    NoBus(#[from] std::io::Error),
    #[error("The agent is not running. Start it with: sudo systemctl enable --now tacitd")]
    NoAgent,
    #[error("The agent's name on the bus belongs to uid {0}, not to root.")]
    Impostor(u32),
    #[error("The agent does not answer. Restart it with: sudo systemctl restart tacitd")]
    Silent,
    #[error("{}", zbus::DBusError::description(.0).map_or_else(|| .0.to_string(), str::to_owned))]
    Agent(Error),
}

impl From<zbus::Error> for ClientError {
    fn from(error: zbus::Error) -> Self {
        match &error {
            zbus::Error::FDO(known)
                if matches!(**known, NameHasNoOwner(_) | ServiceUnknown(_) | NoReply(_)) =>
            {
                Self::NoAgent
            }
            _ => Self::Agent(error.into()),
        }
    }
}

impl Client {
    /// Root must own the agent's name. On a `bus` other than the system's, our own effective uid may.
    ///
    /// `patience` is the longest silence that is put up with, here and in every call.
    pub async fn connect(bus: Option<&Path>, patience: Duration) -> Result<Self, ClientError> {
        let connect = async {
            let socket = UnixStream::connect(bus.unwrap_or(Path::new(SYSTEM_BUS))).await?.into_std()?;
            let connection = Builder::unix_stream(socket).build().await?;
            let agent: String = ask_bus(&connection, "GetNameOwner", NAME).await?;
            let owner: u32 = ask_bus(&connection, "GetConnectionUnixUser", &agent).await?;
            if owner != 0 && (bus.is_none() || owner != nix::unistd::geteuid().as_raw()) {
                return Err(ClientError::Impostor(owner));
            }
            Ok(Self { messages: MessageStream::from(&connection), connection, agent, patience })
        };
        timeout(patience, connect).await.map_err(|_| ClientError::Silent)?
    }

    /// Whether an attempt could start. It opens no device and costs no try.
    pub async fn check(&mut self, request: &Request) -> Result<Answer, ClientError> {
        self.call("Check", &(request,), drop).await
    }

    pub async fn authenticate(
        &mut self,
        request: &Request,
        show: impl FnMut(Prompt),
    ) -> Result<Answer, ClientError> {
        self.call("Authenticate", &(request,), show).await
    }

    pub async fn password_accepted(&mut self, user: &str) -> Result<(), ClientError> {
        self.call("PasswordAccepted", &(user,), drop).await
    }

    /// Returns a sentence that says what was stored.
    pub async fn enroll(
        &mut self,
        factor: &str,
        mode: EnrollMode,
        sitting: &Sitting,
        show: impl FnMut(Prompt),
        meter: impl FnMut(Vec<Level>),
    ) -> Result<String, ClientError> {
        self.call_with_signals("Enroll", &(factor, mode, sitting), show, meter, drop).await
    }

    /// For root. No `factors` means all that have a sensor.
    pub async fn record(
        &mut self,
        factors: &[&str],
        takes: u32,
        sitting: &Sitting,
        show: impl FnMut(Prompt),
        meter: impl FnMut(Vec<Level>),
        keep: impl FnMut(Recorded),
    ) -> Result<(), ClientError> {
        self.call_with_signals("Record", &(factors, takes, sitting), show, meter, keep).await
    }

    /// An attempt that lets nobody in, under `service`'s rule or, if that is empty, the hardest within reach.
    pub async fn verify(
        &mut self,
        service: &str,
        practice: bool,
        sitting: &Sitting,
        show: impl FnMut(Prompt),
    ) -> Result<Answer, ClientError> {
        self.call("Verify", &(service, practice, sitting), show).await
    }

    /// A [`crate::report::Status`] in JSON; of everyone if `user` is empty.
    pub async fn status(&mut self, user: &str) -> Result<String, ClientError> {
        self.call("Status", &(user,), drop).await
    }

    /// A list of [`crate::report::Device`] in JSON.
    pub async fn devices(&mut self) -> Result<String, ClientError> {
        self.call("Devices", &(), drop).await
    }

    /// An empty `factor` or `device` means all. Returns a sentence that says what went.
    pub async fn remove(&mut self, user: &str, factor: &str, device: &str) -> Result<String, ClientError> {
        self.call("Remove", &(user, factor, device), drop).await
    }

    /// Forgets what `factor` has learnt since its enrolment, or what all have if that is empty.
    pub async fn restore(&mut self, user: &str, factor: &str) -> Result<String, ClientError> {
        self.call("Restore", &(user, factor), drop).await
    }

    /// An empty phrase removes it.
    pub async fn set_phrase(
        &mut self,
        user: &str,
        phrase: &str,
        colour: &str,
    ) -> Result<String, ClientError> {
        self.call("SetPhrase", &(user, phrase, colour), drop).await
    }

    /// For how many days scenes are kept, today included.
    pub async fn recall_days(&mut self) -> Result<u8, ClientError> {
        self.call("RecallDays", &(), drop).await
    }

    /// `scenes` must be [`crate::sealed`]. Returns a sentence that says what was stored.
    pub async fn import_scenes(&mut self, user: &str, scenes: BorrowedFd<'_>) -> Result<String, ClientError> {
        self.call("ImportScenes", &(user, zbus::Fd::from(scenes)), drop).await
    }

    pub async fn review_scenes(&mut self, sitting: &Sitting) -> Result<String, ClientError> {
        self.call("ReviewScenes", &(sitting,), drop).await
    }

    pub async fn reset(&mut self, user: &str) -> Result<String, ClientError> {
        self.call("Reset", &(user,), drop).await
    }

    /// A [`crate::explanation::Explanation`] in JSON. `seat` and the `supposed` factors may be empty.
    pub async fn explain(
        &mut self,
        user: &str,
        service: &str,
        seat: &str,
        supposed: &[&str],
    ) -> Result<String, ClientError> {
        self.call("Explain", &(user, service, seat, supposed), drop).await
    }

    /// A list of [`crate::report::Prospect`] in JSON; of everyone who can log in if `user` is empty. Without a
    /// `profile`, the rules apply.
    pub async fn prospects(
        &mut self,
        user: &str,
        service: &str,
        profile: &str,
    ) -> Result<String, ClientError> {
        self.call("Prospects", &(user, service, profile), drop).await
    }

    /// For root: a [`crate::report::Health`] in JSON.
    pub async fn health(&mut self) -> Result<String, ClientError> {
        self.call("Health", &(), drop).await
    }

    /// For root: the user's enrolment, in what [`crate::read_sealed`] reads.
    pub async fn export(&mut self, user: &str) -> Result<OwnedFd, ClientError> {
        self.call::<zbus::OwnedFd>("Export", &(user,), drop).await.map(Into::into)
    }

    /// For root. `bundle` is what [`Self::export`] gave, [`crate::sealed`].
    pub async fn import(
        &mut self,
        user: &str,
        bundle: BorrowedFd<'_>,
        replace: bool,
    ) -> Result<String, ClientError> {
        self.call("Import", &(user, zbus::Fd::from(bundle), replace), drop).await
    }

    /// Deletes an enrolment whose account is gone.
    pub async fn remove_orphan(&mut self, user: &str, uid: u32) -> Result<String, ClientError> {
        self.call("RemoveOrphan", &(user, uid), drop).await
    }

    /// Puts the configuration files in force, or says why not.
    pub async fn reload(&mut self) -> Result<String, ClientError> {
        self.call("Reload", &(), drop).await
    }

    async fn call<Reply: DeserializeOwned + Type>(
        &mut self,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
        show: impl FnMut(Prompt),
    ) -> Result<Reply, ClientError> {
        self.call_with_signals(method, arguments, show, drop, drop).await
    }

    /// A call may wait long for a person, so a quiet agent is pinged, and given up only if it stays silent.
    async fn call_with_signals<Reply: DeserializeOwned + Type>(
        &mut self,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
        mut show: impl FnMut(Prompt),
        mut meter: impl FnMut(Vec<Level>),
        mut keep: impl FnMut(Recorded),
    ) -> Result<Reply, ClientError> {
        let serial = Some(self.send(NAME, method, arguments).await?.primary_header().serial_num());
        let mut pinged = false;
        loop {
            let wait = if pinged { self.patience * 3 / 4 } else { self.patience / 4 };
            let Ok(message) = timeout_at(Instant::now() + wait, self.receive()).await else {
                if std::mem::replace(&mut pinged, true) {
                    return Err(ClientError::Silent);
                }
                self.send("org.freedesktop.DBus.Peer", "Ping", &()).await?;
                continue;
            };
            pinged = false;
            let message = message?;
            let header = message.header();
            match message.message_type() {
                message::Type::MethodReturn if header.reply_serial() == serial => {
                    return Ok(message.body().deserialize()?);
                }
                message::Type::Error if header.reply_serial() == serial => {
                    return Err(zbus::Error::from(message.clone()).into());
                }
                message::Type::Signal => match header.member().map(|member| member.as_str()) {
                    Some("Prompt") => show(message.body().deserialize()?),
                    Some("Levels") => meter(message.body().deserialize()?),
                    Some("Recorded") => keep(message.body().deserialize()?),
                    _ => {}
                },
                _ => {}
            }
        }
    }

    async fn send(
        &self,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<Message, ClientError> {
        let call = Message::method_call(PATH, method)
            .destination(self.agent.as_str())
            .interface(interface)
            .build(arguments)?;
        timeout(self.patience, self.connection.send(&call)).await.map_err(|_| ClientError::Silent)??;
        Ok(call)
    }

    /// The next message from the agent, or error from the bus. Anyone may send us others.
    async fn receive(&mut self) -> Result<Message, ClientError> {
        loop {
            let message = self.messages.next().await.ok_or(ClientError::NoAgent)??;
            let header = message.header();
            let sender = header.sender().map_or("", |sender| sender.as_str());
            if sender == self.agent || (sender == BUS && message.message_type() == message::Type::Error) {
                return Ok(message.clone());
            }
        }
    }
}

async fn ask_bus<Reply: DeserializeOwned + Type>(
    connection: &Connection,
    method: &str,
    name: &str,
) -> Result<Reply, ClientError> {
    let reply =
        connection.call_method(Some(BUS), "/org/freedesktop/DBus", Some(BUS), method, &(name,)).await?;
    if reply.header().sender().is_none_or(|sender| sender != BUS) {
        return Err(zbus::Error::InvalidReply.into());
    }
    Ok(reply.body().deserialize()?)
}
