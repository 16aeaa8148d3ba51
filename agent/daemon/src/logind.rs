//! What logind knows of sessions and seats. Nothing is cached, so no answer is stale.

use serde::{Serialize, de::DeserializeOwned};
use zbus::{Connection, DeserializeDict, DynamicType, OwnedObjectPath, OwnedVariant, Type};

pub const NAME: &str = "org.freedesktop.login1";
pub const PATH: &str = "/org/freedesktop/login1";
pub const MANAGER: &str = "org.freedesktop.login1.Manager";
const SESSION: &str = "org.freedesktop.login1.Session";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

#[derive(Clone)]
pub struct Logind(Connection);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    pub uid: u32,
    pub user: String,
    pub seat: Option<String>,
    /// Empty if it has none.
    pub tty: String,
    pub remote: bool,
    pub active: bool,
    /// A greeter's or a lock screen's, not a person's.
    pub login_screen: bool,
}

#[derive(Clone, Debug)]
pub struct Seat {
    pub id: String,
    /// `None` at a text console's login prompt.
    pub active: Option<Session>,
}

#[derive(Debug, thiserror::Error)]
#[error("logind does not answer: {0}.")]
#[derive(Clone)]
pub struct LogindError(#[from] zbus::Error);

#[derive(DeserializeDict, Type)]
#[zbus(signature = "a{sv}", rename_all = "PascalCase")]
struct SessionProperties {
    user: (u32, OwnedObjectPath),
    name: String,
    seat: (String, OwnedObjectPath),
    #[zbus(rename = "TTY")]
    tty: Option<String>,
    remote: bool,
    active: bool,
    class: String,
}

#[derive(DeserializeDict, Type)]
#[zbus(signature = "a{sv}", rename_all = "PascalCase")]
struct SeatProperties {
    active_session: (String, OwnedObjectPath),
}

impl Logind {
    pub fn new(bus: &Connection) -> Self {
        Self(bus.clone())
    }

    /// `None` for system services, and for what a user's own service manager started, such as most terminals.
    pub async fn session_of(&self, pid: u32) -> Result<Option<Session>, LogindError> {
        match self.call::<OwnedObjectPath>(PATH, MANAGER, "GetSessionByPID", &(pid,)).await {
            Ok(path) => self.session(&path).await,
            Err(zbus::Error::MethodError(name, ..)) if name == "org.freedesktop.login1.NoSessionForPID" => {
                Ok(None)
            }
            Err(error) => Err(error.into()),
        }
    }

    /// `seat0` first.
    pub async fn seats(&self) -> Result<Vec<Seat>, LogindError> {
        let mut seats = Vec::new();
        for (id, path) in self.call::<Vec<(String, OwnedObjectPath)>>(PATH, MANAGER, "ListSeats", &()).await?
        {
            let SeatProperties { active_session: (session, path) } =
                self.call(&path, PROPERTIES, "GetAll", &("org.freedesktop.login1.Seat",)).await?;
            seats.push(Seat {
                id,
                active: if session.is_empty() { None } else { self.session(&path).await? },
            });
        }
        seats.sort_by_key(|seat| seat.id != "seat0");
        Ok(seats)
    }

    pub async fn active_at(&self, seat: &str) -> Result<Option<Session>, LogindError> {
        Ok(self.seats().await?.into_iter().find(|found| found.id == seat).and_then(|seat| seat.active))
    }

    /// Whether the user is logged in at any seat, in front or not.
    pub async fn is_logged_in(&self, uid: u32) -> Result<bool, LogindError> {
        type Listed = (String, u32, String, String, OwnedObjectPath);
        for (_, owner, _, seat, path) in self.call::<Vec<Listed>>(PATH, MANAGER, "ListSessions", &()).await? {
            // A session stays listed as closing for as long as any process of it runs.
            if owner == uid && !seat.is_empty() {
                let state = self.call::<OwnedVariant>(&path, PROPERTIES, "Get", &(SESSION, "State")).await?;
                if String::try_from(state)? != "closing" {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    pub async fn lid_is_shut(&self) -> Result<bool, LogindError> {
        self.flag("LidClosed").await
    }

    pub async fn is_going_to_sleep(&self) -> Result<bool, LogindError> {
        self.flag("PreparingForSleep").await
    }

    async fn session(&self, path: &str) -> Result<Option<Session>, LogindError> {
        let SessionProperties { user: (uid, _), name, seat: (seat, _), tty, remote, active, class } =
            self.call(path, PROPERTIES, "GetAll", &(SESSION,)).await?;
        // From systemd 256 a user's service manager has a session, which says nothing of where they are.
        Ok((!class.starts_with("manager")).then(|| Session {
            uid,
            user: name,
            seat: Some(seat).filter(|seat| !seat.is_empty()),
            tty: tty.unwrap_or_default(),
            remote,
            active,
            login_screen: class == "greeter" || class == "lock-screen",
        }))
    }

    async fn flag(&self, name: &str) -> Result<bool, LogindError> {
        Ok(bool::try_from(self.call::<OwnedVariant>(PATH, PROPERTIES, "Get", &(MANAGER, name)).await?)?)
    }

    async fn call<Reply: DeserializeOwned + Type>(
        &self,
        path: &str,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> zbus::Result<Reply> {
        self.0.call_method(Some(NAME), path, Some(interface), method, arguments).await?.body().deserialize()
    }
}
