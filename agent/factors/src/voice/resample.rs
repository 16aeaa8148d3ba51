use rubato::{Fft, FixedSync, Resampler, WindowFunction, audioadapter_buffers::direct::InterleavedSlice};
use zeroize::Zeroizing;

use super::Sound;

/// Each block of the transform. It leaves the lower rate's band flat up to 95% or so.
const BLOCKS_PER_SECOND: u32 = 50;

/// The samples at another rate, without their mean or whatever that rate cannot carry, and not delayed.
pub(super) fn resampled(sound: &Sound, rate_hz: u32) -> Zeroizing<Vec<f32>> {
    let (samples, length) = (sound.samples(), sound.samples().len());
    let sums = samples.chunks(256).map(|chunk| f64::from(ndarray::aview1(chunk).sum()));
    let mean = (sums.sum::<f64>() / length as f64) as f32;
    let centred = Zeroizing::new(samples.iter().map(|sample| sample - mean).collect::<Vec<_>>());
    if rate_hz == sound.rate_hz() {
        return centred;
    }
    let (from, to) = (sound.rate_hz() as usize, rate_hz as usize);
    let (block, window) = (from / BLOCKS_PER_SECOND as usize, WindowFunction::BlackmanHarris);
    let mut resampler =
        Fft::new_custom(from, to, block, 1, 1, window, FixedSync::Input).expect("neither rate is zero");
    let room = resampler.process_all_needed_output_len(length);
    let mut output = Zeroizing::new(vec![0.0; room]);
    let source = InterleavedSlice::new(&centred, 1, length).expect("it has that length");
    let mut sink = InterleavedSlice::new_mut(&mut output, 1, room).expect("it has that length");
    let (_, written) =
        resampler.process_all_into_buffer(&source, &mut sink, length, None).expect("there is room");
    output.truncate(written);
    output
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    #[test]
    fn speech_keeps_its_timing_and_loses_the_tone_and_the_offset() {
        let wave = |hz: f64, at: usize, rate: u32| (TAU * hz * at as f64 / f64::from(rate)).sin() as f32;
        for rate in [44_100, 48_000, 96_000] {
            let samples = (0..rate as usize).map(|at| 0.3 + wave(440.0, at, rate) + wave(18_000.0, at, rate));
            let output = resampled(&Sound::new(rate, samples.collect()).unwrap(), 16_000);
            assert_eq!(output.len(), 16_000);
            let errors = (500..15_500).map(|at| (output[at] - wave(440.0, at, 16_000)).abs());
            assert!(errors.fold(0.0, f32::max) < 1e-3, "{rate} Hz");
        }
    }
}
