//! Enrolment on the screen: choose, repeat on the grid, repeat without it, and confirm.

use tacit_factors::pattern::{Dots, Drawn, Enrolment, Offer, Stroke};
use tacit_protocol::Error;
use tacit_screen::{Stage, Strength};
use tacit_sensors::touch::Device;

use super::{
    refused,
    sitter::{FAREWELL, Sitter},
};
use crate::store::Taken;

const ON_GRID: usize = Enrolment::MIN_TAKES;
const HIDDEN: usize = Enrolment::MIN_TAKES;
const WANTED: usize = ON_GRID + HIDDEN + 1;
/// Strokes with guessable or other dots, before the enrolment fails.
const MOST_MISSES: usize = 8;

/// The takes that are drawn on the grid.
struct OnGrid<'a> {
    known: &'a [Stroke],
    allow_guessable: bool,
    /// Where the pattern is enrolled already, its dots cannot be chosen again.
    settled: bool,
    dots: Option<Dots>,
    enrolment: Enrolment,
    strokes: Vec<Stroke>,
    misses: usize,
}

pub(super) async fn takes<Look, L>(
    mut sitter: Sitter<'_, L>,
    known: &[Stroke],
    dots: Option<Dots>,
    allow_guessable: bool,
) -> Result<Taken, Error>
where
    L: Fn() -> Look,
    Look: Future<Output = Result<Vec<Device>, Error>>,
{
    let allow_guessable = allow_guessable || !known.is_empty();
    let mut grid = OnGrid {
        known,
        allow_guessable,
        settled: dots.is_some(),
        dots,
        enrolment: Enrolment::new(known, true),
        strokes: Vec::new(),
        misses: 0,
    };
    let mut remark = None;
    while grid.done() < ON_GRID {
        let stage =
            grid.dots.as_ref().map_or(Stage::Choose, |dots| repeat(grid.done(), Some(strength(dots))));
        remark = grid.offer(sitter.ask_on_screen(stage, true, remark, (grid.done(), WANTED)).await?)?;
    }
    let mut hidden = Enrolment::new(&grid.strokes, true);
    while hidden.progress().0 < HIDDEN {
        let done = ON_GRID + hidden.progress().0;
        let drawn = sitter.ask_on_screen(repeat(done, None), false, remark, (done, WANTED)).await?;
        remark = hint(hidden.offer(drawn.stroke).map_err(refused)?);
    }
    let unconfirmed = grid.done();
    while grid.done() == unconfirmed {
        let stage = Stage::Confirm { done: WANTED as u32 - 1, wanted: WANTED as u32 };
        remark = grid.offer(sitter.ask_on_screen(stage, true, remark, (WANTED - 1, WANTED)).await?)?;
    }
    let (on_grid, gridless) = (grid.enrolment.finish().map_err(refused)?, hidden.finish().map_err(refused)?);
    sitter.capture.restage(|scene| (scene.stage, scene.remark) = (Stage::Enrolled, None));
    let device = sitter.device()?;
    // Not awaited, so that nothing can now keep the takes from the store.
    drop(sitter.capture.close(FAREWELL, false));
    Ok(Taken { device, dots: grid.dots, on_grid, gridless })
}

impl OnGrid<'_> {
    fn done(&self) -> usize {
        self.enrolment.progress().0
    }

    /// Returns why the stroke was set aside, if it was.
    fn offer(&mut self, Drawn { stroke, dots }: Drawn) -> Result<Option<String>, Error> {
        let mut remark = None;
        if dots != self.dots {
            if self.settled || self.done() > 1 {
                return self.miss("Those were other dots. Draw the same pattern again.");
            }
            if !self.allow_guessable && dots.as_ref().is_some_and(Dots::is_guessable) {
                return self.miss("That is too easy to guess. Choose a pattern with more turns.");
            }
            // A slip in the first stroke must not decide the pattern.
            if self.done() == 1 {
                remark = self.miss("Those were other dots, so they are now your pattern. Draw it again.")?;
                (self.enrolment, self.strokes) = (Enrolment::new(self.known, true), Vec::new());
            }
        }
        let offer = self.enrolment.offer(stroke.clone()).map_err(refused)?;
        if offer == Offer::Kept {
            self.strokes.push(stroke);
            self.dots = dots;
        }
        Ok(hint(offer).or(remark))
    }

    fn miss(&mut self, why: &str) -> Result<Option<String>, Error> {
        self.misses += 1;
        if self.misses > MOST_MISSES {
            return Err(Error::Refused(format!("Too many strokes were set aside. {why}")));
        }
        Ok(Some(why.to_owned()))
    }
}

fn repeat(done: usize, strength: Option<Strength>) -> Stage {
    Stage::Repeat { done: done as u32, wanted: WANTED as u32, strength }
}

fn hint(offer: Offer) -> Option<String> {
    match offer {
        Offer::Kept => None,
        Offer::Again(hint) => Some(hint.to_string()),
    }
}

/// There are 1,624 patterns of four dots, 33,168 of five or six, and 354,320 of more.
fn strength(dots: &Dots) -> Strength {
    match dots.numbers().len() {
        _ if dots.is_guessable() => Strength::Weak,
        ..=4 => Strength::Weak,
        5 | 6 => Strength::Fair,
        _ => Strength::Strong,
    }
}
