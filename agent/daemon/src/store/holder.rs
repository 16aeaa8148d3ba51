//! Which account an enrolment belongs to. `userdel` and `useradd` hand out the same name and uid again, so those
//! do not say. But the new account has another password hash *and* a rewritten list of accounts, whereas `passwd`
//! changes only the first, and adding someone else only the second.

use serde::{Deserialize, Serialize};

use super::{Record, Store, StoreError, at, disk};
use crate::accounts::{Account, Marks};

/// The layout of this type is part of the store's format.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Holder {
    /// As last seen.
    marks: Marks,
    /// Since the pattern was enrolled.
    has_passed: bool,
}

impl Store {
    /// Whether `account` is surely the one that enrolled. An enrolment that names no holder yet becomes its own.
    pub fn is_held_by(&self, account: &Account) -> Result<bool, StoreError> {
        let holder = match self.holder(account) {
            Err(StoreError::Damaged { .. }) => return Ok(false),
            other => other?,
        };
        if holder.as_ref().is_some_and(|holder| !account.marks.follow(&holder.marks)) {
            return Ok(false);
        }
        // A locked password shows no hash, and the last one stays on record.
        if holder.is_none() || account.marks.hash.is_some() {
            self.amend_holder(account, holder, |holder| holder.marks = account.marks.clone());
        }
        Ok(true)
    }

    pub fn names_holder(&self, account: &Account) -> bool {
        self.path(account, Record::Holder).exists()
    }

    /// For someone who has shown both the account's password and the pattern.
    pub fn confirm_holder(&self, account: &Account) {
        let holder = self.holder(account).ok().flatten();
        self.amend_holder(account, holder, |holder| holder.marks = account.marks.clone());
    }

    pub fn has_passed(&self, account: &Account) -> bool {
        matches!(self.holder(account), Ok(Some(Holder { has_passed: true, .. })))
    }

    pub fn set_passed(&self, account: &Account, has_passed: bool) {
        if let Ok(holder @ Some(_)) = self.holder(account) {
            self.amend_holder(account, holder, |holder| holder.has_passed = has_passed);
        }
    }

    fn holder(&self, account: &Account) -> Result<Option<Holder>, StoreError> {
        self.read(account, Record::Holder)
    }

    /// A full disk is no error: an old record can only bring a doubt.
    fn amend_holder(&self, account: &Account, before: Option<Holder>, change: impl FnOnce(&mut Holder)) {
        let mut holder = before.clone().unwrap_or_default();
        change(&mut holder);
        if before.is_none_or(|before| before != holder) {
            let path = self.path(account, Record::Holder);
            let write = |sealed: Vec<u8>| disk::replace(&path, &sealed).map_err(at(&path));
            if let Err(error) = self.encode(account, Record::Holder, &holder).and_then(write) {
                tracing::warn!("{error}");
            }
        }
    }
}
