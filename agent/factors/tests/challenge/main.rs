//! Challenges from generated days, in which no two places are alike unless a test says so.

mod album;
mod guessers;
mod pending;

use std::time::Duration;

use fastrand::Rng;
use tacit_factors::{
    Bits,
    recall::{
        Day, Look, Moment, Picture, Scene,
        challenge::{Album, Asked, Challenge, Dice, Format, Marks, PictureId, Pool, Round, Settings},
    },
};

const TODAY: Day = Day(20_000);
const YESTERDAY: Day = Day(19_999);

fn bits(bits: f64) -> Bits {
    Bits::new(bits).unwrap()
}

fn moment(day: Day, minute: i64) -> Moment {
    Moment::new(i64::from(day.0) * 86_400 + 60 * minute, 0).unwrap()
}

/// Five minutes at a place. The picture's id is its start, which is what the owner remembers.
fn scene(day: Day, minute: i64, place: u64) -> Scene<PictureId> {
    let (start, end) = (moment(day, minute), moment(day, minute + 5));
    Scene { start, end, look: look(place), picture: Some(PictureId(start.unix_s() as u64)) }
}

/// Stripes that cross at the place's own angles, in its own colours.
fn look(place: u64) -> Look {
    let mut random = Rng::with_seed(place);
    let mut cell = || {
        let (angle, colours) = (random.f32() * std::f32::consts::PI, [random.u32(..), random.u32(..)]);
        (angle.sin_cos(), 4.0 + 20.0 * random.f32(), colours.map(u32::to_le_bytes))
    };
    let cells: Vec<_> = (0..24).map(|_| cell()).collect();
    let pixel = |index: usize| {
        let (x, y) = (index % Picture::WIDTH, index / Picture::WIDTH);
        let ((sine, cosine), width, colours) = cells[y * 4 / Picture::HEIGHT * 6 + x * 6 / Picture::WIDTH];
        let [red, green, blue, _] =
            colours[((x as f32 * cosine + y as f32 * sine + 999.0) / width) as usize % 2];
        [red, green, blue]
    };
    Look::of(&Picture::try_from(Vec::from_iter((0..Picture::BYTES / 3).flat_map(pixel))).unwrap())
}

#[derive(Clone)]
struct Owner {
    pool: Pool,
    asked: Asked,
    settings: Settings,
    today: Day,
}

fn album(yesterday: u64, today: u64) -> Album {
    let mut album = Album::default();
    for (day, count, first_place) in [(YESTERDAY, yesterday, 0), (TODAY, today, 1000)] {
        for index in 0..count {
            album.merge(scene(day, 600 + 6 * index as i64, first_place + index), &mut Asked::default());
        }
    }
    album
}

impl Owner {
    /// Who is asked about today alone.
    fn of(album: &Album, formats: &[Format]) -> Self {
        let settings = Settings { formats: formats.to_vec(), days: 2 };
        Self { pool: album.pool(&Asked::default()), asked: Asked::default(), settings, today: TODAY }
    }

    fn draw(&mut self, needed: f64, random: &mut Rng) -> Option<Challenge> {
        let dice = Dice::new(&std::array::from_fn(|_| random.u8(..)));
        self.asked.draw(&self.pool, &self.settings, self.today, (bits(needed), Duration::MAX), dice)
    }

    fn most(&self) -> f64 {
        self.asked.most(&self.pool, &self.settings, self.today).get()
    }

    fn pictures_left(&self) -> usize {
        self.asked.left(&self.pool, &self.settings, self.today, Bits::ZERO).0
    }
}

fn marks(round: &Round, choices: impl IntoIterator<Item = usize>) -> Marks {
    let mut marks = Marks::new(round.format, round.pictures().len());
    choices.into_iter().for_each(|choice| marks.toggle(choice as u8));
    marks
}

/// From memory of when each picture was taken.
fn remembered(round: &Round) -> Marks {
    let times: Vec<_> = round.pictures().iter().map(|id| id.0 as i64).collect();
    let mut by_time: Vec<_> = (0..times.len()).collect();
    by_time.sort_by_key(|&choice| times[choice]);
    let was_seen = |choice: &usize| times[*choice] >= round.period.from.unix_s();
    match round.format {
        Format::YesNo => marks(round, [usize::from(!was_seen(&0))]),
        Format::Select => marks(round, by_time.into_iter().filter(was_seen)),
        Format::Pair => marks(round, by_time.into_iter().take(1)),
        Format::Order => marks(round, by_time),
    }
}

fn right_answer(challenge: &Challenge) -> Vec<Marks> {
    challenge.rounds().iter().map(remembered).collect()
}

fn pictures(challenge: &Challenge) -> Vec<PictureId> {
    challenge.rounds().iter().flat_map(Round::pictures).collect()
}
