//! `[[rule]]`.

use std::{collections::BTreeMap, time::Duration};

use toml::Spanned;

use super::{
    ConfigError,
    error::{Source, nearest},
    is_plain_name,
    profiles::{OFF, time_limit},
    syntax,
};
use crate::{Clause, Profile, Rule};

const LONGEST_LIFT_MS: u32 = 2000;

pub(super) fn clause(
    source: Source,
    table: &Spanned<syntax::Rule>,
    profiles: &BTreeMap<String, Profile>,
) -> Result<Clause, ConfigError> {
    let (place, table) = (source.place(table.span().start), table.get_ref());
    let names =
        |list: Option<&Spanned<Vec<String>>>, is_sound: fn(&str) -> bool, kind: &str, advice: &str| {
            let Some(list) = list else { return Ok(Vec::new()) };
            if list.get_ref().is_empty() {
                return Err(source.error(
                    list,
                    "an empty list matches nothing",
                    "Name at least one, or delete the rule.",
                ));
            }
            match list.get_ref().iter().find(|name| !is_sound(name)) {
                Some(odd) => Err(source.error(list, format!("{odd:?} is not a {kind}'s name"), advice)),
                None => Ok(list.get_ref().clone()),
            }
        };
    let services = names(
        Some(&table.services),
        is_plain_name,
        "service",
        "Name each service as its file in /etc/pam.d is named; there are no wildcards.",
    )?;
    Ok(Clause {
        place,
        services: services.iter().map(|service| service.to_ascii_lowercase()).collect(),
        users: names(table.users.as_ref(), |_| true, "user", "")?,
        groups: names(
            table.groups.as_ref(),
            |name| !name.is_empty() && !name.starts_with(['%', '@']) && !name.contains([',', '*', '\0']),
            "group",
            "Write each bare name by itself, as in [\"wheel\", \"staff\"].",
        )?,
        seats: names(
            table.seats.as_ref(),
            |name| name.starts_with("seat") && is_plain_name(name),
            "seat",
            "To list them, run: loginctl list-seats",
        )?,
        rule: rule(source, table, profiles)?,
    })
}

fn rule(
    source: Source,
    table: &syntax::Rule,
    profiles: &BTreeMap<String, Profile>,
) -> Result<Option<Rule>, ConfigError> {
    let time_limit = time_limit(source, &table.time_limit)?;
    let lift_ms = source.bounded("lift_tolerance_ms", &table.lift_tolerance_ms, 0..=LONGEST_LIFT_MS)?;
    let name = table.profile.get_ref();
    if name == OFF {
        return Ok(None);
    }
    let profile = profiles.get(name).ok_or_else(|| {
        let advice = nearest(name, profiles.keys().map(String::as_str).chain([OFF]));
        source.error(&table.profile, format!("there is no profile called {name:?}"), advice)
    })?;
    if let Some(off) = table.screen.as_ref().filter(|screen| !screen.get_ref() && profile.needs_screen) {
        let advice = "Delete this line, or choose another profile.";
        return Err(source.error(off, format!("the profile {name} needs the screen"), advice));
    }
    Ok(Some(Rule {
        profile: profile.clone(),
        other_users: table.other_users,
        time_limit: time_limit.unwrap_or(profile.time_limit),
        lift_tolerance: Duration::from_millis(lift_ms.unwrap_or(0).into()),
        trail: table.trail.unwrap_or(true),
        cues: table.cues,
        screen: table.screen.as_ref().map(|screen| *screen.get_ref()),
    }))
}
