//! The tests that need a card are with the simulated room, in `tools/sim/tests/room`.

use std::{array, env, path::Path};

use fastrand::Rng;
use tacit_factors::liveness::{Band, Carrier, Challenge, Failure, judge};
use tacit_sensors::sound_file::read_sound;

#[test]
fn a_stored_band_is_read_back_unless_it_would_be_loud_or_audible() {
    let read =
        |fields: (u16, u16, i8)| postcard::from_bytes::<Band>(&postcard::to_stdvec(&fields).unwrap()).ok();
    let band = Band::new(18_450, 20_250, -31).unwrap();
    assert_eq!(postcard::from_bytes(&postcard::to_stdvec(&band).unwrap()), Ok(band));
    assert_eq!(read((18_450, 20_250, -31)), Some(band));
    assert_eq!([(18_450, 20_250, -19), (9_000, 20_250, -31), (20_250, 18_450, -31)].map(read), [None; 3]);
}

#[test]
#[ignore = "needs the recordings in $DATA"]
fn real_hands_under_a_real_tone_show_motion_and_answer_no_challenge() {
    let folder =
        Path::new(&env::var_os("DATA").expect("DATA names the unpacked data")).join("voice/ultrasound");
    let mut clips = csv::Reader::from_path(folder.join("clips.csv")).unwrap();
    let clips: Vec<_> = clips.records().map(Result::unwrap).collect();
    assert!(!clips.is_empty());
    let mut random = Rng::with_seed(1);
    for clip in clips {
        let (name, hz) = (&clip[0], clip[2].parse::<f32>().unwrap());
        let sound = read_sound(&folder.join(name)).unwrap();
        let carrier = Carrier::find(&sound).unwrap();
        println!("{name}: {carrier:?}");
        assert!((carrier.hz - hz).abs() < 1.0 && carrier.motion_over_noise_db > 10.0, "{name}: {carrier:?}");
        // The narrowest band around the clips' carrier gives them their best chance.
        let band = Band::new(18_800, 19_700, -20).unwrap();
        for _ in 0..100 {
            let challenge = Challenge::draw(band, &array::from_fn(|_| random.u8(..)));
            let onset_s = challenge.prompt_s() + 0.3;
            let figures = judge(&challenge, &sound, onset_s..onset_s + 0.3);
            assert_eq!(figures.verdict().err(), Some(Failure::NotFresh), "{name}: {figures}");
        }
    }
}
