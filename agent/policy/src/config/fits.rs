//! A site's own calibrations, as `tacit fit --out` writes them.

use tacit_factors::{Factor, Fit, emg, pattern, voice};
use toml::Spanned;

use super::{ConfigError, error::Source};

/// For one factor, in the order read. Each suits this release's scores.
#[derive(Clone, Debug, Default)]
pub struct OwnFits {
    fits: Vec<Fit>,
    /// Where the last one is written.
    place: Option<ConfigError>,
}

impl OwnFits {
    /// The site's fit for the same matcher and channels, or else `shipped`.
    pub fn in_place_of<'a>(&'a self, shipped: &'a Fit) -> &'a Fit {
        self.fits.iter().rfind(|fit| fit.stands_for(shipped)).unwrap_or(shipped)
    }

    /// A site that has fitted a factor must not be left with the shipped calibration unawares.
    pub fn check(&self, in_use: impl FnOnce() -> &'static Fit) -> Result<(), ConfigError> {
        let Some(place) = &self.place else { return Ok(()) };
        let in_use = in_use();
        if self.fits.iter().any(|fit| fit.stands_for(in_use)) {
            return Ok(());
        }
        let problem = format!("none of the fits is for {}, which is in use", subject(in_use));
        Err(ConfigError { problem, ..place.clone() })
    }

    pub(super) fn update(
        &mut self,
        source: Source,
        factor: Factor,
        tables: &[Spanned<Fit>],
    ) -> Result<(), ConfigError> {
        let advice = || format!("Run `tacit fit {factor} MANIFEST --out FILE` again, or delete the fits.");
        for table in tables {
            if let Some(problem) = flaw(factor, table.get_ref()) {
                return Err(source.error(table, problem, advice()));
            }
            self.fits.push(table.get_ref().clone());
        }
        if let Some(last) = tables.last() {
            self.place = Some(source.error(last, "", advice()));
        }
        Ok(())
    }
}

fn flaw(factor: Factor, fit: &Fit) -> Option<String> {
    let Some(shipped) = shipped(factor, fit).filter(|shipped| shipped.stands_for(fit)) else {
        return Some(format!("the {factor} has no matcher {}", subject(fit)));
    };
    let (weights, scores) = (fit.calibration.weights.len(), shipped.calibration.weights.len());
    if fit.edition != shipped.edition {
        Some("this fit was made for the scores of another release or model".to_owned())
    } else if weights != scores {
        Some(format!("this fit has {weights} weights, but {} gives {scores} scores", subject(fit)))
    } else if !fit.calibration.is_finite() {
        Some("this fit holds a number that is not finite".to_owned())
    } else {
        None
    }
}

fn shipped(factor: Factor, like: &Fit) -> Option<&'static Fit> {
    if factor == Factor::Emg {
        Some(like.matcher.parse::<emg::Matcher>().ok()?.shipped(like.channels?))
    } else if factor == Factor::Voice {
        like.matcher.parse().ok().map(voice::Matcher::shipped)
    } else {
        like.matcher.parse().ok().map(pattern::Matcher::shipped)
    }
}

fn subject(fit: &Fit) -> String {
    match fit.channels {
        Some(channels) => format!("{:?} with {channels} channels", fit.matcher),
        None => format!("{:?}", fit.matcher),
    }
}
