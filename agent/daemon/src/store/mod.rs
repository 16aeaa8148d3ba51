//! The sealed store:
//!
//! ```text
//! key.tpm, or key
//! enrolled/NAME
//! users/UID-NAME/account
//! users/UID-NAME/pattern
//! users/UID-NAME/pattern-learnt
//! users/UID-NAME/emg
//! users/UID-NAME/emg-learnt
//! users/UID-NAME/emg-recent
//! users/UID-NAME/voice
//! users/UID-NAME/recall
//! users/UID-NAME/recall-asked
//! users/UID-NAME/recall-pictures/ID
//! users/UID-NAME/recall-scenes
//! users/UID-NAME/phrase
//! users/UID-NAME/tries
//! ```

mod bundle;
mod disk;
mod error;
mod forearm;
mod holder;
mod key;
mod learnt;
mod patterns;
mod recall;
mod records;
mod seal;
mod tpm;
mod voice;

use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    time::SystemTime,
};

pub use bundle::Bundle;
pub use error::StoreError;
pub use forearm::{Forearm, Recent};
pub use holder::Whereabouts;
pub use learnt::{Learnt, StrokeKind};
pub use patterns::{Patterns, Taken};
pub use records::{Edition, Record, Stamp};
use serde::{Serialize, de::DeserializeOwned};
use tacit_factors::Factor;
use tacit_protocol::marker;
use tokio::{
    sync::{Mutex, MutexGuard},
    task::spawn_blocking,
};
pub use tpm::Tpm;
pub use voice::{Syllable, Tone, Voice};
use zeroize::Zeroizing;

use self::{
    key::Keeper,
    seal::{Key, Unsealed},
};
use crate::accounts::{Account, Password};

pub struct Store {
    folder: PathBuf,
    pub keeper: Keeper,
    writer: Mutex<()>,
}

impl Store {
    pub fn open(folder: &Path, tpm: Option<Tpm>) -> Result<Self, StoreError> {
        let folder = std::path::absolute(folder).map_err(at(folder))?;
        for (path, mode) in folders(&folder) {
            disk::make_folder(&path).map_err(at(&path))?;
            check_private(&path, 0o066)?;
            fs::set_permissions(&path, Permissions::from_mode(mode)).map_err(at(&path))?;
        }
        Ok(Self { keeper: Keeper::new(&folder, tpm), folder, writer: Mutex::default() })
    }

    pub fn check_permissions(&self) -> Result<(), StoreError> {
        folders(&self.folder).iter().try_for_each(|(path, _)| check_private(path, 0o066))
    }

    /// Held from reading an enrolment to saving it.
    pub async fn writer(&self) -> MutexGuard<'_, ()> {
        self.writer.lock().await
    }

    /// Whether there is an enrolment, sound or not.
    pub fn is_enrolled(&self, account: &Account) -> bool {
        Factor::ALL.iter().any(|&factor| self.has(account, factor))
    }

    /// With no pattern, which every profile needs. Not merely out of reach, as on a failing disk.
    pub fn is_surely_unenrolled(&self, account: &Account) -> bool {
        let pattern = self.path(account, Record::Takes(Factor::Pattern));
        self.folder.join("users").is_dir() && matches!(pattern.try_exists(), Ok(false))
    }

    pub fn has(&self, account: &Account, factor: Factor) -> bool {
        self.path(account, Record::Takes(factor)).exists()
    }

    /// A hint for the module, so a full disk is no error.
    pub fn mark_enrolled(&self, account: &Account) {
        if let Some(path) =
            marker::path(&self.folder, &account.name).filter(|_| account.password != Password::Empty)
        {
            _ = File::options()
                .create(true)
                .append(true)
                .open(path)
                .and_then(|file| file.set_modified(SystemTime::now()));
        }
    }

    pub fn check_key(&self) -> Result<(), StoreError> {
        self.keeper.key().map(drop)
    }

    /// The name and uid of everyone with an enrolment, by name.
    pub fn users(&self) -> Result<Vec<(String, u32)>, StoreError> {
        self.users_with(&Vec::from_iter(Factor::ALL.iter().copied().map(Record::Takes)))
    }

    /// The same for everyone who has any of `records`.
    pub fn users_with(&self, records: &[Record]) -> Result<Vec<(String, u32)>, StoreError> {
        let folder = self.folder.join("users");
        let mut users = Vec::new();
        for entry in fs::read_dir(&folder).map_err(at(&folder))? {
            let entry = entry.map_err(at(&folder))?;
            if records.iter().any(|record| entry.path().join(record.label()).exists()) {
                let name = entry.file_name();
                users.extend(
                    name.to_str()
                        .and_then(|name| name.split_once('-'))
                        .and_then(|(uid, name)| Some((name.to_owned(), uid.parse().ok()?))),
                );
            }
        }
        users.sort();
        Ok(users)
    }

    async fn save(
        &self,
        account: &Account,
        record: Record,
        content: &impl Serialize,
    ) -> Result<(), StoreError> {
        if let Record::Takes(_) = record {
            self.make_key_if_needed().await?;
        }
        let path = self.path(account, record);
        let (sealed, target) = (self.encode(account, record, content)?, path.clone());
        // What was learnt is bound to the takes that it was learnt beside.
        if let Record::Takes(factor) = record {
            self.forget_learnt(account, factor)?;
        }
        in_background(move || disk::replace(&target, &sealed)).await.map_err(at(&path))
    }

    fn encode(
        &self,
        account: &Account,
        record: Record,
        content: &impl Serialize,
    ) -> Result<Vec<u8>, StoreError> {
        let content = postcard::to_stdvec(content).map(Zeroizing::new).map_err(io::Error::other);
        self.seal(account, record, &content.map_err(at(&self.path(account, record)))?)
    }

    fn read<T: DeserializeOwned>(&self, account: &Account, record: Record) -> Result<Option<T>, StoreError> {
        let path = self.path(account, record);
        let sealed = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(at(&path))?,
        };
        unseal(&self.keeper.key()?, account, record, &sealed, path).map(Some)
    }

    fn seal(&self, account: &Account, record: Record, content: &[u8]) -> Result<Vec<u8>, StoreError> {
        let no_randomness = || at(&self.folder)(io::Error::other("the kernel gives no random numbers"));
        self.keeper.key()?.seal(account, &record.label(), content).ok_or_else(no_randomness)
    }

    /// Only while nobody is enrolled, so a mislaid key is never replaced.
    async fn make_key_if_needed(&self) -> Result<(), StoreError> {
        if self.keeper.key().is_err_and(|error| error.is_of_lost_key()) && self.users()?.is_empty() {
            let keeper = self.keeper.clone();
            in_background(move || keeper.make_key()).await.map_err(at(&self.folder))?;
        }
        Ok(())
    }

    fn folder_of(&self, account: &Account) -> PathBuf {
        self.folder.join(format!("users/{}-{}", account.uid, account.name))
    }

    fn path(&self, account: &Account, record: Record) -> PathBuf {
        self.folder_of(account).join(record.label())
    }
}

/// Each with its mode. Others may pass through to a marker, and can list nothing.
fn folders(top: &Path) -> [(PathBuf, u32); 3] {
    [(top.to_owned(), 0o711), (top.join("enrolled"), 0o711), (top.join("users"), 0o700)]
}

fn unseal<T: DeserializeOwned>(
    key: &Key,
    account: &Account,
    record: Record,
    sealed: &[u8],
    path: PathBuf,
) -> Result<T, StoreError> {
    let opened = key.open(account, &record.label(), sealed);
    match opened.and_then(|content| postcard::from_bytes(&content).map_err(|_| Unsealed::Damaged)) {
        Ok(content) => Ok(content),
        Err(Unsealed::Damaged) => Err(StoreError::Damaged { path, remedy: record.remedy() }),
        Err(Unsealed::NewerVersion(version)) => Err(StoreError::Newer(path, version)),
    }
}

fn check_private(path: &Path, forbidden_mode: u32) -> Result<(), StoreError> {
    let found = path.metadata().map_err(at(path))?;
    let private = found.mode() & forbidden_mode == 0 && found.uid() == nix::unistd::geteuid().as_raw();
    if private { Ok(()) } else { Err(StoreError::Exposed(path.to_owned())) }
}

/// A flush can take seconds on a busy disk, and the agent must keep answering meanwhile.
async fn in_background(work: impl FnOnce() -> io::Result<()> + Send + 'static) -> io::Result<()> {
    spawn_blocking(work).await?
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> StoreError {
    move |error| StoreError::Io(path.to_owned(), error)
}

#[cfg(test)]
mod tests;
