//! The D-Bus interface of Tacit's agent, and a client for it. `docs/dbus.md` describes the same for other languages.
#![forbid(unsafe_code)]

mod client;
pub mod explanation;
pub mod marker;
mod messages;
pub mod options;
pub mod report;
mod sealed;

pub use client::{Client, ClientError};
pub use messages::{
    Answer, EnrollMode, Error, Level, Outcome, Prompt, Recorded, Request, Sitting, WireSignal, WireSound,
    WireStroke, wire_sample,
};
pub use sealed::{read_sealed, sealed};

/// The agent's name on the bus, and its interface. The digit changes only if old callers would break.
pub const NAME: &str = "org.tacit.Agent1";
pub const PATH: &str = "/org/tacit/Agent1";
/// Fixed, because in `su` the environment belongs to whoever is asking to be let in.
pub const SYSTEM_BUS: &str = "/run/dbus/system_bus_socket";
/// Of one user's part of an export. The fullest enrolment has a quarter of this.
pub const MAX_BUNDLE_BYTES: usize = 256 << 20;
/// What the module carries among its bytes, so that its version can be read without loading it.
pub const MODULE_BANNER: &str = concat!("pam_tacit ", env!("CARGO_PKG_VERSION"), " says: ");
/// The agent's store.
pub const STATE: &str = "/var/lib/tacit";
