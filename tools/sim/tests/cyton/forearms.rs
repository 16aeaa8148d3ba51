//! Generated forearms, through the board and the driver, before the real matcher. This shows that the
//! simulator can stand in for people in a system test, and nothing of accuracy.

use std::time::Duration;

use fastrand::Rng;
use tacit_factors::{
    Bits,
    emg::{Enrolment, Matcher, Take, Template},
};
use tacit_sensors::cyton::{Capture, Stream};
use tacit_sim::cyton::Forearm;

use crate::Bench;

async fn try_by(forearm: &Forearm, bench: &Bench, stream: &mut Stream, random: &mut Rng) -> Take {
    let act = forearm.act(Duration::from_millis(random.u64(1200..1500)), random);
    let duration = act.duration();
    let down = bench.cyton.perform(act);
    match stream.take(down..down + duration).await.unwrap() {
        Capture::Take(take) => take,
        Capture::TooLate => panic!("the stream began before the stroke"),
    }
}

#[tokio::test]
async fn an_owner_enrols_and_is_told_from_other_people() {
    let (mut owners, mut others) = (0, 0);
    for seed in 0..5 {
        let bench = Bench::new(&[1, 2, 3, 4, 5, 6, 7, 8], |_| {});
        let (mut stream, random) = (bench.start(None).await.unwrap(), &mut Rng::with_seed(seed));
        let (owner, mut enrolment) = (Forearm::new(seed), Enrolment::new(&[]));
        while !enrolment.is_complete() {
            enrolment.offer(try_by(&owner, &bench, &mut stream, random).await).unwrap();
        }
        let template = Template::derive(&enrolment.finish().unwrap(), Matcher::default()).unwrap();
        let passes = |take: Take| u32::from(template.evidence(&take).unwrap().bits > Bits::new(2.0).unwrap());
        for other in (100..110).map(Forearm::new) {
            owners += passes(try_by(&owner, &bench, &mut stream, random).await);
            others += passes(try_by(&other, &bench, &mut stream, random).await);
        }
    }
    assert!(owners >= 45 && others == 0, "of 50 tries, {owners} by owners and {others} by others passed");
}
