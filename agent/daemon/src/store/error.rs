use std::{io, path::PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{} is damaged, or was sealed for another user or machine. Restore it, or run: {remedy}", path.display())]
    Damaged { path: PathBuf, remedy: &'static str },
    #[error("{path} has format {1}, from a newer Tacit. Upgrade Tacit.", path = .0.display())]
    Newer(PathBuf, u16),
    #[error("The store's key, {}, is missing. Restore it, or run `tacit remove` for everyone and enrol again.", .0.display())]
    NoKey(PathBuf),
    #[error("The store's key, {}, is damaged. Restore it, or move it away and enrol again.", .0.display())]
    BadKey(PathBuf),
    #[error("Others can reach {path}. Run: chown root {path}; chmod go= {path}", path = .0.display())]
    Exposed(PathBuf),
    #[error("{path}: {1}.", path = .0.display())]
    Io(PathBuf, io::Error),
}

impl From<StoreError> for tacit_protocol::Error {
    fn from(error: StoreError) -> Self {
        Self::Unavailable(error.to_string())
    }
}
