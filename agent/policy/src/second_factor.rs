//! Who gets past a `second-factor` line without an attempt.

use crate::{Clause, Config, Person};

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
        // A local caller whose seat is not known may be at any.
        let could_apply = |clause: &&Clause| match seat {
            None if !standing.remote => clause.could_cover(service, person),
            seat => clause.could_cover(service, person) && clause.is_for_seat(seat),
        };
        let is_final = |clause: &Clause| clause.is_for_seat(seat) && clause.doubt(person).is_none();
        let (mut is_covered, mut is_exempt, mut is_always_off) = (false, false, true);
        for clause in self.clauses.iter().filter(could_apply) {
            is_covered |= clause.doubt(person).is_none();
            is_always_off &= clause.rule.is_none();
            if is_final(clause) {
                is_exempt = is_always_off;
                break;
            }
        }
        let allowed = Some(self.second_factor).filter(|_| is_covered)?;
        let grounds = [
            ("exempt", allowed.exempt && is_exempt),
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
