//! Where the touchable parts lie. The agent tests touches against these itself, so they depend on the size alone.

use crate::{Point, Rect};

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

/// Every part of the upright screen, in pixels. No two overlap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Regions {
    pub screen: Rect,
    /// Pixels to a unit. All sizes are designed in units, which are the pixels of an 800x480 panel.
    pub unit: f32,
    /// Who is asking, and for what.
    pub request: Rect,
    /// What to do now.
    pub prompt: Rect,
    pub grid: Rect,
    /// Time and tries left, or an enrolment's progress.
    pub status: Rect,
    pub cancel: Rect,
}

/// The part of the screen that is used, in its middle.
pub(crate) struct Page {
    pub(crate) unit: f32,
    /// In units.
    pub(crate) size: [f32; 2],
    origin: [f32; 2],
}

// In units. The button is a fingertip high on a seven-inch panel.
const MARGIN: f32 = 24.0;
const GAP: f32 = 10.0;
const PROMPT: f32 = 74.0;
const GRID: f32 = 306.0;
const STATUS: f32 = 32.0;
const BUTTON: f32 = 46.0;

impl Layout {
    /// For an upright screen of this many pixels.
    pub fn new(width: u32, height: u32) -> Self {
        Self::of(Regions::new(width, height))
    }

    pub fn of(regions: Regions) -> Self {
        let (width, height) = (regions.screen.width(), regions.screen.height());
        let shares = |x: i32, y: i32| [x as f32 / width as f32, y as f32 / height as f32];
        let area = |rect: Rect| Area {
            corner: shares(rect.left, rect.top),
            size: shares(rect.width(), rect.height()),
        };
        Self { grid: area(regions.grid), cancel: area(regions.cancel) }
    }
}

impl Regions {
    /// In landscape the request is beside the grid; in portrait it is above, clear of the hand.
    pub fn new(width: u32, height: u32) -> Self {
        let (landscape, sheet) = (width >= height, Page::new(width, height));
        let (page, place) = (sheet.size, |x, y, width, height| sheet.place(x, y, width, height));
        let cancel_top = page[1] - MARGIN - BUTTON;
        let (column, grid_left, status_top) = if landscape {
            let grid_left = page[0] - MARGIN - GRID;
            (grid_left - 2.5 * MARGIN, grid_left, page[1] - MARGIN - STATUS)
        } else {
            (page[0] - 2.0 * MARGIN, (page[0] - GRID) / 2.0, cancel_top - GAP - STATUS)
        };
        let grid_top = status_top - GAP - GRID;
        let prompt_top = grid_top - GAP - PROMPT;
        let (request_bottom, prompt) = if landscape {
            (cancel_top - GAP, place(grid_left, prompt_top, GRID, PROMPT))
        } else {
            (prompt_top - GAP, place(MARGIN, prompt_top, column, PROMPT))
        };
        Self {
            screen: Rect::sized([0.0; 2], [width as f32, height as f32]),
            unit: sheet.unit,
            request: place(MARGIN, MARGIN, column, request_bottom - MARGIN),
            prompt,
            grid: place(grid_left, grid_top, GRID, GRID),
            status: place(grid_left, status_top, GRID, STATUS),
            cancel: place(MARGIN, cancel_top, column, BUTTON),
        }
    }

    /// In pixels. A point beyond the screen is brought to its edge.
    pub fn place(self, point: Point) -> [f32; 2] {
        self.screen.at(point.map(|share| share.clamp(0.0, 1.0)))
    }
}

impl Page {
    pub(crate) fn new(width: u32, height: u32) -> Self {
        let (least, most) =
            if width >= height { ([800.0, 480.0], [900.0, 480.0]) } else { ([480.0, 854.0], [600.0, 960.0]) };
        let pixels = [width as f32, height as f32];
        let unit = (pixels[0] / least[0]).min(pixels[1] / least[1]);
        let size = [0, 1].map(|axis| (pixels[axis] / unit).min(most[axis]));
        Self { unit, size, origin: [0, 1].map(|axis| (pixels[axis] - size[axis] * unit) / 2.0) }
    }

    pub(crate) fn place(&self, x: f32, y: f32, width: f32, height: f32) -> Rect {
        let Self { unit, origin, .. } = self;
        Rect::sized([origin[0] + x * unit, origin[1] + y * unit], [width * unit, height * unit])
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
