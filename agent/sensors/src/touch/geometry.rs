use evdev::AbsoluteAxisCode as Axis;

use super::{Description, Protocol, Range, Touch};

/// A mouse has no edges. A thousand counts, about an inch, stand for the width of a surface, and it starts in the middle.
const MOUSE_RANGE: Range = Range { min: -500, max: 500 };

/// An affine map of the unit square, in libinput's order: `x' = ax + by + c`, `y' = dx + ey + f`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub [f32; 6]);

impl Transform {
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);

    /// This map, then `quarter_turns` clockwise.
    #[must_use]
    pub fn turned(self, quarter_turns: u8) -> Self {
        (0..quarter_turns).fold(self, |Self([a, b, c, d, e, f]), _| Self([-d, -e, 1.0 - f, a, b, c]))
    }

    /// From the six numbers of udev's `LIBINPUT_CALIBRATION_MATRIX`.
    pub(super) fn parse(text: &str) -> Option<Self> {
        let number = |word: &str| word.parse().ok().filter(|number: &f32| number.is_finite());
        let numbers: Vec<f32> = text.split_whitespace().map(number).collect::<Option<_>>()?;
        numbers.try_into().ok().map(Self)
    }

    pub fn apply(self, [x, y]: [f32; 2]) -> [f32; 2] {
        let [a, b, c, d, e, f] = self.0;
        [a * x + b * y + c, d * x + e * y + f]
    }
}

/// Takes a device's own units to the upright unit square.
pub(super) struct Geometry {
    x: Range,
    y: Range,
    pressure: Option<Range>,
    transform: Transform,
}

impl Geometry {
    pub(super) fn new(description: &Description, transform: Transform) -> Option<Self> {
        let ranges = |axes: [Axis; 3]| axes.map(|axis| description.range(axis));
        let [x, y, pressure] = match description.protocol()? {
            Protocol::TypeA | Protocol::TypeB => {
                ranges([Axis::ABS_MT_POSITION_X, Axis::ABS_MT_POSITION_Y, Axis::ABS_MT_PRESSURE])
            }
            Protocol::Single => ranges([Axis::ABS_X, Axis::ABS_Y, Axis::ABS_PRESSURE]),
            Protocol::Mouse => [Some(MOUSE_RANGE), Some(MOUSE_RANGE), None],
        };
        Some(Self { x: x?, y: y?, pressure, transform })
    }

    pub(super) fn place(&self, touch: &Touch) -> [f32; 2] {
        self.transform.apply([self.x.share(touch.x), self.y.share(touch.y)])
    }

    pub(super) fn pressure(&self, touch: &Touch) -> f32 {
        self.pressure.map_or(0.0, |range| range.share(touch.pressure))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_are_libinputs_matrices() {
        for (turns, matrix) in
            [(1, "0 -1 1 1 0 0"), (2, "-1 0 1 0 -1 1"), (3, "0 1 0 -1 0 1"), (4, "1 0 0 0 1 0")]
        {
            assert_eq!(Some(Transform::IDENTITY.turned(turns)), Transform::parse(matrix));
        }
    }

    #[test]
    fn rotation_follows_calibration() {
        let mirrored = Transform([-1.0, 0.0, 1.0, 0.0, 1.0, 0.0]);
        assert_eq!(mirrored.turned(1).apply([0.25, 0.0]), [1.0, 0.75]);
    }

    #[test]
    fn a_matrix_needs_six_finite_numbers() {
        for text in ["", "1 0 0 0 1", "1 0 0 0 1 nan", "1 0 0 0 1 0 0"] {
            assert_eq!(Transform::parse(text), None);
        }
    }
}
