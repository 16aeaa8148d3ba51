//! Who gets past a `second-factor` line without an attempt.

use crate::{Config, Person};

/// Whom the password alone lets in. By default nobody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SecondFactor {
    pub unenrolled: bool,
    /// Those for whom a rule turns Tacit off.
    pub exempt: bool,
    pub remote: bool,
}

/// What the agent is sure of. A doubt is `false`.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub unenrolled: bool,
    pub remote: bool,
}

/// Proof that the policy asks no second factor of this request. Only [`Config::waiver`] makes it.
#[derive(Debug, PartialEq, Eq)]
pub struct Waiver(&'static str);

impl Config {
    /// A service that no rule covers for this person has none, so a forgotten rule opens nothing.
    pub fn waiver(
        &self,
        service: &str,
        person: &Person,
        seat: Option<&str>,
        standing: Standing,
    ) -> Option<Waiver> {
        let (clause, allowed) = (self.clause_for(service, person, seat)?, self.second_factor);
        // A local caller whose seat is not known may be at one for which an earlier rule wants Tacit.
        let first_anywhere = self.clauses.iter().find(|clause| clause.covers_somewhere(service, person))?;
        let is_sure = seat.is_some() || standing.remote || std::ptr::eq(first_anywhere, clause);
        let grounds = [
            ("exempt", allowed.exempt && clause.rule.is_none() && is_sure),
            ("remote", allowed.remote && standing.remote),
            ("unenrolled", allowed.unenrolled && standing.unenrolled),
        ];
        grounds.into_iter().find(|&(_, holds)| holds).map(|(ground, _)| Waiver(ground))
    }
}

impl Waiver {
    /// The key of `[second_factor]` that gave it.
    pub fn ground(&self) -> &'static str {
        self.0
    }
}
