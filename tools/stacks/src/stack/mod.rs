//! A service's `auth` lines with their includes, and what libpam makes of their answers.

use std::fmt;

use crate::{
    Code, Tree,
    control::Action,
    role::Role,
    syntax::{self, Call, Entry},
};

/// libpam's limit.
const DEEPEST: usize = 15;
/// Ten times the longest stock stack. It bounds files that include each other many times over.
const MOST_LINES: usize = 400;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub path: String,
    /// From 1.
    pub line: usize,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum StackError {
    #[error("it has no file in /etc/pam.d or /usr/lib/pam.d")]
    NoFile,
    #[error("{0} cannot be read with certainty: {1}")]
    Malformed(Place, &'static str),
    #[error("{0} includes {1:?}, which is not in /etc/pam.d or /usr/lib/pam.d")]
    NoInclude(Place, String),
    #[error("its includes go more than {DEEPEST} deep, or come to more than {MOST_LINES} lines")]
    TooLarge,
}

#[derive(PartialEq, Eq)]
pub struct Stack(pub Vec<Step>);

#[derive(PartialEq, Eq)]
pub struct Step {
    pub place: Place,
    /// The first row of the line in the service's own file that this came from.
    pub own_row: usize,
    /// How many substacks it is inside.
    level: usize,
    /// `None` opens a substack.
    pub call: Option<(Call, Role)>,
}

pub struct Run {
    pub passed: bool,
    /// Each step that was called, with its answer.
    pub calls: Vec<(usize, Code)>,
    /// How many had been called when the stack could first no longer pass.
    pub failed_after: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Undecided,
    /// A module that failed under `ok` leaves its failure standing.
    Positive(Code),
    Negative,
}

impl Stack {
    pub fn of(tree: &Tree, service: &str) -> Result<Self, StackError> {
        let mut reader = Reader { tree, service, steps: Vec::new(), lines: 0 };
        reader.read(tree.find(service).ok_or(StackError::NoFile)?, None, 0, 0)?;
        if let Some(other) = tree.find("other").filter(|_| reader.steps.is_empty()) {
            reader.read(other, None, 0, 0)?;
        }
        Ok(Self(reader.steps))
    }

    /// The steps that call a module.
    pub fn calls(&self) -> impl Iterator<Item = (&Step, &Call, Role)> {
        self.0.iter().filter_map(|step| step.call.as_ref().map(|(call, role)| (step, call, *role)))
    }

    pub fn role(&self, index: usize) -> Option<Role> {
        self.0[index].call.as_ref().map(|&(_, role)| role)
    }

    /// As `pam_authenticate` would, where the step of each index gives `answer`.
    pub fn run(&self, mut answer: impl FnMut(usize) -> Code) -> Run {
        let (mut state, mut on_entry) = (State::Undecided, [State::Undecided; DEEPEST + 2]);
        let (mut run, mut next) = (Run { passed: false, calls: Vec::new(), failed_after: None }, 0);
        while let Some(Step { level, call, .. }) = self.0.get(next) {
            next += 1;
            let Some((call, _)) = call else {
                on_entry[level + 1] = state;
                continue;
            };
            let code = answer(next - 1);
            run.calls.push((next - 1, code));
            let action = call.control.action(code);
            state = match (action, state) {
                (Action::Ok | Action::Done, State::Undecided | State::Positive(Code::SUCCESS)) => {
                    State::Positive(code)
                }
                (Action::Bad | Action::Die, _) => State::Negative,
                (Action::Reset, _) => on_entry[*level],
                _ => state,
            };
            // A substack is one line to a jump, and no jump leaves its own.
            let end =
                (next..self.0.len()).find(|&index| self.0[index].level < *level).unwrap_or(self.0.len());
            match (action, state) {
                (Action::Die, _) | (Action::Done, State::Positive(_)) => next = end,
                (Action::Jump(lines), _) => {
                    let landing =
                        (next..end).filter(|&index| self.0[index].level == *level).chain([end]).nth(lines);
                    (next, state) = landing.map_or((end, State::Negative), |landing| (landing, state));
                }
                _ => {}
            }
            run.failed_after = run.failed_after.or((state == State::Negative).then_some(run.calls.len()));
        }
        Run { passed: state == State::Positive(Code::SUCCESS), ..run }
    }
}

struct Reader<'a> {
    tree: &'a Tree,
    service: &'a str,
    steps: Vec<Step>,
    lines: usize,
}

impl Reader<'_> {
    fn read(
        &mut self,
        (path, file): (String, &[u8]),
        own_row: Option<usize>,
        level: usize,
        depth: usize,
    ) -> Result<(), StackError> {
        for line in syntax::lines(file).into_iter().filter(|line| line.is_auth) {
            self.lines += 1;
            if depth > DEEPEST || self.lines > MOST_LINES {
                return Err(StackError::TooLarge);
            }
            let place = Place { path: path.clone(), line: line.rows.start + 1 };
            let own_row = own_row.unwrap_or(line.rows.start);
            let mut push = |call| self.steps.push(Step { place: place.clone(), own_row, level, call });
            let (name, level) = match line.entry {
                Entry::Malformed(why) => return Err(StackError::Malformed(place, why)),
                Entry::Call(call) => {
                    let role = Role::of(&call, self.service);
                    push(Some((call, role)));
                    continue;
                }
                Entry::Include(name) => (name, level),
                Entry::Substack(name) => {
                    push(None);
                    (name, level + 1)
                }
            };
            let included = self.tree.find(&name).ok_or(StackError::NoInclude(place, name))?;
            self.read(included, Some(own_row), level, depth + 1)?;
        }
        Ok(())
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path.escape_debug(), self.line)
    }
}

#[cfg(test)]
mod tests;
