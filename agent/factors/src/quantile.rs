//! The value that a share of the others lie below.

use zeroize::Zeroizing;

/// `None` if there are none.
pub fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values = Zeroizing::new(values.into_iter().collect::<Vec<_>>());
    (!values.is_empty()).then(|| quantile_among(&mut values, share))
}

/// Of one or more `values`, which it reorders.
pub fn quantile_among(values: &mut [f32], share: f32) -> f32 {
    let rank = (share * (values.len() - 1) as f32).round() as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
