//! What can be told from the display's pixels, which is all that a simulated person is given.

use std::{fs, path::Path};

use tacit_screen::{Board, Form, Quiz, Rect};

/// The size of a file that stands in for the display.
const FILE: [u32; 2] = [800, 480];
/// A picture is looked at in this many places each way.
const GLANCES: usize = 24;

pub struct Frame {
    width: u32,
    height: u32,
    pixels: Vec<[u8; 3]>,
}

/// A question on the screen.
#[derive(PartialEq)]
pub struct Sight {
    pub form: Form,
    pub board: Board,
    pub pictures: Vec<Colours>,
}

/// How much of a picture each coarse colour takes, in thousandths.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Colours(Vec<usize>);

impl Frame {
    /// `None` while the display is not taken.
    pub fn of_display(path: &Path) -> Option<Self> {
        let (bytes, [width, height]) = (fs::read(path).ok()?, FILE);
        Self::new(
            width,
            height,
            bytes.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue]).collect(),
        )
    }

    /// A binary PPM, as QEMU's `screendump` writes.
    pub fn of_screenshot(bytes: &[u8]) -> Option<Self> {
        let [_, size, _, pixels] =
            bytes.splitn(4, |&byte| byte == b'\n').collect::<Vec<_>>().try_into().ok()?;
        let (width, height) = str::from_utf8(size).ok()?.split_once(' ')?;
        Self::new(width.parse().ok()?, height.parse().ok()?, pixels.as_chunks().0.to_vec())
    }

    pub fn sight(&self) -> Option<Sight> {
        let layouts = (1..=Quiz::MOST_PICTURES).map(|count| (Form::Select, count)).chain([(Form::YesNo, 1)]);
        let mut boards =
            layouts.map(|(form, count)| (form, Board::new(self.width, self.height, form, count)));
        let (form, board) = boards.find(|(_, board)| self.shows(board))?;
        let emblem = [[0.5, 0.5], [0.22, 0.22]].map(|shares| !self.is_blank(board.emblem.at(shares)));
        let form = match emblem {
            [true, true] => Form::Review,
            [true, false] if board.pictures.len() == 2 => Form::Pair,
            [true, false] => Form::Order,
            _ => form,
        };
        let glances = |&place: &Rect| {
            let shares = |index: usize| {
                [index % GLANCES, index / GLANCES].map(|at| (at as f32 + 0.5) / GLANCES as f32)
            };
            Colours::of((0..GLANCES * GLANCES).map(|index| self.pixel(place.at(shares(index)))))
        };
        Some(Sight { form, pictures: board.pictures.iter().map(glances).collect(), board })
    }

    fn new(width: u32, height: u32, pixels: Vec<[u8; 3]>) -> Option<Self> {
        (width.min(height) >= 200 && pixels.len() as u64 == u64::from(width) * u64::from(height))
            .then_some(Self { width, height, pixels })
    }

    /// Its pictures, with nothing else among them, and so with no mark yet.
    fn shows(&self, board: &Board) -> bool {
        let parts: Vec<_> =
            board.pictures.iter().chain(&board.choices).map(|part| part.inset(-1, -1)).collect();
        let room = Rect { bottom: board.submit.top - 1, ..board.regions.grid };
        let points = (room.top..room.bottom)
            .step_by(2)
            .flat_map(|y| (room.left..room.right).step_by(2).map(move |x| (x, y)));
        let is_between = |&(x, y): &(i32, i32)| {
            !parts
                .iter()
                .any(|part| (part.left..part.right).contains(&x) && (part.top..part.bottom).contains(&y))
        };
        let corners = |rect: &Rect| {
            [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|corner| rect.inset(1, 1).at(corner))
        };
        // Touches count once the clock runs, which is sooner than any person could touch.
        let has_clock =
            (50..100).any(|step| !self.is_blank(board.regions.status.at([step as f32 / 100.0, 0.5])));
        has_clock
            && board.pictures.iter().flat_map(corners).all(|point| !self.is_blank(point))
            && points.filter(is_between).all(|(x, y)| self.is_blank([x as f32, y as f32]))
    }

    fn is_blank(&self, point: [f32; 2]) -> bool {
        self.pixel(point) == self.pixels[0]
    }

    fn pixel(&self, [x, y]: [f32; 2]) -> [u8; 3] {
        self.pixels[y as usize * self.width as usize + x as usize]
    }
}

impl Colours {
    pub(super) fn of(pixels: impl ExactSizeIterator<Item = [u8; 3]>) -> Self {
        let (total, mut counts) = (pixels.len(), vec![0; 1 << 12]);
        pixels.for_each(|pixel| {
            counts[pixel.iter().fold(0, |bin, channel| bin << 4 | usize::from(channel >> 4))] += 1
        });
        Self(counts.into_iter().map(|count| 1000 * count / total).collect())
    }

    pub(super) fn shared_with(&self, other: &Self) -> usize {
        self.0.iter().zip(&other.0).map(|(own, other)| own.min(other)).sum()
    }
}
