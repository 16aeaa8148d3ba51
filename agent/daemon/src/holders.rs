//! Keeps an enrolment from a later account. `userdel` and `useradd` hand out the same name and uid again, but that
//! rewrites the list of accounts *and* changes the password's hash. `passwd` does only the second, and adding someone
//! else only the first.

use std::sync::Arc;

use tacit_protocol::Error;

use crate::{
    accounts::Account,
    agent::{Agent, unavailable},
    store::Whereabouts::{Here, Left, PerhapsBack},
};

/// Whose the enrolment under an account's name and uid is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tenure {
    /// Also where nothing is enrolled.
    Theirs,
    InDoubt,
    /// The account that enrolled was seen to go, and this one has another password.
    Anothers,
}

impl Agent {
    /// The account, unless what is enrolled under its name may be someone else's.
    pub async fn holder(&self, name: &str) -> Result<Account, Error> {
        let account = self.account(name).await?;
        self.tenure(&account)?.require().map(|()| account)
    }

    /// An enrolment that names no holder yet becomes this account's.
    pub fn tenure(&self, account: &Account) -> Result<Tenure, Error> {
        self.note_leavers();
        if !self.store.is_enrolled(account) {
            return Ok(Tenure::Theirs);
        }
        let (holder, now) = (self.store.holder(account)?, account.marks);
        if let Some(holder) = holder {
            // The list says nothing of an account that another source has.
            let is_local = || self.roll.lists(&account.name);
            let same_hash = now.hash == holder.marks.hash && (now.hash.is_some() || !is_local());
            let stayed = || {
                holder.marks.list.zip(now.list).is_some_and(|(then, now)| self.roll.is_unbroken(then, now))
            };
            match (holder.whereabouts, same_hash) {
                (Left, false) => return Ok(Tenure::Anothers),
                (Left | PerhapsBack, _) => {
                    // On record, or a change of password would later make the owner a stranger.
                    self.store.amend_holder(account, |holder| holder.whereabouts = PerhapsBack);
                    return Ok(Tenure::InDoubt);
                }
                (Here, false) if !(is_local() && stayed()) => return Ok(Tenure::InDoubt),
                (Here, _) => {}
            }
        }
        if holder.is_none_or(|holder| holder.marks != now) {
            self.store.confirm_holder(account);
        }
        Ok(Tenure::Theirs)
    }

    pub fn is_surely_unenrolled(&self, account: &Account) -> bool {
        self.store.is_surely_unenrolled(account) || matches!(self.tenure(account), Ok(Tenure::Anothers))
    }

    fn note_leavers(&self) {
        let left = self.roll.take_leavers();
        let enrolled = if left.is_empty() { Vec::new() } else { self.store.users().unwrap_or_default() };
        for (name, uid) in enrolled.into_iter().filter(|(name, _)| left.contains(name)) {
            self.store.amend_holder(&Account::former(name, uid), |holder| holder.whereabouts = Left);
        }
    }

    /// An enrolment with neither a holder nor an account goes to nobody.
    async fn look_at_holders(&self) {
        self.note_leavers();
        for (name, uid) in self.store.users().unwrap_or_default() {
            match self.accounts.find(&name).await {
                Ok(Some(account)) if account.uid == uid => _ = self.tenure(&account),
                Ok(_) => self.store.amend_holder(&Account::former(name, uid), |_| {}),
                Err(_) => {}
            }
        }
        crate::memory::note_use();
    }
}

impl Tenure {
    pub fn require(self) -> Result<(), Error> {
        match self {
            Self::Theirs => Ok(()),
            Self::InDoubt => Err(unavailable(
                "Tacit is off, since this account may have been made anew since it enrolled. If the enrolment is \
                 yours, run: tacit verify --practice. If not, run: tacit remove",
            )),
            Self::Anothers => Err(unavailable(
                "An earlier account of this name left an enrolment, which is not used. To enrol, first run: tacit remove",
            )),
        }
    }
}

/// Looks now and at each change to the list, so that it and a password seldom both change unseen.
pub async fn watch(agent: Arc<Agent>) {
    agent.store.keeper.ready().await;
    let mut version = None;
    while agent.roll.changed(&mut version).await.is_ok() {
        agent.look_at_holders().await;
    }
    agent.look_at_holders().await;
}
