//! Where one scene ends and the next begins.

use std::ops::Range;

use super::{Look, Shot};

/// The frames of one scene.
pub struct Stay {
    pub frames: Range<usize>,
    /// The one to show, if any is clear.
    pub shown: Option<usize>,
    pub look: Look,
}

impl Stay {
    /// Of frames that are in the order of time.
    pub fn divide(shots: &[Shot]) -> Vec<Self> {
        let look = |shots: &[Shot]| Look::of_frames(shots.iter().map(|shot| &shot.frame));
        let alike = |a: &Shot, b: &Shot| {
            a.moment.day() == b.moment.day()
                && look(std::slice::from_ref(a)).resembles(&look(std::slice::from_ref(b)))
        };
        let mut end = 0;
        let stay = |run: &[Shot]| {
            let start = end;
            end += run.len();
            Self { frames: start..end, shown: (run.len() >= 3).then(|| start.midpoint(end)), look: look(run) }
        };
        shots.chunk_by(alike).map(stay).collect()
    }
}
