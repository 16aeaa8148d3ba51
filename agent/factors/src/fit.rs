//! What `tacit fit` finds for a matcher. The shipped files are as a site's own would be.

use std::{collections::BTreeMap, fmt, sync::OnceLock};

use serde::{Deserialize, Serialize};

use crate::{Calibration, Factor, Forecast};

/// One `[[FACTOR.fit]]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table as `tacit fit --out` writes it")]
pub struct Fit {
    pub matcher: String,
    /// For the forearm only.
    pub channels: Option<usize>,
    /// Stands for the way that the scores are worked out, and for the model behind them.
    pub edition: String,
    pub calibration: Calibration,
    pub forecast: Forecast,
}

#[derive(Serialize, Deserialize)]
struct Table<Fits> {
    fit: Fits,
}

impl Fit {
    /// Whether both are for one matcher and number of channels.
    pub fn stands_for(&self, other: &Self) -> bool {
        self.matcher == other.matcher && self.channels == other.channels
    }

    /// The text of a configuration file that puts `fits` in force.
    pub fn file(factor: Factor, fits: &[Self]) -> String {
        toml::to_string(&BTreeMap::from([(factor.name(), Table { fit: fits })])).expect("a fit is plain data")
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.matcher)?;
        self.channels.iter().try_for_each(|channels| write!(f, " with {channels} channels"))
    }
}

/// A file in the program, parsed when it is first needed.
pub(crate) struct Shipped {
    text: &'static str,
    fits: OnceLock<Vec<Fit>>,
}

impl Shipped {
    pub const fn new(text: &'static str) -> Self {
        Self { text, fits: OnceLock::new() }
    }

    pub fn find(&self, matcher: &str, channels: Option<usize>) -> &Fit {
        let fits = self.fits.get_or_init(|| {
            let tables: BTreeMap<String, Table<Vec<Fit>>> =
                toml::from_str(self.text).expect("tacit fit wrote the file");
            tables.into_values().flat_map(|table| table.fit).collect()
        });
        let fit = fits.iter().find(|fit| fit.matcher == matcher && fit.channels == channels);
        fit.expect("every matcher ships a fit")
    }
}
