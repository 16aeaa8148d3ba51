use zeroize::ZeroizeOnDrop;

/// One channel of finite samples, where 1 is full scale. It is a secret.
#[derive(Clone, PartialEq, ZeroizeOnDrop)]
pub struct Sound {
    rate_hz: u32,
    samples: Vec<f32>,
}

impl Sound {
    pub fn new(rate_hz: u32, samples: Vec<f32>) -> Result<Self, SoundError> {
        let sound = Self { rate_hz, samples };
        if !(8_000..=192_000).contains(&rate_hz) {
            return Err(SoundError::Rate(rate_hz));
        }
        if sound.samples.is_empty() {
            return Err(SoundError::Empty);
        }
        if sound.samples.iter().all(|sample| sample.is_finite()) {
            Ok(sound)
        } else {
            Err(SoundError::NotFinite)
        }
    }

    pub fn rate_hz(&self) -> u32 {
        self.rate_hz
    }

    /// Never empty.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum SoundError {
    #[error("the recording's rate is {0} Hz, and Tacit reads 8,000 to 192,000")]
    Rate(u32),
    #[error("the recording has no samples")]
    Empty,
    #[error("the recording holds a number that is not finite")]
    NotFinite,
}
