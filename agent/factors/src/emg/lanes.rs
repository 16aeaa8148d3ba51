//! Channels side by side, one in each lane of a vector. Spare lanes hold zeros.

use std::ops::{Deref, DerefMut};

use wide::f32x8;
use zeroize::Zeroize;

/// A Cyton has this many without the Daisy board.
pub const MOST_CHANNELS: usize = 8;

/// A value for each channel at each moment. It is wiped when dropped.
#[derive(Clone)]
pub(super) struct Lanes(Vec<f32x8>);

impl Lanes {
    /// `values` hold `width` lanes of each moment in turn.
    pub fn of(values: &[f32], width: usize) -> Self {
        let lanes = |moment: &[f32]| std::array::from_fn(|lane| *moment.get(lane).unwrap_or(&0.0));
        values.chunks(width).map(lanes).map(f32x8::new).collect()
    }
}

impl FromIterator<f32x8> for Lanes {
    fn from_iter<I: IntoIterator<Item = f32x8>>(moments: I) -> Self {
        Self(moments.into_iter().collect())
    }
}

impl Deref for Lanes {
    type Target = [f32x8];

    fn deref(&self) -> &[f32x8] {
        &self.0
    }
}

impl DerefMut for Lanes {
    fn deref_mut(&mut self) -> &mut [f32x8] {
        &mut self.0
    }
}

impl Drop for Lanes {
    fn drop(&mut self) {
        bytemuck::cast_slice_mut::<_, u64>(&mut self.0).iter_mut().zeroize();
    }
}

#[inline]
pub(super) fn sum(terms: impl Iterator<Item = f32x8>) -> f32x8 {
    terms.fold(f32x8::ZERO, |sum, term| sum + term)
}

/// The mean of the first `channels` lanes.
#[inline]
pub(super) fn across(lanes: f32x8, channels: usize) -> f32 {
    lanes.as_array()[..channels].iter().sum::<f32>() / channels as f32
}

/// The weighted sum of products of each channel with each other.
#[derive(Clone, Copy, Default)]
pub(super) struct Products([f32x8; MOST_CHANNELS]);

impl Products {
    #[inline]
    pub fn add(&mut self, values: f32x8, weight: f32) {
        let weighted = values * weight;
        self.0.iter_mut().zip(values.to_array()).for_each(|(row, value)| *row += weighted * value);
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self(self.0.map(|row| row * factor))
    }

    #[inline]
    pub fn at(&self, row: usize, column: usize) -> f32 {
        self.0[row].as_array()[column]
    }
}
