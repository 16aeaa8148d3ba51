//! A list of shapes, and what differs between two lists.

use std::rc::Rc;

use tacit_screen::{Picture, Rect};

use super::{Canvas, Rgb, Stroke, photo};

#[derive(PartialEq)]
pub enum Shape {
    Fill(Rect, Rgb),
    Stroke(Stroke, Rgb),
    Photo(Rc<Picture>, Rect),
    Glyph { sprite: Rc<Sprite>, origin: [i32; 2], clip: Rect, colour: Rgb },
}

#[derive(PartialEq, Eq)]
pub struct Sprite {
    /// Around the glyph's origin.
    pub bounds: Rect,
    /// Whether `data` is red, green, blue and opacity, as for an emoji, or opacity alone.
    pub coloured: bool,
    pub data: Vec<u8>,
}

/// Shapes from back to front.
#[derive(Default)]
pub struct Drawing {
    pub shapes: Vec<Shape>,
}

impl Shape {
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Fill(rect, _) | Self::Photo(_, rect) => *rect,
            Self::Stroke(stroke, _) => stroke.bounds(),
            Self::Glyph { sprite, origin, clip, .. } => sprite.bounds.moved(*origin).intersection(*clip),
        }
    }

    fn paint(&self, canvas: &mut Canvas, clip: Rect) {
        let clip = self.bounds().intersection(clip);
        match self {
            Self::Fill(_, colour) => canvas.fill(clip, *colour),
            Self::Photo(picture, place) => photo::paint(picture, *place, canvas, clip),
            Self::Stroke(stroke, colour) => {
                stroke.cover(clip, |x, y, covered| canvas.blend(x, y, colour.pixel(), covered));
            }
            Self::Glyph { sprite, origin, colour, .. } => sprite.paint(canvas, clip, *origin, *colour),
        }
    }
}

impl Sprite {
    fn paint(&self, canvas: &mut Canvas, clip: Rect, origin: [i32; 2], colour: Rgb) {
        let place = self.bounds.moved(origin);
        for y in clip.top..clip.bottom {
            for x in clip.left..clip.right {
                let index = ((y - place.top) * place.width() + x - place.left) as usize;
                if self.coloured {
                    let [red, green, blue, opacity] = self.data.as_chunks().0[index];
                    canvas.blend(x, y, [blue, green, red, 0], opacity);
                } else {
                    canvas.blend(x, y, colour.pixel(), self.data[index]);
                }
            }
        }
    }
}

impl Drawing {
    pub fn stroke(&mut self, stroke: Stroke, colour: Rgb) {
        self.shapes.push(Shape::Stroke(stroke, colour));
    }

    pub fn polyline(&mut self, points: &[[f32; 2]], width: f32, colour: Rgb) {
        for pair in points.windows(2) {
            self.stroke(Stroke::line(pair[0], pair[1], width), colour);
        }
    }

    /// A rectangle with round corners.
    pub fn card(&mut self, rect: Rect, radius: i32, colour: Rgb) {
        if rect.is_empty() {
            return;
        }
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
