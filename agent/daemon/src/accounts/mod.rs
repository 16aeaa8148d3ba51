//! The account database.

mod groups;
mod shadow;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use tacit_policy::Person;
use zeroize::Zeroizing;

/// `LOGIN_NAME_MAX`.
const MAX_NAME_BYTES: usize = 256;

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

impl Accounts {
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
    let password = shadow::password(&user.name)?;
    Ok(Some(Account {
        password: Password::of(user.passwd.as_bytes(), password),
        name: user.name,
        uid: user.uid.as_raw(),
    }))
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
    let hidden = entry(&shadow, name).and_then(|fields| Some(Password::of_hash(fields.get(1)?.as_bytes())));
    let uid = uid.parse().map_err(io::Error::other)?;
    Ok(Some(Account { name: name.to_owned(), uid, password: Password::of(field.as_bytes(), hidden) }))
}

fn entry<'a>(file: &'a str, name: &str) -> Option<Vec<&'a str>> {
    file.lines().map(|line| line.split(':').collect::<Vec<_>>()).find(|fields| fields[0] == name)
}

impl Password {
    /// As pam_unix reads them: passwd's field, unless that points to shadow's.
    fn of(passwd_field: &[u8], shadow: Option<Self>) -> Self {
        if passwd_field == b"x" { shadow.unwrap_or(Self::Locked) } else { Self::of_hash(passwd_field) }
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
            let hidden = shadow.map(|hash| Password::of_hash(hash.as_bytes()));
            assert_eq!(Password::of(field.as_bytes(), hidden), expected, "{field} {shadow:?}");
        }
    }
}
