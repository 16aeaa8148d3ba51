//! What tells an account from an earlier one with the same name and uid.

use std::{
    fs,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
};

use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use super::entry;

/// The layout of this type is part of the store's format.
#[derive(Clone, Debug, Default, Eq, Serialize, Deserialize)]
pub struct Marks {
    /// A digest of the salted hash, which without the salt says nothing of the password.
    pub hash: Option<[u8; 16]>,
    /// The inode of the list of local accounts, and when it last changed.
    list: Option<(u64, i64, i64)>,
    #[serde(skip)]
    place: Option<(PathBuf, String)>,
}

impl Marks {
    pub fn new(name: &str, hash: Option<&[u8]>, list: &Path) -> Self {
        Self {
            hash: hash.and_then(|hash| digest(&SHA256, hash).as_ref().first_chunk().copied()),
            list: list.metadata().ok().map(|found| (found.ino(), found.mtime(), found.mtime_nsec())),
            place: Some((list.to_owned(), name.to_owned())),
        }
    }

    /// Whether these could only be of the account that had the `earlier` ones. Without a password, nobody is let in
    /// either way.
    pub fn follow(&self, earlier: &Self) -> bool {
        // The list says nothing of an account that another source has.
        let is_listed = |(list, name): &(PathBuf, String)| {
            fs::read(list).is_ok_and(|list| entry(&String::from_utf8_lossy(&list), name).is_some())
        };
        self.hash.is_none()
            || self.hash == earlier.hash
            || (self.list.is_some()
                && self.list == earlier.list
                && self.place.as_ref().is_some_and(is_listed))
    }
}

impl PartialEq for Marks {
    fn eq(&self, other: &Self) -> bool {
        (self.hash, self.list) == (other.hash, other.list)
    }
}
