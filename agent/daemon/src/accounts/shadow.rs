//! getspnam_r, which no safe crate that we use wraps.
#![allow(unsafe_code)]

use std::{
    ffi::{CStr, CString},
    io,
    mem::MaybeUninit,
    ptr,
};

use zeroize::Zeroizing;

/// Far above any entry: a name, a hash and seven numbers.
const BUFFER_BYTES: usize = 16 << 10;

pub(super) fn hash(name: &str) -> io::Result<Option<Zeroizing<Vec<u8>>>> {
    let name = CString::new(name)?;
    let mut entry = MaybeUninit::uninit();
    let mut buffer = Zeroizing::new(vec![0; BUFFER_BYTES]);
    let mut found = ptr::null_mut();
    // SAFETY: every pointer is to live memory of the stated type and size.
    let code = unsafe {
        libc::getspnam_r(name.as_ptr(), entry.as_mut_ptr(), buffer.as_mut_ptr(), buffer.len(), &raw mut found)
    };
    if code != 0 && code != libc::ENOENT {
        return Err(io::Error::from_raw_os_error(code));
    }
    // SAFETY: `found` is null or points to `entry`, filled in.
    let hash = unsafe { found.as_ref() }.map(|entry| entry.sp_pwdp).filter(|hash| !hash.is_null());
    // SAFETY: the hash is a C string in `buffer`.
    Ok(hash.map(|hash| Zeroizing::new(unsafe { CStr::from_ptr(hash) }.to_bytes().to_vec())))
}
