//! Digital filters, for every factor: cascades of second-order sections.

use std::{
    f64::consts::PI,
    ops::{Add, Mul, Sub},
};

use realfft::num_complex::Complex64;
use wide::f32x8;

/// A design. Frequencies are in hertz, and a constructor panics unless they lie between 0 and half the rate.
#[derive(Clone, Debug)]
pub struct Filter {
    sections: Vec<Section<f64>>,
}

/// (b0 + b1/z + b2/z²) / (1 + a0/z + a1/z²)
#[derive(Clone, Copy, Debug)]
struct Section<T> {
    b: [T; 3],
    a: [T; 2],
}

impl Filter {
    /// Butterworth's.
    pub fn low_pass(order: usize, cutoff: f64, rate: f64) -> Self {
        Self::butterworth(order, warp(cutoff, rate), 1.0)
    }

    /// Butterworth's.
    pub fn high_pass(order: usize, cutoff: f64, rate: f64) -> Self {
        Self::butterworth(order, warp(cutoff, rate), -1.0)
    }

    /// Butterworth's, with `order` poles at each edge, as SciPy counts.
    pub fn band_pass(order: usize, low: f64, high: f64, rate: f64) -> Self {
        assert!(low < high, "the band {low} to {high} Hz is empty");
        let (low, high) = (warp(low, rate), warp(high, rate));
        let centre = digital(Complex64::I * (low * high).sqrt());
        let section = |poles: [Complex64; 2]| Section::new([1.0, 0.0, -1.0], poles.map(digital), centre);
        let mut sections = Vec::new();
        for (pole, is_real) in prototype(order) {
            let middle = pole * (high - low) / 2.0;
            let reach = (middle * middle - low * high).sqrt();
            let pair = [middle + reach, middle - reach];
            if is_real {
                sections.push(section(pair));
            } else {
                sections.extend(pair.map(|pole| section([pole, pole.conj()])));
            }
        }
        Self { sections }
    }

    /// Stops a band `centre / quality` wide, as SciPy's `iirnotch` does.
    pub fn notch(centre: f64, quality: f64, rate: f64) -> Self {
        let cosine = digital(Complex64::I * warp(centre, rate)).re;
        let gain = 1.0 / (1.0 + warp(centre / quality, rate));
        let middle = -2.0 * gain * cosine;
        Self { sections: vec![Section { b: [gain, middle, gain], a: [middle, 2.0 * gain - 1.0] }] }
    }

    /// This filter and then `next`.
    #[must_use]
    pub fn then(mut self, next: Self) -> Self {
        self.sections.extend(next.sections);
        self
    }

    /// The causal filter, at rest.
    pub fn stream<T: Sample>(&self) -> Stream<T> {
        self.stream_after(T::narrow(T::constant(0.0)))
    }

    /// The causal filter after an endless input of `level`, so that an offset makes no transient.
    pub fn stream_after<T: Sample>(&self, level: T) -> Stream<T> {
        let mut gain = 1.0;
        let stages = self.sections.iter().map(|&Section { b, a }| {
            let (input, output) = (gain, gain * b.iter().sum::<f64>() / (1.0 + a[0] + a[1]));
            gain = output;
            let state = [output - b[0] * input, b[2] * input - a[1] * output];
            let section = Section { b: b.map(T::constant), a: a.map(T::constant) };
            (section, state.map(|share| T::constant(share) * level.widen()))
        });
        Stream { stages: stages.collect() }
    }

    /// Filters forwards and backwards, for no delay and twice the order, as SciPy's `sosfiltfilt` does. An
    /// input too short for SciPy's padding gets less.
    pub fn zero_phase<T: Sample>(&self, samples: &mut [T]) {
        let Some(end) = samples.len().checked_sub(1) else { return };
        let first_orders = self.sections.iter().filter(|section| section.a[1] == 0.0).count();
        let padding = (3 * (2 * self.sections.len() + 1 - first_orders)).min(end);
        let mirror = |edge: T, inner: T| T::narrow(edge.widen() + edge.widen() - inner.widen());
        let mut head: Vec<_> = (0..=padding).rev().map(|at| mirror(samples[0], samples[at])).collect();
        let mut tail: Vec<_> = (1..=padding).map(|at| mirror(samples[end], samples[end - at])).collect();
        let mut forwards = self.stream_after(head[0]);
        for part in [&mut head[..padding], samples, &mut tail] {
            forwards.run(part);
        }
        let mut backwards = self.stream_after(*tail.last().unwrap_or(&samples[end]));
        samples.iter_mut().chain(&mut tail).rev().for_each(|sample| *sample = backwards.step(*sample));
    }

    /// `passed` is the z that passes whole: 1 for a low-pass and -1 for a high-pass.
    fn butterworth(order: usize, warped: f64, passed: f64) -> Self {
        let section = |(pole, is_real): (Complex64, bool)| {
            let pole = digital(pole * warped);
            if is_real {
                Section::new([1.0, passed, 0.0], [pole, Complex64::ZERO], passed.into())
            } else {
                Section::new([1.0, 2.0 * passed, 1.0], [pole, pole.conj()], passed.into())
            }
        };
        Self { sections: prototype(order).map(section).collect() }
    }
}

impl Section<f64> {
    /// Scaled to a gain of 1 at `passed`.
    fn new(b: [f64; 3], [first, second]: [Complex64; 2], passed: Complex64) -> Self {
        let response = ((b[0] * passed + b[1]) * passed + b[2]) / ((passed - first) * (passed - second));
        Self { b: b.map(|b| b / response.norm()), a: [-(first + second).re, (first * second).re] }
    }
}

/// The analogue poles on or above the real axis for a cutoff of 1, and whether each is real.
fn prototype(order: usize) -> impl Iterator<Item = (Complex64, bool)> {
    let pole = move |step| Complex64::cis(PI * (order + step) as f64 / (2 * order) as f64);
    (1..order + 1).step_by(2).rev().map(move |step| (pole(step), step == order))
}

/// The analogue frequency that [`digital`] takes to `frequency`.
fn warp(frequency: f64, rate: f64) -> f64 {
    assert!(0.0 < frequency && frequency < rate / 2.0, "a rate of {rate} Hz cannot carry {frequency} Hz");
    (PI * frequency / rate).tan()
}

/// The bilinear transform.
fn digital(analogue: Complex64) -> Complex64 {
    (1.0 + analogue) / (1.0 - analogue)
}

/// A filter under way.
#[derive(Clone)]
pub struct Stream<T: Sample> {
    stages: Vec<Stage<T::Sum>>,
}

/// A section and its state, in the transposed direct form II.
type Stage<T> = (Section<T>, [T; 2]);

impl<T: Sample> Stream<T> {
    #[inline]
    pub fn step(&mut self, sample: T) -> T {
        T::narrow(self.stages.iter_mut().fold(sample.widen(), |input, (Section { b, a }, state)| {
            let output = b[0] * input + state[0];
            *state = [b[1] * input + state[1] - a[0] * output, b[2] * input - a[1] * output];
            output
        }))
    }

    pub fn run(&mut self, samples: &mut [T]) {
        samples.iter_mut().for_each(|sample| *sample = self.step(*sample));
    }
}

/// One moment of a signal: `f32` or `f64`, which are filtered in double precision, or `f32x8` for eight
/// channels side by side in single precision. That suits cutoffs above a hundredth of the rate or so.
pub trait Sample: Copy {
    type Sum: Copy + Add<Output = Self::Sum> + Sub<Output = Self::Sum> + Mul<Output = Self::Sum>;

    fn constant(value: f64) -> Self::Sum;
    fn widen(self) -> Self::Sum;
    fn narrow(sum: Self::Sum) -> Self;
}

macro_rules! sample {
    ($sample:ty, $sum:ty, $constant:expr, $narrow:expr) => {
        impl Sample for $sample {
            type Sum = $sum;

            #[inline]
            fn constant(value: f64) -> $sum {
                $constant(value)
            }

            #[inline]
            fn widen(self) -> $sum {
                self.into()
            }

            #[inline]
            fn narrow(sum: $sum) -> Self {
                $narrow(sum)
            }
        }
    };
}

sample!(f64, f64, f64::from, f64::from);
sample!(f32, f64, f64::from, |sum| sum as f32);
sample!(f32x8, f32x8, |value| f32x8::splat(value as f32), f32x8::from);

#[cfg(test)]
mod tests {
    use super::*;

    fn input() -> Vec<f64> {
        (0..64).map(f64::from).map(|n| (0.3 * n).sin() + 0.5 * (0.011 * n * n).cos() + 2.0).collect()
    }

    #[test]
    fn every_design_agrees_with_scipy_causally_and_both_ways() {
        // Samples 0, 20 and 63 from sosfilt, then from sosfiltfilt.
        for (filter, expected) in [
            (Filter::low_pass(5, 1e3, 16e3), [0.00041, 1.989346, 1.564534, 2.504529, 1.637173, 2.506071]),
            (
                Filter::high_pass(4, 5.0, 250.0),
                [2.121188, 1.280979, 1.359542, 0.055627, -0.479211, -0.470948],
            ),
            (
                Filter::high_pass(1, 60.0, 48e3),
                [2.490221, 1.258642, 1.734486, -0.669604, -1.860241, -1.586236],
            ),
            (
                Filter::band_pass(3, 20.0, 90.0, 200.0),
                [0.936132, -0.009034, 0.434336, -0.000831, -0.074281, 0.001793],
            ),
            (
                Filter::band_pass(4, 300.0, 3400.0, 48e3),
                [0.002624, -1.709339, -1.099824, 0.219677, -0.559555, 0.137703],
            ),
            (Filter::notch(50.0, 30.0, 250.0), [2.448707, 1.523466, 2.4148, 2.494934, 1.560822, 2.497518]),
        ] {
            let (mut causal, mut both) = (input(), input());
            let mut stream = filter.stream();
            causal.chunks_mut(7).for_each(|chunk| stream.run(chunk));
            filter.zero_phase(&mut both);
            let got = [causal, both].map(|output| [0, 20, 63].map(|at| output[at])).concat();
            assert!(got.iter().zip(expected).all(|(got, scipy)| (got - scipy).abs() < 1e-6), "{got:?}");
        }
    }

    #[test]
    fn channels_side_by_side_are_filtered_as_each_would_be_alone() {
        let filter = Filter::high_pass(4, 5.0, 250.0).then(Filter::notch(60.0, 30.0, 250.0));
        let gains = f32x8::from([1.0, -2.0, 0.0, 3.0, 0.5, 1.5, -1.0, 2.0]);
        let mut alone: Vec<_> = input().into_iter().map(|sample| sample as f32).collect();
        let mut together: Vec<_> = alone.iter().map(|&sample| gains * sample).collect();
        filter.zero_phase(&mut alone);
        filter.zero_phase(&mut together);
        assert!(alone.iter().zip(together).all(|(&one, all)| (all - gains * one).abs().reduce_add() < 1e-3));
    }

    #[test]
    fn an_offset_makes_no_transient_however_short_the_input() {
        let filter = Filter::high_pass(4, 5.0, 250.0);
        assert!(filter.stream_after(2e4_f64).step(2e4).abs() < 1e-6);
        for length in 0..20 {
            let mut samples = vec![2e4_f64; length];
            filter.zero_phase(&mut samples);
            assert!(samples.iter().all(|sample| sample.abs() < 1e-6));
        }
    }
}
