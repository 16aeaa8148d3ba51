//! Who is asking, and for what. A caller's words appear only under a label, never within a sentence of ours.

use tacit_screen::{Action, Greeting, Purpose, Rect, Scene, Stage};

use super::{RIGHT, Sheet, TOP_LEFT};
use crate::paint::{Stroke, palette};
use crate::text::{self, Face};

const UNKNOWN: &str =
    "The service does not say what this would allow. Draw only if you have just asked for something.";
const RECORDING: &str = "What you draw and say is saved as files. Do not use your real pattern.";
const TESTING: &str = "This is only a test. It lets nobody in.";
const FOREARM: &str =
    "Draw with the arm that wears the electrodes. Let it rest for a moment before each stroke.";
const CUT: &str = "Too long to show in full. If in doubt, cancel.";

impl Sheet<'_> {
    pub(super) fn request(&mut self) {
        let scene = self.scene;
        let (header, rest) = self.regions.request.split_top(self.pixels(36.0));
        self.banner(header);
        let (heading, rest) = rest.split_top(self.pixels(56.0));
        let heading = heading.split_top(self.pixels(6.0)).1;
        self.write(title(scene), self.style(Face::Heading, 28.0, palette::TEXT), heading);
        let mut rest = self.field("User", &scene.user, rest);
        if let Purpose::Approve { service, .. } = &scene.purpose {
            rest = self.field("Service", service, rest);
        }
        rest.top += self.pixels(10.0);
        match &scene.purpose {
            Purpose::Approve { action: Action::LogIn | Action::Unlock, .. } => {}
            Purpose::Approve { action: Action::Command(words), .. } if !words.is_empty() => {
                self.command(words, rest)
            }
            Purpose::Approve { .. } => self.note(UNKNOWN, rest),
            Purpose::Verify => self.note(TESTING, rest),
            Purpose::Record => self.note(RECORDING, rest),
            Purpose::Enrol => self.steps(rest),
            Purpose::EnrolForearm => self.note(FOREARM, rest),
        }
    }

    pub(super) fn banner(&mut self, room: Rect) {
        match &self.scene.greeting {
            Some(greeting) => self.greeting(greeting, room),
            None => self.wordmark(room),
        }
    }

    fn wordmark(&mut self, room: Rect) {
        let (emblem, name) = room.split_left(self.pixels(30.0));
        let [left, middle] = emblem.at([0.1, 0.5]);
        let step = self.length(7.0);
        let dot =
            |index: usize| [left + (index % 3) as f32 * step, middle + ((index / 3) as f32 - 1.0) * step];
        for index in 0..9 {
            self.drawing.stroke(Stroke::disc(dot(index), self.length(1.5)), palette::FAINT);
        }
        for bar in [[0, 2], [1, 7]] {
            self.drawing.polyline(&bar.map(dot), self.length(3.0), palette::MUTED);
        }
        self.write("Tacit", self.style(Face::Heading, 17.0, palette::MUTED), name);
    }

    fn greeting(&mut self, greeting: &Greeting, room: Rect) {
        let colour = palette::chosen(greeting.colour);
        self.card(room, palette::tint(colour));
        let inside = room.inset(self.pixels(12.0), 0);
        let name =
            self.write(greeting.colour.name(), self.style(Face::Sans, 14.0, colour).anchored(RIGHT), inside);
        let swatch = [name.left as f32 - self.length(12.0), inside.at(RIGHT)[1]];
        self.drawing.stroke(Stroke::disc(swatch, self.length(6.0)), colour);
        let phrase = Rect { right: name.left - self.pixels(28.0), ..inside };
        self.write(&greeting.phrase, self.style(Face::Sans, 18.0, colour), phrase);
    }

    /// One line high, so that a value cannot pose as the next field. Returns the room below it.
    fn field(&mut self, label: &str, value: &str, room: Rect) -> Rect {
        let (row, rest) = room.split_top(self.pixels(27.0));
        let (left, right) = row.split_left(self.pixels(72.0));
        self.write(label, self.style(Face::Sans, 16.0, palette::MUTED), left);
        self.write(value, self.style(Face::Sans, 19.0, palette::TEXT), right);
        rest
    }

    fn command(&mut self, words: &[String], room: Rect) {
        let (margin, gutter) = (self.pixels(12.0), self.pixels(24.0));
        let line = text::command_line(words);
        let style = self.style(Face::Mono, 21.0, palette::TEXT).anchored(TOP_LEFT);
        // The warning's room is kept even when it is not needed, so that the command is fitted only once.
        let (room, warning) = room.split_top(room.height() - self.pixels(22.0));
        let inside = Rect { right: room.right - gutter, ..room.inset(margin, margin) };
        let block = self.fonts.fit(&line, style, inside);
        self.card(Rect { bottom: block.bounds().bottom + margin, ..room }, palette::CARD);
        self.place(&block);
        // A backslash, as in a shell. Otherwise `/ tmp` and `/tmp` would look alike at the end of a line.
        for middle in block.broken_words() {
            let centre = [(inside.right + gutter / 2) as f32, middle];
            self.symbol(centre, 5.0, &[[-0.5, -1.0], [0.5, 1.0]], palette::CAUTION);
        }
        if block.is_cut() {
            self.write(CUT, self.style(Face::Sans, 14.0, palette::CAUTION), warning);
        }
    }

    fn note(&mut self, text: &str, room: Rect) {
        let margin = self.pixels(14.0);
        let style = self.style(Face::Sans, 17.0, palette::TEXT).anchored(TOP_LEFT);
        let block = self.fonts.fit(text, style, room.inset(margin, margin));
        self.card(Rect { bottom: block.bounds().bottom + margin, ..room }, palette::CARD);
        self.place(&block);
    }
}

fn title(scene: &Scene) -> &'static str {
    match &scene.purpose {
        Purpose::Approve { action: Action::LogIn, .. } => "Log in",
        Purpose::Approve { action: Action::Unlock, .. } => "Unlock this session",
        Purpose::Approve { .. } if scene.stage == Stage::Recognised => "Approved",
        Purpose::Approve { .. } if scene.stage == Stage::Refused => "Not approved",
        Purpose::Approve { action: Action::Command(words), .. } if !words.is_empty() => {
            "Approve this command?"
        }
        Purpose::Approve { .. } => "Approve an unknown action?",
        Purpose::Enrol => "Set up your pattern",
        Purpose::EnrolForearm => "Set up your forearm",
        Purpose::Record => "Record for a study",
        Purpose::Verify => "Try your pattern",
    }
}
