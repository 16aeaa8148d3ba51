//! Recall: what a wearable camera saw, as scenes, and which of them make a fair question.

pub mod challenge;
mod contrast;
mod fairness;
mod frame;
mod likeness;
mod look;
pub mod paper;
mod picture;
mod scene;
mod stay;
mod time;

pub use fairness::{Offer, offers};
use frame::luma;
pub use frame::{Frame, Shot};
pub use look::Look;
pub use picture::Picture;
pub use scene::Scene;
pub use stay::Stay;
pub use time::{Day, Moment};

/// What is wrong with a value that was sent or stored.
#[derive(Debug, thiserror::Error, PartialEq, Eq)]
pub enum Invalid {
    #[error("a time is outside the years 1970 to 2200, or more than 18 hours from UTC")]
    Time,
    #[error("a picture is not {} by {} pixels", Picture::WIDTH, Picture::HEIGHT)]
    Picture,
    #[error("a scene's look is damaged, or from another version of Tacit")]
    Look,
    #[error("a scene ends before it starts, or on another day")]
    Span,
}
