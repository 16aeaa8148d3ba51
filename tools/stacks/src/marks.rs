//! The comments by which `disable` knows what `enable` did. Released machines carry them, so they never change.

use ring::digest::{SHA256, digest};

use crate::VENDOR;

/// Ends each line that was added.
pub const ADDED: &str = " # added by tacit enable";
/// Ends an `include` that was made a `substack`.
pub const WAS_INCLUDE: &str = " # was an include before tacit enable";
const COPIED: &str = "# Copied by tacit enable from ";

/// The first row of a copy of a package's file.
pub fn copy_header(name: &str, original: &[u8]) -> Vec<u8> {
    let sum: String =
        digest(&SHA256, original).as_ref()[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{COPIED}/{VENDOR}/{name}, whose SHA-256 began {sum}").into_bytes()
}

pub fn is_copy_header(row: &[u8]) -> bool {
    row.starts_with(COPIED.as_bytes())
}

/// With the first `old` word of a row replaced.
pub fn reword(row: &[u8], old: &str, new: &str) -> Option<Vec<u8>> {
    let row = str::from_utf8(row).ok()?;
    row.split_whitespace().nth(1).filter(|&word| word == old).map(|_| row.replacen(old, new, 1).into_bytes())
}
