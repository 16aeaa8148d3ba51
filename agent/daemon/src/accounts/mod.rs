//! The account database.

mod groups;
mod marks;
mod roll;
mod shadow;

use std::{
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

pub use marks::Marks;
pub use roll::Roll;
use tacit_policy::Person;
use zeroize::Zeroizing;

/// `LOGIN_NAME_MAX`.
const MAX_NAME_BYTES: usize = 256;
const LOCAL_LIST: &str = "/etc/passwd";

#[derive(Clone)]
pub enum Accounts {
    /// Whatever NSS is set to ask.
    System,
    /// A folder with files in the formats of passwd(5), shadow(5) and group(5).
    Files(PathBuf),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Account {
    /// As the database spells it.
    pub name: String,
    pub uid: u32,
    pub password: Password,
    pub marks: Marks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Password {
    Set,
    Empty,
    /// Also where the database does not say, since a locked account must never be let in.
    Locked,
}

#[derive(Debug, thiserror::Error)]
#[error("The account database does not answer: {0}.")]
pub struct AccountsError(#[from] io::Error);

impl Account {
    /// Enough to name an enrolment in the store, and no proof that the account exists.
    pub fn former(name: String, uid: u32) -> Self {
        Self { name, uid, password: Password::Locked, marks: Marks::default() }
    }

    /// `field` is passwd's, and `list` the file that has the local accounts.
    fn new(name: String, uid: u32, field: &[u8], shadow: Option<&[u8]>, list: &Path) -> Self {
        let password = Password::of(field, shadow);
        let hash = if field == b"x" { shadow.unwrap_or_default() } else { field };
        Self { marks: Marks::new(hash, list), name, uid, password }
    }
}

impl Accounts {
    pub fn roll(&self) -> Roll {
        Roll::new(match self {
            Self::System => LOCAL_LIST.into(),
            Self::Files(folder) => folder.join("passwd"),
        })
    }

    /// Everyone whom the database lists with a shell, and with a password that works or is kept elsewhere.
    pub async fn people(&self) -> Result<Vec<Account>, AccountsError> {
        /// `UID_MIN` on every distribution of today.
        const FIRST_PERSON: u32 = 1000;
        let listing = self.ask(|accounts| match accounts {
            Self::System => Ok(Command::new("getent").arg("passwd").output()?.stdout),
            Self::Files(folder) => fs::read(folder.join("passwd")),
        });
        let mut people = Vec::new();
        for line in String::from_utf8_lossy(&listing.await?).lines() {
            let [name, field, .., shell] = line.split(':').collect::<Vec<_>>()[..] else { continue };
            if !shell.ends_with("/nologin") && !shell.ends_with("/false") {
                let can_log_in = |account: &Account| {
                    account.password != Password::Locked || (field != "x" && account.uid >= FIRST_PERSON)
                };
                people.extend(self.find(name).await?.filter(can_log_in));
            }
        }
        Ok(people)
    }

    pub async fn find(&self, name: &str) -> Result<Option<Account>, AccountsError> {
        if name.len() > MAX_NAME_BYTES {
            return Ok(None);
        }
        let name = name.to_owned();
        let account = self.ask(move |accounts| match accounts {
            Self::System => in_system(&name),
            Self::Files(folder) => in_files(&folder, &name),
        });
        // The name becomes part of a path in the store.
        Ok(account.await?.filter(|account| !account.name.contains('/')))
    }

    /// With those of `wanted` that they are in, as a primary group or otherwise.
    pub async fn person(&self, account: &Account, wanted: Vec<String>) -> Person {
        let mut person = Person { name: account.name.clone(), ..Person::default() };
        if wanted.is_empty() {
            return person;
        }
        let (user, names) = (account.name.clone(), wanted.clone());
        let answers = self.ask(move |accounts| match accounts {
            Self::System => groups::in_system(&user, &names),
            Self::Files(folder) => groups::in_files(&folder, &user, &names),
        });
        let mut answers = answers.await.unwrap_or_default().into_iter();
        for group in wanted {
            match answers.next().flatten() {
                Some(true) => person.groups.push(group),
                Some(false) => {}
                None => person.unknown_groups.push(group),
            }
        }
        person
    }

    /// A directory server may take seconds.
    async fn ask<T: Send + 'static>(
        &self,
        lookup: impl FnOnce(Self) -> io::Result<T> + Send + 'static,
    ) -> Result<T, AccountsError> {
        let accounts = self.clone();
        Ok(tokio::task::spawn_blocking(move || lookup(accounts)).await.map_err(io::Error::from)??)
    }
}

fn in_system(name: &str) -> io::Result<Option<Account>> {
    let Some(user) = nix::unistd::User::from_name(name)? else { return Ok(None) };
    let (hidden, field) = (shadow::hash(&user.name)?, user.passwd.as_bytes());
    let hidden = hidden.as_ref().map(|hash| &hash[..]);
    Ok(Some(Account::new(user.name, user.uid.as_raw(), field, hidden, Path::new(LOCAL_LIST))))
}

fn in_files(folder: &Path, name: &str) -> io::Result<Option<Account>> {
    let [passwd, shadow] =
        ["passwd", "shadow"].map(|file| fs::read_to_string(folder.join(file)).map(Zeroizing::new));
    let (passwd, shadow) = (passwd?, shadow?);
    let Some([_, field, uid, ..]) =
        entry(&passwd, name).as_deref().and_then(<[_]>::first_chunk::<3>).copied()
    else {
        return Ok(None);
    };
    let hidden = entry(&shadow, name).and_then(|fields| Some(fields.get(1)?.as_bytes()));
    let uid = uid.parse().map_err(io::Error::other)?;
    Ok(Some(Account::new(name.to_owned(), uid, field.as_bytes(), hidden, &folder.join("passwd"))))
}

fn entry<'a>(file: &'a str, name: &str) -> Option<Vec<&'a str>> {
    file.lines().map(|line| line.split(':').collect::<Vec<_>>()).find(|fields| fields[0] == name)
}

impl Password {
    /// As pam_unix reads them: passwd's field, unless that points to shadow's.
    fn of(passwd_field: &[u8], shadow: Option<&[u8]>) -> Self {
        if passwd_field == b"x" {
            shadow.map_or(Self::Locked, Self::of_hash)
        } else {
            Self::of_hash(passwd_field)
        }
    }

    fn of_hash(hash: &[u8]) -> Self {
        /// The length of a DES hash, the shortest there is. Anything shorter is a marker such as `*` or `NP`.
        const SHORTEST_HASH: usize = 13;
        match hash {
            [] => Self::Empty,
            [b'!' | b'*', ..] => Self::Locked,
            _ if hash.len() < SHORTEST_HASH => Self::Locked,
            _ => Self::Set,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_hash_counts_as_a_password() {
        let hash = "$y$j9T$saltsaltsalt$hash";
        for (field, shadow, expected) in [
            ("x", Some(hash), Password::Set),
            (hash, None, Password::Set),
            ("x", Some(""), Password::Empty),
            ("", Some(hash), Password::Empty),
            ("x", Some("!$y$j9T$saltsaltsalt$hash"), Password::Locked),
            ("x", Some("*"), Password::Locked),
            ("x", Some("NP"), Password::Locked),
            ("x", None, Password::Locked),
            ("*", Some(hash), Password::Locked),
        ] {
            assert_eq!(
                Password::of(field.as_bytes(), shadow.map(str::as_bytes)),
                expected,
                "{field} {shadow:?}"
            );
        }
    }
}
