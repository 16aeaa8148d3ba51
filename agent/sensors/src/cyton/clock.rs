//! When each sample was taken. Packets come in bursts and never early, so the counter gives the time
//! and the promptest arrivals anchor it.

use std::time::Duration;

use nix::time::{ClockId, clock_gettime};

use super::RATE_HZ;

const PERIOD_S: f64 = 1.0 / RATE_HZ as f64;
/// The ADS1299's oscillator is within 2.5% at any temperature.
const MAX_DRIFT: f64 = 0.03;
/// Samples in one turn of the packet counter.
const TURN: usize = 256;
const TURN_S: f64 = TURN as f64 * PERIOD_S;
/// How far from whole turns a delay may be and still be taken for a loss: the radio's queue of 25 packets, and more.
const TURN_TOLERANCE_S: f64 = 0.15;
/// Samples that were only held up somewhere catch up within this time.
const CATCH_UP_S: f64 = 0.3;

/// The time on CLOCK_MONOTONIC, which stamps touch events too.
pub fn now() -> Duration {
    clock_gettime(ClockId::CLOCK_MONOTONIC).expect("Linux has this clock").into()
}

/// Times are seconds since the stream was asked for.
pub(super) struct Clock {
    asked: Duration,
    /// The time of sample 0, going by the latest samples.
    origin: f64,
    /// How many samples there were at the last arrival, its time, and how late it was.
    samples: usize,
    arrival: f64,
    lateness: f64,
    /// The sample and the time at which the stream fell behind by a turn or more.
    fell_behind: Option<(usize, f64)>,
}

/// A loss that the counter does not show.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Outage {
    pub(super) at: usize,
    pub(super) samples: usize,
}

impl Clock {
    pub(super) fn new(asked: Duration) -> Self {
        Self { asked, origin: 0.0, samples: 0, arrival: 0.0, lateness: 0.0, fell_behind: None }
    }

    /// Notes that by `time` the counter has accounted for `samples`, and that no more are waiting.
    pub(super) fn observe(&mut self, samples: usize, time: Duration) -> Option<Outage> {
        let (before, was_late) = (self.samples, self.lateness);
        (self.samples, self.arrival) = (samples, self.seconds(time));
        let latest_origin = self.arrival - samples as f64 * PERIOD_S;
        self.origin = if latest_origin < -MAX_DRIFT * samples as f64 * PERIOD_S {
            // No sample is older than the request, so these arrivals say nothing and the counter is all there is.
            0.0
        } else if before == 0 {
            latest_origin
        } else {
            latest_origin.min(self.origin + MAX_DRIFT * (samples - before) as f64 * PERIOD_S)
        };
        self.lateness = (latest_origin - self.origin).max(0.0);
        if self.lateness - was_late > TURN_S - TURN_TOLERANCE_S {
            self.fell_behind.get_or_insert((before, self.arrival));
        }
        self.outage()
    }

    fn outage(&mut self) -> Option<Outage> {
        let caught_up = self.lateness < TURN_S - TURN_TOLERANCE_S;
        let (at, _) =
            self.fell_behind.take_if(|(_, since)| caught_up || self.arrival - *since > CATCH_UP_S)?;
        let turns = (self.lateness / TURN_S).round();
        if caught_up || (self.lateness - turns * TURN_S).abs() > TURN_TOLERANCE_S {
            return None;
        }
        let samples = turns as usize * TURN;
        self.samples += samples;
        self.lateness -= turns * TURN_S;
        Some(Outage { at, samples })
    }

    /// False before the first packet, and while a delay may yet prove to be a loss.
    pub(super) fn is_sure(&self) -> bool {
        self.samples > 0 && self.fell_behind.is_none()
    }

    /// The sample that was being taken at `time`, or 0 before the first.
    pub(super) fn sample_at(&self, time: Duration) -> usize {
        ((self.seconds(time) - self.origin) / PERIOD_S).round() as usize
    }

    /// When the next packet should have come.
    pub(super) fn next_due(&self) -> Duration {
        self.asked + Duration::from_secs_f64(self.arrival.max(self.origin + self.samples as f64 * PERIOD_S))
    }

    fn seconds(&self, time: Duration) -> f64 {
        time.as_secs_f64() - self.asked.as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The radio takes this long to pass on the request.
    const FIRST_S: f64 = 0.07;

    fn at(seconds: f64) -> Duration {
        Duration::from_secs_f64(1000.0 + seconds)
    }

    #[test]
    fn drift_and_bursts_move_a_two_second_stroke_by_under_25_ms() {
        for rate in [248.75, 250.0, 251.25] {
            let (mut clock, mut random) = (Clock::new(at(0.0)), fastrand::Rng::with_seed(1));
            let mut time = 0.1;
            while time < 300.0 {
                time += if random.u8(..100) == 0 { 0.5 } else { 0.016 };
                let held_back = 0.008 * random.f64();
                assert_eq!(clock.observe(((time - held_back - FIRST_S) * rate) as usize, at(time)), None);
                let error = clock.sample_at(at(time - 2.0)) as f64 - (time - 2.0 - FIRST_S).max(0.0) * rate;
                assert!(error.abs() * PERIOD_S < 0.025, "{error} samples at {time} s and {rate} Hz");
            }
        }
    }

    /// Nothing arrives from the first second until `resumes`. After that, `arrived` counts the samples at a time.
    fn outages(resumes: f64, arrived: impl Fn(f64) -> f64) -> (Vec<Outage>, usize) {
        let (mut clock, mut outages) = (Clock::new(at(0.0)), Vec::<Outage>::new());
        for time in
            (1..=500).map(|tick| f64::from(tick) * 0.02).filter(|&time| time <= 1.0 || time >= resumes)
        {
            let counted = if time <= 1.0 { time * 250.0 } else { arrived(time) };
            let found: usize = outages.iter().map(|outage| outage.samples).sum();
            outages.extend(clock.observe(counted.round() as usize + found, at(time)));
        }
        (outages, clock.sample_at(at(10.0)))
    }

    #[test]
    fn whole_turns_of_the_counter_are_found_missing() {
        assert_eq!(
            outages(2.05, |time| time * 250.0 - 256.0),
            (vec![Outage { at: 250, samples: 256 }], 2500)
        );
        assert_eq!(outages(3.5, |time| time * 250.0 - 512.0), (vec![Outage { at: 250, samples: 512 }], 2500));
    }

    #[test]
    fn samples_that_are_held_up_and_catch_up_are_no_loss() {
        assert_eq!(outages(2.05, |time| (255.0 + (time - 2.05) * 1000.0).min(time * 250.0)), (vec![], 2500));
    }
}
