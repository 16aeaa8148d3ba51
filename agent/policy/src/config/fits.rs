//! A site's own calibrations, as `tacit fit --out` writes them.

use tacit_factors::{Factor, Fit, emg, pattern, voice};
use toml::Spanned;

use super::{ConfigError, error::Source, syntax};

/// For one factor, in the order read. Each suits this release's scores.
#[derive(Clone, Debug, Default)]
pub struct OwnFits {
    fits: Vec<Fit>,
    /// Where the last one is written.
    place: Option<ConfigError>,
}

impl OwnFits {
    /// Those of `factor` in one file, whatever else it sets.
    pub fn read(factor: Factor, file: &str, text: &str) -> Result<Self, ConfigError> {
        let line_ends: Vec<_> = text.match_indices('\n').map(|(offset, _)| offset).collect();
        let source = Source { file, line_ends: &line_ends };
        let parsed: syntax::File = toml::from_str(text).map_err(|error| source.syntax_error(&error))?;
        let tables = [
            (Factor::Pattern, parsed.pattern.fit),
            (Factor::Emg, parsed.emg.fit),
            (Factor::Voice, parsed.voice.fit),
        ];
        let mut own = Self::default();
        for (_, tables) in tables.iter().filter(|(holder, _)| *holder == factor) {
            own.update(source, factor, tables)?;
        }
        Ok(own)
    }

    pub fn is_empty(&self) -> bool {
        self.fits.is_empty()
    }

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
        let problem = format!("none of the fits is for {in_use}, which is in use");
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
        return Some(format!("the {factor} has no matcher {fit}"));
    };
    let (weights, scores) = (fit.calibration.weights.len(), shipped.calibration.weights.len());
    if fit.edition != shipped.edition {
        Some("this fit was made for the scores of another release or model".to_owned())
    } else if weights != scores {
        Some(format!("this fit has {weights} weights, but {fit} gives {scores} scores"))
    } else if !fit.calibration.is_sound() {
        Some("this fit holds a number that is not finite, or a knee below 0".to_owned())
    } else {
        None
    }
}

fn shipped(factor: Factor, like: &Fit) -> Option<&'static Fit> {
    match factor {
        Factor::Pattern => like.matcher.parse().ok().map(pattern::Matcher::shipped),
        Factor::Emg => Some(like.matcher.parse::<emg::Matcher>().ok()?.shipped(like.channels?)),
        Factor::Voice => like.matcher.parse().ok().map(voice::Matcher::shipped),
        Factor::Recall => None,
    }
}
