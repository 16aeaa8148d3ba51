//! Keeps what is on the frame, and repaints only what a message changes.

use anyhow::{Result, ensure};
use tacit_screen::wire::{Damage, Panel};
use tacit_screen::{Finger, Point, Rect, Regions, Scene};

use crate::paint::{Canvas, Drawing, Rgb, Stroke, Trail};

/// From the smallest console mode to beyond 8K.
const SIDES: std::ops::RangeInclusive<u32> = 200..=8192;

pub struct Renderer {
    panel: Panel,
    regions: Regions,
    painted: bool,
    page: Drawing,
    trail: Trail,
    marks: Drawing,
}

impl Renderer {
    pub fn new(panel: Panel) -> Result<Self> {
        ensure!(SIDES.contains(&panel.width) && SIDES.contains(&panel.height), "absurd panel size");
        ensure!(panel.quarter_turns < 4, "a panel turns by at most 3 quarters");
        let (width, height) = panel.upright();
        let regions = Regions::new(width, height);
        let trail = Trail::new(regions.screen, 7.0 * regions.unit);
        Ok(Self {
            panel,
            regions,
            painted: false,
            page: Drawing::default(),
            trail,
            marks: Drawing::default(),
        })
    }

    pub fn update(&mut self, frame: &mut [u8], scene: Option<Scene>, finger: &Finger) -> Result<Damage> {
        let Regions { screen, unit, grid, cancel, .. } = self.regions;
        let place = |point: Point| screen.at(point.map(|share| share.clamp(0.0, 1.0)));
        let dot = |index: usize| grid.at([index % 3, index / 3].map(|cell| (cell as f32 + 0.5) / 3.0));
        let mut changed = if std::mem::replace(&mut self.painted, true) { Rect::default() } else { screen };
        if let Some(scene) = scene {
            let mut page = Drawing::default();
            page.card(cancel, 12, Rgb(0x2a303c));
            for index in (0..9).filter(|_| scene.grid) {
                page.stroke(Stroke::disc(dot(index), 8.0 * unit), Rgb(0xa0a8b8));
            }
            changed = changed.union(self.page.replace(page));
        }
        if finger.clear {
            changed = changed.union(self.trail.clear());
        }
        for &point in &finger.trail {
            changed = changed.union(self.trail.extend(place(point)));
        }
        let mut marks = Drawing::default();
        for centre in (0..9).filter(|&index| finger.lit[index]).map(dot).chain(finger.pointer.map(place)) {
            marks.stroke(Stroke::ring(centre, 24.0 * unit, 2.0 * unit), Rgb(0xffffff));
        }
        let changed = changed.union(self.marks.replace(marks)).intersection(screen);
        let mut canvas = Canvas::new(self.panel, frame);
        canvas.fill(changed, Rgb(0x0f1218));
        self.page.paint(&mut canvas, changed);
        self.trail.paint(&mut canvas, changed, Rgb(0x8ab4f8));
        self.marks.paint(&mut canvas, changed);
        let rect = canvas.on_panel(changed);
        Ok(Damage {
            x: rect.left as u32,
            y: rect.top as u32,
            width: rect.width() as u32,
            height: rect.height() as u32,
        })
    }
}
