//! How the module knows who is enrolled while the agent cannot tell it. An enrolled user's empty answer must not
//! reach the password module even then, or pressing Enter from habit would lock them out through pam_faillock.

use std::path::{Path, PathBuf};

/// An empty file, which the agent touches whenever it finds the user enrolled and with a password.
pub fn path(state: &Path, user: &str) -> Option<PathBuf> {
    (!user.contains('/')).then(|| state.join("enrolled").join(user))
}

/// A marker that is older than the password file proves nothing: the password may have been emptied since, and
/// an empty answer would then be the right one.
pub fn is_current(state: &Path, user: &str) -> bool {
    let changed = |path: &Path| path.metadata().ok().filter(|found| found.is_file())?.modified().ok();
    path(state, user).and_then(|marker| changed(&marker)) > changed(Path::new("/etc/shadow"))
}
