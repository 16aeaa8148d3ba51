use rubato::{Fft, FixedSync, Resampler, audioadapter_buffers::direct::InterleavedSlice};

pub(crate) fn resample(samples: &[f32], from_hz: u32, to_hz: u32) -> Vec<f32> {
    if from_hz == to_hz {
        return samples.to_vec();
    }
    let input = InterleavedSlice::new(samples, 1, samples.len()).expect("one channel fits any length");
    let mut resampler =
        Fft::new(from_hz as usize, to_hz as usize, 1024, 1, FixedSync::Input).expect("neither rate is zero");
    resampler.process_all(&input, samples.len(), None).expect("it makes its own buffer").take_data()
}
