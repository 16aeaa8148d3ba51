//! An export, inside its encryption:
//!
//! ```text
//! "TACIT-EXPORT\0" | version (u16) | for each user: length (u32), name, length (u32), the agent's bundle
//! ```
//!
//! Numbers are little-endian. age itself notices a file that was changed or cut short.

use std::io::{self, BufRead, Write};

use anyhow::{Context, ensure};
use tacit_protocol::MAX_BUNDLE_BYTES;
use zeroize::Zeroizing;

const MAGIC: &[u8; 13] = b"TACIT-EXPORT\0";
const VERSION: u16 = 1;

pub fn write_header(out: &mut impl Write) -> io::Result<()> {
    out.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())
}

pub fn write_user(out: &mut impl Write, name: &str, bundle: &[u8]) -> io::Result<()> {
    [name.as_bytes(), bundle].into_iter().try_for_each(|part| {
        out.write_all(&u32::try_from(part.len()).map_err(io::Error::other)?.to_le_bytes())?;
        out.write_all(part)
    })
}

/// Gives `each` every user's name and bundle, one at a time.
pub fn read(
    mut from: impl BufRead,
    mut each: impl FnMut(String, &[u8]) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let mut header = [0; MAGIC.len() + 2];
    let is_ours = match from.read_exact(&mut header) {
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            return Err(error).context("it is damaged");
        }
        read => read.is_ok() && header.starts_with(MAGIC),
    };
    ensure!(is_ours, "it is encrypted with age, but is no export of Tacit's");
    let version = u16::from_le_bytes([header[MAGIC.len()], header[MAGIC.len() + 1]]);
    ensure!(version == VERSION, "it has format {version}, from a newer Tacit. Upgrade Tacit");
    while !from.fill_buf().context("it is damaged")?.is_empty() {
        let (name, bundle) =
            part(&mut from).and_then(|name| Ok((name, part(&mut from)?))).context("it is damaged")?;
        each(String::from_utf8_lossy(&name).into_owned(), &bundle)?;
    }
    Ok(())
}

fn part(from: &mut impl BufRead) -> io::Result<Zeroizing<Vec<u8>>> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let length = Some(u32::from_le_bytes(length) as usize).filter(|&length| length <= MAX_BUNDLE_BYTES);
    let mut part = Zeroizing::new(vec![0; length.ok_or(io::ErrorKind::FileTooLarge)?]);
    from.read_exact(&mut part).map(|()| part)
}
