//! Pictures, the question about them, and the marks that answer it.

use std::rc::Rc;

use tacit_screen::{Action, Board, Form, Purpose, Quiz, Rect, Surface, When};

use super::{CENTRE, RIGHT, Sheet, accent};
use crate::paint::{Shape, Stroke, palette};
use crate::text::{self, Face};

const ORDINALS: [&str; Quiz::MOST_PICTURES] = ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th"];

impl Sheet<'_> {
    /// What a mark changes comes last, so that little is repainted.
    pub(super) fn quiz(&mut self, quiz: &Quiz, board: &Board) {
        self.banner(board.greeting);
        self.errand();
        self.emblem(quiz.form, board.emblem);
        self.question(quiz);
        self.cancel();
        if let [round, rounds @ (2..)] = quiz.round {
            let style = self.style(Face::Sans, 16.0, palette::MUTED);
            self.write(&format!("{round} of {rounds}"), style, self.status().0);
        }
        for (picture, &place) in quiz.pictures.iter().zip(&board.pictures) {
            self.drawing.shapes.push(Shape::Photo(Rc::new(picture.clone()), place));
        }
        for (choice, &place) in (0..).zip(&board.choices) {
            let rank = quiz.marked.iter().position(|&marked| marked == choice);
            match quiz.form {
                Form::YesNo => self.answer(choice, rank.is_some(), place),
                form => self.tile(form, choice, rank, place),
            }
        }
        self.submit(quiz, board.submit);
    }

    /// The screen may have been taken only for the pictures, so it still says what they would allow.
    fn errand(&mut self) {
        let (room, scene) = (self.regions.request, self.scene);
        let (label, face, value) = match &scene.purpose {
            Purpose::Approve { action: Action::Command(words), .. } if !words.is_empty() => {
                ("Command", Face::Mono, text::command_line(words))
            }
            Purpose::Approve { service, .. } => ("Service", Face::Sans, service.clone()),
            _ => ("User", Face::Sans, scene.user.clone()),
        };
        let label = self.write(label, self.style(Face::Sans, 15.0, palette::MUTED), room);
        self.write(
            &value,
            self.style(face, 16.0, palette::TEXT),
            Rect { left: label.right + self.pixels(10.0), ..room },
        );
    }

    /// Rising bars to order, four squares to select, and a cross to strike out.
    fn emblem(&mut self, form: Form, room: Rect) {
        let parts: &[[f32; 4]] = match form {
            Form::Review => return self.cross(room.at(CENTRE), 20.0, palette::CAUTION),
            Form::Pair | Form::Order => &[[0.1, 0.6, 0.2, 0.3], [0.4, 0.35, 0.2, 0.55], [0.7, 0.1, 0.2, 0.8]],
            _ => &[
                [0.1, 0.1, 0.33, 0.33],
                [0.57, 0.1, 0.33, 0.33],
                [0.1, 0.57, 0.33, 0.33],
                [0.57, 0.57, 0.33, 0.33],
            ],
        };
        for &[x, y, width, height] in parts {
            let size = [width * room.width() as f32, height * room.height() as f32];
            self.drawing.card(Rect::sized(room.at([x, y]), size), self.pixels(2.0), accent(self.scene));
        }
    }

    fn question(&mut self, quiz: &Quiz) {
        let When { day, hours, day_before } = &quiz.when;
        let (question, detail) = match quiz.form {
            Form::YesNo => {
                (format!("Did you see this on {day}?"), format!("{hours}. If not, it is from {day_before}."))
            }
            Form::Select => (
                format!("Which of these did you see on {day}?"),
                format!("{hours}. Mark each. The rest are from {day_before}."),
            ),
            Form::Pair => {
                (format!("Which did you see first on {day}?"), format!("{hours}. Mark the earlier."))
            }
            Form::Order => (
                format!("In what order did you see these on {day}?"),
                format!("{hours}. Mark them all, the earliest first."),
            ),
            Form::Review => (
                "Mark any that are private, or that you see every day".to_owned(),
                "They will be deleted. The pictures come undated, in no order.".to_owned(),
            ),
        };
        let room = self.regions.prompt;
        let (above, below) = room.split_top(room.height() * 3 / 5);
        self.write(&question, self.style(Face::Heading, 22.0, palette::TEXT), above);
        self.write(&detail, self.style(Face::Sans, 15.0, palette::MUTED), below);
    }

    fn tile(&mut self, form: Form, choice: u8, rank: Option<usize>, place: Rect) {
        let inside = place.inset(self.pixels(6.0), self.pixels(6.0));
        let (width, height) = (self.pixels(26.0), self.pixels(26.0));
        self.key(
            &(choice + 1).to_string(),
            Rect { top: inside.bottom - height, right: inside.left + width, ..inside },
        );
        let Some(rank) = rank else { return };
        let colour = if form == Form::Review { palette::CAUTION } else { accent(self.scene) };
        let edge = place.inset(-self.pixels(2.0), -self.pixels(2.0));
        let corners =
            [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]].map(|corner| edge.at(corner));
        self.drawing.polyline(&corners, self.length(5.0), colour);

        let (centre, radius) = (inside.at([1.0, 0.0]), self.length(21.0));
        let centre = [centre[0] - radius, centre[1] + radius];
        self.drawing.stroke(Stroke::disc(centre, radius + self.length(2.0)), palette::BACKGROUND);
        self.drawing.stroke(Stroke::disc(centre, radius), colour);
        match form {
            Form::Pair | Form::Order => {
                let room = Rect::sized(centre.map(|axis| axis - radius), [2.0 * radius; 2]);
                let style = self.style(Face::Heading, 17.0, palette::BACKGROUND).anchored(CENTRE);
                self.write(ORDINALS.get(rank).unwrap_or(&""), style, room);
            }
            Form::Review => self.cross(centre, 12.0, palette::BACKGROUND),
            _ => self.tick(centre, 12.0, palette::BACKGROUND),
        }
    }

    fn answer(&mut self, choice: u8, marked: bool, place: Rect) {
        let words = self.button(place, &(choice + 1).to_string(), marked);
        let colour = if marked { palette::BACKGROUND } else { palette::TEXT };
        let word = self.write(
            if choice == 0 { "Yes" } else { "No" },
            self.style(Face::Heading, 20.0, colour),
            words,
        );
        if marked {
            self.tick([word.right as f32 + self.length(20.0), word.at(RIGHT)[1]], 10.0, colour);
        }
    }

    fn submit(&mut self, quiz: &Quiz, place: Rect) {
        let words = self.button(place, "Enter", quiz.complete);
        let label = match self.scene.surface {
            Surface::Touchpad if !quiz.complete && quiz.marked.is_empty() => "Lift to mark",
            _ if quiz.round[0] < quiz.round[1] => "Next",
            _ => "Submit",
        };
        let colour = if quiz.complete { palette::BACKGROUND } else { palette::MUTED };
        self.write(label, self.style(Face::Heading, 17.0, colour), words);
    }
}
