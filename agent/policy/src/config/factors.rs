//! Each factor's own table.

use std::{
    collections::BTreeSet,
    fmt::Display,
    path::{Path, PathBuf},
    str::FromStr,
};

use tacit_factors::{Bits, Calibration, Factor, Forecast, emg, pattern, voice};
use toml::Spanned;

use super::{
    ConfigError,
    error::{Source, nearest},
    factor_syntax as syntax,
    fits::OwnFits,
};

/// Where udev names a serial port for the dongle itself, whichever socket it is in.
const STABLE_PORTS: &str = "/dev/serial/by-id";
/// Those of the board's ADS1299.
const GAINS: [u8; 7] = [1, 2, 4, 6, 8, 12, 24];
/// A recording of the owner earns all of this, so it must stay short of `strict`.
const MOST_WITHOUT_LIVENESS: f64 = 5.0;

#[derive(Clone, Debug, Default)]
pub struct PatternSettings {
    pub matcher: pattern::Matcher,
    pub fits: OwnFits,
    pub allow_guessable: bool,
}

#[derive(Clone, Debug)]
pub struct EmgSettings {
    pub matcher: emg::Matcher,
    pub fits: OwnFits,
    /// No port is ever opened but this one.
    pub port: Option<PathBuf>,
    /// Whether the port may be something other than a USB serial device.
    pub allow_virtual: bool,
    /// The board's numbers, in their order round the forearm.
    pub channels: Vec<u8>,
    pub gain: u8,
    pub seat: String,
}

#[derive(Clone, Debug, Default)]
pub struct VoiceSettings {
    pub matcher: voice::Matcher,
    pub fits: OwnFits,
    pub without_liveness: Bits,
    /// A simulated sound card, in place of every real one.
    pub socket: Option<PathBuf>,
}

impl Default for EmgSettings {
    fn default() -> Self {
        Self {
            matcher: emg::Matcher::default(),
            fits: OwnFits::default(),
            port: None,
            allow_virtual: false,
            channels: (1..=8).collect(),
            gain: 24,
            seat: "seat0".to_owned(),
        }
    }
}

impl PatternSettings {
    pub fn calibration(&self) -> &Calibration {
        &self.fits.in_place_of(self.matcher.shipped()).calibration
    }

    pub fn forecast(&self) -> &Forecast {
        &self.fits.in_place_of(self.matcher.shipped()).forecast
    }

    /// Once every file has been read.
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        self.fits.check(|| self.matcher.shipped())
    }

    pub(super) fn update(&mut self, source: Source, table: &syntax::Pattern) -> Result<(), ConfigError> {
        self.allow_guessable = table.allow_guessable.unwrap_or(self.allow_guessable);
        self.fits.update(source, Factor::Pattern, &table.fit)?;
        choose(source, &table.matcher, pattern::Matcher::ALL, &mut self.matcher)
    }
}

impl EmgSettings {
    pub fn calibration(&self, channels: usize) -> &Calibration {
        &self.fits.in_place_of(self.matcher.shipped(channels)).calibration
    }

    /// As `tacit eval` scores, before [`emg::OTHER_HARDWARE`].
    pub fn forecast(&self, channels: usize) -> &Forecast {
        &self.fits.in_place_of(self.matcher.shipped(channels)).forecast
    }

    /// Once every file has been read.
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        self.fits.check(|| self.matcher.shipped(self.channels.len()))
    }

    pub(super) fn update(&mut self, source: Source, table: &syntax::Emg) -> Result<(), ConfigError> {
        self.allow_virtual = table.allow_virtual.unwrap_or(self.allow_virtual);
        self.seat = table.seat.as_ref().unwrap_or(&self.seat).clone();
        if let Some(port) = &table.port {
            if !self.allow_virtual && port.get_ref().parent() != Some(Path::new(STABLE_PORTS)) {
                let advice = format!("Give the dongle's link in {STABLE_PORTS}.");
                return Err(source.error(port, "this name can pass to another device", advice));
            }
            self.port = Some(absolute(source, port)?);
        }
        if let Some(list) = &table.channels {
            let number = |&number| u8::try_from(number).ok().filter(|number| (1..=8).contains(number));
            let channels = list.get_ref().iter().map(number).collect::<Option<Vec<_>>>();
            let is_sound = |channels: &Vec<u8>| {
                !channels.is_empty() && BTreeSet::from_iter(channels).len() == channels.len()
            };
            self.channels = channels.filter(is_sound).ok_or_else(|| {
                source.error(list, "these are not a Cyton's channels", "List numbers from 1 to 8, each once.")
            })?;
        }
        if let Some(gain) = &table.gain {
            let known = GAINS.into_iter().find(|&known| i64::from(known) == *gain.get_ref());
            self.gain = known.ok_or_else(|| {
                source.error(gain, "the board has no such gain", format!("Give one of {GAINS:?}."))
            })?;
        }
        self.fits.update(source, Factor::Emg, &table.fit)?;
        choose(source, &table.matcher, emg::Matcher::ALL, &mut self.matcher)
    }
}

impl VoiceSettings {
    pub fn calibration(&self) -> &Calibration {
        &self.fits.in_place_of(self.matcher.shipped()).calibration
    }

    pub fn forecast(&self) -> &Forecast {
        &self.fits.in_place_of(self.matcher.shipped()).forecast
    }

    /// Once every file has been read.
    pub(super) fn check(&self) -> Result<(), ConfigError> {
        self.fits.check(|| self.matcher.shipped())
    }

    pub(super) fn update(&mut self, source: Source, table: &syntax::Voice) -> Result<(), ConfigError> {
        if let Some(bits) = &table.bits_without_liveness {
            let allowed = Bits::new(*bits.get_ref());
            self.without_liveness = allowed
                .filter(|bits| (0.0..=MOST_WITHOUT_LIVENESS).contains(&bits.get()))
                .ok_or_else(|| {
                    let advice = format!("Give 0 to {MOST_WITHOUT_LIVENESS}.");
                    source.error(bits, "bits_without_liveness is out of range", advice)
                })?;
        }
        if let Some(socket) = &table.socket {
            self.socket = Some(absolute(source, socket)?);
        }
        self.fits.update(source, Factor::Voice, &table.fit)?;
        choose(source, &table.matcher, voice::Matcher::ALL, &mut self.matcher)
    }
}

pub(super) fn absolute(source: Source, path: &Spanned<PathBuf>) -> Result<PathBuf, ConfigError> {
    match path.get_ref().is_absolute() {
        true => Ok(path.get_ref().clone()),
        false => Err(source.error(path, "the path is relative", "Start it with /.")),
    }
}

fn choose<Matcher: FromStr + Display>(
    source: Source,
    name: &Option<Spanned<String>>,
    known: &[Matcher],
    chosen: &mut Matcher,
) -> Result<(), ConfigError> {
    let Some(name) = name else { return Ok(()) };
    *chosen = name.get_ref().parse().map_err(|_| {
        let known: Vec<_> = known.iter().map(Matcher::to_string).collect();
        let advice = nearest(name.get_ref(), known.iter().map(String::as_str));
        source.error(name, format!("there is no matcher called {:?}", name.get_ref()), advice)
    })?;
    Ok(())
}
