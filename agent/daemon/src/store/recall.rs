//! Recall's records. Each picture is a file of its own, so a challenge reads only those that it shows.

use std::{collections::BTreeSet, fs, io, path::PathBuf, time::Duration};

use tacit_factors::{
    Factor,
    recall::{
        Picture,
        challenge::{Album, Asked, PictureId, Pool},
    },
};
use tokio::task::spawn_blocking;

use super::{Record, Store, StoreError, at, unseal};
use crate::accounts::Account;

pub(super) const PICTURES: &str = "recall-pictures";

impl Store {
    pub fn pool(&self, account: &Account) -> Result<Option<Pool>, StoreError> {
        self.read(account, Record::Takes(Factor::Recall))
    }

    pub async fn save_pool(&self, account: &Account, pool: &Pool) -> Result<(), StoreError> {
        self.save(account, Record::Takes(Factor::Recall), pool).await
    }

    pub fn album(&self, account: &Account) -> Result<Album, StoreError> {
        Ok(self.read(account, Record::Album)?.unwrap_or_default())
    }

    pub async fn save_album(&self, account: &Account, album: &Album) -> Result<(), StoreError> {
        self.save(account, Record::Album, album).await
    }

    pub fn asked(&self, account: &Account) -> Result<Asked, StoreError> {
        Ok(self.read(account, Record::Asked)?.unwrap_or_default())
    }

    pub async fn save_asked(&self, account: &Account, asked: &Asked) -> Result<(), StoreError> {
        self.save(account, Record::Asked, asked).await
    }

    /// For the screen. They are opened on another thread, since on a slow machine that outlasts the module's patience.
    pub async fn pictures(
        &self,
        account: &Account,
        ids: &[PictureId],
    ) -> Result<Vec<tacit_screen::Picture>, StoreError> {
        let files: Vec<_> = ids
            .iter()
            .copied()
            .map(Record::Picture)
            .map(|record| (record, self.path(account, record)))
            .collect();
        let (key, owner) = (self.keeper.key()?, account.clone());
        let open = move |(record, path): (Record, PathBuf)| {
            // One that is missing is as good as damaged, and has the same remedy.
            unseal(&key, &owner, record, &fs::read(&path).unwrap_or_default(), path)
        };
        let opened = spawn_blocking(move || files.into_iter().map(open).collect()).await;
        opened.map_err(|error| at(&self.folder_of(account))(error.into()))?
    }

    pub async fn save_picture(
        &self,
        account: &Account,
        id: PictureId,
        picture: &Picture,
    ) -> Result<(), StoreError> {
        self.save(account, Record::Picture(id), &serde_bytes::Bytes::new(picture.rgb())).await
    }

    /// One that stays goes with its day, and is never shown meanwhile.
    pub fn drop_pictures(&self, account: &Account, ids: impl Iterator<Item = PictureId>) {
        ids.for_each(|id| _ = fs::remove_file(self.path(account, Record::Picture(id))));
    }

    pub fn keep_pictures(
        &self,
        account: &Account,
        ids: impl Iterator<Item = PictureId>,
    ) -> Result<(), StoreError> {
        let kept = BTreeSet::from_iter(ids.map(|id| self.path(account, Record::Picture(id))));
        self.drop_pictures_unless(account, |path| kept.contains(path))
    }

    /// By their files' times, so even if no record of them opens.
    pub fn drop_pictures_older_than(&self, account: &Account, age: Duration) -> Result<(), StoreError> {
        let age_of = |path: &PathBuf| path.metadata().ok()?.modified().ok()?.elapsed().ok();
        self.drop_pictures_unless(account, |path| age_of(path).is_none_or(|found| found < age))
    }

    /// What has been shown stays on record, so that importing it again does not bring it back.
    pub(super) fn forget_scenes(&self, account: &Account) -> Result<Option<String>, StoreError> {
        self.keep_pictures(account, std::iter::empty())?;
        let set_aside = self.set_aside_if_damaged(account, Record::Asked)?;
        if let Some(mut asked) = self.read::<Asked>(account, Record::Asked)? {
            asked.withdraw();
            let path = self.path(account, Record::Asked);
            super::disk::replace(&path, &self.encode(account, Record::Asked, &asked)?).map_err(at(&path))?;
        }
        Ok(set_aside)
    }

    /// Once it has nothing left to remember. The folder goes too, if that was all there was.
    pub fn drop_asked(&self, account: &Account) {
        _ = fs::remove_file(self.path(account, Record::Asked));
        _ = fs::remove_dir(self.folder_of(account));
    }

    fn drop_pictures_unless(
        &self,
        account: &Account,
        is_kept: impl Fn(&PathBuf) -> bool,
    ) -> Result<(), StoreError> {
        let folder = self.folder_of(account).join(PICTURES);
        let files = match fs::read_dir(&folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            files => files.map_err(at(&folder))?,
        };
        for file in files {
            let path = file.map_err(at(&folder))?.path();
            if !is_kept(&path) {
                fs::remove_file(&path).map_err(at(&path))?;
            }
        }
        // It stays if it holds anything.
        _ = fs::remove_dir(folder);
        Ok(())
    }
}
