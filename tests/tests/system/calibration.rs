//! A site's own calibration, in the real agent.

use tacit_factors::{Fit, emg, pattern, voice};
use tacit_tests::*;

/// A simulated hand is so steady that its stroke alone would pass, so this takes the weaker matcher.
const STANDARD: &str = "[[rule]]\nservices = ['tacit']\nprofile = 'standard'\n[pattern]\nmatcher = 'paper'\n";

#[test]
fn each_factor_is_weighed_by_the_site_s_calibration_and_offered_by_its_forecast() {
    for (factor, other, shipped) in [
        (Factor::Pattern, Factor::Voice, pattern::Matcher::Paper.shipped()),
        (Factor::Emg, Factor::Emg, emg::Matcher::default().shipped(8)),
        (Factor::Voice, Factor::Voice, voice::Matcher::default().shipped()),
    ] {
        let (mut rig, mut fit) = (Rig::standard(&[other]), shipped.clone());
        let mut configure = |fit: &Fit| {
            rig.configure(&format!("{STANDARD}{}", Fit::file(factor, std::slice::from_ref(fit))));
            rig.pam(&[]).results()
        };
        assert_eq!(configure(&fit), [SUCCESS], "{factor}");
        fit.calibration.offset -= 1000.0;
        assert_eq!(configure(&fit), [AUTH_ERR], "{factor}");
        if factor != Factor::Pattern {
            (fit.forecast.owner, fit.forecast.owner_later) = (shipped.forecast.impostor.clone(), None);
            assert_eq!(configure(&fit), [AUTHINFO_UNAVAIL], "{factor}");
        }
    }
}
