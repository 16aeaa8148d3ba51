//! Tables of numbers that are wiped when dropped, and the vector arithmetic of the speech code.

use ndarray::{ArrayView2, ArrayViewMut2, linalg::general_mat_mul};
use realfft::num_complex::Complex32;
use wide::f32x8;
use zeroize::{Zeroize, Zeroizing};

/// A row for each moment.
#[derive(Clone)]
pub(super) struct Frames {
    width: usize,
    pub values: Zeroizing<Vec<f32>>,
}

impl Frames {
    pub fn zeros(count: usize, width: usize) -> Self {
        Self { width, values: Zeroizing::new(vec![0.0; count * width]) }
    }

    pub fn count(&self) -> usize {
        self.values.len() / self.width
    }

    pub fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn row_mut(&mut self, index: usize) -> &mut [f32] {
        &mut self.values[index * self.width..][..self.width]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.width)
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.width)
    }

    pub fn view(&self) -> ArrayView2<'_, f32> {
        ArrayView2::from_shape((self.count(), self.width), &self.values).expect("the rows are whole")
    }

    /// The matrix product.
    pub fn times(&self, matrix: ArrayView2<f32>) -> Self {
        let shape = (self.count(), matrix.ncols());
        let mut product = Self::zeros(shape.0, shape.1);
        let mut view = ArrayViewMut2::from_shape(shape, &mut product.values).expect("it was made to fit");
        general_mat_mul(1.0, &self.view(), &matrix, 0.0, &mut view);
        product
    }
}

/// Room for a Fourier transform.
pub(super) struct Bins(pub Vec<Complex32>);

impl Bins {
    pub fn zeros(count: usize) -> Self {
        Self(vec![Complex32::ZERO; count])
    }
}

impl Drop for Bins {
    fn drop(&mut self) {
        self.0.iter_mut().flat_map(|bin| [&mut bin.re, &mut bin.im]).for_each(Zeroize::zeroize);
    }
}

/// Over the shorter one's length.
#[inline]
pub(super) fn dot(one: &[f32], other: &[f32]) -> f32 {
    let length = one.len().min(other.len());
    let ((one, one_rest), (other, other_rest)) = (one[..length].as_chunks(), other[..length].as_chunks());
    let lanes = one.iter().zip(other).fold(f32x8::ZERO, |sum, (&a, &b)| sum + f32x8::new(a) * f32x8::new(b));
    lanes.reduce_add() + one_rest.iter().zip(other_rest).map(|(a, b)| a * b).sum::<f32>()
}

/// `sum += weight * values`
#[inline]
pub(super) fn add_scaled(sum: &mut [f32], weight: f32, values: &[f32]) {
    sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += weight * value);
}

/// Replaces each value, eight at a time.
#[inline]
pub(super) fn map_lanes(values: &mut [f32], change: impl Fn(f32x8) -> f32x8) {
    let (whole, rest) = values.as_chunks_mut();
    whole.iter_mut().for_each(|lanes| *lanes = change(f32x8::new(*lanes)).to_array());
    if !rest.is_empty() {
        let changed = change(f32x8::new(std::array::from_fn(|lane| rest[lane % rest.len()]))).to_array();
        rest.copy_from_slice(&changed[..rest.len()]);
    }
}

/// Fills `window` with the samples around `centre`, and with zeros beyond their ends.
pub(super) fn copy_around(samples: &[f32], centre: usize, window: &mut [f32]) {
    let half = window.len() / 2;
    let (missing, rest) = window.split_at_mut(half.saturating_sub(centre));
    let available = samples.get(centre.saturating_sub(half)..).unwrap_or_default();
    let (present, beyond) = rest.split_at_mut(available.len().min(rest.len()));
    present.copy_from_slice(&available[..present.len()]);
    missing.fill(0.0);
    beyond.fill(0.0);
}
