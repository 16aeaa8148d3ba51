//! What is kept of a scene to tell later whether its place recurs.

use serde::{Deserialize, Serialize};

use super::{
    Frame, Invalid, Picture,
    frame::{APPEARANCE, COLOURS, LAYOUT},
};

/// The frames whose layouts are kept.
pub(super) const VIEWS: usize = 9;
/// An appearance's values lie from 0 to 1, and are kept as multiples of this.
const GRAIN: f32 = 1.0 / u16::MAX as f32;
/// Overlaps of two histograms, of colour and of texture, from which scenes pass for one place.
const SAME_COLOURS: f32 = 0.9;
const SAME_TEXTURE: f32 = 0.97;

/// It depends on its own scene's frames alone, so looks from different imports compare.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Look(Parts);

/// Frames that are described in another way need another variant.
#[derive(Serialize, Deserialize)]
enum Stored {
    First(Parts),
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Parts {
    /// Of frames spread over the scene, end to end.
    layouts: Vec<u8>,
    /// The mean over all its frames.
    appearance: Vec<u16>,
    coloured: bool,
    ruling: Option<Ruling>,
}

/// Where a method that judges for itself, as the paper's does, lets a scene be shown.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Ruling {
    pub select: bool,
    pub order: bool,
}

impl Look {
    /// The most that one takes when encoded.
    pub const MAX_BYTES: usize = 16 << 10;

    /// Of a generated scene, whose maker knows that its place is seen only once.
    pub fn of(picture: &Picture) -> Self {
        const STEP: usize = Picture::WIDTH / Frame::WIDTH;
        let lines = picture.rgb().as_chunks::<3>().0.chunks(Picture::WIDTH).step_by(STEP);
        let rgb: Vec<_> = lines.flat_map(|line| line.iter().step_by(STEP)).flatten().copied().collect();
        Self::of_frames([&Frame::of(&rgb)]).ruled(Ruling { select: true, order: true })
    }

    /// Of one frame or more.
    pub(super) fn of_frames<'a>(frames: impl IntoIterator<Item = &'a Frame>) -> Self {
        let frames: Vec<_> = frames.into_iter().collect();
        let mean = |at| frames.iter().map(|frame| frame.appearance[at]).sum::<f32>() / frames.len() as f32;
        Self(Parts {
            layouts: spread(frames.len(), VIEWS).flat_map(|at| &frames[at].layout).copied().collect(),
            appearance: (0..APPEARANCE).map(|at| (mean(at) / GRAIN) as u16).collect(),
            coloured: 2 * frames.iter().filter(|frame| frame.coloured).count() > frames.len(),
            ruling: None,
        })
    }

    pub(super) fn ruled(self, ruling: Ruling) -> Self {
        Self(Parts { ruling: Some(ruling), ..self.0 })
    }

    pub(super) fn ruling(&self) -> Option<Ruling> {
        self.0.ruling
    }

    pub(super) fn is_coloured(&self) -> bool {
        self.0.coloured
    }

    pub(super) fn layouts(&self, most: usize) -> impl Iterator<Item = &[u8; LAYOUT]> {
        let layouts = self.0.layouts.as_chunks().0;
        spread(layouts.len(), most).map(|at| &layouts[at])
    }

    pub(super) fn appearance(&self) -> impl Iterator<Item = f32> {
        self.0.appearance.iter().map(|&value| f32::from(value) * GRAIN)
    }

    /// Whether two scenes in like light may well show one place.
    pub fn resembles(&self, other: &Self) -> bool {
        let dot =
            |a: &[u16], b: &[u16]| a.iter().zip(b).map(|(&a, &b)| f32::from(a) * f32::from(b)).sum::<f32>();
        let near = |a, b, least: f32| dot(a, b) >= least * dot(a, a).sqrt() * dot(b, b).sqrt();
        let [ours, theirs] = [self, other].map(|look| look.0.appearance.split_at(COLOURS));
        near(ours.0, theirs.0, SAME_COLOURS) && near(ours.1, theirs.1, SAME_TEXTURE)
    }
}

/// At most `most` of `count` things, each from the middle of an equal part.
fn spread(count: usize, most: usize) -> impl Iterator<Item = usize> {
    let parts = count.min(most);
    (0..parts).map(move |part| (2 * part + 1) * count / (2 * parts))
}

impl TryFrom<Stored> for Look {
    type Error = Invalid;

    fn try_from(Stored::First(parts): Stored) -> Result<Self, Invalid> {
        let whole = (1..=VIEWS).any(|views| parts.layouts.len() == views * LAYOUT);
        (whole && parts.appearance.len() == APPEARANCE).then_some(Self(parts)).ok_or(Invalid::Look)
    }
}

impl From<Look> for Stored {
    fn from(look: Look) -> Self {
        Self::First(look.0)
    }
}
