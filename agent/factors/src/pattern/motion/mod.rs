//! The default matcher. It asks whether a stroke moves more like the owner's takes than the takes move like
//! one another, and whether anybody's hand would have moved so.

mod frames;
mod generic;

use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use self::frames::{Frames, Gallery, MOMENTS, Track};
use super::{
    geometry::{cross, dot, minus, resample_span, smooth},
    path::Path,
};

/// Each take counts this much of the next one, because people settle into a pattern as they repeat it.
const RECENCY: f32 = 0.8;
/// The order of the soft minimum over a stroke's distances to the takes: the harmonic mean.
const PROBE_SHARPNESS: i32 = 1;
/// The same among the takes. Nearer the true minimum, so that takes in two styles do not pass for one wide.
const OWN_SHARPNESS: i32 = 6;
/// The log distance among the takes beyond which they earn no more slack: nine real enrolments in ten are
/// tighter.
const LOOSEST_TAKES: f32 = -0.44;
/// Takes whose log durations spread more than this lose slack. Nine real enrolments in ten spread less, and
/// most that mix several people's strokes spread more.
const UNEVEN_TEMPO: f32 = 0.17;
/// The slack lost for each unit of that spread, enough to keep the promise on those mixed enrolments.
const UNEVEN_PENALTY: f32 = 2.0;
/// The log distances from the two generic hands beyond which oddness earns no more: the 95th percentiles.
const ODDEST: [f32; 2] = [-0.4, 0.1];
/// A habit's scale is its spread over the takes, up to the most, plus the least. Owners usually spread 0.1.
const LEAST_HABIT_SCALE: f32 = 0.1;
const MOST_HABIT_SPREAD: f32 = 0.2;
/// A route's length varies this many times less than the other habits.
const REACH_SCALE: f32 = 2.0;
/// Wobble is what smoothing over this time keeps and over twice this removes: about 4 to 10 Hz, which is far
/// below any device's reporting rate.
const WOBBLE_MS: f32 = 20.0;
/// The wobble of a ruled line, so that its log is finite.
const LEAST_WOBBLE: f32 = 0.003;

/// The takes, as this matcher sees them.
#[derive(ZeroizeOnDrop)]
pub(super) struct Model {
    takes: Gallery,
    /// How far a stroke may be from the takes, as a log distance.
    slack: f32,
    tempo: Habit,
    wobble: Habit,
    reach: Habit,
}

impl Model {
    /// `paths` are at least two, oldest first.
    pub fn derive(paths: &[Path]) -> Self {
        let tracks: Vec<_> = paths.iter().map(track).collect();
        let frames: Vec<_> = tracks.iter().map(|track| Frames::drawn(track)).collect();
        let takes = Gallery::of(&frames);
        let mut among = vec![vec![None; frames.len()]; frames.len()];
        for (later, take) in frames.iter().enumerate() {
            for (earlier, distance) in (0..later).zip(takes.distances(take)) {
                (among[later][earlier], among[earlier][later]) = (Some(distance), Some(distance));
            }
        }
        let own = recent_mean(among.into_iter().map(|row| Some(nearness(row.into_iter(), OWN_SHARPNESS))));
        let tempo = Habit::of(paths.iter().map(tempo));
        let wobble = Habit::of(paths.iter().zip(&tracks).map(|(path, track)| wobble(path, track)));
        let reach = Habit::of(frames.iter().map(reach));
        let slack = own.min(LOOSEST_TAKES) - UNEVEN_PENALTY * (tempo.spread - UNEVEN_TEMPO).max(0.0);
        Self { takes, slack, tempo, wobble, reach }
    }

    /// The stroke's distance from the takes; the slack; its distances from two generic hands; and how far its
    /// duration, its wobble and its length are from the owner's.
    pub fn scores(&self, path: &Path) -> Vec<f64> {
        let track = track(path);
        let probe = Frames::drawn(&track);
        let generic = Gallery::of(&generic::redraw(&track));
        let oddness = generic.distances(&probe).zip(ODDEST).map(|(distance, most)| distance.ln().min(most));
        let remoteness = nearness(self.takes.distances(&probe).map(Some), PROBE_SHARPNESS);
        let habits = [
            self.tempo.deviation(tempo(path)),
            self.wobble.deviation(wobble(path, &track)),
            self.reach.deviation(reach(&probe)),
        ];
        [remoteness, self.slack].into_iter().chain(oddness).chain(habits).map(f64::from).collect()
    }
}

fn tempo(path: &Path) -> f32 {
    path.moving_duration_ms().ln()
}

/// The log of the route's length for each frame, which shows how far corners are cut.
fn reach(frames: &Frames) -> f32 {
    REACH_SCALE * frames.mean_step.ln()
}

/// The log of the quick sideways movement for each unit of forward movement.
fn wobble(path: &Path, track: &Track) -> f32 {
    // The bounds bite on strokes of over 10 s or under 0.2 s, where the filter would be void or vast.
    let sigma = (WOBBLE_MS / path.moving_duration_ms() * (MOMENTS - 1) as f32).clamp(0.5, 25.0);
    let [fine, coarse] = [sigma, 2.0 * sigma].map(|sigma| Zeroizing::new(smooth(track, sigma)));
    let (mut sideways, mut forward) = (0.0, 0.0);
    for (fine, coarse) in fine.windows(2).zip(coarse.windows(2)) {
        let course = minus(coarse[1], coarse[0]);
        sideways += cross(minus(fine[1], fine[0]), course).abs();
        forward += dot(course, course);
    }
    (sideways / forward + LEAST_WOBBLE).ln()
}

fn track(path: &Path) -> Zeroizing<Track> {
    Zeroizing::new(resample_span(&path.times_ms, &path.points, path.moving_ms))
}

/// One number that the owner tends to repeat.
#[derive(Zeroize)]
struct Habit {
    centre: f32,
    spread: f32,
}

impl Habit {
    fn of(values: impl Iterator<Item = f32>) -> Self {
        let values = Zeroizing::new(values.collect::<Vec<_>>());
        let centre = recent_mean(values.iter().copied().map(Some));
        Self { centre, spread: recent_mean(values.iter().map(|value| Some((value - centre).abs()))) }
    }

    fn deviation(&self, value: f32) -> f32 {
        (value - self.centre).abs() / (self.spread.min(MOST_HABIT_SPREAD) + LEAST_HABIT_SCALE)
    }
}

/// The log of a soft minimum over the distances to each take.
fn nearness(distances: impl Iterator<Item = Option<f32>>, sharpness: i32) -> f32 {
    let closeness = distances.map(|distance| Some(distance?.powi(-sharpness)));
    -recent_mean(closeness).ln() / sharpness as f32
}

/// The mean of a value for each take, oldest first, in which later takes count for more. `None` is left out.
fn recent_mean(values: impl Iterator<Item = Option<f32>>) -> f32 {
    let (sum, weight) = values.fold((0.0, 0.0), |(sum, weight), value| {
        (sum * RECENCY + value.unwrap_or(0.0), weight * RECENCY + f32::from(value.is_some()))
    });
    sum / weight
}
