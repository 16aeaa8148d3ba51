//! Keeps a program that asks again and again from holding a seat's devices and display hostage.

use std::time::Duration;

use tokio::time::Instant;

/// How long requests may hold the seat without a grant, in one burst: three silences of the usual length.
const BURST_S: f32 = 45.0;
/// Seconds of holding that each second earns back, so a seat is held for at most a fifth of the time.
const EARNED: f32 = 0.2;
/// So that someone with a long time limit never waits more than 75 s for one silence.
const MOST_SPENT_S: f32 = BURST_S + 15.0;
/// A request that judges no stroke costs at least this, so that short ones cannot make the display flicker.
const LEAST_COST_S: f32 = 3.0;
/// The person said no, so a second try is less welcome.
const CANCEL_COST_S: f32 = 10.0;
/// After a cancel, or two requests at once: long enough to type a password, or to stop drawing and read why.
const PAUSE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Holds {
    /// Seconds of holding not yet earned back, and when that was so.
    spent: Option<(f32, Instant)>,
    paused: Option<(Wait, Instant)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Granted,
    Judged,
    Unanswered,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Wait {
    #[error("Tacit pauses for a few seconds, because two programs asked at once.")]
    Collision,
    #[error("Tacit pauses for a few seconds after a cancel.")]
    Cancel,
    #[error("Tacit has been asked too often without an answer, and pauses for about a minute.")]
    TooOften,
}

impl Holds {
    pub fn check(&self, now: Instant) -> Result<(), Wait> {
        match self.paused {
            Some((why, until)) if now < until => Err(why),
            _ if self.spent_at(now) >= BURST_S => Err(Wait::TooOften),
            _ => Ok(()),
        }
    }

    pub fn pause(&mut self, why: Wait, now: Instant) {
        self.paused = Some((why, now + PAUSE));
    }

    pub fn note(&mut self, ending: Ending, held: Duration, now: Instant) {
        let cost = match ending {
            Ending::Granted => return self.spent = None,
            Ending::Judged => held.as_secs_f32(),
            Ending::Unanswered => held.as_secs_f32().max(LEAST_COST_S),
            Ending::Cancelled => {
                self.pause(Wait::Cancel, now);
                held.as_secs_f32().max(CANCEL_COST_S)
            }
        };
        self.spent = Some(((self.spent_at(now) + cost).min(MOST_SPENT_S), now));
    }

    fn spent_at(&self, now: Instant) -> f32 {
        self.spent.map_or(0.0, |(spent, then)| (spent - EARNED * (now - then).as_secs_f32()).max(0.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How often a program that asks whenever it may is served in an hour.
    fn served(ending: Ending, held: Duration) -> u32 {
        let (mut holds, start) = (Holds::default(), Instant::now());
        let (mut now, mut count) = (start, 0);
        while now - start < Duration::from_secs(3600) {
            now += Duration::from_millis(100);
            if holds.check(now).is_ok() {
                (now, count) = (now + held, count + 1);
                holds.note(ending, held, now);
            }
        }
        count
    }

    #[test]
    fn a_program_that_keeps_asking_holds_the_seat_a_fifth_of_the_time() {
        assert!((48..=52).contains(&served(Ending::Unanswered, Duration::from_secs(15))));
        assert!((48..=52).contains(&served(Ending::Judged, Duration::from_secs(15))));
    }

    #[test]
    fn instant_requests_and_cancelled_ones_are_limited_too() {
        assert!((240..=256).contains(&served(Ending::Unanswered, Duration::ZERO)));
        assert!((72..=77).contains(&served(Ending::Cancelled, Duration::ZERO)));
    }

    #[test]
    fn grants_are_never_limited_and_forgive_what_went_before() {
        assert_eq!(served(Ending::Granted, Duration::from_millis(9900)), 360);
        let (mut holds, now) = (Holds::default(), Instant::now());
        holds.note(Ending::Unanswered, Duration::from_secs(45), now);
        assert_eq!(holds.check(now), Err(Wait::TooOften));
        holds.note(Ending::Granted, Duration::ZERO, now);
        assert_eq!(holds.check(now), Ok(()));
    }

    #[test]
    fn one_long_silence_costs_no_long_wait() {
        let (mut holds, now) = (Holds::default(), Instant::now());
        holds.note(Ending::Unanswered, Duration::from_secs(300), now);
        assert_eq!(holds.check(now + Duration::from_secs(76)), Ok(()));
    }

    #[test]
    fn a_cancel_starts_a_pause() {
        let (mut holds, now) = (Holds::default(), Instant::now());
        holds.note(Ending::Cancelled, Duration::ZERO, now);
        assert_eq!([holds.check(now + PAUSE / 2), holds.check(now + PAUSE)], [Err(Wait::Cancel), Ok(())]);
    }
}
