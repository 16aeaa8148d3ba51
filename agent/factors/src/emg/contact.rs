//! Whether each electrode gives a signal at all.

use super::Signal;

/// The OpenBCI GUI calls a channel railed beyond this share of full scale.
const RAIL: f32 = 0.9;
/// A channel that flips from rail to rail spends the rest of its samples on the way.
const THROUGHOUT: f32 = 0.95;

/// The board's numbers of the channels that are constant, or beyond 90% of full scale, throughout `signal`.
/// The OpenBCI GUI asks this of the last three seconds.
pub fn railed_channels(signal: &Signal) -> Vec<u8> {
    let is_railed = |index| {
        let first = signal.microvolts()[index];
        let at_rail = signal.channel(index).filter(|value| value.abs() > RAIL * signal.full_scale_uv());
        at_rail.count() as f32 >= THROUGHOUT * signal.samples() as f32
            || signal.channel(index).all(|value| value == first)
    };
    let numbers = signal.layout().channels.iter().enumerate();
    numbers.filter_map(|(index, &number)| is_railed(index).then_some(number)).collect()
}
