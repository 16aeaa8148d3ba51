//! Asks polkit for a password that is typed for this one call.

use std::{collections::HashMap, time::Duration};

use tacit_protocol::Error;
use tokio::time::timeout;
use zbus::{Connection, proxy::CacheProperties};
use zbus_polkit::policykit1::{AuthorityProxy, CheckAuthorizationFlags};

use crate::{accounts::Account, agent::unavailable, call::Call, quota::Quota};

/// The PAM service under which polkit authenticates.
const SERVICE: &str = "polkit-1";
/// A dialog that nobody answers must not keep Tacit from polkit for ever.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Polkit {
    bus: Connection,
    pending: Quota,
}

#[derive(Clone, Copy)]
pub enum Action {
    /// The caller's own password.
    ManageOwn,
    /// An administrator's.
    ManageAny,
}

impl Action {
    pub fn on(account: &Account, call: &Call) -> Self {
        if account.uid == call.uid { Self::ManageOwn } else { Self::ManageAny }
    }

    fn id(self) -> &'static str {
        match self {
            Self::ManageOwn => "org.tacit.manage-own",
            Self::ManageAny => "org.tacit.manage-any",
        }
    }
}

impl Polkit {
    pub fn new(bus: &Connection) -> Self {
        Self { bus: bus.clone(), pending: Quota::new(1) }
    }

    /// While polkit asks for a password on our behalf, a pattern must not stand in for it.
    pub fn check_not_asking_through(&self, service: &str) -> Result<(), Error> {
        if service.eq_ignore_ascii_case(SERVICE) && self.pending.is_in_use() {
            return Err(unavailable("Changing Tacit's enrolments needs the password."));
        }
        Ok(())
    }

    /// Root needs no password.
    pub async fn require(&self, call: &Call, action: Action) -> Result<(), Error> {
        if call.is_root() {
            return Ok(());
        }
        let denied = |why: &str| Err(Error::Denied(format!("{why} Run the command with sudo.")));
        let Some(_pending) = self.pending.take(call.uid) else {
            return Err(unavailable(
                "Another command of yours is waiting for a password. Answer or end that one first.",
            ));
        };
        // A yes that needs no question comes from a kept password or from a rule.
        if self.ask(call, action, CheckAuthorizationFlags::empty()).await? {
            return denied("This needs a freshly typed password, and polkit is set not to ask for one.");
        }
        if !self.ask(call, action, CheckAuthorizationFlags::ALLOW_USER_INTERACTION).await? {
            return denied("This needs a password, and polkit did not get the right one.");
        }
        Ok(())
    }

    /// Whether polkit answers, and knows Tacit's actions.
    pub async fn probe(&self, call: &Call) -> Result<(), Error> {
        self.ask(call, Action::ManageOwn, CheckAuthorizationFlags::empty()).await.map(drop)
    }

    async fn ask(&self, call: &Call, action: Action, flags: CheckAuthorizationFlags) -> Result<bool, Error> {
        let ask = async {
            let authority =
                AuthorityProxy::builder(&self.bus).cache_properties(CacheProperties::No).build().await?;
            authority.check_authorization(&call.subject, action.id(), &HashMap::new(), flags, "").await
        };
        let silent =
            |error| unavailable(format!("polkit does not answer: {error}. Run the command with sudo."));
        let answer =
            call.attend(async { timeout(PATIENCE, ask).await.ok().transpose().map_err(silent) }).await?;
        Ok(answer.is_some_and(|answer| answer.is_authorized))
    }
}
