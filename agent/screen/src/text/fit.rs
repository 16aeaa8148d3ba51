//! Fits text to a box: by shrinking it, and then by cutting out its middle and saying so.

use tacit_screen::Rect;

use super::harmless::{self, Piece, Run, Runs};
use super::{Block, Face, Fonts};
use crate::paint::Rgb;

/// In ems. Ordinary text is never narrower on average, so more than this allows is cut without being shaped.
const NARROWEST: f32 = 0.4;
/// Each try is this much smaller than the last.
const SHRINK: f32 = 0.87;
/// In ems. It leaves room for marks above and below.
const LINE_HEIGHT: f32 = 1.36;

#[derive(Clone, Copy)]
pub struct Style {
    /// [`Face::Mono`] is for commands, whose every character is shown, in order from left to right.
    pub face: Face,
    pub colour: Rgb,
    /// In pixels, as is the next.
    pub size: f32,
    pub least_size: f32,
    /// Where each line and the whole lie in their box, as shares of the room to spare.
    pub anchor: [f32; 2],
}

impl Style {
    pub fn anchored(self, anchor: [f32; 2]) -> Self {
        Self { anchor, ..self }
    }

    pub(super) fn is_exact(self) -> bool {
        self.face == Face::Mono
    }

    pub(super) fn line_height(self) -> f32 {
        (self.size * LINE_HEIGHT).floor().max(1.0)
    }

    /// The most characters that are worth trying in `room`.
    fn capacity(self, room: Rect) -> usize {
        let lines = (room.height() as f32 / self.line_height()).floor();
        (lines * room.width() as f32 / (NARROWEST * self.size)) as usize
    }
}

impl Fonts {
    /// The work is bounded by the size of the box, and not by the length of the text.
    pub fn fit(&mut self, text: &str, style: Style, room: Rect) -> Block {
        let smallest = Style { size: style.least_size, ..style };
        let capacity = smallest.capacity(room);
        let start: Vec<Run> = Runs(text).take(capacity + 1).collect();
        if start.len() <= capacity {
            let pieces = self.pieces(&start, style);
            let sizes = std::iter::successors(Some(style.size), |size| Some(size * SHRINK));
            let larger =
                sizes.take_while(|&size| size > style.least_size).map(|size| Style { size, ..style });
            let styles = larger.chain([smallest]).filter(|style| start.len() <= style.capacity(room));
            if let Some(block) = styles.map(|style| Block::new(self, &pieces, style, room)).find(Block::fits)
            {
                return block;
            }
        }
        self.cut(text, smallest, room)
    }

    /// Keeps as much of the start and the end as fits.
    fn cut(&mut self, text: &str, style: Style, room: Rect) -> Block {
        let mut runs = Runs(text);
        let ends = std::iter::from_fn(|| runs.next().zip(runs.next_back()));
        let (start, mut end): (Vec<_>, Vec<_>) = ends.take(style.capacity(room) / 2).unzip();
        end.reverse();
        // Once for both ends, since each search of the system's fonts is slow.
        self.prepare_runs(start.iter().chain(&end));
        let length = text.chars().count();
        let mut keeping = |each: usize| {
            let (start, end) = (&start[..each], &end[end.len() - each..]);
            let hidden = length - start.iter().chain(end).map(|run| run.count).sum::<usize>();
            let unit = if style.is_exact() { " characters" } else { "" };
            let notice = Piece::Cut(format!("{}{unit} not shown", harmless::grouped(hidden)));
            let pieces = [self.pieces(start, style), vec![notice], self.pieces(end, style)].concat();
            Block::new(self, &pieces, style, room)
        };
        let (mut best, mut fitting, mut too_many) = (keeping(0), 0, start.len() + 1);
        while too_many - fitting > 1 {
            let each = fitting.midpoint(too_many);
            match keeping(each) {
                block if block.fits() => (best, fitting) = (block, each),
                _ => too_many = each,
            }
        }
        best
    }

    fn pieces(&mut self, runs: &[Run], style: Style) -> Vec<Piece> {
        self.prepare_runs(runs.iter());
        harmless::pieces(runs, style.is_exact(), |character| self.font_for(character, style.face).is_some())
    }

    fn prepare_runs<'runs>(&mut self, runs: impl Iterator<Item = &'runs Run>) {
        let single = runs.filter(|run| run.count == 1).map(|run| run.character);
        self.prepare(single.filter(|&character| !harmless::is_invisible(character)));
    }
}
