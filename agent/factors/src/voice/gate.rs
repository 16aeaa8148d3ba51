//! Whether a sound is anything like the owner's syllable.
//!
//! The matchers only ask whether it is likelier from the owner than from another person. A beep is from
//! neither, and can land on the owner's side by chance.

use zeroize::{ZeroizeOnDrop, Zeroizing};

use super::{
    frames::{Frames, add_scaled, dot},
    spectra::Spectra,
    views::{HARMONICS, TRACT, VIEWS},
};

// From a logistic regression of generated beeps, notes, chords and coughs that a matcher favoured, against real
// owners in quiet and in noise. The offset is raised by 1, for margin. A sound is foreign where the sum is positive.
const OFFSET: f32 = -18.7;
const PER_DISTANCE: f32 = 4.22;
const PER_HARMONIC_DISTANCE: f32 = 1.21;
const PER_CORRELATION: f32 = -7.35;
const PER_PULSE: f32 = -3.59;
const PER_MOVEMENT: f32 = -1.08;
/// Few real syllables move more, so a wild sweep earns no credit beyond it.
const MOST_MOVEMENT: f32 = 11.0;
/// The first cepstra are level and tilt, which any sound can match.
const COARSE: usize = 3;

/// A syllable in a few numbers.
#[derive(ZeroizeOnDrop)]
pub(super) struct Gist {
    /// The mean cepstra in two views, with the loud frames counting most.
    tract: [f32; VIEWS[TRACT].cepstra],
    harmonics: [f32; VIEWS[HARMONICS].cepstra],
    /// How fast the spectrum's shape changes.
    movement: f32,
}

impl Gist {
    const EMPTY: Self = Self {
        tract: [0.0; VIEWS[TRACT].cepstra],
        harmonics: [0.0; VIEWS[HARMONICS].cepstra],
        movement: 0.0,
    };

    pub fn of(spectra: &Spectra, seen: &[Frames; VIEWS.len()]) -> Self {
        let (mut gist, total) = (Self::EMPTY, spectra.traits.iter().map(|frame| frame.power).sum::<f32>());
        for (at, frame) in spectra.traits.iter().enumerate() {
            add_scaled(&mut gist.tract, frame.power / total, seen[TRACT].row(at));
            add_scaled(&mut gist.harmonics, frame.power / total, seen[HARMONICS].row(at));
        }
        gist.movement = spectra.over_core(&seen[TRACT], |row| {
            // The first slope is the level's.
            let slopes = &row[VIEWS[TRACT].cepstra..][1..VIEWS[TRACT].slopes];
            dot(slopes, slopes).sqrt()
        });
        gist
    }

    pub fn average(takes: &[&Self]) -> Self {
        let (mut gist, weight) = (Self::EMPTY, 1.0 / takes.len() as f32);
        for take in takes {
            add_scaled(&mut gist.tract, weight, &take.tract);
            add_scaled(&mut gist.harmonics, weight, &take.harmonics);
        }
        gist
    }

    /// `distance` is between the tracks, and `pulse` is the likeness of the phases.
    pub fn admits(&self, probe: &Self, distance: f32, pulse: f32) -> bool {
        let mut apart = Zeroizing::new(self.harmonics);
        add_scaled(&mut *apart, -1.0, &probe.harmonics);
        let (own, other) = (&self.tract[COARSE..], &probe.tract[COARSE..]);
        let foreignness = OFFSET
            + PER_DISTANCE * distance
            + PER_HARMONIC_DISTANCE * dot(&*apart, &*apart).sqrt()
            + PER_CORRELATION * dot(own, other) / (dot(own, own) * dot(other, other)).sqrt()
            + PER_PULSE * pulse
            + PER_MOVEMENT * probe.movement.min(MOST_MOVEMENT);
        foreignness <= 0.0
    }
}
