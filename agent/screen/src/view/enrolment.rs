//! How far an enrolment has come, and how strong its pattern is.

use tacit_screen::{Rect, Stage, Strength};

use super::{CENTRE, Sheet, accent};
use crate::paint::{Stroke, palette};
use crate::text::Face;

const STEPS: [&str; 3] = ["Choose a pattern", "Repeat it, so Tacit learns your hand", "Confirm it"];

impl Sheet<'_> {
    pub(super) fn steps(&mut self, mut room: Rect) {
        let current = match self.scene.stage {
            Stage::Repeat { .. } => 1,
            Stage::Confirm { .. } => 2,
            Stage::Enrolled => STEPS.len(),
            _ => 0,
        };
        for (index, step) in STEPS.into_iter().enumerate() {
            let row;
            (row, room) = room.split_top(self.pixels(34.0));
            let (bullet, _) = row.split_left(self.pixels(24.0));
            let (centre, radius) = (bullet.at(CENTRE), self.length(12.0));
            let (circle, outline, number, words) = if index == current {
                (Stroke::disc(centre, radius), accent(self.scene), palette::BACKGROUND, palette::TEXT)
            } else {
                (
                    Stroke::ring(centre, radius, self.length(1.5)),
                    palette::FAINT,
                    palette::MUTED,
                    palette::MUTED,
                )
            };
            self.drawing.stroke(circle, outline);
            if index < current {
                self.tick(centre, 6.0, palette::GOOD);
            } else {
                self.write(
                    &(index + 1).to_string(),
                    self.style(Face::Heading, 14.0, number).anchored(CENTRE),
                    bullet,
                );
            }
            self.write(step, self.style(Face::Sans, 17.0, words), row.split_left(self.pixels(36.0)).1);
        }
        if let Stage::Repeat { strength: Some(strength), .. } = self.scene.stage {
            room.top += self.pixels(10.0);
            self.strength(strength, room.split_top(self.pixels(44.0)).0);
        }
    }

    pub(super) fn progress(&mut self, done: u32, wanted: u32, room: Rect) {
        let (count, bar) = room.split_left(self.pixels(92.0));
        self.write(&format!("{done} of {wanted}"), self.style(Face::Sans, 16.0, palette::MUTED), count);
        let bar = bar.inset(0, (bar.height() - self.pixels(8.0)) / 2);
        let share = done.min(wanted) as f32 / wanted.max(1) as f32;
        self.card(bar, palette::BUTTON);
        self.card(bar.split_left((share * bar.width() as f32) as i32).0, accent(self.scene));
    }

    fn strength(&mut self, strength: Strength, room: Rect) {
        let (bars, words, colour) = match strength {
            Strength::Weak => (1, "Weak: easy to guess", palette::CAUTION),
            Strength::Fair => (2, "Fair: more dots would be stronger", palette::TEXT),
            Strength::Strong => (3, "Strong: hard to guess", palette::GOOD),
        };
        self.card(room, palette::CARD);
        let (meter, label) = room.inset(self.pixels(14.0), self.pixels(10.0)).split_left(self.pixels(42.0));
        for bar in 0..3 {
            let left = meter.left + bar * self.pixels(10.0);
            let top = meter.bottom - (bar + 1) * meter.height() / 3;
            let rect = Rect { left, top, right: left + self.pixels(7.0), ..meter };
            self.drawing.card(rect, self.pixels(2.0), if bar < bars { colour } else { palette::FAINT });
        }
        self.write(words, self.style(Face::Sans, 17.0, colour), label);
    }
}
