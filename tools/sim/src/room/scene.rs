//! Who or what is in front of the laptop, and how it moves.

use std::f32::consts::TAU;

use fastrand::Rng;
use tacit_factors::{liveness::ramp, voice::Sound};

use super::{amplitude, between};

/// A gesture out of time with the voice ends before the earliest prompt, or starts this long after the voice.
const EARLY_GESTURE_S: f32 = 1.0;
const LATE_GESTURE_S: f32 = 0.5;
const GESTURE_S: f32 = 0.35;

#[derive(Clone)]
pub enum Scene {
    /// Someone speaks, and their lips move.
    Person,
    /// Someone sits still while a loudspeaker plays the voice.
    Loudspeaker,
    /// A loudspeaker, and a hand that waves all along.
    WavingHand,
    /// A loudspeaker, and one gesture a little before or after the voice.
    MistimedHand,
    /// This recording takes the microphone's place, with whatever tone it holds.
    Injection(Sound),
}

/// Something that reflects the tone.
pub(super) struct Reflector {
    /// Against the direct path.
    pub(super) gain: f32,
    distance_m: f32,
    reach_m: f32,
    movement: Movement,
}

enum Movement {
    Swing {
        hz: f32,
        phase: f32,
    },
    /// The mouth opens this long after the voice starts, and closes when it has ended.
    Mouth {
        lag_s: f32,
        opening_s: f32,
    },
    /// A loudspeaker's cone follows the voice itself.
    Cone,
    Gesture {
        is_early: bool,
    },
}

/// A moment in the room.
pub(super) struct Moment {
    pub(super) time_s: f32,
    /// When the voice starts and how long it lasts, once that is known.
    pub(super) voice_s: Option<(f32, f32)>,
    pub(super) voice: f32,
}

impl Scene {
    pub(super) fn reflectors(&self, random: &mut Rng) -> Vec<Reflector> {
        let swing = |random: &mut Rng, hz| Movement::Swing { hz: between(random, hz), phase: random.f32() };
        let (sway, wave) = (swing(random, 0.15..0.4), swing(random, 0.7..2.5));
        let (lag_s, opening_s) = (between(random, -0.05..0.1), between(random, 0.09..0.16));
        let (mouth, gesture) =
            (|| Movement::Mouth { lag_s, opening_s }, Movement::Gesture { is_early: random.bool() });
        let mut reflector = |gain_db, reach_m, movement| Reflector {
            gain: amplitude(between(random, gain_db)),
            distance_m: between(random, 0.35..0.6),
            reach_m: between(random, reach_m),
            movement,
        };
        let mut reflectors = vec![reflector(-30.0..-24.0, 0.0005..0.002, sway)];
        match self {
            // The lips come forward and the chin goes back. Both are small and half a metre away.
            Self::Person => reflectors.extend([
                reflector(-42.0..-36.0, -0.008..-0.004, mouth()),
                reflector(-44.0..-38.0, 0.003..0.008, mouth()),
            ]),
            _ => reflectors.push(reflector(-36.0..-30.0, 0.0005..0.002, Movement::Cone)),
        }
        match self {
            Self::WavingHand => reflectors.push(reflector(-34.0..-20.0, 0.03..0.12, wave)),
            Self::MistimedHand => reflectors.push(reflector(-34.0..-20.0, 0.02..0.08, gesture)),
            _ => {}
        }
        reflectors
    }
}

impl Reflector {
    pub(super) fn distance_m(&self, &Moment { time_s, voice_s, voice }: &Moment) -> f32 {
        let share = match (&self.movement, voice_s) {
            (Movement::Swing { hz, phase }, _) => (TAU * (hz * time_s + phase)).sin(),
            (Movement::Cone, _) => voice,
            (Movement::Gesture { is_early: true }, _) => ramp((time_s - EARLY_GESTURE_S) / GESTURE_S),
            (Movement::Gesture { .. }, Some((onset_s, _))) => {
                ramp((time_s - onset_s - LATE_GESTURE_S) / GESTURE_S)
            }
            (Movement::Mouth { lag_s, opening_s }, Some((onset_s, length_s))) => {
                ramp((time_s - onset_s - lag_s) / opening_s)
                    - ramp((time_s - onset_s - length_s) / (2.0 * opening_s))
            }
            (_, None) => 0.0,
        };
        self.distance_m + self.reach_m * share
    }
}
