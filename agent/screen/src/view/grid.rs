//! The dots, what the finger does to them, and the result that takes their place.

use tacit_screen::{Finger, Regions, Scene, Stage, Surface};

use super::{CENTRE, Sheet, accent, is_over};
use crate::paint::{Drawing, Rgb, Stroke, palette};
use crate::text::Face;

pub const TRAIL_WIDTH: f32 = 6.0;
const DOTS: usize = 9;

/// What lies over the trail: each dot's light, and last the pointer. Each changes apart from the others.
pub type Marks = [Drawing; DOTS + 1];

pub fn marks(regions: Regions, scene: &Scene, finger: &Finger) -> Marks {
    let mut marks = Marks::default();
    let unit = regions.unit;
    if is_over(scene) || matches!(scene.stage, Stage::Still | Stage::Speak) {
        return marks;
    }
    for index in (0..DOTS).filter(|&index| scene.grid && scene.quiz.is_none() && finger.lit[index]) {
        marks[index].stroke(Stroke::disc(dot(regions, index), 11.0 * unit), accent(scene));
        marks[index].stroke(Stroke::ring(dot(regions, index), 25.0 * unit, 2.0 * unit), accent(scene));
    }
    if let Some(centre) = finger.pointer.map(|point| regions.place(point)) {
        // The dark edge keeps it clear of a trail or a dot beneath it.
        marks[DOTS].stroke(Stroke::ring(centre, 16.0 * unit, 7.0 * unit), palette::BACKGROUND);
        marks[DOTS].stroke(Stroke::ring(centre, 14.0 * unit, 3.0 * unit), palette::TEXT);
    }
    marks
}

fn dot(regions: Regions, index: usize) -> [f32; 2] {
    regions.grid.at([index % 3, index / 3].map(|cell| (cell as f32 + 0.5) / 3.0))
}

impl Sheet<'_> {
    pub(super) fn grid(&mut self) {
        let grid = self.regions.grid;
        let centre = grid.at(CENTRE);
        self.drawing.card(grid, self.pixels(22.0), palette::CARD);
        match self.scene.stage {
            Stage::Recognised | Stage::Enrolled => {
                self.medal(palette::GOOD);
                self.tick(centre, 30.0, palette::GOOD);
            }
            Stage::Refused => {
                self.medal(palette::CAUTION);
                self.cross(centre, 30.0, palette::CAUTION);
            }
            Stage::Still | Stage::Speak => self.voice(),
            _ if self.scene.grid => {
                for index in 0..DOTS {
                    self.drawing
                        .stroke(Stroke::disc(dot(self.regions, index), self.length(7.0)), palette::MUTED);
                }
            }
            _ => {
                let hint = match self.scene.surface {
                    Surface::Screen => "Anywhere on the screen, at any size",
                    Surface::Touchpad | Surface::Mouse => "Anywhere, at any size",
                };
                let style = self.style(Face::Sans, 15.0, palette::MUTED).anchored([0.5, 1.0]);
                self.write(hint, style, grid.inset(self.pixels(12.0), self.pixels(12.0)));
            }
        }
    }

    fn medal(&mut self, colour: Rgb) {
        let (centre, radius) = (self.regions.grid.at(CENTRE), self.length(68.0));
        self.drawing.stroke(Stroke::disc(centre, radius - 1.0), palette::tint(colour));
        self.drawing.stroke(Stroke::ring(centre, radius, self.length(3.0)), colour);
    }
}
