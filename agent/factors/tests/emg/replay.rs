use fastrand::Rng;
use tacit_factors::emg::{Fingerprint, Take};

use crate::{
    arm::{Arm, altered, normal},
    cropped, hum,
};

#[test]
fn a_replay_is_known_through_every_cheap_disguise() {
    for (channels, rate_hz) in [(8, 250), (1, 200)] {
        let (stored, mut random) = (Arm::new(1, channels, rate_hz).takes(5), Rng::with_seed(1));
        let prints: Vec<_> = stored.iter().map(Fingerprint::of).collect();
        let (take, end) = (&stored[3], stored[3].signal.samples());
        let scaled = altered(take, |_, _, value| (0.37 * value + 20_000.0).round());
        let noisy =
            altered(take, |seconds, _, value| value + 3.0 * normal(&mut random) + 50.0 * hum(50.0, seconds));
        let inverted = altered(take, |_, _, value| -value);
        let mut samples = take.signal.microvolts().chunks(channels.into()).rev().flatten();
        let backwards = altered(take, |_, _, _| *samples.next().unwrap());
        for copy in
            [take.clone(), cropped(&scaled, 37..end), cropped(&noisy, 90..end - 40), inverted, backwards]
        {
            assert!(Fingerprint::of(&copy).is_replay(&prints, &[]));
            assert!(Fingerprint::of(&copy).is_replay(&[], &[Fingerprint::of(take)]));
            assert!(!Fingerprint::of(&copy).is_replay(&prints[..3], &[]));
        }
        assert!(Fingerprint::of(take).is_replay(&[Fingerprint::of(&cropped(take, 60..end - 20))], &[]));
    }
}

#[test]
fn fresh_takes_are_no_replays_even_under_the_same_loud_hum() {
    for hum_uv in [0.0, 5e4] {
        let spoilt = |take: &Take| altered(take, |seconds, _, value| value + hum_uv * hum(50.2, seconds));
        let prints: Vec<_> =
            Arm::new(1, 8, 250).takes(30).iter().map(|take| Fingerprint::of(&spoilt(take))).collect();
        assert!((1..30).all(|at| !prints[at].is_replay(&[], &prints[..at])));
    }
}

#[test]
fn silence_and_scraps_repeat_nothing() {
    let take = Arm::new(1, 8, 250).stroke(1.0, 1.0);
    for nothing in [altered(&take, |_, _, _| 0.0), cropped(&take, 0..1), cropped(&take, 0..150)] {
        assert!(!Fingerprint::of(&nothing).is_replay(&[Fingerprint::of(&nothing)], &[]));
    }
}
