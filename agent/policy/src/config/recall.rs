//! The `[recall]` table.

use tacit_factors::recall::challenge::{Format, Settings};
use toml::Spanned;

use super::{
    ConfigError,
    error::{Source, nearest},
    syntax,
};

pub(super) fn update(
    settings: &mut Settings,
    source: Source,
    table: &syntax::Recall,
) -> Result<(), ConfigError> {
    if let Some(list) = &table.formats {
        let names = Format::ALL.map(Format::name);
        let format = |name: &Spanned<String>| {
            let text = name.get_ref();
            let unknown = || {
                source.error(
                    name,
                    format!("there is no format called {text:?}"),
                    nearest(text, names.into_iter()),
                )
            };
            Format::ALL.into_iter().find(|format| format.name() == text).ok_or_else(unknown)
        };
        settings.formats = list.get_ref().iter().map(format).collect::<Result<_, _>>()?;
        if settings.formats.is_empty() {
            return Err(source.error(list, "no format is listed", format!("List some of {names:?}.")));
        }
    }
    let days = source.bounded("days", &table.days, 2..=Settings::MOST_DAYS.into())?;
    settings.days = days.map_or(settings.days, |days| days as u8);
    Ok(())
}
