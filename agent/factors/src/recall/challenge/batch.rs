use super::Album;
use crate::recall::Scene;

/// The scenes of one import, as many as an album would keep: the latest.
#[derive(Default)]
pub struct Batch(Vec<Scene>);

#[derive(Debug, thiserror::Error)]
#[error("one day has more than {} scenes, which is too many to have been remembered", Album::MOST_SCENES)]
pub struct TooManyScenes;

impl Batch {
    /// Scenes must come in order of time.
    pub fn push(&mut self, scene: Scene) -> Result<(), TooManyScenes> {
        self.0.push(scene);
        if self.0.len() > Album::MOST_SCENES {
            let first = self.0[0].day();
            self.0.retain(|scene| scene.day() != first);
        }
        let mut pictures =
            self.0.iter_mut().rev().map(|scene| &mut scene.picture).filter(|picture| picture.is_some());
        pictures.nth(Album::MOST_PICTURES).map(Option::take);
        if self.0.is_empty() { Err(TooManyScenes) } else { Ok(()) }
    }

    pub fn scenes(&self) -> &[Scene] {
        &self.0
    }
}
