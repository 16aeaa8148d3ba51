//! The OpenBCI Cyton: its packets, its files and the board itself.

mod framer;
mod gui;
mod packet;
mod recording;

pub use framer::Framer;
pub use packet::{CHANNELS, Gain, Packet, RATE_HZ};
pub use recording::{Recording, RecordingError};
