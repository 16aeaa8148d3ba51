//! What passes between the agent and a simulated card: postcard messages, each after its length.
//!
//! The card's clock moves only when it is asked to record or drain, so the two run in lock step at any speed.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use zeroize::Zeroizing;

use crate::audio::Side;

/// Several times the longest message, which is half a second of samples.
const MAX_BYTES: usize = 1 << 20;

/// A request whose comment names a type is answered with a `Result` of that type and a `Cause`.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// `State`
    State(Side),
    /// `Format`
    Open {
        side: Side,
        rate_hz: u32,
    },
    Start(Side),
    Play(Vec<f32>),
    /// `Vec<f32>`, interleaved. It may be short or empty.
    Record {
        max_samples: usize,
    },
    /// `()`
    Drain,
    Prompt,
}

pub fn send(stream: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let length = [0; size_of::<u32>()];
    let mut bytes = Zeroizing::new(postcard::to_extend(message, length.to_vec()).map_err(io::Error::other)?);
    let (head, body) = bytes.split_at_mut(length.len());
    head.copy_from_slice(&u32::try_from(body.len()).map_err(io::Error::other)?.to_le_bytes());
    stream.write_all(&bytes)
}

pub fn receive<T: DeserializeOwned>(stream: &mut impl Read) -> io::Result<T> {
    let mut length = [0; size_of::<u32>()];
    stream.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_BYTES {
        return Err(io::Error::other("its message is too long"));
    }
    let mut bytes = Zeroizing::new(vec![0; length]);
    stream.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
