//! A site's own calibrations in the configuration.

use tacit_factors::{Factor, Fit, emg, pattern, voice};
use tacit_policy::{Config, ConfigError};

fn parse(files: &[&str]) -> Result<Config, ConfigError> {
    let files = (0..).zip(files).map(|(number, text)| (format!("{number}.toml"), (*text).to_owned()));
    Config::parse(&files.collect::<Vec<_>>())
}

/// As shipped, but for the offset, and with owners who do no better than impostors.
fn own(shipped: &Fit, offset: f64) -> Fit {
    let mut fit = shipped.clone();
    (fit.calibration.offset, fit.forecast.owner) = (offset, shipped.forecast.impostor.clone());
    fit
}

#[test]
fn the_last_fit_for_the_matcher_and_channels_gives_the_evidence_and_the_forecast() {
    let file = |factor, shipped, offset| Fit::file(factor, &[own(shipped, offset)]);
    let (lof, timbre) = (emg::Matcher::PaperLof, voice::Matcher::Timbre.shipped());
    let config = parse(&[
        &file(Factor::Voice, timbre, 1.0),
        &file(Factor::Voice, timbre, 2.0),
        &file(Factor::Emg, lof.shipped(2), 3.0),
        "[emg]\nmatcher = 'paper-lof'\nchannels = [1, 5]",
    ])
    .unwrap();
    assert_eq!([config.voice.calibration().offset, config.emg.calibration(2).offset], [2.0, 3.0]);
    assert_eq!(config.voice.forecast().owner, timbre.forecast.impostor);
    assert_eq!(config.emg.forecast(3), &lof.shipped(3).forecast);
    assert_eq!(config.pattern.calibration(), &pattern::Matcher::Motion.calibration());
}

#[test]
fn a_fit_that_does_not_suit_is_an_error_with_its_file_and_line() {
    let fits = [7, 8].map(|channels| own(emg::Matcher::Synergy.shipped(channels), 1.25));
    let [first, second] = fits.map(|fit| Fit::file(Factor::Emg, &[fit]));
    let table = first.lines().count() + 1;
    for (from, to, problem) in [
        ("synergy", "timbre", "no matcher \"timbre\" with 8 channels"),
        ("channels = 8", "channels = 9", "no matcher \"synergy\" with 9 channels"),
        ("channels = 8", "", "no matcher \"synergy\"."),
        ("edition = \"", "edition = \"0", "another release or model"),
        ("weights = [", "weights = [1.0, ", "5 weights"),
        ("offset = 1.25", "offset = nan", "not finite"),
        ("offset = 1.25", "offset = -inf", "not finite"),
        ("knee = ", "knee = -", "knee below 0"),
        ("owner = [", "owner = [1, ", "34 shares"),
        ("offset", "ofset", "Did you mean offset?"),
    ] {
        let changed = second.replace(from, to);
        let error = parse(&["", &format!("{first}{changed}")]).unwrap_err().to_string();
        let changed_line = table + changed.lines().position(|line| line.contains(to)).unwrap();
        let is_placed =
            [table, changed_line].iter().any(|line| error.starts_with(&format!("1.toml:{line}:")));
        assert!(is_placed && error.contains(problem), "{error}");
    }
    for in_use in ["[emg]\nmatcher = 'paper-lof'", "[emg]\nchannels = [1, 5]"] {
        let error = parse(&[&second, in_use]).unwrap_err().to_string();
        assert!(error.starts_with("0.toml:1: none of the fits is for"), "{error}");
    }
}

#[test]
fn every_shipped_forecast_keeps_the_promise_and_favours_the_owner() {
    let forearms =
        emg::Matcher::ALL.iter().flat_map(|matcher| (1..=8).map(|channels| matcher.shipped(channels)));
    let patterns = pattern::Matcher::ALL.iter().map(|matcher| matcher.shipped());
    for fit in forearms.chain(patterns).chain(voice::Matcher::ALL.iter().map(|matcher| matcher.shipped())) {
        let (owner, impostor) = (&fit.forecast.owner, &fit.forecast.impostor);
        let promise: f64 = impostor.shares().map(|(bits, share)| share * bits.get().exp2()).sum();
        assert!(promise < 0.75 && owner.usual() >= impostor.usual(), "{fit}: {promise}");
    }
}
