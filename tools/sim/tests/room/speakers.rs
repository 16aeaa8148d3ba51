use fastrand::Rng;
use tacit_factors::voice::{Enrolment, Matcher, Sound, Template};
use tacit_sim::room::Speaker;

use crate::bench::{Bench, SYLLABLES, finish, loudest_band};

/// Through the room, under the tone.
async fn record(bench: &mut Bench, said: Sound) -> Sound {
    bench.room.say(Some(&said));
    let challenge = bench.challenge(loudest_band());
    finish(bench.audio().await.listen(Some(challenge), false)).await.unwrap().sound
}

#[tokio::test]
async fn the_real_matcher_enrols_generated_speakers_and_tells_them_from_others() {
    let random = &mut Rng::with_seed(1);
    let (mut owners, mut others) = (Vec::new(), Vec::new());
    for (seed, syllable) in (0..).zip(SYLLABLES) {
        let (mut bench, owner, mut enrolment) = (Bench::new(seed), Speaker::new(seed), Enrolment::new());
        while !enrolment.is_complete() {
            enrolment.offer(&record(&mut bench, owner.say(syllable, random)).await).unwrap();
        }
        let template = Template::derive(&enrolment.finish().unwrap(), Matcher::default()).unwrap();
        for _ in 0..4 {
            for (speaker, bits) in [(&owner, &mut owners), (&Speaker::new(random.u64(..)), &mut others)] {
                let sound = record(&mut bench, speaker.say(syllable, random)).await;
                bits.push(template.evidence(&sound).unwrap().get());
            }
        }
    }
    assert!(owners.iter().all(|&bits| bits >= 4.0), "{owners:?}");
    assert!(others.iter().all(|&bits| bits < 4.0), "{others:?}");
    assert!(others.iter().filter(|&&bits| bits > 0.0).count() <= others.len() / 5, "{others:?}");
}
