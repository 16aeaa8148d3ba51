//! Keeps what is on the frame, and repaints only what a message changes.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use tacit_screen::wire::{Damage, Panel};
use tacit_screen::{Finger, Quiz, Rect, Regions, Scene};

use crate::paint::{Canvas, Drawing, Trail, palette};
use crate::text::Fonts;
use crate::view;

#[cfg(test)]
mod tests;

/// In pixels: from the smallest console mode to beyond 8K.
const SIDES: RangeInclusive<u32> = 200..=8192;

pub struct Renderer {
    panel: Panel,
    regions: Regions,
    fonts: Fonts,
    /// What `page` shows, so without its time.
    scene: Option<Scene>,
    // From back to front.
    page: Drawing,
    clock: Drawing,
    trail: Trail,
    marks: view::Marks,
}

impl Renderer {
    pub fn new(panel: Panel) -> Result<Self> {
        check(panel)?;
        let (width, height) = panel.upright();
        let regions = Regions::new(width, height);
        Ok(Self {
            panel,
            regions,
            fonts: Fonts::new(),
            scene: None,
            page: Drawing::default(),
            clock: Drawing::default(),
            trail: Trail::new(regions.screen, view::TRAIL_WIDTH * regions.unit),
            marks: view::Marks::default(),
        })
    }

    /// `frame` must be as the last call left it.
    pub fn update(&mut self, frame: &mut [u8], scene: Option<Scene>, finger: &Finger) -> Result<Damage> {
        let mut shares = finger.trail.iter().chain(&finger.pointer).flatten();
        ensure!(shares.all(|share| share.is_finite()), "a point is not finite");
        let quiz = scene.as_ref().and_then(|scene| scene.quiz.as_ref());
        ensure!(quiz.is_none_or(Quiz::is_sound), "a quiz's pictures are too many, or of the wrong size");

        let mut changed = scene.map_or(Vec::new(), |scene| self.restage(scene));
        let scene = self.scene.as_ref().context("the first message has no scene")?;
        if finger.clear {
            changed.push(self.trail.clear());
        }
        let added = finger.trail.iter().map(|&point| self.trail.extend(self.regions.place(point)));
        changed.push(added.fold(Rect::default(), Rect::union));
        let marks = view::marks(self.regions, scene, finger);
        changed.extend(self.marks.iter_mut().zip(marks).map(|(mark, next)| mark.replace(next)));

        let mut canvas = Canvas::new(self.panel, frame);
        let mut damage = Rect::default();
        for rect in changed.into_iter().map(|rect| rect.intersection(self.regions.screen)) {
            if rect.is_empty() {
                continue;
            }
            canvas.fill(rect, palette::BACKGROUND);
            self.page.paint(&mut canvas, rect);
            self.clock.paint(&mut canvas, rect);
            self.trail.paint(&mut canvas, rect, view::accent(scene));
            self.marks.iter().for_each(|mark| mark.paint(&mut canvas, rect));
            damage = damage.union(canvas.on_panel(rect));
        }
        let [x, y, width, height] =
            [damage.left, damage.top, damage.width(), damage.height()].map(|pixels| pixels as u32);
        Ok(Damage { x, y, width, height })
    }

    /// Returns what changed.
    fn restage(&mut self, scene: Scene) -> Vec<Rect> {
        let mut changed = vec![self.clock.replace(view::clock(self.regions, &scene, &mut self.fonts))];
        let scene = Scene { seconds_left: None, ..scene };
        if self.scene.as_ref() != Some(&scene) {
            let page = self.page.replace(view::page(self.regions, &scene, &mut self.fonts));
            // A trail of another colour may be anywhere, and a first frame holds nothing of ours yet.
            let same_accent = self.scene.as_ref().map(view::accent) == Some(view::accent(&scene));
            changed.push(if same_accent { page } else { self.regions.screen });
            self.scene = Some(scene);
        }
        changed
    }
}

pub fn check(Panel { width, height, quarter_turns }: Panel) -> Result<()> {
    ensure!(
        SIDES.contains(&width) && SIDES.contains(&height),
        "a panel of {width}x{height} cannot be drawn: each side must be from {} to {} pixels",
        SIDES.start(),
        SIDES.end()
    );
    ensure!(quarter_turns < 4, "a panel turns by 0 to 3 quarters, not {quarter_turns}");
    Ok(())
}
