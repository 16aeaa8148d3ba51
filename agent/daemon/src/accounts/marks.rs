//! What tells an account from an earlier one with the same name and uid.

use std::{fs::Metadata, os::unix::fs::MetadataExt, path::Path};

use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

use super::Password;

/// The inode of the list of local accounts, and when it was written.
pub type Version = (u64, i64, i64);

/// The layout of this type is part of the store's format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marks {
    /// A digest of the salted hash, locked or not. Without the salt it says nothing of the password.
    pub hash: Option<[u8; 16]>,
    pub list: Option<Version>,
}

impl Marks {
    pub fn new(hash: &[u8], list: &Path) -> Self {
        let hash = &hash[hash.iter().take_while(|&&byte| byte == b'!').count()..];
        let digest = || digest(&SHA256, hash).as_ref().first_chunk().copied();
        Self {
            hash: (Password::of_hash(hash) == Password::Set).then(digest).flatten(),
            list: list.metadata().ok().as_ref().map(version),
        }
    }
}

pub(super) fn version(list: &Metadata) -> Version {
    (list.ino(), list.mtime(), list.mtime_nsec())
}
