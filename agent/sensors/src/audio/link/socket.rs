//! A card behind a Unix socket.

use std::{io, os::unix::net::UnixStream, path::Path};

use serde::de::DeserializeOwned;
use zeroize::Zeroizing;

use super::{
    Format, Link, State,
    wire::{self, Request},
};
use crate::audio::{Cause, Side, duplex::STALL};

pub(super) struct Socket(UnixStream);

impl Socket {
    pub(super) fn connect(path: &Path) -> io::Result<Self> {
        let stream = UnixStream::connect(path)?;
        stream.set_read_timeout(Some(STALL))?;
        stream.set_write_timeout(Some(STALL))?;
        Ok(Self(stream))
    }

    fn tell(&mut self, request: &Request) -> Result<(), Cause> {
        Ok(wire::send(&mut self.0, request)?)
    }

    fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T, Cause> {
        self.tell(request)?;
        wire::receive(&mut self.0)?
    }
}

impl Link for Socket {
    fn state(&mut self, side: Side) -> Result<State, Cause> {
        self.ask(&Request::State(side))
    }

    fn open(&mut self, side: Side, rate_hz: u32) -> Result<Format, Cause> {
        self.ask(&Request::Open { side, rate_hz })
    }

    fn start(&mut self, side: Side) -> Result<(), Cause> {
        self.tell(&Request::Start(side))
    }

    fn play(&mut self, samples: &[f32]) -> Result<(), Cause> {
        self.tell(&Request::Play(samples.to_vec()))
    }

    fn record(&mut self, frames: &mut [f32]) -> Result<usize, Cause> {
        let samples: Zeroizing<Vec<f32>> =
            Zeroizing::new(self.ask(&Request::Record { max_samples: frames.len() })?);
        let room = frames.get_mut(..samples.len());
        room.ok_or_else(|| Cause::Other("it sent more than it was asked for".to_owned()))?
            .copy_from_slice(&samples);
        Ok(samples.len())
    }

    fn drain(&mut self, _silent: usize) -> Result<(), Cause> {
        self.ask(&Request::Drain)
    }

    fn prompt(&mut self) -> Result<(), Cause> {
        self.tell(&Request::Prompt)
    }
}
