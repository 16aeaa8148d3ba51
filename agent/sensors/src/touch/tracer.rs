//! Turns frames into strokes, leaving out palms, resting fingers and taps.

use std::{collections::VecDeque, fmt, time::Duration};

use tacit_factors::pattern::{Sample, Stroke};
use zeroize::Zeroizing;

use super::{Description, Frame, Report, Touch, Transform, geometry::Geometry};

/// A still finger is silent. A gap this long is stillness: the slowest panels report every 33 ms.
const SILENCE_MS: f32 = 50.0;
/// How long before its report a movement after a silence is taken to have begun: one frame at 60 Hz.
const FRAME_MS: f32 = 16.0;
/// Some pads give a fast finger a new tracking id, which overlaps the old one by a few frames. A contact this
/// young, which landed this near to one that now ends, is the same finger.
const HANDOVER_US: i64 = 80_000;
const HANDOVER_REACH: f32 = 0.25;

pub enum Traced {
    /// And its touch-down, on the clock of the events.
    Stroke(Stroke, Duration),
    /// A tap or a swipe.
    Slight(Stroke),
    Spoiled(Spoiled),
}

/// What is going on now.
#[derive(Default)]
pub struct Glimpse<'a> {
    /// The touch that has gone furthest: when it began, and its samples so far.
    pub touch: Option<(i64, &'a [Sample])>,
    /// Where a pen or a mouse is.
    pub hover: Option<[f32; 2]>,
}

/// Why a touch gave no stroke. None of these looks at the secret, so none costs a try.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spoiled {
    TooSlight,
    SecondFinger,
    Palm,
    TooLong,
    TimingLost,
    TooEarly,
}

impl fmt::Display for Spoiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooSlight => "That was too short for a pattern. Draw it in one stroke, without lifting.",
            Self::SecondFinger => "A second finger touched. Draw again with one.",
            Self::Palm => "The device took that for a palm. Draw again with a fingertip.",
            Self::TooLong => "That stroke went on too long. Draw again.",
            Self::TimingLost => "Part of that stroke was lost. Draw again.",
            Self::TooEarly => "That touch began before Tacit was ready. Draw now.",
        })
    }
}

pub struct Tracer {
    geometry: Geometry,
    trails: Vec<Trail>,
    /// Events were lost, so whatever is down in the next frame began at an unknown time.
    lost: bool,
    finished: VecDeque<Traced>,
    hover: Option<[f32; 2]>,
    lift_tolerance_us: i64,
    /// A touch that has lifted and may yet come back, and when it lifted.
    lifted: Option<(Trail, i64)>,
}

struct Trail {
    id: u64,
    start_us: i64,
    samples: Zeroizing<Vec<Sample>>,
    travelled: f32,
    spoiled: Option<Spoiled>,
}

impl Tracer {
    /// `None` for a device that cannot draw.
    pub fn new(description: &Description, transform: Transform, lift_tolerance: Duration) -> Option<Self> {
        let geometry = Geometry::new(description, transform)?;
        Some(Self {
            geometry,
            trails: Vec::new(),
            lost: false,
            finished: VecDeque::new(),
            hover: None,
            lift_tolerance_us: lift_tolerance.as_micros() as i64,
            lifted: None,
        })
    }

    pub fn push(&mut self, report: &Report<'_>) {
        match report {
            Report::Dropped => self.lost = true,
            Report::Frame(frame) => self.follow(frame),
        }
    }

    /// The next touch that has ended.
    pub fn pop(&mut self) -> Option<Traced> {
        self.finished.pop_front()
    }

    pub fn glimpse(&self) -> Glimpse<'_> {
        let trails = self.trails.iter().chain(self.lifted.iter().map(|(trail, _)| trail));
        let furthest = trails
            .filter(|trail| trail.spoiled.is_none())
            .max_by(|one, other| one.travelled.total_cmp(&other.travelled));
        Glimpse { touch: furthest.map(|trail| (trail.start_us, trail.samples.as_slice())), hover: self.hover }
    }

    /// Whether a lifted finger may yet come back. A device is silent meanwhile, so the caller keeps the time.
    pub fn is_waiting(&self) -> bool {
        self.lifted.is_some()
    }

    pub fn stop_waiting(&mut self) {
        if let Some((trail, lift_us)) = self.lifted.take() {
            self.finish(trail, lift_us);
        }
    }

    fn follow(&mut self, frame: &Frame) {
        self.hover = frame.pointer.map(|touch| self.geometry.place(&touch));
        if self
            .lifted
            .as_ref()
            .is_some_and(|(_, lift_us)| frame.time_us.saturating_sub(*lift_us) > self.lift_tolerance_us)
        {
            self.stop_waiting();
        }
        let touching = || frame.touches.iter().filter(|touch| !touch.hovering);
        touching().for_each(|touch| self.extend(touch, frame.time_us));

        let lost = std::mem::take(&mut self.lost).then_some(Spoiled::TimingLost);
        let crowded = frame.crowded.then_some(Spoiled::SecondFinger);
        self.trails.iter_mut().for_each(|trail| trail.spoiled = trail.spoiled.or(lost).or(crowded));

        let ended: Vec<_> =
            self.trails.extract_if(.., |trail| touching().all(|touch| touch.id != trail.id)).collect();
        for trail in ended {
            match self.trails.iter_mut().find(|heir| heir.continues(&trail, frame.time_us)) {
                Some(heir) => heir.inherit(trail),
                None if self.lift_tolerance_us > 0
                    && trail.spoiled.is_none()
                    && self.lifted.is_none()
                    && touching().next().is_none() =>
                {
                    self.lifted = Some((trail, frame.time_us));
                }
                None => self.finish(trail, frame.time_us),
            }
        }
    }

    fn extend(&mut self, touch: &Touch, time_us: i64) {
        let index = self.trails.iter().position(|trail| trail.id == touch.id).unwrap_or_else(|| {
            let fresh = || Trail {
                id: touch.id,
                start_us: time_us,
                samples: Zeroizing::default(),
                travelled: 0.0,
                spoiled: None,
            };
            self.trails
                .push(self.lifted.take().map_or_else(fresh, |(trail, _)| Trail { id: touch.id, ..trail }));
            self.trails.len() - 1
        });
        let trail = &mut self.trails[index];
        let [x, y] = self.geometry.place(touch);
        trail.add(Sample { t_ms: trail.elapsed_ms(time_us), x, y, pressure: self.geometry.pressure(touch) });
        trail.spoiled = trail.spoiled.or(touch.palm.then_some(Spoiled::Palm));
    }

    fn finish(&mut self, mut trail: Trail, time_us: i64) {
        if let Some(&last) = trail.samples.last() {
            trail.add(Sample { t_ms: trail.elapsed_ms(time_us), ..last });
        }
        let traced = match (trail.spoiled, Stroke::new(std::mem::take(&mut trail.samples))) {
            (None, Ok(stroke)) if stroke.is_deliberate() => {
                Traced::Stroke(stroke, Duration::from_micros(trail.start_us.try_into().unwrap_or(0)))
            }
            // A thumb or a palm that comes and goes beside the drawing finger deserves no remark.
            _ if !self.trails.is_empty() => return,
            (Some(reason), _) => Traced::Spoiled(reason),
            (None, Ok(stroke)) => Traced::Slight(stroke),
            (None, Err(_)) => Traced::Spoiled(Spoiled::TimingLost),
        };
        self.finished.push_back(traced);
    }
}

impl Trail {
    fn elapsed_ms(&self, time_us: i64) -> f32 {
        (time_us.saturating_sub(self.start_us) as f64 / 1e3) as f32
    }

    fn add(&mut self, sample: Sample) {
        if self.samples.len() + 2 > Stroke::MAX_SAMPLES {
            self.spoiled = Some(Spoiled::TooLong);
            return;
        }
        if let Some(&last) = self.samples.last().filter(|last| sample.t_ms - last.t_ms > SILENCE_MS) {
            self.samples.push(Sample { t_ms: sample.t_ms - FRAME_MS, ..last });
        }
        self.travelled +=
            self.samples.last().map_or(0.0, |last| (sample.x - last.x).hypot(sample.y - last.y));
        self.samples.push(sample);
    }

    fn continues(&self, ended: &Self, now_us: i64) -> bool {
        let landed_ms = ended.elapsed_ms(self.start_us);
        let there = ended.samples.iter().rfind(|sample| sample.t_ms <= landed_ms);
        let (Some(here), Some(there)) = (self.samples.first(), there) else { return false };
        self.start_us > ended.start_us
            && now_us.saturating_sub(self.start_us) <= HANDOVER_US
            && self.spoiled != Some(Spoiled::Palm)
            && (here.x - there.x).hypot(here.y - there.y) <= HANDOVER_REACH
    }

    /// Takes over what `ended` drew before this contact began.
    fn inherit(&mut self, mut ended: Self) {
        let since_ms = ended.elapsed_ms(self.start_us);
        ended.samples.retain(|sample| sample.t_ms < since_ms);
        self.samples.iter().for_each(|&sample| ended.add(Sample { t_ms: sample.t_ms + since_ms, ..sample }));
        *self = Self { id: self.id, spoiled: ended.spoiled.or(self.spoiled), ..ended };
    }
}
