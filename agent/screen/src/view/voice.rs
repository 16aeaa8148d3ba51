//! The microphone, and the syllable to say, in the place of the grid.

use std::f32::consts::PI;

use tacit_screen::Stage;

use super::{CENTRE, Sheet, accent};
use crate::paint::palette;
use crate::text::Face;

impl Sheet<'_> {
    /// Waves beside the microphone say that it is time to speak, for those who cannot tell its colour.
    pub(super) fn voice(&mut self) {
        let (grid, speak) = (self.regions.grid, self.scene.stage == Stage::Speak);
        let colour = if speak { accent(self.scene) } else { palette::MUTED };
        let mut centre = grid.at(CENTRE);
        if let Some(syllable) = &self.scene.syllable {
            centre = grid.at([0.5, 0.32]);
            let room = grid.inset(self.pixels(16.0), self.pixels(24.0)).split_top(self.pixels(156.0)).1;
            self.write(syllable, self.style(Face::Heading, 68.0, palette::TEXT).anchored(CENTRE), room);
        }
        let unit = self.regions.unit;
        let mut line = |points: &[[f32; 2]], width: f32| {
            let placed: Vec<_> =
                points.iter().map(|[x, y]| [centre[0] + x * unit, centre[1] + y * unit]).collect();
            self.drawing.polyline(&placed, width * unit, colour);
        };
        line(&[[0.0, -34.0], [0.0, 0.0]], 34.0);
        line(&arc(0.0, 31.0, 0.0, PI), 5.0);
        line(&[[0.0, 31.0], [0.0, 48.0]], 5.0);
        line(&[[-16.0, 48.0], [16.0, 48.0]], 5.0);
        for radius in [58.0, 76.0].into_iter().filter(|_| speak) {
            for side in [0.0, PI] {
                line(&arc(-10.0, radius, side - 0.42, side + 0.42), 4.0);
            }
        }
    }
}

/// About a point that lies `drop` units below the centre. Angles run clockwise from the right.
fn arc(drop: f32, radius: f32, from: f32, to: f32) -> Vec<[f32; 2]> {
    const STEPS: u8 = 24;
    let angles = (0..=STEPS).map(|step| from + (to - from) * f32::from(step) / f32::from(STEPS));
    angles.map(|angle| [radius * angle.cos(), drop + radius * angle.sin()]).collect()
}
