//! `[profile.NAME]`.

use std::{collections::BTreeMap, time::Duration};

use tacit_factors::{Bits, Factor};
use toml::Spanned;

use super::{
    ConfigError,
    error::{Source, nearest},
    is_plain_name, syntax,
};
use crate::Profile;

/// The name that a rule gives in place of a profile's to turn Tacit off.
pub(super) const OFF: &str = "off";
/// The module's `timeout=` must be raised too, past 45.
const LONGEST_TIME_LIMIT_S: u32 = 300;

type List = Spanned<Vec<Spanned<String>>>;

/// The shipped profiles and those of the files, by name.
pub(super) fn all(
    files: &[(Source, syntax::File)],
    without_liveness: Bits,
) -> Result<BTreeMap<String, Profile>, ConfigError> {
    // `strict` never takes a voice on trust.
    let [quick, standard, strict] = Profile::shipped();
    let mut profiles = vec![quick, Profile { without_liveness, ..standard }, strict];
    for (source, file) in files {
        for (name, table) in &file.profile {
            profiles.push(Profile { without_liveness, ..profile(*source, name, table)? });
        }
    }
    Ok(profiles.into_iter().map(|profile| (profile.name.clone(), profile)).collect())
}

pub(super) fn time_limit(
    source: Source,
    given: &Option<Spanned<i64>>,
) -> Result<Option<Duration>, ConfigError> {
    let seconds = source.bounded("time_limit", given, 1..=LONGEST_TIME_LIMIT_S)?;
    Ok(seconds.map(|seconds| Duration::from_secs(seconds.into())))
}

fn profile(source: Source, name: &Spanned<String>, table: &syntax::Profile) -> Result<Profile, ConfigError> {
    let text = name.get_ref();
    if text == OFF || Profile::shipped().iter().any(|shipped| shipped.name == *text) {
        return Err(source.error(
            name,
            format!("the profile {text} is built in"),
            "Give yours another name.",
        ));
    }
    if !is_plain_name(text) {
        return Err(source.error(
            name,
            format!("{text:?} cannot name a profile"),
            "Use letters, digits and hyphens.",
        ));
    }
    let (threshold, given) = threshold(source, name, table)?;
    let mut profile = Profile { needs_screen: table.screen, ..Profile::needing(text, threshold) };
    profile.time_limit = time_limit(source, &table.time_limit)?.unwrap_or(profile.time_limit);
    if let Some(list) = &table.factors {
        profile.factors = allowed(source, list)?;
    }
    if let Some(list) = &table.required {
        profile.required =
            factors(source, list)?.into_iter().filter(|&factor| factor != Factor::Pattern).collect();
        let left_out: Vec<_> =
            profile.required.iter().copied().filter(|&factor| !profile.uses(factor)).collect();
        if let Some(factor) = left_out.first().filter(|_| table.factors.is_some()) {
            return Err(source.error(
                list,
                format!("{factor} is required, but not among the factors"),
                "Add it there.",
            ));
        }
        profile.factors.extend(left_out);
    }
    let most: Bits = profile.factors.iter().map(|_| Bits::CAP).sum();
    if threshold > most {
        let problem = format!("this profile's factors can never reach {:.1} bits", threshold.get());
        let advice =
            format!("Each gives at most {}, so ask for {most} or less, or allow more factors.", Bits::CAP);
        return Err(source.error(given, problem, advice));
    }
    Ok(profile)
}

/// With the place where it was given.
fn threshold<'a>(
    source: Source,
    name: &Spanned<String>,
    table: &'a syntax::Profile,
) -> Result<(Bits, &'a Spanned<f64>), ConfigError> {
    match (&table.bits, &table.one_in) {
        (Some(given), None) => Bits::new(*given.get_ref())
            .filter(|&bits| bits >= Bits::FLOOR)
            .map(|bits| (bits, given))
            .ok_or_else(|| source.error(given, "bits is out of range", "Give a number from -8 up.")),
        (None, Some(given)) => Bits::new(given.get_ref().log2())
            .filter(|&bits| bits >= Bits::ZERO)
            .map(|bits| (bits, given))
            .ok_or_else(|| {
                source.error(given, "one_in is out of range", "Give a number from 1 up, such as 100 for 1%.")
            }),
        (Some(_), Some(second)) => {
            Err(source.error(second, "bits and one_in say the same thing", "Keep one."))
        }
        (None, None) => Err(source.error(
            name,
            "a profile with no threshold would grant on nothing",
            "Give bits = 4, or one_in = 16, or the like.",
        )),
    }
}

fn allowed(source: Source, list: &List) -> Result<Vec<Factor>, ConfigError> {
    let factors = factors(source, list)?;
    if !factors.contains(&Factor::Pattern) {
        let problem = "without the pattern, this profile would grant on no secret";
        return Err(source.error(list, problem, "Start the list with \"pattern\"."));
    }
    if !factors.is_sorted_by_key(|&factor| !factor.comes_with_the_stroke()) {
        let problem = "nothing can be asked for before the stroke, which gives the pattern and emg";
        return Err(source.error(list, problem, "Put those first."));
    }
    Ok(factors)
}

pub(super) fn factors(source: Source, list: &List) -> Result<Vec<Factor>, ConfigError> {
    let mut factors = Vec::new();
    for name in list.get_ref() {
        let text = name.get_ref();
        let factor = text.parse().map_err(|_| {
            let advice = nearest(text, Factor::ALL.iter().map(|factor| factor.name()));
            source.error(name, format!("there is no factor called {text:?}"), advice)
        })?;
        if factors.contains(&factor) {
            return Err(source.error(
                name,
                format!("{factor} is listed twice, and counts only once"),
                "Keep one.",
            ));
        }
        factors.push(factor);
    }
    Ok(factors)
}
