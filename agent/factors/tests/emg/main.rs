//! The EMG factor through its public interface, on simulated forearms.

mod arm;
mod enrolment;
mod evidence;
mod gates;
mod replay;

use std::{f32::consts::TAU, ops::Range};

use tacit_factors::emg::{Signal, Take};

/// Mains of `hertz` with an amplitude of 1, and two harmonics.
fn hum(hertz: f32, seconds: f32) -> f32 {
    [(1.0, 1.0), (2.0, 0.2), (3.0, 0.3)]
        .map(|(harmonic, size)| size * (TAU * hertz * harmonic * seconds + 1.0).sin())
        .iter()
        .sum()
}

/// Some of a take's samples, as a file would hold them.
fn cropped(take: &Take, samples: Range<usize>) -> Take {
    let layout = take.signal.layout();
    let values =
        &take.signal.microvolts()[samples.start * layout.channels.len()..samples.end * layout.channels.len()];
    Take {
        signal: Signal::new(layout.clone(), take.signal.full_scale_uv(), values.to_vec()).unwrap(),
        stroke: None,
    }
}
