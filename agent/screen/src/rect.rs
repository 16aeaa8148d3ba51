//! Rectangles of whole pixels.

/// The right and bottom edges lie just outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    /// The size is rounded apart from the corner, so that a square stays square.
    pub fn sized(corner: [f32; 2], size: [f32; 2]) -> Self {
        let [[left, top], [width, height]] =
            [corner, size].map(|pair| pair.map(|value| value.round() as i32));
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    pub fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }

    /// The place at these shares of its width and height.
    pub fn at(self, shares: [f32; 2]) -> [f32; 2] {
        [
            self.left as f32 + shares[0] * self.width() as f32,
            self.top as f32 + shares[1] * self.height() as f32,
        ]
    }

    pub fn moved(self, [across, down]: [i32; 2]) -> Self {
        Self {
            left: self.left + across,
            top: self.top + down,
            right: self.right + across,
            bottom: self.bottom + down,
        }
    }

    /// Its first `height` rows, and the rest.
    pub fn split_top(self, height: i32) -> (Self, Self) {
        (Self { bottom: self.top + height, ..self }, Self { top: self.top + height, ..self })
    }

    /// Its first `width` columns, and the rest.
    pub fn split_left(self, width: i32) -> (Self, Self) {
        (Self { right: self.left + width, ..self }, Self { left: self.left + width, ..self })
    }

    pub fn inset(self, across: i32, down: i32) -> Self {
        Self {
            left: self.left + across,
            top: self.top + down,
            right: self.right - across,
            bottom: self.bottom - down,
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        if shared.is_empty() { Self::default() } else { shared }
    }

    /// The least rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                left: self.left.min(other.left),
                top: self.top.min(other.top),
                right: self.right.max(other.right),
                bottom: self.bottom.max(other.bottom),
            },
        }
    }
}
