//! Frames wait here until it is clear where their scene ends, so memory does not grow with the footage.

use tacit_factors::recall::{Picture, Scene, Shot, Stay};

/// Frames with, for each, whatever leads back to its picture.
pub struct Reel<F, T> {
    shots: Vec<Shot<F>>,
    origins: Vec<T>,
    /// Every frame is in one of its stays.
    divide: fn(&[Shot<F>]) -> Vec<Stay>,
    /// How many frames are divided at once.
    window: usize,
}

/// A scene whose picture is yet to be made.
pub struct Cut<T> {
    /// Its picture is an index into the origins.
    pub scene: Scene<usize>,
    pub origins: Vec<T>,
}

impl<T> Cut<T> {
    pub fn develop(self, picture: impl FnOnce(&T) -> Option<Picture>) -> (Scene, Vec<T>, Option<usize>) {
        let shown = self.scene.picture;
        (self.scene.map_picture(|at| picture(&self.origins[at])), self.origins, shown)
    }
}

impl<F, T> Reel<F, T> {
    pub fn new(divide: fn(&[Shot<F>]) -> Vec<Stay>, window: usize) -> Self {
        Self { shots: Vec::new(), origins: Vec::new(), divide, window }
    }

    /// Takes the next frame in time, and gives the scenes that are now complete.
    pub fn push(&mut self, shot: Shot<F>, origin: T) -> Vec<Cut<T>> {
        self.shots.push(shot);
        self.origins.push(origin);
        if self.shots.len() < self.window {
            return Vec::new();
        }
        let mut stays = (self.divide)(&self.shots);
        // The last may go on, unless it is so long that it must end somewhere.
        stays.pop_if(|last| last.frames.start > self.window / 4);
        self.cut(stays)
    }

    pub fn finish(mut self) -> Vec<Cut<T>> {
        let stays = (self.divide)(&self.shots);
        self.cut(stays)
    }

    fn cut(&mut self, stays: Vec<Stay>) -> Vec<Cut<T>> {
        let end = stays.last().map_or(0, |last| last.frames.end);
        let mut origins = self.origins.drain(..end);
        let cut = |Stay { frames, shown, look }: Stay| Cut {
            scene: Scene {
                start: self.shots[frames.start].moment,
                end: self.shots[frames.end - 1].moment,
                look,
                picture: shown.map(|shown| shown - frames.start),
            },
            origins: origins.by_ref().take(frames.len()).collect(),
        };
        let cuts = stays.into_iter().map(cut).collect();
        self.shots.drain(..end);
        cuts
    }
}
