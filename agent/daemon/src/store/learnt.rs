//! Takes from granted attempts. They lie apart from the enrolment, which they never change.

use std::{fs, io};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use tacit_factors::{Factor, learning::most_learnt};

use super::{Record, Store, StoreError, at, disk};
use crate::accounts::Account;

/// Oldest first, each with the kind of take that it may be compared with. The layout of this, and of the kinds, is
/// part of the store's format.
#[derive(Serialize, Deserialize)]
pub struct Learnt<Kind, Take>(Vec<(Kind, Take)>);

/// A device's id, and whether the stroke was on the grid.
pub type StrokeKind = (String, bool);

impl<Kind: PartialEq, Take> Learnt<Kind, Take> {
    pub fn count(&self, is_counted: impl Fn(&Kind) -> bool) -> usize {
        self.0.iter().filter(|(kind, _)| is_counted(kind)).count()
    }

    /// Of every kind.
    pub fn takes(&self) -> impl Iterator<Item = &Take> {
        self.0.iter().map(|(_, take)| take)
    }

    pub fn into_takes(self, kind: &Kind) -> Vec<Take> {
        self.0.into_iter().filter(|(of, _)| of == kind).map(|(_, take)| take).collect()
    }

    pub fn add(&mut self, factor: Factor, kind: Kind, take: Take) {
        let mut surplus = (self.count(|of| *of == kind) + 1).saturating_sub(most_learnt(factor));
        self.0.retain(|(of, _)| {
            let goes = *of == kind && surplus > 0;
            surplus -= usize::from(goes);
            !goes
        });
        self.0.push((kind, take));
    }
}

impl Store {
    /// One that a power cut has torn is started afresh: the enrolment still stands.
    pub fn learnt<Kind: DeserializeOwned, Take: DeserializeOwned>(
        &self,
        account: &Account,
        factor: Factor,
    ) -> Learnt<Kind, Take> {
        self.read(account, Record::Learnt(factor)).ok().flatten().unwrap_or(Learnt(Vec::new()))
    }

    pub fn has_learnt(&self, account: &Account, factor: Factor) -> bool {
        self.path(account, Record::Learnt(factor)).exists()
    }

    /// Unflushed, since it is written after most grants.
    pub fn write_learnt(
        &self,
        account: &Account,
        factor: Factor,
        learnt: &Learnt<impl Serialize, impl Serialize>,
    ) -> Result<(), StoreError> {
        let (record, path) = (Record::Learnt(factor), self.path(account, Record::Learnt(factor)));
        disk::replace_unflushed(&path, &self.encode(account, record, learnt)?).map_err(at(&path))
    }

    /// Whether there was anything to forget.
    pub fn forget_learnt(&self, account: &Account, factor: Factor) -> Result<bool, StoreError> {
        let path = self.path(account, Record::Learnt(factor));
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.and_then(|()| disk::sync_entry(&path)).map(|()| true).map_err(at(&path)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_keeps_its_own_newest() {
        let mut learnt = Learnt(vec![('b', 0)]);
        (1..=20).for_each(|take| learnt.add(Factor::Pattern, 'a', take));
        assert_eq!(learnt.count(|&kind| kind == 'b'), 1);
        assert_eq!(learnt.into_takes(&'a'), Vec::from_iter(21 - most_learnt(Factor::Pattern)..=20));
    }
}
