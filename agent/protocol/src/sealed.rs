use std::{
    fs::File,
    io::{self, BufWriter, Write},
    os::{fd::OwnedFd, unix::fs::FileExt},
};

use nix::{
    fcntl::{FcntlArg, SealFlag, fcntl},
    sys::memfd::{MFdFlags, memfd_create},
};
use zeroize::Zeroizing;

const SEALS: SealFlag = SealFlag::F_SEAL_WRITE.union(SealFlag::F_SEAL_GROW).union(SealFlag::F_SEAL_SHRINK);

/// What `write` gives, in memory that nobody can change, which is the only kind of descriptor that the agent reads.
pub fn sealed(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<File> {
    let file = File::from(memfd_create(c"tacit", MFdFlags::MFD_CLOEXEC | MFdFlags::MFD_ALLOW_SEALING)?);
    let mut writer = BufWriter::new(file);
    write(&mut writer)?;
    let file = writer.into_inner()?;
    fcntl(&file, FcntlArg::F_ADD_SEALS(SEALS))?;
    Ok(file)
}

/// The bytes of what [`sealed`] made. Any other file could stall the reader, or change under it.
pub fn read_sealed(descriptor: OwnedFd, max_bytes: usize) -> io::Result<Zeroizing<Vec<u8>>> {
    let file = File::from(descriptor);
    if !fcntl(&file, FcntlArg::F_GET_SEALS)
        .is_ok_and(|seals| SealFlag::from_bits_truncate(seals).contains(SEALS))
    {
        return Err(io::Error::other("they must come in a sealed memfd"));
    }
    let length = usize::try_from(file.metadata()?.len()).ok().filter(|&length| length <= max_bytes);
    let mut bytes = Zeroizing::new(vec![0; length.ok_or(io::ErrorKind::FileTooLarge)?]);
    file.read_exact_at(&mut bytes, 0).map(|()| bytes)
}
