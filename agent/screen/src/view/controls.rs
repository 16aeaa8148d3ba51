//! What to do now, what is left, and the way out.

use tacit_screen::{Purpose, Rect, Scene, Stage, Surface};

use super::{CENTRE, RIGHT, Sheet, accent, is_over};
use crate::paint::palette;
use crate::text::Face;

/// From here down, the time stands out.
const FEW_SECONDS: u32 = 5;

impl Sheet<'_> {
    pub(super) fn prompt(&mut self) {
        let (title, instruction) = wording(self.scene);
        let (above, below) = self.regions.prompt.split_top(self.pixels(31.0));
        let colour = if self.scene.stage == Stage::Missed { palette::CAUTION } else { palette::TEXT };
        self.write(title, self.style(Face::Heading, 22.0, colour).anchored(CENTRE), above);
        let (text, colour) = match &self.scene.remark {
            Some(remark) => (remark.as_str(), palette::TEXT),
            None => (instruction, palette::MUTED),
        };
        self.write(text, self.style(Face::Sans, 15.0, colour).anchored([0.5, 0.0]), below);
    }

    pub(super) fn tally(&mut self) {
        let (room, _) = self.status();
        match (self.scene.stage, self.scene.tries_left) {
            _ if is_over(self.scene) => {}
            (Stage::Repeat { done, wanted, .. } | Stage::Confirm { done, wanted }, _) => {
                self.progress(done, wanted, room)
            }
            (_, Some(1)) => {
                _ = self.write("Last try", self.style(Face::Heading, 16.0, palette::CAUTION), room)
            }
            (_, Some(tries)) => {
                self.write(
                    &format!("{tries} tries left"),
                    self.style(Face::Sans, 16.0, palette::MUTED),
                    room,
                );
            }
            (_, None) => {}
        }
    }

    pub(super) fn clock(&mut self) {
        let Some(seconds) = self.scene.seconds_left.filter(|_| !is_over(self.scene)) else { return };
        let text = match seconds {
            ..100 => format!("{seconds} s left"),
            100..3600 => format!("{}:{:02} left", seconds / 60, seconds % 60),
            _ => "Over 1 h left".to_owned(),
        };
        let (face, colour) = if seconds <= FEW_SECONDS {
            (Face::Heading, palette::CAUTION)
        } else {
            (Face::Sans, palette::MUTED)
        };
        self.write(&text, self.style(face, 16.0, colour).anchored(RIGHT), self.status().1);
    }

    pub(super) fn cancel(&mut self) {
        if is_over(self.scene) {
            return;
        }
        let approving = matches!(self.scene.purpose, Purpose::Approve { .. });
        let has_room = self.scene.quiz.is_none() || self.scene.surface == Surface::Screen;
        let sequel = if approving && has_room { "and use the password" } else { "" };
        // A touchpad or a mouse stands for the grid, and cannot reach a button.
        let (verb, words) = match self.scene.surface {
            Surface::Screen => ("Cancel", self.button(self.regions.cancel, "Esc", false)),
            Surface::Touchpad | Surface::Mouse => ("Press Esc to cancel", self.regions.cancel),
        };
        let verb = self.write(verb, self.style(Face::Heading, 17.0, palette::TEXT), words);
        let room = Rect { left: verb.right + self.pixels(5.0), ..words };
        self.write(sequel, self.style(Face::Sans, 17.0, palette::MUTED), room);
    }

    /// Draws it with its key, and returns the room for its words.
    pub(super) fn button(&mut self, button: Rect, key: &str, lit: bool) -> Rect {
        self.card(button, if lit { accent(self.scene) } else { palette::BUTTON });
        let inside = button.inset(self.pixels(14.0), 0);
        let (words, cap) = inside.split_left(inside.width() - self.pixels(20.0 + 8.0 * key.len() as f32));
        self.key(key, cap.inset(0, (cap.height() - self.pixels(26.0)) / 2));
        words
    }

    pub(super) fn key(&mut self, name: &str, cap: Rect) {
        let edge = self.pixels(1.0).max(1);
        self.drawing.card(cap, self.pixels(6.0), palette::FAINT);
        self.drawing.card(cap.inset(edge, edge), self.pixels(6.0) - edge, palette::BUTTON);
        self.write(name, self.style(Face::Sans, 15.0, palette::TEXT).anchored(CENTRE), cap);
    }

    /// The room for tries or progress, and the room for the time.
    pub(super) fn status(&self) -> (Rect, Rect) {
        let room = self.regions.status.inset(self.pixels(4.0), 0);
        room.split_left(room.width() - self.pixels(88.0))
    }
}

/// A title, and the instruction that a remark replaces.
fn wording(scene: &Scene) -> (&'static str, &'static str) {
    let how = match (scene.surface, scene.grid) {
        (Surface::Screen, true) => "Join the dots in one stroke.",
        (Surface::Screen, false) => "In one stroke, as you would on the dots.",
        (Surface::Touchpad, true) => "The whole touchpad stands for the grid.",
        (Surface::Touchpad, false) => "In one stroke, on the touchpad.",
        (Surface::Mouse, _) => "Hold the mouse button while you draw.",
    };
    let approving = matches!(scene.purpose, Purpose::Approve { .. });
    match scene.stage {
        Stage::Draw => ("Draw your pattern", how),
        Stage::Still => ("Get ready to speak", "The microphone is on. Keep still, with your lips closed."),
        Stage::Speak if scene.syllable.is_some() => ("Say this now", "Once, in your usual voice."),
        Stage::Speak => ("Say your syllable now", "Once, in your usual voice."),
        Stage::Missed => ("Not recognised", "Have another go, at your usual pace."),
        Stage::Recognised => ("Recognised", ""),
        Stage::Refused if approving => ("Not recognised", "Use your password this time."),
        Stage::Refused => ("Not recognised", ""),
        Stage::Choose => (
            "Choose a pattern",
            "Join at least four dots in one stroke. More dots and turns are harder to guess.",
        ),
        Stage::Repeat { done: 0, .. } => ("Draw your pattern", how),
        Stage::Repeat { .. } if scene.grid => ("Draw it again", "At the pace that comes naturally."),
        Stage::Repeat { .. } => ("Now without the dots", "The same shape, in one stroke."),
        Stage::Confirm { .. } => ("Once more to confirm", how),
        Stage::Enrolled if scene.purpose == Purpose::EnrolForearm => ("Your forearm is enrolled", ""),
        Stage::Enrolled => ("Your pattern is ready", ""),
    }
}
