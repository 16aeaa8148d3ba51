//! `[[device]]` and `[screen]`.

use std::path::PathBuf;

use toml::Spanned;

use super::{
    ConfigError,
    error::{Source, nearest},
    factors, syntax,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeviceSettings {
    pub ignore: bool,
    pub allow_virtual: bool,
    pub socket: Option<PathBuf>,
    pub built_in: Option<bool>,
    pub calibration: Option<[f32; 6]>,
    pub quarter_turns: Option<u8>,
    /// The connector of the display that it lies on.
    pub output: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum DisplaySetting {
    #[default]
    Auto,
    None,
    /// Frames go to this file, and no terminal is taken.
    File(PathBuf),
}

impl DisplaySetting {
    pub(super) fn parse(source: Source, value: &Spanned<String>) -> Result<Self, ConfigError> {
        match value.get_ref().as_str() {
            "auto" => Ok(Self::Auto),
            "none" => Ok(Self::None),
            path if path.starts_with('/') => Ok(Self::File(path.into())),
            other => Err(source.error(
                value,
                format!("{other:?} is not a display setting"),
                nearest(other, ["auto", "none"].into_iter()),
            )),
        }
    }
}

impl DeviceSettings {
    pub(super) fn update(&mut self, source: Source, table: syntax::Device) -> Result<(), ConfigError> {
        self.ignore = table.ignore.unwrap_or(self.ignore);
        self.allow_virtual = table.allow_virtual.unwrap_or(self.allow_virtual);
        self.built_in = table.built_in.or(self.built_in);
        self.output = table.output.or(self.output.take());
        if let Some(socket) = table.socket {
            self.socket = Some(factors::absolute(source, &socket)?);
        }
        if let Some(numbers) = table.calibration {
            let sound = |[a, b, c, d, e, f]: &[f32; 6]| (a * e - b * d).is_normal() && (c + f).is_finite();
            let matrix = numbers.get_ref().as_slice().try_into().ok().filter(sound);
            let advice = "Give libinput's six numbers, such as [1, 0, 0, 0, 1, 0].";
            self.calibration = Some(
                matrix.ok_or_else(|| source.error(&numbers, "this is not a calibration matrix", advice))?,
            );
        }
        if let Some(degrees) = table.rotate {
            let turns = (0..4).find(|&turns| 90 * i64::from(turns) == *degrees.get_ref());
            self.quarter_turns = Some(turns.ok_or_else(|| {
                source.error(&degrees, "rotate is out of range", "Give 0, 90, 180 or 270.")
            })?);
        }
        Ok(())
    }
}
