//! Touchscreens, touchpads, pens and mice.
//!
//! Events become frames in [`Decoder`], and frames become strokes in [`Tracer`], whether they come from the
//! kernel, a socket or an `.evemu` file.

mod decoder;
mod description;
mod device;
mod discover;
pub mod evemu;
mod geometry;
mod live;
mod recording;
mod tracer;

pub use decoder::{Decoder, Event, Frame, Report, Touch};
pub use description::{Description, Protocol, Range};
pub use device::{Device, Kind, Source};
pub use discover::discover;
pub(crate) use discover::{DEFAULT_SEAT, is_virtual, plain};
pub use geometry::Transform;
pub use live::{Input, Panel, PanelError};
pub(crate) use live::{read_events, watch};
pub use recording::{Contact, Recording, RecordingError, Tally};
pub use tracer::{Glimpse, Spoiled, Traced, Tracer};
