//! Where the touchable parts lie. The agent tests touches against these itself, so they depend on the size alone.

use crate::Point;

/// A rectangle, in shares of the upright screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub corner: Point,
    pub size: Point,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// Square on the screen: nine equal cells, with a dot at the centre of each.
    pub grid: Area,
    pub cancel: Area,
}

impl Layout {
    /// For an upright screen of this many pixels.
    pub fn new(width: u32, height: u32) -> Self {
        let (width, height) = (width as f32, height as f32);
        let side = 0.7 * width.min(height);
        let grid = Area {
            corner: [0.95 - side / width, 0.5 - 0.5 * side / height],
            size: [side / width, side / height],
        };
        Self { grid, cancel: Area { corner: [0.05, 0.85], size: [0.2, 0.1] } }
    }
}

impl Area {
    /// `point` in shares of this area.
    pub fn share(self, point: Point) -> Point {
        [0, 1].map(|axis| (point[axis] - self.corner[axis]) / self.size[axis])
    }

    /// The point at these shares of this area.
    pub fn at(self, shares: Point) -> Point {
        [0, 1].map(|axis| self.corner[axis] + shares[axis] * self.size[axis])
    }

    pub fn contains(self, point: Point) -> bool {
        self.share(point).iter().all(|share| (0.0..=1.0).contains(share))
    }
}
