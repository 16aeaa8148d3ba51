//! The finger's trail, kept as coverage so that neither time nor memory grows with its length.

use tacit_screen::Rect;

use super::{Canvas, Rgb, Stroke};

pub struct Trail {
    screen: Rect,
    line_width: f32,
    /// A byte for each upright pixel. Pages that the finger never crosses are never resident.
    coverage: Vec<u8>,
    inked: Rect,
    end: Option<[f32; 2]>,
}

impl Trail {
    pub fn new(screen: Rect, line_width: f32) -> Self {
        let coverage = vec![0; (screen.width() * screen.height()) as usize];
        Self { screen, line_width, coverage, inked: Rect::default(), end: None }
    }

    /// Returns what changed.
    pub fn clear(&mut self) -> Rect {
        let inked = std::mem::take(&mut self.inked);
        for y in inked.top..inked.bottom {
            let start = index(self.screen, inked.left, y);
            self.coverage[start..][..inked.width() as usize].fill(0);
        }
        self.end = None;
        inked
    }

    /// Returns what changed.
    pub fn extend(&mut self, to: [f32; 2]) -> Rect {
        let stroke = Stroke::line(self.end.replace(to).unwrap_or(to), to, self.line_width);
        stroke.cover(self.screen, |x, y, covered| {
            let coverage = &mut self.coverage[index(self.screen, x, y)];
            *coverage = covered.max(*coverage);
        });
        let changed = stroke.bounds().intersection(self.screen);
        self.inked = self.inked.union(changed);
        changed
    }

    pub fn paint(&self, canvas: &mut Canvas, clip: Rect, colour: Rgb) {
        let rect = self.inked.intersection(clip);
        for y in rect.top..rect.bottom {
            let row = &self.coverage[index(self.screen, rect.left, y)..];
            for (x, &covered) in (rect.left..rect.right).zip(row) {
                canvas.blend(x, y, colour.pixel(), covered);
            }
        }
    }
}

fn index(screen: Rect, x: i32, y: i32) -> usize {
    (y * screen.width() + x) as usize
}
