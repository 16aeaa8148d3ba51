//! The four kinds of question, and how each is answered.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// One picture: is it from this day? Choice 0 is yes, and 1 is no.
    YesNo,
    /// Which of these are from this day? Some are, and some are not.
    Select,
    /// Which of two came first?
    Pair,
    /// Three or more, from first to last.
    Order,
}

/// The choices that have been marked in one round, in the order of their marking.
#[derive(Clone)]
pub struct Marks {
    format: Format,
    choices: u8,
    marked: Vec<u8>,
}

impl Format {
    pub const ALL: [Self; 4] = [Self::YesNo, Self::Select, Self::Pair, Self::Order];

    pub fn name(self) -> &'static str {
        match self {
            Self::YesNo => "yes-no",
            Self::Select => "select",
            Self::Pair => "pair",
            Self::Order => "order",
        }
    }

    pub(super) fn is_of_order(self) -> bool {
        matches!(self, Self::Pair | Self::Order)
    }

    /// The pictures in each round, if `total` can be dealt out.
    pub(super) fn rounds(self, total: usize) -> Option<Vec<usize>> {
        // Eight fill a small screen, and few people can order more than five.
        let (least, most) = match self {
            Self::YesNo => (1, 1),
            Self::Select => (3, 8),
            Self::Pair => (2, 2),
            Self::Order => (3, 5),
        };
        let rounds = total.div_ceil(most);
        (total >= rounds * least).then(|| (0..rounds).map(|round| (total + round) / rounds).collect())
    }
}

impl Marks {
    pub fn new(format: Format, pictures: usize) -> Self {
        Self { format, choices: if format == Format::YesNo { 2 } else { pictures as u8 }, marked: Vec::new() }
    }

    pub fn marked(&self) -> &[u8] {
        &self.marked
    }

    pub fn toggle(&mut self, choice: u8) {
        if self.marked.contains(&choice) {
            self.marked.retain(|&marked| marked != choice);
        } else if choice < self.choices {
            self.marked.retain(|_| matches!(self.format, Format::Select | Format::Order));
            self.marked.push(choice);
        }
    }

    pub fn undo(&mut self) {
        self.marked.pop();
    }

    /// Whether it has the form of an answer. That depends on the format alone, and so tells nothing.
    pub fn is_complete(&self) -> bool {
        let (marked, choices) = (self.marked.len(), usize::from(self.choices));
        match self.format {
            Format::YesNo | Format::Pair => marked == 1,
            Format::Select => (1..choices).contains(&marked),
            Format::Order => marked == choices,
        }
    }

    pub(super) fn answer(&self) -> Vec<u8> {
        let mut answer = self.marked.clone();
        if self.format == Format::Select {
            answer.sort();
        }
        answer
    }
}
