use std::{io, path::PathBuf};

const ENROL_AGAIN: &str =
    "enrol again: run sudo tacit remove --all, then sudo tacit setup. Your password still works.";

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{} is damaged, or was sealed for another user or machine. Restore it, or run: {remedy}", path.display())]
    Damaged { path: PathBuf, remedy: &'static str },
    #[error("{path} has format {1}, from a newer Tacit. Upgrade Tacit.", path = .0.display())]
    Newer(PathBuf, u16),
    #[error("The store's key, {}, is missing. Restore it, or {ENROL_AGAIN}", .0.display())]
    NoKey(PathBuf),
    #[error("The store's key, {}, is damaged. Restore it, or {ENROL_AGAIN}", .0.display())]
    BadKey(PathBuf),
    #[error(
        "The TPM does not give the store's key back ({0}). If it is off, switch it on; if not, try sudo systemctl restart tacitd. Failing that the key is lost, so {ENROL_AGAIN}"
    )]
    KeyLost(String),
    #[error("The store's key, {}, has changed since the agent started. Run: sudo systemctl restart tacitd", .0.display())]
    KeyUnread(PathBuf),
    #[error("The TPM has not given the store's key yet. Try again in a moment.")]
    KeyAwaited,
    #[error("Others can reach {path}. Run: chown root {path}; chmod go-rw {path}", path = .0.display())]
    Exposed(PathBuf),
    #[error("{path}: {1}.", path = .0.display())]
    Io(PathBuf, io::Error),
}

impl StoreError {
    pub(super) fn is_of_lost_key(&self) -> bool {
        matches!(self, Self::NoKey(_) | Self::BadKey(_) | Self::KeyLost(_))
    }
}

impl From<StoreError> for tacit_protocol::Error {
    fn from(error: StoreError) -> Self {
        Self::Unavailable(error.to_string())
    }
}
