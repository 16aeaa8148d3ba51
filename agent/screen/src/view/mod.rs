//! The look: scenes to shapes. Sizes here are in the units of [`Regions`].

mod controls;
mod enrolment;
mod grid;
mod quiz;
mod request;
mod voice;

use tacit_screen::{Board, Quiz, Rect, Regions, Scene, Stage};

pub use grid::{Marks, TRAIL_WIDTH, marks};

use crate::paint::{Drawing, Rgb, palette};
use crate::text::{Block, Face, Fonts, Style};

const CORNER: f32 = 12.0;
/// Text shrinks to fit its box, but to no less than this many units or this many pixels.
const LEAST_TEXT_UNITS: f32 = 11.0;
const LEAST_TEXT_PIXELS: f32 = 13.0;

const LEFT: [f32; 2] = [0.0, 0.5];
const CENTRE: [f32; 2] = [0.5, 0.5];
const RIGHT: [f32; 2] = [1.0, 0.5];
const TOP_LEFT: [f32; 2] = [0.0, 0.0];

struct Sheet<'a> {
    regions: Regions,
    scene: &'a Scene,
    fonts: &'a mut Fonts,
    drawing: Drawing,
}

/// All of the scene but its time.
pub fn page(regions: Regions, scene: &Scene, fonts: &mut Fonts) -> Drawing {
    let mut sheet = Sheet { regions, scene, fonts, drawing: Drawing::default() };
    if let Some(quiz) = &scene.quiz {
        let board = board(regions, quiz);
        sheet.regions = board.regions;
        sheet.quiz(quiz, &board);
        return sheet.drawing;
    }
    sheet.request();
    sheet.cancel();
    sheet.prompt();
    sheet.grid();
    sheet.tally();
    sheet.drawing
}

/// Apart from the page, since it changes every second.
pub fn clock(regions: Regions, scene: &Scene, fonts: &mut Fonts) -> Drawing {
    let regions = scene.quiz.as_ref().map_or(regions, |quiz| board(regions, quiz).regions);
    let mut sheet = Sheet { regions, scene, fonts, drawing: Drawing::default() };
    sheet.clock();
    sheet.drawing
}

fn board(regions: Regions, quiz: &Quiz) -> Board {
    Board::new(regions.screen.width() as u32, regions.screen.height() as u32, quiz.form, quiz.pictures.len())
}

pub fn accent(scene: &Scene) -> Rgb {
    scene.greeting.as_ref().map_or(palette::ACCENT, |greeting| palette::chosen(greeting.colour))
}

/// Whether there is nothing more to draw, and nothing left to cancel.
fn is_over(scene: &Scene) -> bool {
    matches!(scene.stage, Stage::Recognised | Stage::Refused | Stage::Enrolled)
}

impl Sheet<'_> {
    fn length(&self, units: f32) -> f32 {
        units * self.regions.unit
    }

    fn pixels(&self, units: f32) -> i32 {
        self.length(units).round() as i32
    }

    fn style(&self, face: Face, units: f32, colour: Rgb) -> Style {
        // Below 800x480 the boxes shrink, and the least size must shrink with them.
        let least_size =
            self.length(LEAST_TEXT_UNITS).max(LEAST_TEXT_PIXELS.min(self.length(LEAST_TEXT_PIXELS)));
        Style { face, colour, size: self.length(units), least_size, anchor: LEFT }
    }

    /// Returns the part of `room` that the text took.
    fn write(&mut self, text: &str, style: Style, room: Rect) -> Rect {
        let block = self.fonts.fit(text, style, room);
        self.place(&block);
        block.bounds()
    }

    fn place(&mut self, block: &Block) {
        block.draw(self.fonts, &mut self.drawing);
    }

    fn card(&mut self, rect: Rect, colour: Rgb) {
        self.drawing.card(rect, self.pixels(CORNER), colour);
    }

    /// A line through points that are given in `size`s from `centre`.
    fn symbol(&mut self, centre: [f32; 2], size: f32, points: &[[f32; 2]], colour: Rgb) {
        let size = self.length(size);
        let points: Vec<_> =
            points.iter().map(|[x, y]| [centre[0] + x * size, centre[1] + y * size]).collect();
        self.drawing.polyline(&points, (0.16 * size).max(self.length(1.3)), colour);
    }

    fn cross(&mut self, centre: [f32; 2], size: f32, colour: Rgb) {
        for slope in [-0.7, 0.7] {
            self.symbol(centre, size, &[[-0.7, -slope], [0.7, slope]], colour);
        }
    }

    fn tick(&mut self, centre: [f32; 2], size: f32, colour: Rgb) {
        self.symbol(centre, size, &[[-0.9, 0.05], [-0.28, 0.65], [0.9, -0.6]], colour);
    }
}
