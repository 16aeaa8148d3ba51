//! A list of shapes, and what differs between two lists.

use tacit_screen::Rect;

use super::{Canvas, Rgb, Stroke};

#[derive(Clone, PartialEq)]
pub enum Shape {
    Fill(Rect, Rgb),
    Stroke(Stroke, Rgb),
}

/// Shapes from back to front.
#[derive(Clone, Default)]
pub struct Drawing {
    pub shapes: Vec<Shape>,
}

impl Shape {
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Fill(rect, _) => *rect,
            Self::Stroke(stroke, _) => stroke.bounds(),
        }
    }

    fn paint(&self, canvas: &mut Canvas, clip: Rect) {
        let clip = self.bounds().intersection(clip);
        match self {
            Self::Fill(_, colour) => canvas.fill(clip, *colour),
            Self::Stroke(stroke, colour) => {
                stroke.cover(clip, |x, y, covered| canvas.blend(x, y, colour.pixel(), covered));
            }
        }
    }
}

impl Drawing {
    pub fn stroke(&mut self, stroke: Stroke, colour: Rgb) {
        self.shapes.push(Shape::Stroke(stroke, colour));
    }

    /// A rectangle with round corners.
    pub fn card(&mut self, rect: Rect, radius: i32, colour: Rgb) {
        let radius = radius.min(rect.width() / 2).min(rect.height() / 2);
        for corner in [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]] {
            self.stroke(Stroke::disc(rect.inset(radius, radius).at(corner), radius as f32), colour);
        }
        self.shapes
            .extend([rect.inset(radius, 0), rect.inset(0, radius)].map(|rect| Shape::Fill(rect, colour)));
    }

    pub fn paint(&self, canvas: &mut Canvas, clip: Rect) {
        for shape in &self.shapes {
            shape.paint(canvas, clip);
        }
    }

    /// Becomes `next`, and returns what changed: the shapes between those that the two begin and end with.
    pub fn replace(&mut self, next: Self) -> Rect {
        let (mut old, mut new) = (self.shapes.as_slice(), next.shapes.as_slice());
        while !old.is_empty() && old.first() == new.first() {
            (old, new) = (&old[1..], &new[1..]);
        }
        while !old.is_empty() && old.last() == new.last() {
            (old, new) = (&old[..old.len() - 1], &new[..new.len() - 1]);
        }
        let changed = old.iter().chain(new).map(Shape::bounds).fold(Rect::default(), Rect::union);
        *self = next;
        changed
    }
}
