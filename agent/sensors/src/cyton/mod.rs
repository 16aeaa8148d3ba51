//! The OpenBCI Cyton: its packets, its files and the board itself.

mod board;
mod clock;
mod dialogue;
mod fault;
mod framer;
mod gui;
mod history;
mod impedance;
mod packet;
mod port;
mod recording;
mod stream;
mod tty;

pub use board::{Board, Known, Settings};
pub use clock::now;
pub use fault::Fault;
pub use framer::Framer;
pub use gui::gui_text;
pub use impedance::Impedance;
pub use packet::{CHANNELS, Gain, Packet, RATE_HZ};
pub use recording::{Recording, RecordingError};
pub use stream::{Capture, Stream};
pub use tty::Node;
