use std::{
    fs::File,
    io::{self, BufWriter, Write},
};

use nix::{
    fcntl::{FcntlArg, SealFlag, fcntl},
    sys::memfd::{MFdFlags, memfd_create},
};

/// What `write` gives, in memory that nobody can change, which is the only kind of descriptor that the agent reads.
pub fn sealed(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<File> {
    let file = File::from(memfd_create(c"tacit", MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING)?);
    let mut writer = BufWriter::new(file);
    write(&mut writer)?;
    let file = writer.into_inner()?;
    fcntl(
        &file,
        FcntlArg::F_ADD_SEALS(SealFlag::F_SEAL_WRITE | SealFlag::F_SEAL_GROW | SealFlag::F_SEAL_SHRINK),
    )?;
    Ok(file)
}
