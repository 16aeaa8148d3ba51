//! Lines, discs and rings, which are all the points at some distance from a segment.

use tacit_screen::Rect;

/// In upright pixels.
#[derive(Clone, Copy, PartialEq)]
pub struct Stroke {
    from: [f32; 2],
    to: [f32; 2],
    /// The nearest and the furthest that the ink lies from the segment.
    inner: f32,
    outer: f32,
}

impl Stroke {
    /// With round ends.
    pub fn line(from: [f32; 2], to: [f32; 2], width: f32) -> Self {
        Self { from, to, inner: f32::NEG_INFINITY, outer: width / 2.0 }
    }

    pub fn disc(centre: [f32; 2], radius: f32) -> Self {
        Self::line(centre, centre, 2.0 * radius)
    }

    pub fn ring(centre: [f32; 2], radius: f32, width: f32) -> Self {
        Self { inner: radius - width, ..Self::disc(centre, radius) }
    }

    pub fn bounds(self) -> Rect {
        let [left, top] =
            [0, 1].map(|axis| (self.from[axis].min(self.to[axis]) - self.reach()).floor() as i32);
        let [right, bottom] =
            [0, 1].map(|axis| (self.from[axis].max(self.to[axis]) + self.reach()).ceil() as i32);
        Rect { left, top, right, bottom }
    }

    /// Gives each pixel within `clip` that the stroke may touch, and how much of it is covered.
    pub fn cover(self, clip: Rect, mut pixel: impl FnMut(i32, i32, u8)) {
        let rect = self.bounds().intersection(clip);
        let along = [self.to[0] - self.from[0], self.to[1] - self.from[1]];
        let length_squared = (along[0] * along[0] + along[1] * along[1]).max(f32::EPSILON);
        for y in rect.top..rect.bottom {
            let down = y as f32 + 0.5 - self.from[1];
            // A long diagonal touches little of its bounds.
            let (mut left, mut right) = (rect.left, rect.right);
            if along[1].abs() > 1.0 {
                let crossing = self.from[0] + down * along[0] / along[1];
                let half = self.reach() * length_squared.sqrt() / along[1].abs() + 1.0;
                (left, right) = (left.max((crossing - half) as i32), right.min((crossing + half) as i32));
            }
            for x in left..right {
                let across = x as f32 + 0.5 - self.from[0];
                let share = ((across * along[0] + down * along[1]) / length_squared).clamp(0.0, 1.0);
                let distance =
                    ((across - share * along[0]).powi(2) + (down - share * along[1]).powi(2)).sqrt();
                let depth = (self.outer - distance).min(distance - self.inner);
                pixel(x, y, ((depth + 0.5) * 255.0) as u8);
            }
        }
    }

    /// The smoothed edge fades out over half a pixel more.
    fn reach(self) -> f32 {
        self.outer + 0.5
    }
}
