//! The form of a challenge. It is fixed before the answer is drawn, so it tells nothing of the answer.

use super::{Card, Challenge, Dice, Format, Round, pool::Topic};

/// Enough to reach the cap in any format but pairs.
const MOST_PICTURES: usize = 12;

pub(super) struct Shape {
    pub(super) format: Format,
    /// The pictures in each round.
    pub(super) rounds: Vec<usize>,
    pub(super) answers: u64,
    stock: Stock,
}

/// How many pictures of each kind may be counted on.
#[derive(Clone, Copy)]
pub(super) struct Stock {
    seen: usize,
    unseen: usize,
    ordered: usize,
}

impl Stock {
    pub(super) fn of(topic: &Topic, held_back: usize) -> Self {
        let count = |cards: &[Card]| cards.len().saturating_sub(held_back);
        Self { seen: count(&topic.seen), unseen: count(&topic.unseen), ordered: count(&topic.ordered) }
    }

    /// Every shape that leaves something to guess.
    pub(super) fn shapes(self, format: Format) -> impl Iterator<Item = Shape> {
        let most = if format == Format::Pair { 2 * MOST_PICTURES } else { MOST_PICTURES };
        let there = if format.is_of_order() { self.ordered } else { self.seen + self.unseen };
        let shape = move |rounds| {
            let mut shape = Shape { format, rounds, answers: 0, stock: self };
            shape.answers = match format.is_of_order() {
                true => shape.rounds.iter().flat_map(|&size| 1..=size as u64).product(),
                false => shape.labellings().count() as u64,
            };
            shape
        };
        let shapes = (1..=most.min(there)).filter_map(move |total| format.rounds(total)).map(shape);
        shapes.filter(|shape| shape.answers > 1)
    }
}

impl Shape {
    pub(super) fn pictures(&self) -> usize {
        self.rounds.iter().sum()
    }

    /// The answer is drawn first, over all rounds at once, and pictures are then picked to fit it.
    pub(super) fn draw(&self, mut topic: Topic, dice: &mut Dice) -> Challenge {
        let (format, period) = (self.format, topic.period);
        let mut labels = match format.is_of_order() {
            true => 0,
            false => self.labellings().nth(dice.roll(self.answers as usize)).unwrap_or(0),
        };
        let round = |&size: &usize| {
            let mut choices: Vec<u8> = (0..size as u8).collect();
            let cards: Vec<_>;
            if format.is_of_order() {
                // Pictures that are picked one by one come in an order that is itself uniform.
                cards = choices.iter().map(|_| dice.take(&mut topic.ordered)).collect();
                choices.sort_by_key(|&choice| cards[usize::from(choice)].period.from);
                choices.truncate(if format == Format::Pair { 1 } else { size });
            } else {
                choices.retain(|choice| labels >> choice & 1 == 1);
                labels >>= size;
                let pick =
                    |at| dice.take(if choices.contains(&at) { &mut topic.seen } else { &mut topic.unseen });
                cards = (0..size as u8).map(pick).collect();
                if format == Format::YesNo {
                    choices = vec![u8::from(choices.is_empty())];
                }
            }
            Round { format, period, cards, answer: choices }
        };
        Challenge { rounds: self.rounds.iter().map(round).collect(), answers: self.answers }
    }

    /// Each way of calling the pictures seen or unseen that the stock can supply, a bit a picture.
    fn labellings(&self) -> impl Iterator<Item = u32> {
        let total = self.pictures();
        (0..1u32 << total).filter(move |&labels| {
            let (seen, mut rest) = (labels.count_ones() as usize, labels);
            let is_mixed = |&size: &usize| {
                let (all, own) = ((1 << size) - 1, rest);
                rest >>= size;
                ![0, all].contains(&(own & all))
            };
            seen <= self.stock.seen
                && total - seen <= self.stock.unseen
                && (self.format != Format::Select || self.rounds.iter().all(is_mixed))
        })
    }
}
