//! `[lockout]` and `[second_factor]`.

use toml::Spanned;

use super::{
    ConfigError,
    error::{Source, nearest},
    syntax,
};
use crate::{Lockout, SecondFactor};

const DAY_S: u32 = 24 * 3600;

impl Lockout {
    pub(super) fn update(&mut self, source: Source, table: &syntax::Lockout) -> Result<(), ConfigError> {
        for (key, given, range, setting) in [
            ("tries", &table.tries, 1..=20, &mut self.tries),
            ("total_failures", &table.total_failures, 1..=1000, &mut self.total_failures),
            ("password_every_hours", &table.password_every_hours, 1..=720, &mut self.password_every_hours),
            ("first_wait", &table.first_wait, 1..=DAY_S, &mut self.first_wait_s),
            ("longest_wait", &table.longest_wait, 1..=DAY_S, &mut self.longest_wait_s),
        ] {
            *setting = source.bounded(key, given, range)?.unwrap_or(*setting);
        }
        self.password_after_boot = table.password_after_boot.unwrap_or(self.password_after_boot);
        self.password_at_first_login = table.password_at_first_login.unwrap_or(self.password_at_first_login);
        match table.first_wait.as_ref().or(table.longest_wait.as_ref()) {
            Some(at) if self.first_wait_s > self.longest_wait_s => {
                let problem = format!(
                    "first_wait ({} s) is longer than longest_wait ({} s)",
                    self.first_wait_s, self.longest_wait_s
                );
                Err(source.error(at, problem, "Give both."))
            }
            _ => Ok(()),
        }
    }
}

impl SecondFactor {
    pub(super) fn update(&mut self, source: Source, table: &syntax::SecondFactor) -> Result<(), ConfigError> {
        for (given, setting) in [
            (&table.unenrolled, &mut self.unenrolled),
            (&table.exempt, &mut self.exempt),
            (&table.remote, &mut self.remote),
        ] {
            *setting = given.as_ref().map(|word| allows(source, word)).transpose()?.unwrap_or(*setting);
        }
        Ok(())
    }
}

fn allows(source: Source, word: &Spanned<String>) -> Result<bool, ConfigError> {
    match word.get_ref().as_str() {
        "refuse" => Ok(false),
        "password" => Ok(true),
        other => Err(source.error(
            word,
            format!("{other:?} is not something that a user can get"),
            nearest(other, ["refuse", "password"].into_iter()),
        )),
    }
}
