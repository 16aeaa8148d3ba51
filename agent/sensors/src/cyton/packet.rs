//! One sample of every channel, as OpenBCI's "Cyton Data Format" lays it out.

pub const CHANNELS: usize = 8;
/// The only rate that the radio carries.
pub const RATE_HZ: u32 = 250;

/// The ADS1299's reference, and the count that stands for it.
const REFERENCE_UV: f64 = 4.5e6;
const MAX_COUNT: i32 = (1 << 23) - 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Packet {
    /// Wraps, and starts again from 0 with each stream.
    pub counter: u8,
    pub counts: [i32; CHANNELS],
}

impl Packet {
    /// The start byte, the counter, three bytes a channel, six auxiliary bytes and the stop byte.
    pub const BYTES: usize = 33;
    pub const START: u8 = 0xA0;
    /// The stop byte's low half says what the auxiliary bytes hold.
    pub const STOP: u8 = 0xC0;

    /// Whether `bytes` begin with something shaped like a packet. There is no checksum.
    pub(super) fn heads(bytes: &[u8]) -> bool {
        matches!(bytes.first_chunk::<{ Self::BYTES }>(), Some([Self::START, .., stop]) if stop & 0xF0 == Self::STOP)
    }

    pub(super) fn decode(bytes: &[u8]) -> Self {
        let (values, _) = bytes[2..].as_chunks::<3>();
        let count = |[high, middle, low]: [u8; 3]| i32::from_be_bytes([high, middle, low, 0]) >> 8;
        Self { counter: bytes[1], counts: std::array::from_fn(|channel| count(values[channel])) }
    }

    /// How many packets lie between one with the `earlier` counter and this, if fewer than 256.
    pub(super) fn missed_since(&self, earlier: u8) -> u8 {
        self.counter.wrapping_sub(earlier).wrapping_sub(1)
    }
}

/// The amplifier's gain. No packet or file says which was used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gain(u8);

impl Gain {
    /// In the order of their codes in a channel's settings.
    pub const FACTORS: [u8; 7] = [1, 2, 4, 6, 8, 12, 24];

    pub fn new(factor: u8) -> Option<Self> {
        Self::FACTORS.contains(&factor).then_some(Self(factor))
    }

    pub(super) fn code(self) -> usize {
        Self::FACTORS.partition_point(|&factor| factor < self.0)
    }

    pub fn full_scale_uv(self) -> f32 {
        (REFERENCE_UV / f64::from(self.0)) as f32
    }

    pub fn microvolts(self, count: i32) -> f32 {
        (f64::from(count) * (REFERENCE_UV / f64::from(self.0) / f64::from(MAX_COUNT))) as f32
    }
}

impl Default for Gain {
    /// As after a reset.
    fn default() -> Self {
        Self(24)
    }
}
