//! The sealed store:
//!
//! ```text
//! key
//! enrolled/NAME
//! users/UID-NAME/pattern
//! users/UID-NAME/phrase
//! users/UID-NAME/tries
//! ```

mod disk;
mod error;
mod patterns;
mod seal;

use std::{
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{FileExt, MetadataExt, PermissionsExt},
    path::{Path, PathBuf},
    time::SystemTime,
};

pub use error::StoreError;
pub use patterns::{Patterns, Taken};
use serde::{Serialize, de::DeserializeOwned};
use tacit_factors::Factor;
use tacit_policy::Ledger;
use tacit_protocol::marker;
use tacit_screen::Greeting;
use tokio::{
    sync::{Mutex, MutexGuard},
    task::spawn_blocking,
};
use zeroize::Zeroizing;

use self::seal::{Key, Unsealed};
use crate::{
    accounts::{Account, Password},
    agent::now,
};

/// The ledger is padded to this, so that its file keeps one size, within one disk sector. It can then be
/// overwritten in place, whole or not at all, with one flush where a rename needs two, and on a full disk.
const LEDGER_BYTES: usize = 256;

pub struct Store {
    folder: PathBuf,
    writer: Mutex<()>,
}

#[derive(Clone, Copy)]
pub enum Record {
    Takes(Factor),
    Greeting,
    Ledger,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let folder = std::path::absolute(folder).map_err(at(folder))?;
        // Others may pass through to a marker, and can list nothing.
        for (path, mode) in
            [(&folder, 0o711), (&folder.join("enrolled"), 0o711), (&folder.join("users"), 0o700)]
        {
            disk::make_folder(path).map_err(at(path))?;
            check_private(path, 0o066)?;
            fs::set_permissions(path, Permissions::from_mode(mode)).map_err(at(path))?;
        }
        Ok(Self { folder, writer: Mutex::default() })
    }

    /// Held from reading an enrolment to saving it.
    pub async fn writer(&self) -> MutexGuard<'_, ()> {
        self.writer.lock().await
    }

    /// Whether there is an enrolment, sound or not.
    pub fn is_enrolled(&self, account: &Account) -> bool {
        Factor::ALL.iter().any(|&factor| self.path(account, Record::Takes(factor)).exists())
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
        self.key().map(drop)
    }

    /// The name and uid of everyone with an enrolment, by name.
    pub fn users(&self) -> Result<Vec<(String, u32)>, StoreError> {
        let folder = self.folder.join("users");
        let mut users = Vec::new();
        for entry in fs::read_dir(&folder).map_err(at(&folder))? {
            let entry = entry.map_err(at(&folder))?;
            if Factor::ALL.iter().any(|factor| entry.path().join(factor.name()).exists()) {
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

    pub fn patterns(&self, account: &Account) -> Result<Option<Patterns>, StoreError> {
        self.read(account, Record::Takes(Factor::Pattern))
    }

    pub async fn save_patterns(&self, account: &Account, patterns: &Patterns) -> Result<(), StoreError> {
        self.save(account, Record::Takes(Factor::Pattern), patterns).await
    }

    pub fn greeting(&self, account: &Account) -> Result<Option<Greeting>, StoreError> {
        Ok(self.read(account, Record::Greeting)?.flatten())
    }

    pub async fn save_greeting(
        &self,
        account: &Account,
        greeting: &Option<Greeting>,
    ) -> Result<(), StoreError> {
        self.save(account, Record::Greeting, greeting).await
    }

    async fn save(
        &self,
        account: &Account,
        record: Record,
        content: &impl Serialize,
    ) -> Result<(), StoreError> {
        let path = self.path(account, record);
        let content =
            Zeroizing::new(postcard::to_stdvec(content).map_err(io::Error::other).map_err(at(&path))?);
        let (sealed, target) = (self.seal(account, record, &content)?, path.clone());
        in_background(move || disk::replace(&target, &sealed)).await.map_err(at(&path))
    }

    /// A missing ledger has seen no password, so deleting it opens no door that a password guards.
    pub fn ledger(&self, account: &Account) -> Result<Ledger, StoreError> {
        Ok(self.read(account, Record::Ledger)?.unwrap_or_default())
    }

    /// For changes in the user's favour, which a power cut may undo without harm.
    pub fn write_ledger(&self, account: &Account, ledger: &Ledger) -> Result<File, StoreError> {
        let path = self.path(account, Record::Ledger);
        let mut content = [0; LEDGER_BYTES];
        postcard::to_slice(ledger, &mut content).map_err(io::Error::other).map_err(at(&path))?;
        let sealed = self.seal(account, Record::Ledger, &content)?;
        let written = match File::options().write(true).open(&path) {
            Ok(file) => file.write_all_at(&sealed, 0).map(|()| file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                disk::create(&path, &sealed).and_then(|()| File::open(&path))
            }
            Err(error) => Err(error),
        };
        written.map_err(at(&path))
    }

    pub async fn write_ledger_durably(&self, account: &Account, ledger: Ledger) -> Result<(), StoreError> {
        let file = self.write_ledger(account, &ledger)?;
        in_background(move || file.sync_data()).await.map_err(at(&self.path(account, Record::Ledger)))
    }

    /// Deletes what opens, and sets aside what does not. Returns sentences that say where.
    pub fn remove(&self, account: &Account) -> Result<String, StoreError> {
        let mut kept = String::new();
        for record in
            Factor::ALL.iter().map(|&factor| Record::Takes(factor)).chain([Record::Greeting, Record::Ledger])
        {
            kept.extend(self.set_aside_if_damaged(account, record)?);
            let path = self.path(account, record);
            if path.exists() {
                fs::remove_file(&path).and_then(|()| disk::sync_entry(&path)).map_err(at(&path))?;
            }
        }
        _ = marker::path(&self.folder, &account.name).map(fs::remove_file);
        // It stays if it holds a file that was set aside.
        _ = fs::remove_dir(self.folder_of(account));
        Ok(kept)
    }

    /// A file that does not open may yet be wanted, with the right key or a newer Tacit, so it is never destroyed.
    pub fn set_aside_if_damaged(
        &self,
        account: &Account,
        record: Record,
    ) -> Result<Option<String>, StoreError> {
        let path = self.path(account, record);
        let opened = match record {
            Record::Takes(Factor::Pattern) => self.patterns(account).map(drop),
            Record::Takes(_) => Ok(()),
            Record::Greeting => self.greeting(account).map(drop),
            Record::Ledger => self.ledger(account).map(drop),
        };
        match opened {
            Err(StoreError::Damaged { .. } | StoreError::Newer(..) | StoreError::NoKey(_)) => {}
            other => return other.map(|()| None),
        }
        let names = (now().0..).map(|time| path.with_extension(format!("damaged-{time}")));
        let aside = names.into_iter().find(|name| !name.exists()).unwrap_or_default();
        fs::rename(&path, &aside).and_then(|()| disk::sync_entry(&path)).map_err(at(&path))?;
        Ok(Some(format!(" A file that did not open is kept as {}.", aside.display())))
    }

    fn read<T: DeserializeOwned>(&self, account: &Account, record: Record) -> Result<Option<T>, StoreError> {
        let path = self.path(account, record);
        let sealed = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(at(&path))?,
        };
        let opened = self.key()?.open(account, record.label(), &sealed);
        match opened.and_then(|content| postcard::from_bytes(&content).map_err(|_| Unsealed::Damaged)) {
            Ok(content) => Ok(Some(content)),
            Err(Unsealed::Damaged) => Err(StoreError::Damaged { path, remedy: record.remedy() }),
            Err(Unsealed::NewerVersion(version)) => Err(StoreError::Newer(path, version)),
        }
    }

    /// A key is made only while nobody is enrolled, so a mislaid one is never replaced.
    fn seal(&self, account: &Account, record: Record, content: &[u8]) -> Result<Vec<u8>, StoreError> {
        let no_randomness = || at(&self.folder)(io::Error::other("the kernel gives no random numbers"));
        let key = match (self.key(), record) {
            (Err(StoreError::NoKey(path)), Record::Takes(_)) if self.users()?.is_empty() => {
                disk::create(&path, &*Key::generate().ok_or_else(no_randomness)?).map_err(at(&path))?;
                self.key()?
            }
            (key, _) => key?,
        };
        key.seal(account, record.label(), content).ok_or_else(no_randomness)
    }

    fn key(&self) -> Result<Key, StoreError> {
        let path = self.folder.join("key");
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(StoreError::NoKey(path)),
            other => Zeroizing::new(other.map_err(at(&path))?),
        };
        check_private(&path, 0o077)?;
        Key::from_bytes(&bytes).ok_or(StoreError::BadKey(path))
    }

    fn folder_of(&self, account: &Account) -> PathBuf {
        self.folder.join(format!("users/{}-{}", account.uid, account.name))
    }

    fn path(&self, account: &Account, record: Record) -> PathBuf {
        self.folder_of(account).join(record.label())
    }
}

impl Record {
    fn label(self) -> &'static str {
        match self {
            Self::Takes(factor) => factor.name(),
            Self::Greeting => "phrase",
            Self::Ledger => "tries",
        }
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::Takes(_) => "tacit remove, then tacit enroll",
            Self::Greeting => "tacit phrase",
            Self::Ledger => "sudo tacit reset",
        }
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
