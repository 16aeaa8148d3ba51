//! The store's key: sealed by the TPM in `key.tpm`, or as it is in `key`. Where both exist the second counts, since
//! it has been restored from a backup or is on its way into the TPM.

use std::{
    fs, io,
    iter::successors,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use tacit_protocol::report::KeyPlace;
use tokio::{sync::watch, task::spawn_blocking};
use zeroize::Zeroizing;

use super::{StoreError, Tpm, at, check_private, disk, seal::Key};

/// A TPM that fails may yet answer, as when its driver is loaded late. The wait for that doubles up to this.
const LONGEST_WAIT: Duration = Duration::from_secs(128);

#[derive(Clone)]
pub struct Keeper {
    plain: PathBuf,
    sealed: PathBuf,
    tpm: Option<Tpm>,
    /// `None` until the TPM has been asked.
    said: watch::Sender<Option<Said>>,
    last: Arc<Mutex<Option<(Stamp, Key)>>>,
}

/// A file's inode, time of change and mode.
type Stamp = (u64, i64, i64, u32);

/// The TPM takes up to seconds, so its answer is kept.
#[derive(Clone)]
enum Said {
    Nothing,
    Opened { sealed: Vec<u8>, key: Zeroizing<Vec<u8>> },
    Failed(String),
}

impl Keeper {
    pub(super) fn new(folder: &Path, tpm: Option<Tpm>) -> Self {
        let said = watch::Sender::new(tpm.is_none().then_some(Said::Nothing));
        Self { plain: folder.join("key"), sealed: folder.join("key.tpm"), tpm, said, last: Arc::default() }
    }

    /// As the agent starts: opens a sealed key, or seals one that is not.
    pub async fn consult_tpm(self) {
        for wait in successors(Some(Duration::from_secs(1)), |&wait| Some(LONGEST_WAIT.min(2 * wait))) {
            let keeper = self.clone();
            let said = match spawn_blocking(move || keeper.ask()).await {
                Ok(Ok(said)) => said,
                Ok(Err(error)) => Said::Failed(error.to_string()),
                Err(error) => Said::Failed(error.to_string()),
            };
            self.said.send_if_modified(|last| {
                // An enrolment may have made a key meanwhile.
                let is_news = !matches!(last, Some(Said::Opened { .. }));
                is_news.then(|| *last = Some(said)).is_some()
            });
            let Err(error @ StoreError::KeyLost(_)) = self.key() else { return };
            if wait.as_secs() == 1 {
                tracing::error!("{error}");
            }
            tokio::time::sleep(wait).await;
        }
    }

    pub async fn ready(&self) {
        _ = self.said.subscribe().wait_for(Option::is_some).await;
    }

    /// An attempt needs it a dozen times, so it is read again only once its file has changed in any way.
    pub(super) fn key(&self) -> Result<Key, StoreError> {
        let found = self.plain.metadata().or_else(|_| self.sealed.metadata()).ok();
        let stamp = found.map(|found| (found.ino(), found.ctime(), found.ctime_nsec(), found.mode()));
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, key)) = last.as_ref().filter(|(then, _)| Some(*then) == stamp) {
            return Ok(key.clone());
        }
        self.read_key().inspect(|key| *last = stamp.map(|stamp| (stamp, key.clone())))
    }

    fn read_key(&self) -> Result<Key, StoreError> {
        if let Some(bytes) = read(&self.plain)? {
            return Key::from_bytes(&bytes).ok_or_else(|| StoreError::BadKey(self.plain.clone()));
        }
        let found = read(&self.sealed)?.ok_or_else(|| StoreError::NoKey(self.plain.clone()))?;
        match &*self.said.borrow() {
            Some(Said::Opened { sealed, key }) if *sealed == *found => {
                Key::from_bytes(key).ok_or_else(|| StoreError::BadKey(self.sealed.clone()))
            }
            Some(Said::Failed(cause)) => Err(StoreError::KeyLost(cause.clone())),
            None => Err(StoreError::KeyAwaited),
            _ if self.tpm.is_none() => Err(StoreError::KeyLost("there is no TPM".to_owned())),
            _ => Err(StoreError::KeyUnread(self.sealed.clone())),
        }
    }

    pub fn place(&self) -> KeyPlace {
        let has_tpm = self.tpm.as_ref().is_some_and(Tpm::is_present);
        match (self.plain.exists(), &*self.said.borrow()) {
            (true, Some(Said::Failed(cause))) if has_tpm => KeyPlace::FileBesideTpm(cause.clone()),
            (true, _) if has_tpm => KeyPlace::FileBesideTpm("it came after the agent started".to_owned()),
            (true, _) => KeyPlace::File,
            (false, _) if self.sealed.exists() => KeyPlace::Tpm,
            (false, _) => KeyPlace::NoneYet,
        }
    }

    /// In place of one that is missing or lost, which is kept aside.
    pub(super) fn make_key(&self) -> io::Result<()> {
        let key = Key::generate().ok_or_else(|| io::Error::other("the kernel gives no random numbers"))?;
        for old in [&self.plain, &self.sealed].into_iter().filter(|old| old.exists()) {
            disk::set_aside(old)?;
        }
        let said = self.seal(&*key).unwrap_or_else(|error| Said::Failed(error.to_string()));
        if !matches!(said, Said::Opened { .. }) {
            disk::create(&self.plain, &*key)?;
        }
        self.said.send_replace(Some(said));
        Ok(())
    }

    fn ask(&self) -> io::Result<Said> {
        let Some(tpm) = &self.tpm else { return Ok(Said::Nothing) };
        match [&self.plain, &self.sealed].map(|path| read(path).map_err(io::Error::other)) {
            [Ok(Some(key)), _] if Key::from_bytes(&key).is_some() => self.seal(&key),
            [Ok(None), Ok(Some(sealed))] => {
                Ok(Said::Opened { key: tpm.unseal(&sealed)?, sealed: sealed.to_vec() })
            }
            _ => Ok(Said::Nothing),
        }
    }

    /// The plain file goes only once the TPM has shown that it gives the key back.
    fn seal(&self, key: &[u8]) -> io::Result<Said> {
        let Some(tpm) = self.tpm.as_ref().filter(|tpm| tpm.is_present()) else { return Ok(Said::Nothing) };
        let sealed = tpm.seal(key)?;
        if self.sealed.exists() {
            disk::set_aside(&self.sealed)?;
        }
        disk::create(&self.sealed, &sealed)?;
        let opened = Said::Opened { sealed, key: Zeroizing::new(key.to_vec()) };
        // Attempts go on meanwhile, and must find one or the other.
        self.said.send_modify(|said| {
            *said = Some(opened.clone());
            _ = fs::remove_file(&self.plain);
        });
        _ = disk::sync_entry(&self.plain);
        Ok(opened)
    }
}

fn read(path: &Path) -> Result<Option<Zeroizing<Vec<u8>>>, StoreError> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => {
            let bytes = Zeroizing::new(other.map_err(at(path))?);
            check_private(path, 0o077).map(|()| Some(bytes))
        }
    }
}
