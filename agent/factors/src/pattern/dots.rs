//! The nine dots, under the rules of Android's `LockPatternView`.

use serde::{Deserialize, Serialize};
use zeroize::ZeroizeOnDrop;

use super::{
    Stroke,
    geometry::{Point, distance},
    guessable,
};

/// Android's round hit area: 0.3 of the pitch. A larger one lets neighbours capture diagonals.
pub(super) const HIT_RADIUS: f32 = 0.1;

/// A legal pattern: four to nine dots, numbered 1 to 9 row by row. It is a secret.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, ZeroizeOnDrop)]
#[serde(try_from = "Vec<u8>", into = "Vec<u8>")]
pub struct Dots {
    /// Zero beyond `count`.
    numbers: [u8; 9],
    count: usize,
}

impl Dots {
    /// Fewer are not a pattern, and on Android not a failure either.
    pub const FEWEST: usize = 4;
    const NONE: Self = Self { numbers: [0; 9], count: 0 };

    pub fn new(numbers: &[u8]) -> Result<Self, DotsError> {
        let mut dots = Self::NONE;
        for &number in numbers {
            dots.admit(number)?;
            dots.push(number);
        }
        dots.complete().ok_or(DotsError::TooFew)
    }

    /// The dots that `stroke` collects on a grid that spans 0 to 1, or `None` if they are too few.
    pub fn trace(stroke: &Stroke) -> Option<Self> {
        Self::along(stroke.points()).complete()
    }

    /// Which dots these points collect, row by row, however few.
    pub fn touched(points: impl IntoIterator<Item = [f32; 2]>) -> [bool; 9] {
        let dots = Self::along(points);
        std::array::from_fn(|index| dots.numbers.contains(&(index as u8 + 1)))
    }

    pub(super) fn along(points: impl IntoIterator<Item = Point>) -> Self {
        let mut dots = Self::NONE;
        for point in points {
            let hit = (1..=9).find(|&number| distance(point, centre(number)) < HIT_RADIUS);
            if let Some(number) = hit.filter(|number| !dots.numbers.contains(number)) {
                if let Some(middle) = dots.jumped_on_the_way_to(number) {
                    dots.push(middle);
                }
                dots.push(number);
            }
        }
        dots
    }

    /// All 389,112 legal patterns.
    pub fn all() -> impl Iterator<Item = Self> {
        let mut pending = vec![Self::NONE];
        let beginnings = std::iter::from_fn(move || {
            let dots = pending.pop()?;
            for number in (1..=9).rev().filter(|&number| dots.admit(number).is_ok()) {
                let mut longer = dots.clone();
                longer.push(number);
                pending.push(longer);
            }
            Some(dots)
        });
        beginnings.filter_map(Self::complete)
    }

    pub fn numbers(&self) -> &[u8] {
        &self.numbers[..self.count]
    }

    /// Where the dots lie, in order, on a grid that spans 0 to 1.
    pub fn centres(&self) -> impl Iterator<Item = [f32; 2]> {
        self.numbers().iter().map(|&number| centre(number))
    }

    /// Whether this is a line, a letter or a simple figure, or so like one that enrolment may refuse it.
    pub fn is_guessable(&self) -> bool {
        guessable::may_be_refused(self)
    }

    fn admit(&self, number: u8) -> Result<(), DotsError> {
        if !(1..=9).contains(&number) {
            Err(DotsError::NoSuchDot)
        } else if self.numbers.contains(&number) {
            Err(DotsError::Repeated)
        } else if self.jumped_on_the_way_to(number).is_some() {
            Err(DotsError::Jump)
        } else {
            Ok(())
        }
    }

    /// The unused dot halfway between the last one and `number`.
    fn jumped_on_the_way_to(&self, number: u8) -> Option<u8> {
        let (from, to) = (self.numbers().last()? - 1, number - 1);
        let has_middle = (from / 3 + to / 3) % 2 == 0 && (from % 3 + to % 3) % 2 == 0;
        Some((from + to) / 2 + 1).filter(|middle| has_middle && !self.numbers.contains(middle))
    }

    fn push(&mut self, number: u8) {
        self.numbers[self.count] = number;
        self.count += 1;
    }

    pub(super) fn complete(self) -> Option<Self> {
        (self.count >= Self::FEWEST).then_some(self)
    }
}

impl TryFrom<Vec<u8>> for Dots {
    type Error = DotsError;

    fn try_from(numbers: Vec<u8>) -> Result<Self, DotsError> {
        Self::new(&zeroize::Zeroizing::new(numbers))
    }
}

impl From<Dots> for Vec<u8> {
    fn from(dots: Dots) -> Self {
        dots.numbers().to_vec()
    }
}

pub(super) fn centre(number: u8) -> Point {
    [(number - 1) % 3, (number - 1) / 3].map(|cell| (f32::from(cell) + 0.5) / 3.0)
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum DotsError {
    #[error("dots are numbered 1 to 9")]
    NoSuchDot,
    #[error("a pattern uses each dot at most once")]
    Repeated,
    #[error("a pattern cannot jump over a dot that it has not used")]
    Jump,
    #[error("a pattern has at least {} dots", Dots::FEWEST)]
    TooFew,
}
