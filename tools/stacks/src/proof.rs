//! What must hold of a stack with Tacit, against the same stack without.

use std::collections::BTreeSet;

use crate::{
    Code, Mode, Place,
    cases::Cases,
    role::{Role, SHOW_A_HASH, question},
    stack::{Run, Stack},
    syntax::Call,
};

const WITH: usize = 0;
const WITHOUT: usize = 1;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("no password module that Tacit knows decides it")]
    NoPassword,
    #[error("Tacit's line changes what a password does there")]
    ChangesPassword,
    #[error("a failed attempt can still pass")]
    FailureCanPass,
    #[error("a failed attempt counts in pam_faillock")]
    FailureCounts,
    #[error("a grant by Tacit skips {} at {place}", module.escape_debug())]
    Skips { module: String, place: Place },
    #[error("it needs more than one password, and Tacit can stand in for only one")]
    SkipsSecret,
    #[error("Tacit's line can never let anyone in")]
    Unreachable,
    #[error("a success before Tacit's line skips the second factor")]
    Skippable,
    #[error("it has too many branches to try them all")]
    TooIntricate,
}

pub fn prove(with: &Stack, without: &Stack, mode: Mode) -> Result<(), Flaw> {
    let cases = || Cases::of([with, without]);
    let never = |flaw: Flaw, found: Option<()>| found.map_or(Ok(()), |()| Err(flaw));
    let same_when = |code| {
        let differs = cases().find(|case| {
            (case.run(WITH, tacit(code)).passed != case.run(WITHOUT, free).passed).then_some(())
        });
        never(Flaw::ChangesPassword, differs?)
    };
    if !password_decides(without)? {
        return Err(Flaw::NoPassword);
    }
    if mode == Mode::SecondFactor {
        for code in [Code::AUTH_ERR, Code::UNAVAILABLE, Code::MODULE_UNKNOWN] {
            // Root is above any second factor.
            let supposed = |call: &Call, role| {
                tacit(code)(call, role).or((role == Role::Root).then_some(Code::AUTH_ERR))
            };
            never(Flaw::Skippable, cases().find(|case| case.run(WITH, supposed).passed.then_some(()))?)?;
        }
        return same_when(Code::SUCCESS);
    }
    same_when(Code::UNAVAILABLE)?;
    same_when(Code::MODULE_UNKNOWN)?;
    let after_failure = cases().find(|case| {
        let run = case.run(WITH, tacit(Code::AUTH_ERR));
        let mut later = run.calls.iter().skip_while(|&&(index, _)| !prompts(with, index));
        match later.any(|&(index, _)| with.role(index) == Some(Role::Tally)) {
            true => Some(Flaw::FailureCounts),
            false => (run.passed && !case.run(WITHOUT, free).passed).then_some(Flaw::FailureCanPass),
        }
    });
    after_failure?.map_or(Ok(()), Err)?;

    // Whoever Tacit lets in, their own password would have let in too.
    let mut is_reached = false;
    let skipped = cases().find(|case| {
        let run =
            case.run(WITH, |call, role| tacit(Code::SUCCESS)(call, role).or(password(|_| false)(call, role)));
        let is_grant = run.passed
            && run.calls.iter().any(|&(index, _)| matches!(with.role(index), Some(Role::Tacit(_))));
        is_reached |= is_grant;
        is_grant.then(|| barred_with_password(case, without)).flatten()
    });
    skipped?.map_or(is_reached.then_some(()).ok_or(Flaw::Unreachable), Err)
}

/// Whether the two pass and fail alike, whatever their modules answer.
pub fn are_alike(one: &Stack, other: &Stack) -> bool {
    let differs = |case: &mut Cases<2>| (case.run(0, free).passed != case.run(1, free).passed).then_some(());
    one == other || Cases::of([one, other]).find(differs) == Ok(None)
}

/// Whether there is a case that the right password passes and a wrong one does not.
pub fn password_decides(stack: &Stack) -> Result<bool, Flaw> {
    let decides = |case: &mut Cases<1>| {
        (case.run(0, password(|_| true)).passed && !case.run(0, password(|_| false)).passed).then_some(())
    };
    Ok(Cases::of([stack]).find(decides)?.is_some())
}

/// Whether anyone can get in while Tacit is away.
pub fn can_pass(stack: &Stack) -> bool {
    Cases::of([stack]).find(|case| case.run(0, tacit(Code::UNAVAILABLE)).passed.then_some(())) != Ok(None)
}

/// Whether, while Tacit is away, no password is checked and someone who can show nothing gets in.
pub fn is_open(stack: &Stack) -> bool {
    let nothing = |call: &Call, role| match role {
        Role::Password | Role::Token | Role::Root | Role::Unknown => Some(Code::AUTH_ERR),
        _ => tacit(Code::UNAVAILABLE)(call, role),
    };
    password_decides(stack) == Ok(false)
        && Cases::of([stack]).find(|case| case.run(0, nothing).passed.then_some(())) == Ok(Some(()))
}

/// The steps of Tacit's that one request can meet, where that is the most.
pub fn tacit_steps(stack: &Stack) -> Vec<usize> {
    let mut most = Vec::new();
    _ = Cases::of([stack]).find(|case| {
        let steps = case.run(0, free).calls.into_iter().map(|(index, _)| index);
        let steps = Vec::from_iter(steps.filter(|&index| matches!(stack.role(index), Some(Role::Tacit(_)))));
        most = std::cmp::max_by_key(steps, std::mem::take(&mut most), Vec::len);
        None::<()>
    });
    most
}

/// The user may be in any source of accounts that shows the agent a hash, and that this case asks.
fn barred_with_password(case: &mut Cases<2>, stack: &Stack) -> Option<Flaw> {
    let modules =
        stack.calls().filter(|&(.., role)| role == Role::Password).map(|(_, call, _)| call.module());
    let runs =
        Vec::from_iter(modules.map(|right| (right, case.run(WITHOUT, password(|module| module == right)))));
    let could_be_theirs = |(right, run): &&(&str, Run)| {
        let is_asked = |&(index, _): &(usize, Code)| matches!(&stack.0[index].call, Some((call, _)) if call.module() == *right);
        SHOW_A_HASH.contains(right) && run.calls.iter().any(is_asked)
    };
    let none_passes = runs.iter().all(|(_, run)| !run.passed);
    let barred = runs
        .iter()
        .filter(could_be_theirs)
        .find(|(_, run)| !run.passed)
        .or(runs.first().filter(|_| none_passes));
    barred.map(|(_, run)| blame(stack, run))
}

/// Whether a password that passes meets the same modules that give credentials, in both.
pub fn give_the_same_credentials(with: &Stack, without: &Stack) -> bool {
    fn met<'a>(stack: &'a Stack, run: &Run) -> BTreeSet<Vec<&'a str>> {
        let calls = run.calls.iter().filter_map(|&(index, _)| stack.0[index].call.as_ref());
        calls.filter(|(_, role)| *role == Role::Credentials).map(|(call, _)| question(call)).collect()
    }
    let differs = |case: &mut Cases<2>| {
        let (new, old) = (case.run(WITH, tacit(Code::UNAVAILABLE)), case.run(WITHOUT, free));
        (old.passed && met(with, &new) != met(without, &old)).then_some(())
    };
    Cases::of([with, without]).find(differs) == Ok(None)
}

/// The last module that had a say before `run` failed.
fn blame(stack: &Stack, run: &Run) -> Flaw {
    let before = &run.calls[..run.failed_after.unwrap_or(run.calls.len())];
    let culprit = before.iter().rev().find_map(|&(index, code)| match &stack.0[index].call {
        Some((call, Role::Gate | Role::Token | Role::Root | Role::Unknown))
            if code != Code::SUCCESS || index == before[before.len() - 1].0 =>
        {
            Some(Flaw::Skips { module: call.module().to_owned(), place: stack.0[index].place.clone() })
        }
        _ => None,
    });
    culprit.filter(|_| !run.passed).unwrap_or(Flaw::SkipsSecret)
}

/// Whether this step is Tacit's own prompt, whose empty answer must end the stack.
fn prompts(stack: &Stack, index: usize) -> bool {
    matches!(&stack.0[index].call, Some((call, Role::Tacit(_))) if !call.has("start=now"))
}

fn free(_: &Call, _: Role) -> Option<Code> {
    None
}

fn tacit(code: Code) -> impl Fn(&Call, Role) -> Option<Code> {
    move |_, role| matches!(role, Role::Tacit(_)).then_some(code)
}

fn password(is_right_for: impl Fn(&str) -> bool) -> impl Fn(&Call, Role) -> Option<Code> {
    move |call, role| {
        (role == Role::Password)
            .then(|| if is_right_for(call.module()) { Code::SUCCESS } else { Code::AUTH_ERR })
    }
}
