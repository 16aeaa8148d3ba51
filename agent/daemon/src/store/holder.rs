//! Which account an enrolment belongs to.

use serde::{Deserialize, Serialize};

use super::{Record, Store, StoreError};
use crate::accounts::{Account, Marks};

/// The layout of this type is part of the store's format. Zeros follow it there, as they do the ledger.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Holder {
    /// As last seen.
    pub marks: Marks,
    /// Since the pattern was enrolled.
    pub has_passed: bool,
    pub whereabouts: Whereabouts,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Whereabouts {
    #[default]
    Here,
    /// The account was seen to be deleted.
    Left,
    /// And then one came with the same password.
    PerhapsBack,
}

impl Store {
    /// One that does not open matches no account.
    pub fn holder(&self, account: &Account) -> Result<Option<Holder>, StoreError> {
        match self.read(account, Record::Holder) {
            Err(StoreError::Damaged { .. }) => Ok(Some(Holder::default())),
            other => other,
        }
    }

    /// Says that `account`, as it is now, is the one that enrolled.
    pub fn confirm_holder(&self, account: &Account) {
        self.amend_holder(account, |holder| {
            (holder.marks, holder.whereabouts) = (account.marks, Whereabouts::Here)
        });
    }

    pub fn has_passed(&self, account: &Account) -> bool {
        matches!(self.holder(account), Ok(Some(Holder { has_passed: true, .. })))
    }

    pub fn set_passed(&self, account: &Account, has_passed: bool) {
        self.amend_holder(account, |holder| holder.has_passed = has_passed);
    }

    /// Unflushed, and a failure is no error: an old record can only bring a doubt.
    pub fn amend_holder(&self, account: &Account, change: impl FnOnce(&mut Holder)) {
        let Ok(before) = self.holder(account) else { return };
        let mut holder = before.unwrap_or_default();
        change(&mut holder);
        if before != Some(holder)
            && let Err(error) = self.write_in_place(account, Record::Holder, &holder)
        {
            tracing::warn!("{error}");
        }
    }
}
