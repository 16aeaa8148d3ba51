//! Where the parts of a quiz lie. The agent tests touches against these itself.

use crate::{Form, Picture, Point, Rect, Regions, layout::Page};

/// In pixels of the upright screen. No two parts overlap, unless the choices are the pictures.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// With the quiz's own `request`, `prompt`, `status` and `cancel`. `grid` is what a touchpad stands for.
    pub regions: Regions,
    pub greeting: Rect,
    /// Shows at a glance whether to select or to order.
    pub emblem: Rect,
    pub pictures: Vec<Rect>,
    pub choices: Vec<Rect>,
    pub submit: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Choice(u8),
    Submit,
    Cancel,
}

// In units.
const MARGIN: f32 = 16.0;
const GAP: f32 = 12.0;
const LINE: f32 = 30.0;
const EMBLEM: f32 = 40.0;
const BUTTON: f32 = 46.0;

impl Board {
    /// For an upright screen of this many pixels.
    pub fn new(width: u32, height: u32, form: Form, pictures: usize) -> Self {
        let (page, regions) = (Page::new(width, height), Regions::new(width, height));
        let pixels = |units: f32| (units * page.unit).round() as i32;
        // Each takes a part off `rest`, and a gap after it.
        let top = |rest: &mut Rect, units: f32, gap: f32| {
            let part = rest.split_top(pixels(units)).0;
            rest.top = part.bottom + pixels(gap);
            part
        };
        let bottom = |rest: &mut Rect, units: f32| {
            let part = rest.split_top(rest.height() - pixels(units)).1;
            rest.bottom = part.top - pixels(GAP);
            part
        };
        let left = |rest: &mut Rect, units: f32| {
            let part = rest.split_left(pixels(units)).0;
            rest.left = part.right + pixels(GAP);
            part
        };

        let mut rest = page.place(MARGIN, MARGIN, page.size[0] - 2.0 * MARGIN, page.size[1] - 2.0 * MARGIN);
        let (greeting, request, mut prompt, cancel, status, submit);
        if width >= height {
            let (mut header, mut footer) = (top(&mut rest, LINE, 6.0), bottom(&mut rest, BUTTON));
            (greeting, request, prompt) = (left(&mut header, 340.0), header, top(&mut rest, 54.0, GAP));
            (cancel, status, submit) = (left(&mut footer, 340.0), left(&mut footer, 200.0), footer);
        } else {
            (greeting, request) = (top(&mut rest, LINE, 4.0), top(&mut rest, LINE, 6.0));
            prompt = top(&mut rest, 108.0, GAP);
            (cancel, status, submit) =
                (bottom(&mut rest, BUTTON), bottom(&mut rest, 20.0), bottom(&mut rest, BUTTON));
        }
        let emblem = left(&mut prompt, EMBLEM);
        let emblem = emblem.inset(0, (emblem.height() - emblem.width()) / 2);
        let grid = rest.union(submit);

        let answers = (form == Form::YesNo).then(|| bottom(&mut rest, 1.25 * BUTTON));
        let pictures = tiles(rest, pictures, pixels(GAP));
        let choices = match answers {
            Some(row) => {
                let (yes, no) = row.inset((row.width() - pixels(400.0)) / 2, 0).split_left(pixels(200.0));
                [yes, no].map(|half| half.inset(pixels(GAP / 2.0), 0)).to_vec()
            }
            None => pictures.clone(),
        };
        let regions = Regions { request, prompt, grid, status, cancel, ..regions };
        Self { regions, greeting, emblem, pictures, choices, submit }
    }

    /// In shares of the screen.
    pub fn middle_of(&self, target: Target) -> Point {
        let rect = match target {
            Target::Choice(choice) => self.choices[usize::from(choice)],
            Target::Submit => self.submit,
            Target::Cancel => self.regions.cancel,
        };
        let ([x, y], screen) = (rect.at([0.5; 2]), self.regions.screen);
        [x / screen.width() as f32, y / screen.height() as f32]
    }

    /// `point` is in shares of the screen.
    pub fn target_at(&self, point: Point) -> Option<Target> {
        let [x, y] = self.regions.place(point).map(|pixels| pixels as i32);
        let choices = (0..).zip(&self.choices).map(|(choice, &rect)| (Target::Choice(choice), rect));
        let mut targets =
            choices.chain([(Target::Submit, self.submit), (Target::Cancel, self.regions.cancel)]);
        let holds =
            |rect: &Rect| (rect.left..rect.right).contains(&x) && (rect.top..rect.bottom).contains(&y);
        targets.find(|(_, rect)| holds(rect)).map(|(target, _)| target)
    }
}

/// As large as they can be, in rows that are each centred.
fn tiles(room: Rect, count: usize, gap: i32) -> Vec<Rect> {
    let (count, [across, down]) =
        (count.max(1) as i32, [Picture::WIDTH, Picture::HEIGHT].map(|side| side as i32));
    let rows_of = |columns: i32| (count + columns - 1) / columns;
    let width_of = |columns: i32| {
        let (width, height) =
            ((room.width() + gap) / columns - gap, (room.height() + gap) / rows_of(columns) - gap);
        width.min(height * across / down)
    };
    let columns = (1..=count).rev().max_by_key(|&columns| width_of(columns)).unwrap_or(1);
    let (width, height) = (width_of(columns), width_of(columns) * down / across);
    let start = |room: i32, count: i32, size: i32| (room + gap - count * (size + gap)) / 2;
    let tile = |index: i32| {
        let (row, column) = (index / columns, index % columns);
        let in_row = columns.min(count - row * columns);
        let left = room.left + start(room.width(), in_row, width) + column * (width + gap);
        let top = room.top + start(room.height(), rows_of(columns), height) + row * (height + gap);
        Rect { left, top, right: left + width, bottom: top + height }
    };
    (0..count).map(tile).collect()
}
