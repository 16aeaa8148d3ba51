//! Each kind of file that a user has in the store.

use std::{
    fs::{self, File},
    io,
    os::unix::fs::{FileExt, MetadataExt},
    time::SystemTime,
};

use serde::Serialize;
use tacit_factors::{Factor, recall::challenge::PictureId};
use tacit_policy::Ledger;
use tacit_protocol::marker;
use tacit_screen::Greeting;

use super::{Forearm, Patterns, Recent, Store, StoreError, Voice, at, disk, in_background};
use crate::accounts::Account;

/// The ledger and the holder are padded to this, so that each file keeps one size, within one disk sector. It can then be
/// overwritten in place, whole or not at all, with one flush where a rename needs two, and on a full disk.
const PADDED_BYTES: usize = 256;

#[derive(Clone, Copy)]
pub enum Record {
    Takes(Factor),
    Learnt(Factor),
    Recent,
    Greeting,
    Ledger,
    Holder,
    Album,
    Asked,
    Picture(PictureId),
}

/// A file's inode and time, if it is there.
pub type Stamp = Option<(u64, SystemTime)>;
/// Of each factor's file.
pub type Edition = Vec<Stamp>;

impl Store {
    pub fn patterns(&self, account: &Account) -> Result<Option<Patterns>, StoreError> {
        self.read(account, Record::Takes(Factor::Pattern))
    }

    pub async fn save_patterns(&self, account: &Account, patterns: &Patterns) -> Result<(), StoreError> {
        self.save(account, Record::Takes(Factor::Pattern), patterns).await
    }

    pub fn forearm(&self, account: &Account) -> Result<Option<Forearm>, StoreError> {
        self.read(account, Record::Takes(Factor::Emg))
    }

    pub async fn save_forearm(&self, account: &Account, forearm: &Forearm) -> Result<(), StoreError> {
        self.save(account, Record::Takes(Factor::Emg), forearm).await
    }

    /// One that a power cut has torn is started afresh, and so locks nobody out.
    pub fn recent(&self, account: &Account) -> Recent {
        self.read(account, Record::Recent).ok().flatten().unwrap_or_default()
    }

    /// Unflushed, since it is written in every attempt.
    pub fn write_recent(&self, account: &Account, recent: &Recent) -> Result<(), StoreError> {
        let (path, sealed) =
            (self.path(account, Record::Recent), self.encode(account, Record::Recent, recent)?);
        disk::replace_unflushed(&path, &sealed).map_err(at(&path))
    }

    pub fn voice(&self, account: &Account) -> Result<Option<Voice>, StoreError> {
        self.read(account, Record::Takes(Factor::Voice))
    }

    pub async fn save_voice(&self, account: &Account, voice: &Voice) -> Result<(), StoreError> {
        self.save(account, Record::Takes(Factor::Voice), voice).await
    }

    /// Changes whenever a factor is enrolled or removed. Recall, which changes by itself, is read anew at each use.
    pub fn edition(&self, account: &Account) -> Edition {
        let stamp = |&factor| self.stamp(account, Record::Takes(factor));
        Factor::ALL.iter().filter(|&&factor| factor != Factor::Recall).map(stamp).collect()
    }

    pub fn stamp(&self, account: &Account, record: Record) -> Stamp {
        let found = self.path(account, record).metadata().ok()?;
        Some((found.ino(), found.modified().ok()?))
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

    /// A missing ledger has seen no password, so deleting it opens no door that a password guards.
    pub fn ledger(&self, account: &Account) -> Result<Ledger, StoreError> {
        Ok(self.read(account, Record::Ledger)?.unwrap_or_default())
    }

    /// For changes in the user's favour, which a power cut may undo without harm.
    pub fn write_ledger(&self, account: &Account, ledger: &Ledger) -> Result<File, StoreError> {
        self.write_in_place(account, Record::Ledger, ledger)
    }

    pub(super) fn write_in_place(
        &self,
        account: &Account,
        record: Record,
        value: &impl Serialize,
    ) -> Result<File, StoreError> {
        let path = self.path(account, record);
        let mut content = [0; PADDED_BYTES];
        postcard::to_slice(value, &mut content).map_err(io::Error::other).map_err(at(&path))?;
        let sealed = self.seal(account, record, &content)?;
        let written = match File::options().write(true).open(&path) {
            // A damaged holder may be longer.
            Ok(file) if matches!(record, Record::Holder) => {
                file.write_all_at(&sealed, 0).and_then(|()| file.set_len(sealed.len() as u64)).map(|()| file)
            }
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

    /// Deletes what opens, and sets aside what does not. Returns sentences that say where. With the last factor
    /// goes everything else.
    pub fn remove(&self, account: &Account, factors: &[Factor]) -> Result<String, StoreError> {
        let has_recall = factors.contains(&Factor::Recall);
        let mut kept =
            if has_recall { self.forget_scenes(account)?.unwrap_or_default() } else { String::new() };
        let mut delete = |record| {
            kept.extend(self.set_aside_if_damaged(account, record)?);
            let path = self.path(account, record);
            let deleted = || fs::remove_file(&path).and_then(|()| disk::sync_entry(&path));
            if path.exists() { deleted().map_err(at(&path)) } else { Ok(()) }
        };
        factors
            .iter()
            .flat_map(|&factor| [Record::Learnt(factor), Record::Takes(factor)])
            .try_for_each(&mut delete)?;
        if factors.contains(&Factor::Emg) {
            delete(Record::Recent)?;
        }
        if has_recall {
            delete(Record::Album)?;
        }
        if !self.is_enrolled(account) {
            [Record::Greeting, Record::Ledger, Record::Holder].into_iter().try_for_each(delete)?;
            _ = marker::path(&self.folder, &account.name).map(fs::remove_file);
            // It stays if it holds a file that was set aside, or the record of scenes that must not return.
            _ = fs::remove_dir(self.folder_of(account));
        }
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
            Record::Takes(Factor::Emg) => self.forearm(account).map(drop),
            Record::Takes(Factor::Voice) => self.voice(account).map(drop),
            Record::Takes(Factor::Recall) => self.pool(account).map(drop),
            Record::Asked => self.asked(account).map(drop),
            // They are short-lived, and must not outlive their days by being set aside.
            Record::Album | Record::Picture(_) => Ok(()),
            Record::Learnt(_) | Record::Recent | Record::Holder => Ok(()),
            Record::Greeting => self.greeting(account).map(drop),
            Record::Ledger => self.ledger(account).map(drop),
        };
        match opened {
            Err(StoreError::Damaged { .. } | StoreError::Newer(..)) => {}
            Err(error) if error.is_of_lost_key() => {}
            other => return other.map(|()| None),
        }
        let aside = disk::set_aside(&path).map_err(at(&path))?;
        Ok(Some(format!(" A file that did not open is kept as {}.", aside.display())))
    }
}

impl Record {
    pub(super) fn label(self) -> String {
        let name = match self {
            Self::Takes(factor) => factor.name(),
            Self::Learnt(factor) => return format!("{factor}-learnt"),
            Self::Recent => "emg-recent",
            Self::Greeting => "phrase",
            Self::Ledger => "tries",
            Self::Holder => "account",
            Self::Album => "recall-scenes",
            Self::Asked => "recall-asked",
            Self::Picture(PictureId(id)) => return format!("{}/{id:016x}", super::recall::PICTURES),
        };
        name.to_owned()
    }

    pub(super) fn remedy(self) -> &'static str {
        match self {
            Self::Takes(Factor::Pattern) => "tacit remove, then tacit enroll",
            Self::Takes(Factor::Emg) | Self::Recent => "tacit remove emg, then tacit enroll emg",
            Self::Takes(Factor::Voice) => "tacit remove voice, then tacit enroll voice",
            Self::Takes(Factor::Recall) | Self::Album | Self::Asked | Self::Picture(_) => {
                "tacit recall forget, then tacit recall import PATH"
            }
            Self::Learnt(_) => "tacit restore",
            Self::Greeting => "tacit phrase",
            Self::Ledger => "sudo tacit reset",
            Self::Holder => "tacit verify --practice",
        }
    }
}
