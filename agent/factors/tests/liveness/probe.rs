use tacit_factors::{
    filter::Filter,
    liveness::{Band, Tone, Unfit},
    voice::Sound,
};

use crate::air::{RATE_HZ, delayed, record, render};

fn probe(hiss: f32, mut machine: impl FnMut(f32) -> f32) -> Result<Band, Unfit> {
    let tone = render(Tone::probe(RATE_HZ).unwrap());
    Band::from_probe(&record(2.2, hiss, |at| machine(delayed(&tone, at, 5_000))))
}

#[test]
fn a_flat_machine_gets_the_whole_range_and_a_quieter_one_a_quieter_tone() {
    let [noisy, quiet] = [1e-4, 1e-5].map(|hiss| probe(hiss, |played| 0.5 * played).unwrap());
    assert_eq!((noisy.low_hz(), noisy.high_hz()), (18_000.0, 20_475.0));
    // Each carrier arrives 15 dB under the level, and the hiss has -109.5 dB in 80 Hz: 66 dB apart at -28.5.
    assert!((-30.0..=-27.0).contains(&noisy.peak_dbfs()), "{noisy}");
    assert!((noisy.peak_dbfs() - quiet.peak_dbfs() - 20.0).abs() <= 1.0, "{quiet}");
}

#[test]
fn the_band_ends_where_the_machine_rolls_off() {
    let mut roll_off = Filter::low_pass(24, 19_200.0, RATE_HZ.into()).stream();
    let band = probe(1e-4, |played| roll_off.step(played)).unwrap();
    assert_eq!((band.low_hz(), band.high_hz()), (18_000.0, 19_350.0));
}

#[test]
fn distortion_lowers_the_level_until_nothing_is_left() {
    let distorting = |hiss, square: f32| probe(hiss, |played| played + square * played * played);
    let [clean, mild] = [0.0, 0.5].map(|square| distorting(4e-4, square).unwrap().peak_dbfs());
    assert!(mild < clean - 1.0, "{mild} against {clean}");
    assert_eq!(distorting(2e-3, 20.0), Err(Unfit::Distorts));
}

#[test]
fn silence_noise_and_a_low_rate_carry_no_tone() {
    for hiss in [0.0, 1e-4, 0.5] {
        assert!(matches!(probe(hiss, |_| 0.0), Err(Unfit::Faint { .. })));
    }
    assert!(matches!(Band::from_probe(&Sound::new(RATE_HZ, vec![0.1]).unwrap()), Err(Unfit::Faint { .. })));
    assert_eq!(Band::from_probe(&Sound::new(16_000, vec![0.0; 32_000]).unwrap()), Err(Unfit::Rate(16_000)));
}
