//! Why a take earns nothing, as sentences for the person.

use super::{Layout, MOST_CHANNELS, clean::SLOWEST_HZ};
use crate::Bits;

/// The sensor's failing. The take says nothing of who gave it and counts 0 bits, which is what an impostor
/// gets anyway by unplugging the board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error(
        "The forearm was enrolled with {enrolled}, but this recording has {found}. Go back to those settings, \
         or enrol again."
    )]
    Mismatch { enrolled: Layout, found: Layout },
    #[error(
        "The recording has {0} samples a second, and EMG needs at least {SLOWEST_HZ}. Record without the Daisy \
         board, which halves the rate."
    )]
    TooSlow(u32),
    #[error("The recording has {0} channels, and Tacit uses at most {MOST_CHANNELS}. Record fewer.")]
    TooManyChannels(usize),
    #[error("The recording of the forearm is too short. Draw the pattern more slowly.")]
    TooShort,
    #[error("Channel {0} is railed. Press its electrodes and the ground electrode back on, or add gel.")]
    Railed(u8),
    #[error("Channel {0} is flat. Check that it is switched on and that its two leads do not touch.")]
    Flat(u8),
    #[error("Channel {0} carries the board's test signal. Switch the board off and on again.")]
    TestSignal(u8),
    #[error(
        "The electrodes pick up only mains hum. Check the ground electrode, and move away from chargers."
    )]
    Hum,
    #[error("The recording holds values that no amplifier gives. Record it again.")]
    OutOfRange,
}

/// A take that does not show the enrolled movement. Anyone can bring it about at will, so it never raises what the scores say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("The forearm was at rest. Draw with the arm that wears the electrodes, and press a little.")]
    Resting,
    #[error("The forearm moved, but not with the stroke. Rest the arm just before and after you draw.")]
    OutOfStep,
    #[error("Channel {0} hears far less of its muscle than at enrolment. Check where its electrodes sit.")]
    Silent(u8),
}

impl Doubt {
    /// A refusal, but one that the other factors can still outweigh.
    const REFUSAL: Bits = Bits::new(-2.0).unwrap();

    /// The most that the take earns. A silent channel may be an electrode's failing, so it costs nothing.
    pub const fn ceiling(self) -> Bits {
        match self {
            Self::Resting | Self::OutOfStep => Self::REFUSAL,
            Self::Silent(_) => Bits::ZERO,
        }
    }
}
