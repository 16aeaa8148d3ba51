//! A small picture at any size.

use tacit_screen::{Picture, Rect};

use super::{Canvas, canvas::mix};

/// Stretches `picture` over `place`, bilinearly.
pub(super) fn paint(picture: &Picture, place: Rect, canvas: &mut Canvas, clip: Rect) {
    let source = picture.0.as_chunks().0;
    let columns: Vec<_> =
        (clip.left..clip.right).map(|x| between(x - place.left, place.width(), Picture::WIDTH)).collect();
    for y in clip.top..clip.bottom {
        let (rows, down) = between(y - place.top, place.height(), Picture::HEIGHT);
        for (x, &(sides, across)) in (clip.left..).zip(&columns) {
            let [above, below] = rows.map(|row| {
                let [left, right] = sides.map(|column| source[row * Picture::WIDTH + column]);
                let pixel = |[red, green, blue]: [u8; 3]| [blue, green, red, 0];
                mix(pixel(left), pixel(right), across)
            });
            canvas.blend(x, y, mix(above, below, down), u8::MAX);
        }
    }
}

/// The two source pixels either side of this one of `count`, and the weight of the second.
fn between(index: i32, count: i32, sources: usize) -> ([usize; 2], u8) {
    let place = ((index as f32 + 0.5) * sources as f32 / count as f32 - 0.5).max(0.0);
    ([place as usize, (place as usize + 1).min(sources - 1)], (place.fract() * 255.0) as u8)
}
