//! The default matcher. It asks how near a probe is to the owner's takes, along the axes that tell people
//! apart, how far it is from an ordinary forearm, and whether its levels take the same course.

mod course;
mod features;
mod learn;
mod population;

use zeroize::Zeroizing;

pub(super) use self::{course::Course, features::features};
pub use self::{
    learn::{Example, Views, spaced_channels},
    population::Population,
};
use super::{Analysis, MOST_CHANNELS};

// Chosen by measuring on real people. Distances are squared, and 1 is a person's own variation.
/// A full ring of electrodes is also tried these shares of a place round, either way.
const SHIFTS: [f32; 2] = [0.5, 1.0];
/// What a whole place adds to the distance.
const SHIFT_COST: f32 = 0.6;
/// The order of the soft minimum over the distances to the takes' courses.
const SHARPNESS: i32 = 6;
/// Flat courses all look alike, so distances from takes that swing less than this are scaled up to match.
const FULL_SWING: f32 = 0.45;
/// A course earns no more for being nearer than this. Few owners' are.
const NEAREST_COURSE: f32 = 0.4;
/// The spread beyond which takes earn no more slack: nineteen real enrolments in twenty are tighter.
const LOOSEST_TAKES: f32 = 1.4;
/// The calibration was fitted with this many takes. More come from more sittings and lie nearer to everyone,
/// so their slack shrinks by this power of the excess, enough to keep the promise.
const CALIBRATED_TAKES: f32 = 10.0;
const EXTENSION_PENALTY: f32 = 0.35;
/// No two real takes are nearer, and a copy should earn no more.
const LEAST_DISTANCE: f32 = 0.02;
/// A probe's oddness counts up to a multiple of the population's: this over the takes' own multiple, within
/// the bounds below. Takes that are very odd show other hardware or wiring, which an impostor shares.
/// There is one for each of the [`parts`].
const CREDIBLE_ODDNESS: [f32; 2] = [0.95, 1.6];
const ODDNESS_BOUNDS: [f32; 2] = [0.7, 2.0];

type Point = Zeroizing<Vec<f32>>;

/// The takes, as this matcher sees them.
pub(super) struct Model {
    population: Population,
    courses: Vec<Course>,
    /// What their distances are multiplied by.
    flatness: f32,
    /// The takes' mean, as worn and then shifted, each with the cost of its shift.
    centres: Vec<(Point, f32)>,
    /// The takes' spread, as far as it counts.
    slack: f32,
    /// As [`parts`] splits it.
    most_oddness: [f32; 2],
}

impl Model {
    /// There are at least two takes.
    pub fn derive(analyses: &[&Analysis], population: Population) -> Self {
        let features: Vec<_> = analyses.iter().map(|take| &take.features).collect();
        let takes: Vec<_> = features.iter().map(|take| population.project(take)).collect();
        let mean = |at: usize| features.iter().map(|take| take[at]).sum::<f32>() / features.len() as f32;
        let mean: Point = Zeroizing::new((0..features[0].len()).map(mean).collect());
        let centre = population.project(&mean);
        let spread = takes.iter().map(|take| distance(take, &centre)).sum::<f32>() / (takes.len() - 1) as f32;
        let slack = spread.min(LOOSEST_TAKES)
            * (CALIBRATED_TAKES / takes.len() as f32).min(1.0).powf(EXTENSION_PENALTY);
        let usual = parts(&population, population.variances().map(|(variance, _)| variance));
        let own = parts(&population, centre.iter().map(|along| along * along));
        let most_oddness = [0, 1].map(|part| {
            let multiple = CREDIBLE_ODDNESS[part] * usual[part] / own[part].max(f32::MIN_POSITIVE);
            usual[part] * multiple.clamp(ODDNESS_BOUNDS[0], ODDNESS_BOUNDS[1])
        });
        let mut centres = shifted(&mean, &centre, &population);
        centres.push((centre, 0.0));
        let courses: Vec<_> = analyses.iter().map(|take| take.course.clone()).collect();
        let swing = courses.iter().map(|course| course.swing).sum::<f32>() / courses.len() as f32;
        let flatness = FULL_SWING / swing.clamp(f32::EPSILON, FULL_SWING);
        Self { population, courses, flatness, centres, slack, most_oddness }
    }

    /// The logs of: the probe's distance from the takes' mean; that of its course from the nearest takes'; the slack;
    /// and the probe's distance from an ordinary forearm.
    pub fn scores(&self, analysis: &Analysis) -> Vec<f64> {
        let probe = self.population.project(&analysis.features);
        let from_centres = self.centres.iter().map(|(centre, cost)| distance(&probe, centre) + cost);
        let from_courses = self.courses.iter().map(|course| course.distance(&analysis.course));
        let closeness = from_courses.map(|distance| distance.max(NEAREST_COURSE).powi(-SHARPNESS));
        let course = (closeness.sum::<f32>() / self.courses.len() as f32).powf(-1.0 / SHARPNESS as f32)
            * self.flatness;
        let oddness = parts(&self.population, probe.iter().map(|along| along * along));
        let oddness = oddness[0].min(self.most_oddness[0]) + oddness[1].min(self.most_oddness[1]);
        let scores = [from_centres.fold(f32::INFINITY, f32::min), course, self.slack, oddness];
        scores.into_iter().map(|score| f64::from(score).ln()).collect()
    }
}

/// Where `centre`, the projection of `mean`, would lie with the electrodes put on a little turned. Fewer than
/// a full ring are too far apart to show what lies between them.
fn shifted(mean: &[f32], centre: &[f32], population: &Population) -> Vec<(Point, f32)> {
    let channels = population.channels();
    let turns = [1, channels - 1].into_iter().filter(|_| channels == MOST_CHANNELS);
    let centres = turns.flat_map(|places| {
        let turned: Point =
            Zeroizing::new(features::turned(channels, places).iter().map(|&at| mean[at]).collect());
        let turned = population.project(&turned);
        SHIFTS.map(|share| {
            let between = centre.iter().zip(turned.iter()).map(|(from, to)| from + share * (to - from));
            (Zeroizing::new(between.collect()), SHIFT_COST * share * share)
        })
    });
    centres.collect()
}

/// Sums a value for each axis in two parts: the axes that set channels against one another, which wiring
/// moves, and those that treat all alike, which the amplifier and the electrodes move.
fn parts(population: &Population, values: impl Iterator<Item = f32>) -> [f32; 2] {
    let mut sums = [0.0; 2];
    values
        .zip(population.variances())
        .for_each(|(value, (_, is_uniform))| sums[usize::from(is_uniform)] += value);
    sums
}

fn distance(one: &[f32], other: &[f32]) -> f32 {
    one.iter().zip(other).map(|(one, other)| (one - other) * (one - other)).sum::<f32>().max(LEAST_DISTANCE)
}
