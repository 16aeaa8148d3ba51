//! Ctrl-C, through a signalfd. A handler would not do: sudo blocks SIGINT while it authenticates, and the
//! host's handlers are not ours to replace.
#![allow(unsafe_code)]

use std::io;

use nix::sys::{
    signal::{SigSet, SigmaskHow, Signal},
    signalfd::{SfdFlags, SignalFd},
};
use tokio::io::{Interest, unix::AsyncFd};

/// Holds SIGINT back from this thread until it is dropped.
pub struct Interrupt {
    signals: AsyncFd<SignalFd>,
    host_mask: SigSet,
}

impl Interrupt {
    pub fn watch() -> io::Result<Self> {
        let mask = SigSet::from(Signal::SIGINT);
        let signals = SignalFd::with_flags(&mask, SfdFlags::SFD_NONBLOCK | SfdFlags::SFD_CLOEXEC)?;
        // SAFETY: the SignalFd owns its descriptor, and nothing replaces it while it is registered.
        let signals = unsafe { AsyncFd::register_with_interest(signals, Interest::READABLE) }?;
        Ok(Self { signals, host_mask: mask.thread_swap_mask(SigmaskHow::SIG_BLOCK)? })
    }

    /// Consumes the signal, so that the host goes on to the password instead of quitting.
    pub async fn arrives(&self) {
        let read = |signals: &SignalFd| signals.read_signal()?.ok_or(io::ErrorKind::WouldBlock.into());
        // An error here ends the attempt, as the signal would.
        _ = self.signals.async_io(Interest::READABLE, read).await;
    }
}

impl Drop for Interrupt {
    fn drop(&mut self) {
        _ = self.host_mask.thread_set_mask();
    }
}
