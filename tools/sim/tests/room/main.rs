//! The real capture and the real judge, against the simulated room on a socket.

mod bench;
mod faults;
mod listening;
mod liveness;
mod speakers;
mod tone;
