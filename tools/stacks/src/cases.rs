//! Runs stacks side by side, for every combination of answers that their modules could give.

use std::collections::BTreeSet;

use crate::{
    Code, Flaw,
    control::Action,
    role::{Role, question},
    stack::{Run, Stack},
    syntax::Call,
};

/// Stock stacks have under a thousand.
const MOST_CASES: usize = 200_000;

pub struct Cases<'a, const N: usize> {
    stacks: [&'a Stack; N],
    /// For each step of each stack, the number of its question.
    asked: [Vec<usize>; N],
    /// For each question, one answer of each kind that a control tells apart.
    answers: Vec<Vec<Code>>,
    /// The questions that this case has met, in order, each with the index of its answer.
    chosen: Vec<(usize, usize)>,
}

impl<'a, const N: usize> Cases<'a, N> {
    pub fn of(stacks: [&'a Stack; N]) -> Self {
        let mut questions: Vec<(Vec<&str>, Vec<&Call>)> = Vec::new();
        let mut number = |call: &'a Call| {
            let words = question(call);
            let number = questions.iter().position(|(known, _)| *known == words).unwrap_or_else(|| {
                questions.push((words, Vec::new()));
                questions.len() - 1
            });
            questions[number].1.push(call);
            number
        };
        let asked = stacks.map(|stack| {
            stack.0.iter().map(|step| step.call.as_ref().map_or(0, |(call, _)| number(call))).collect()
        });
        let answers = questions.iter().map(|(_, calls)| distinct_answers(calls)).collect();
        Self { stacks, asked, answers, chosen: Vec::new() }
    }

    /// What `look` first finds.
    pub fn find<T>(mut self, mut look: impl FnMut(&mut Self) -> Option<T>) -> Result<Option<T>, Flaw> {
        for _ in 0..MOST_CASES {
            if let Some(found) = look(&mut self) {
                return Ok(Some(found));
            }
            let is_last = |&(question, answer): &(usize, usize)| answer + 1 == self.answers[question].len();
            let Some(turning) = self.chosen.iter().rposition(|choice| !is_last(choice)) else {
                return Ok(None);
            };
            self.chosen.truncate(turning + 1);
            self.chosen[turning].1 += 1;
        }
        Err(Flaw::TooIntricate)
    }

    /// Runs one of the stacks. A module answers as `supposed` or, failing that, as it does in this case.
    pub fn run(&mut self, which: usize, supposed: impl Fn(&Call, Role) -> Option<Code>) -> Run {
        let stack = self.stacks[which];
        stack.run(|index| match &stack.0[index].call {
            Some((_, Role::Fixed(code))) => *code,
            None | Some((_, Role::Credentials | Role::Tally)) => Code::IGNORE,
            Some((call, role)) => {
                supposed(call, *role).unwrap_or_else(|| self.answer(self.asked[which][index]))
            }
        })
    }

    fn answer(&mut self, question: usize) -> Code {
        let index = self.chosen.iter().position(|&(asked, _)| asked == question).unwrap_or_else(|| {
            self.chosen.push((question, 0));
            self.chosen.len() - 1
        });
        self.answers[question][self.chosen[index].1]
    }
}

fn distinct_answers(calls: &[&Call]) -> Vec<Code> {
    let mut codes = BTreeSet::from([Code::SUCCESS, Code::AUTH_ERR, Code::IGNORE, Code::MODULE_UNKNOWN]);
    codes.extend(calls.iter().flat_map(|call| call.control.named_codes()));
    // pam_unix ignores nobody, and pam_faillock only users who do not exist, whom nothing passes.
    codes.retain(|&code| code != Code::IGNORE || !["pam_unix", "pam_faillock"].contains(&calls[0].module()));
    let mut effects: Vec<(bool, Vec<Action>)> = Vec::new();
    let is_new = |&code: &Code| {
        let effect = (code == Code::SUCCESS, calls.iter().map(|call| call.control.action(code)).collect());
        (!effects.contains(&effect)).then(|| effects.push(effect)).is_some()
    };
    codes.into_iter().filter(is_new).collect()
}
