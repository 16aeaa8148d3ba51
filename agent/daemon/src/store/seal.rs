//! The envelope of every file in the store:
//!
//! ```text
//! "TACIT\0" | version (u16, little-endian) | nonce (12 bytes) | ChaCha20-Poly1305 of the content, with its tag
//! ```
//!
//! The tag also covers the first eight bytes, and whose file it is and of what, so a swapped file does not open.

use ring::{
    aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey},
    rand::{SecureRandom, SystemRandom},
};
use zeroize::Zeroizing;

use crate::accounts::Account;

const MAGIC: &[u8; 6] = b"TACIT\0";
const VERSION: u16 = 1;
const KEY_BYTES: usize = 32;

#[derive(Clone)]
pub struct Key(LessSafeKey);

#[derive(Debug, PartialEq, Eq)]
pub enum Unsealed {
    /// Or sealed for another user, factor or key. The tag cannot tell these apart.
    Damaged,
    NewerVersion(u16),
}

impl Key {
    pub fn generate() -> Option<Zeroizing<[u8; KEY_BYTES]>> {
        random().map(Zeroizing::new)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        UnboundKey::new(&CHACHA20_POLY1305, bytes).ok().map(|key| Self(LessSafeKey::new(key)))
    }

    pub fn seal(&self, account: &Account, label: &str, content: &[u8]) -> Option<Vec<u8>> {
        let nonce: [u8; NONCE_LEN] = random()?;
        let mut sealed = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &nonce, content].concat();
        let start = sealed.len() - content.len();
        let binding = binding(VERSION, account, label);
        let tag = self
            .0
            .seal_in_place_separate_tag(Nonce::assume_unique_for_key(nonce), binding, &mut sealed[start..])
            .ok()?;
        sealed.extend(tag.as_ref());
        Some(sealed)
    }

    pub fn open(
        &self,
        account: &Account,
        label: &str,
        sealed: &[u8],
    ) -> Result<Zeroizing<Vec<u8>>, Unsealed> {
        let parts = sealed
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk)
            .and_then(|(version, rest)| Some((version, rest.split_first_chunk()?)));
        let (&version, (&nonce, content)) = parts.ok_or(Unsealed::Damaged)?;
        let version = u16::from_le_bytes(version);
        let mut content = Zeroizing::new(content.to_vec());
        let opened = self.0.open_in_place(
            Nonce::assume_unique_for_key(nonce),
            binding(version, account, label),
            &mut content,
        );
        let length = opened.map_err(|_| Unsealed::Damaged)?.len();
        if version != VERSION {
            return Err(Unsealed::NewerVersion(version));
        }
        content.truncate(length);
        Ok(content)
    }
}

/// Neither a label nor a name holds a NUL, so no two bindings are the same bytes.
fn binding(version: u16, account: &Account, label: &str) -> Aad<Vec<u8>> {
    let (version, uid) = (version.to_le_bytes(), account.uid.to_le_bytes());
    Aad::from([MAGIC.as_slice(), &version, &uid, label.as_bytes(), b"\0", account.name.as_bytes()].concat())
}

fn random<const N: usize>() -> Option<[u8; N]> {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).ok().map(|()| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn account(name: &str, uid: u32) -> Account {
        Account::former(name.to_owned(), uid)
    }

    #[test]
    fn a_file_opens_only_for_its_key_name_uid_and_factor() {
        let (key, alice) = (Key::from_bytes(&[1; 32]).unwrap(), account("alice", 1000));
        let sealed = key.seal(&alice, "pattern", b"secret").unwrap();
        assert_eq!(*key.open(&alice, "pattern", &sealed).unwrap(), b"secret");
        assert!(!sealed.windows(6).any(|window| window == b"secret"));
        assert_ne!(sealed, key.seal(&alice, "pattern", b"secret").unwrap());
        for refused in [
            key.open(&account("alice", 1001), "pattern", &sealed),
            key.open(&account("bob", 1000), "pattern", &sealed),
            key.open(&alice, "tries", &sealed),
            Key::from_bytes(&[2; 32]).unwrap().open(&alice, "pattern", &sealed),
        ] {
            assert_eq!(refused.unwrap_err(), Unsealed::Damaged);
        }
    }

    #[test]
    fn every_flipped_bit_and_every_cut_is_noticed() {
        let (key, alice) = (Key::from_bytes(&[1; 32]).unwrap(), account("alice", 1000));
        let sealed = key.seal(&alice, "pattern", b"secret").unwrap();
        for bit in 0..8 * sealed.len() {
            let mut damaged = sealed.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(key.open(&alice, "pattern", &damaged).unwrap_err(), Unsealed::Damaged);
            assert_eq!(key.open(&alice, "pattern", &sealed[..bit / 8]).unwrap_err(), Unsealed::Damaged);
        }
    }
}
