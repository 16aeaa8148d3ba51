//! A stay in one place.

use serde::{Deserialize, Serialize};

use super::{Day, Invalid, Look, Moment, Picture};

/// `P` is the picture, or whatever stands for one that is kept elsewhere.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Unchecked<P>")]
pub struct Scene<P = Picture> {
    pub start: Moment,
    /// Of its last frame, on the same day.
    pub end: Moment,
    pub look: Look,
    /// None where no frame is clear. Such a scene is never shown, but it tells that its place was visited.
    pub picture: Option<P>,
}

#[derive(Deserialize)]
struct Unchecked<P> {
    start: Moment,
    end: Moment,
    look: Look,
    picture: Option<P>,
}

impl<P> TryFrom<Unchecked<P>> for Scene<P> {
    type Error = Invalid;

    fn try_from(Unchecked { start, end, look, picture }: Unchecked<P>) -> Result<Self, Invalid> {
        let valid = start <= end && start.day() == end.day();
        valid.then_some(Self { start, end, look, picture }).ok_or(Invalid::Span)
    }
}

impl<P> Scene<P> {
    pub fn day(&self) -> Day {
        self.start.day()
    }

    /// The same scene, with its picture exchanged for something else, or for nothing.
    pub fn map_picture<Q>(self, exchange: impl FnOnce(P) -> Option<Q>) -> Scene<Q> {
        Scene { start: self.start, end: self.end, look: self.look, picture: self.picture.and_then(exchange) }
    }
}
