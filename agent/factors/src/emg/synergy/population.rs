//! What other people's forearms say about which differences matter.
//!
//! `population.bin` holds the axes for 1 channel, then for 2, up to 8. An axis is four `f32` (scale, centre,
//! variance, and 1 if it treats all channels alike) and an `i16` for each feature, padded to a multiple of
//! eight, all little-endian. `tacit fit emg --constants` writes it. It was learnt from the myo-readings data
//! set by Aljaz Francic and contributors, under the MIT licence in `LICENSE-myo-readings`.

use std::{borrow::Cow, sync::Arc};

use wide::{f32x8, i16x8, i32x8};
use zeroize::Zeroizing;

use super::features::length;
use crate::emg::lanes::{Lanes, sum};

static SHIPPED: &[u8] = include_bytes!("population.bin");

/// Fewer measure worse on real people, and more no better.
const MOST_AXES: usize = 160;
const HEADER_BYTES: usize = 4 * size_of::<f32>();
const LANES: usize = 8;

/// The axes along which people differ more than one person does between sittings, for one number of
/// channels. They are scaled so that one person's takes lie at a mean squared distance of 1 from their mean.
#[derive(Clone)]
pub struct Population {
    channels: usize,
    bytes: Arc<Cow<'static, [u8]>>,
}

/// One axis, before it is packed.
pub(super) struct Axis {
    pub weights: Vec<f64>,
    /// The population's mean along it.
    pub centre: f64,
    pub variance: f64,
    pub is_uniform: bool,
}

impl Population {
    /// `channels` is 1 to 8.
    pub fn shipped(channels: usize) -> Self {
        let size = |channels| axes(channels) * axis_bytes(channels);
        let start = (1..channels).map(size).sum();
        Self { channels, bytes: Arc::new(Cow::Borrowed(&SHIPPED[start..][..size(channels)])) }
    }

    pub(super) fn pack(channels: usize, axes: impl Iterator<Item = Axis>) -> Self {
        let mut bytes = Vec::new();
        for Axis { mut weights, centre, variance, is_uniform } in axes {
            let largest = weights.iter().map(|weight| weight.abs()).fold(f64::MIN_POSITIVE, f64::max);
            let scale = largest / f64::from(i16::MAX);
            let header = [scale, centre, variance, f64::from(is_uniform)];
            bytes.extend(header.iter().flat_map(|&value| (value as f32).to_le_bytes()));
            weights.resize(weights.len().next_multiple_of(LANES), 0.0);
            bytes.extend(weights.iter().flat_map(|weight| ((weight / scale).round() as i16).to_le_bytes()));
        }
        Self { channels, bytes: Arc::new(Cow::Owned(bytes)) }
    }

    /// This population's part of `population.bin`.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn channels(&self) -> usize {
        self.channels
    }

    /// Where `features` lie along each axis, from the population's mean.
    pub(super) fn project(&self, features: &[f32]) -> Zeroizing<Vec<f32>> {
        assert_eq!(features.len(), length(self.channels), "the population has another number of channels");
        let features = Lanes::of(features, LANES);
        let along = self.axes().map(|([scale, centre, ..], weights)| {
            let terms =
                weights.as_chunks::<{ 2 * LANES }>().0.iter().zip(features.iter()).map(|(bytes, &values)| {
                    let weights = std::array::from_fn(|lane| {
                        i16::from_le_bytes([bytes[2 * lane], bytes[2 * lane + 1]])
                    });
                    f32x8::from_i32x8(i32x8::from_i16x8(i16x8::new(weights))) * values
                });
            sum(terms).reduce_add() * scale - centre
        });
        Zeroizing::new(along.collect())
    }

    /// For each axis, the population's variance along it and whether it treats all channels alike.
    pub(super) fn variances(&self) -> impl Iterator<Item = (f32, bool)> {
        self.axes().map(|([_, _, variance, uniform], _)| (variance, uniform != 0.0))
    }

    fn axes(&self) -> impl Iterator<Item = ([f32; 4], &[u8])> {
        self.bytes.chunks_exact(axis_bytes(self.channels)).map(|axis| {
            let (header, weights) = axis.split_at(HEADER_BYTES);
            (std::array::from_fn(|at| f32::from_le_bytes(header.as_chunks().0[at])), weights)
        })
    }
}

pub(super) fn axes(channels: usize) -> usize {
    length(channels).min(MOST_AXES)
}

fn axis_bytes(channels: usize) -> usize {
    HEADER_BYTES + length(channels).next_multiple_of(LANES) * size_of::<i16>()
}
