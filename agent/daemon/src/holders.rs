//! Keeps an enrolment from a later account with the same name and uid.

use std::sync::Arc;

use tacit_protocol::Error;

use crate::{
    accounts::Account,
    agent::{Agent, unavailable},
};

pub const DOUBT: &str = "\
Tacit is off, since this account may have been made anew since it enrolled. If the enrolment is yours, run: \
tacit verify --practice. If not, run: tacit remove";

impl Agent {
    /// The account, unless what is enrolled under its name may be someone else's.
    pub async fn holder(&self, name: &str) -> Result<Account, Error> {
        let account = self.account(name).await?;
        self.check_holder(&account).map(|()| account)
    }

    pub fn check_holder(&self, account: &Account) -> Result<(), Error> {
        let is_theirs = !self.store.is_enrolled(account) || self.store.is_held_by(account)?;
        is_theirs.then_some(()).ok_or_else(|| unavailable(DOUBT))
    }
}

/// Gives each enrolment that names no holder to the account of today, or to nobody if there is none.
pub async fn name_holders(agent: Arc<Agent>) {
    agent.store.keeper.ready().await;
    for (name, uid) in agent.store.users().unwrap_or_default() {
        let former = Account::former(name, uid);
        if !agent.store.names_holder(&former)
            && agent.store.check_key().is_ok()
            && let Ok(found) = agent.accounts.find(&former.name).await
        {
            _ = agent.check_holder(&found.filter(|account| account.uid == uid).unwrap_or(former));
        }
    }
}
